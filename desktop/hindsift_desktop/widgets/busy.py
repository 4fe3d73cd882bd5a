"""A thin moving line along the top of a widget, for work that turns out to take a while."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget
from shiboken6 import isValid

from hindsift.i18n import tr


class BusyLine(QProgressBar):
    def __init__(self, host: QWidget) -> None:
        super().__init__(host, minimum=0, maximum=0)
        self._host, self._jobs = host, 0
        self._delay = QTimer(self, singleShot=True, interval=300)
        self._delay.timeout.connect(self._appear)
        self.setAccessibleName(tr("Loading…"))
        self.hide()

    @contextmanager
    def working(self) -> Iterator[None]:
        self._jobs += 1
        self._delay.start()
        try:
            yield
        finally:
            self._jobs -= 1
            if not self._jobs and isValid(self):
                self._delay.stop()
                self.hide()

    def _appear(self) -> None:
        self.setGeometry(0, 0, self._host.width(), 4)
        self.show()
