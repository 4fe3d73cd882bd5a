"""An unexpected exception: a message for the user, and a log that is safe to share."""

import sys
import threading
import time
from asyncio import AbstractEventLoop
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtWidgets import QApplication

from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.system.error_log import FILE_NAME, log_error, report_of
from hindsift_desktop.widgets.dialogs import tell

_QUIET_SECONDS = 5


class CrashNotice(QObject):
    _failed = Signal(object)

    def __init__(self, home: Path, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.log = home / FILE_NAME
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
            self._write(error)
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

    def _write(self, error: BaseException) -> None:
        if (report := report_of(error)) not in self._logged:
            self._logged.add(report)
            print(report, file=sys.stderr)
            log_error(self.log.parent, error, f"window, Qt {qVersion()}")
