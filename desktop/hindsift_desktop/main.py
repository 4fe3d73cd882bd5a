"""`hindsift-desktop`. It imports no Qt until it can explain why Qt did not load."""

import argparse
import ctypes
import gc
import os
import sys
from typing import NoReturn

from hindsift import __version__
from hindsift_desktop.system import missing_library_advice, prepare_input_method, refuse, share_memory_between_threads


def main() -> NoReturn:
    parser = argparse.ArgumentParser(prog="hindsift-desktop", description="Find what you and your AI agents said.")
    parser.add_argument("--demo", action="store_true", help="open sample sessions, kept apart from your library")
    parser.add_argument("--version", action="version", version=f"Hindsift {__version__}")
    demo = parser.parse_args().demo
    gc.disable()  # importing makes no garbage worth the time, and the Qt thread collects it later
    if sys.platform == "linux":
        prepare_input_method(os.environ)
        share_memory_between_threads()
    if sys.platform == "win32":  # or the taskbar shows Python's icon
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("Hindsift")
    # NumPy's thread pool would only take memory, and time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        from PySide6 import QtWidgets  # noqa: F401
    except ImportError as error:
        refuse(missing_library_advice(error))

    from hindsift_desktop.application import run

    run(demo)


if __name__ == "__main__":
    main()
