"""Set up what is missing, then open Hindsift. Arguments, such as --demo, are passed on."""

import subprocess
import sys

from prepare import PROGRAMS, prepare

prepare()
sys.exit(subprocess.run([PROGRAMS / "hindsift-desktop", *sys.argv[1:]]).returncode)
