"""An unexpected exception: a message for the user, and a log that is safe to share."""

import sys
import threading
import time
import traceback
from asyncio import AbstractEventLoop
from contextlib import suppress
from pathlib import Path, PurePath

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication

from hindsift import __version__
from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.system.state_folder import write_atomically
from hindsift_desktop.widgets.dialogs import tell

_LONGEST_LOG = 200_000
_QUIET_SECONDS = 5


def report_of(error: BaseException) -> str:
    """Types and places only. An exception's message and a frame's values may hold keys or conversation text."""
    lines: list[str] = []
    seen: set[int] = set()
    pending = [error]
    while pending:
        if id(current := pending.pop()) in seen:
            continue
        seen.add(id(current))
        lines.append(f"{type(current).__module__}.{type(current).__qualname__}")
        for frame, number in traceback.walk_tb(current.__traceback__):
            lines.append(
                f"    {'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{number} {frame.f_code.co_name}"
            )
        pending += filter(None, (current.__cause__ or current.__context__,))
        if isinstance(current, BaseExceptionGroup):
            pending += current.exceptions
    return "\n".join(lines)


class CrashNotice(QObject):
    _failed = Signal(object)

    def __init__(self, home: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.log = home / "errors.log"
        self._quiet_until = 0.0
        self._logged: set[str] = set()
        # Queued, because it may come from another thread or from the middle of painting.
        self._failed.connect(self._notify, Qt.ConnectionType.QueuedConnection)

    def install(self, loop: AbstractEventLoop) -> None:
        sys.excepthook = lambda kind, error, trace: self.report(error)
        threading.excepthook = lambda failure: self.report(failure.exc_value)
        loop.set_exception_handler(lambda _, context: self.report(context.get("exception")))

    def report(self, error: BaseException | None) -> None:
        if error is not None and not isinstance(error, Cancelled):
            self._failed.emit(error)

    def _notify(self, error: BaseException) -> None:
        if isinstance(error, HindsiftError):
            title, text = tr("That did not work"), error.message
        else:
            self._write(report_of(error))
            title = tr("Something went wrong")
            text = tr(
                "You can carry on; if it happens again, restart Hindsift. {path} says where it failed. "
                "It holds no keys and no conversation text, so it is safe to attach to a report.",
                path=self.log,
            )
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = float("inf")
            self._prompt = tell(QApplication.activeWindow(), title, text)
            self._prompt.destroyed.connect(self._rest)

    def _rest(self) -> None:
        self._quiet_until = time.monotonic() + _QUIET_SECONDS

    def _write(self, report: str) -> None:
        if report in self._logged:
            return
        self._logged.add(report)
        versions = f"Hindsift {__version__}, Python {sys.version.split()[0]}, Qt {qVersion()}, {sys.platform}"
        entry = f"{time.strftime('%Y-%m-%d %H:%M:%S')} {versions}\n{report}\n\n"
        print(entry, file=sys.stderr)
        with suppress(OSError, HindsiftError):
            earlier = self.log.read_bytes()[-_LONGEST_LOG:] if self.log.exists() else b""
            write_atomically(self.log, earlier + entry.encode())
