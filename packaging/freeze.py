"""Set up what is missing, then build the self-contained app in dist/. Arguments go to PyInstaller."""

import sys

from prepare import PROGRAMS, prepare, run

prepare("freeze", "binutils" + f" libpython3.{sys.version_info.minor}" * (sys.base_prefix == "/usr"))
run(PROGRAMS / "pyinstaller", "--noconfirm", "--log-level=WARN", *sys.argv[1:], "packaging/frozen/hindsift.spec")
print("The app is in dist/.")
