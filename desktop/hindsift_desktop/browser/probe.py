"""Whether QtWebEngine can start here.

Without a usable sandbox or graphics driver Chromium aborts its process, so the first start is tried in another.
"""

import asyncio
import os
import sys
from pathlib import Path

from PySide6.QtCore import QProcess, Qt, qVersion
from PySide6.QtWidgets import QApplication

from hindsift.system.state_folder import write_atomically

_FROZEN_FLAG = "--hindsift-try-web-engine"
_TIMEOUT_SECONDS = 30


def allow_root() -> None:
    """Chromium refuses to run its sandbox as root. Every other user keeps it."""
    if sys.platform == "linux" and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"


async def web_engine_works(home: Path) -> bool:
    proof, setup = home / "web-engine-works", f"{qVersion()} {QApplication.platformName()} {sys.executable}".encode()
    if proof.is_file() and proof.read_bytes() == setup:
        return True
    works = await _succeeds([_FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", __name__])
    if works:
        write_atomically(proof, setup)
    return works


async def _succeeds(arguments: list[str]) -> bool:
    ended = asyncio.Event()
    process = QProcess()
    process.finished.connect(lambda: ended.set())
    process.errorOccurred.connect(lambda: ended.set())
    process.start(sys.executable, arguments)
    try:
        await asyncio.wait_for(ended.wait(), _TIMEOUT_SECONDS)
    except TimeoutError:
        return False
    finally:
        trouble = process.error()
        process.kill()
        process.waitForFinished(500)
    return trouble == QProcess.ProcessError.UnknownError and process.exitCode() == 0


def run_if_asked() -> None:
    """A frozen build has one executable; its entry script calls this first."""
    if _FROZEN_FLAG in sys.argv:
        _try_engine()


def _try_engine() -> None:
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    application = QApplication(sys.argv[:1])
    allow_root()
    from PySide6.QtWebEngineWidgets import QWebEngineView

    view = QWebEngineView()
    view.loadFinished.connect(lambda loaded: os._exit(0 if loaded else 1))
    view.renderProcessTerminated.connect(lambda: os._exit(1))
    view.setHtml("<p>")
    application.exec()


if __name__ == "__main__":
    _try_engine()
