"""Where both frozen programs start. The executable's name says which one this is."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def hide_bundle_from_children() -> None:
    """The user's browser must not load our libraries. This process has already read its search path."""
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so our own children set the path up again
    for name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH", "LD_LIBRARY_PATH"):
        os.environ.pop(name, None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", ""):
        os.environ["LD_LIBRARY_PATH"] = original


hide_bundle_from_children()
if sys.argv[1:2] == ["--hindsift-indexer"]:  # a search through the service must not pay for this import
    from hindsift.sessions.upkeep import worker

    worker.run_if_asked()
if Path(sys.executable).stem == "hindsift":
    from hindsift.cli.main import main as command

    sys.exit(command())

from hindsift_desktop.main import main as window  # noqa: E402

with suppress(ImportError):  # the window explains a missing system library
    from hindsift_desktop.browser import probe

    probe.run_if_asked()
window()
