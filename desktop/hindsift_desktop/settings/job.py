"""Long work in a thread, with its progress and a way to stop it."""

import asyncio
import threading
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.styled import button, label, styled

Report = Callable[[str, int, int], object]
Work = Callable[[Report, threading.Event], str]
_STEPS = 1000


class JobBar(QWidget):
    """The work is given a way to report (message, done, total) and a stop flag, and returns its closing words."""

    busy = Signal(bool)
    succeeded = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._stop = threading.Event()
        self.running = False
        self.status = label(look="caption", wrap=True)
        self.bar = QProgressBar()
        self.bar.setAccessibleName(tr("Progress"))
        self.cancel = button(tr("Cancel"), "quiet", self._ask_to_stop)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(4)
        grid.addWidget(self.status, 0, 0)
        grid.addWidget(self.bar, 1, 0)
        grid.addWidget(self.cancel, 0, 1, 2, 1)
        grid.setColumnStretch(0, 1)
        self.hide()

    def start(self, message: str, work: Work, stoppable: bool = True) -> None:
        if not self.running:
            self._stop = threading.Event()
            self._set_running(True)
            self.cancel.setVisible(stoppable)
            self._report(message, 0, 0)
            self._services.spawn(self._run(work), self)

    async def _run(self, work: Work) -> None:
        loop, stop = asyncio.get_running_loop(), self._stop

        def report(message: str, done: int, total: int) -> None:
            if not stop.is_set():
                loop.call_soon_threadsafe(self._report, message, done, total)

        try:
            words, look = await off_loop(work, report, stop), "good"
        except Cancelled:
            words, look = tr("Cancelled."), "caption"
        except HindsiftError as error:
            words, look = error.message, "error"
        except Exception:
            self._set_running(False)
            raise
        finally:
            stop.set()  # quitting cancels this task, and the thread must follow
        styled(self.status, look).setText(words)
        self._set_running(False)
        if look == "good":
            self.succeeded.emit()

    def _report(self, message: str, done: int, total: int) -> None:
        if self._stop.is_set():
            return
        self.status.setText(message)
        self.bar.setRange(0, _STEPS if total else 0)
        self.bar.setValue(min(_STEPS, done * _STEPS // total) if total else 0)

    def _ask_to_stop(self) -> None:
        self._stop.set()
        self.status.setText(tr("Stopping…"))

    def _set_running(self, running: bool) -> None:
        self.running = running
        if running:
            styled(self.status, "caption")
        self.bar.setVisible(running)
        self.cancel.setVisible(running)
        self.show()
        self.busy.emit(running)
