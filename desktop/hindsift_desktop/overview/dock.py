"""Places the overview: beside the transcript where there is room, and otherwise over it, for one choice."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from hindsift_desktop.overview.panel import OverviewPanel
from hindsift_desktop.services import Services

_LEAST_TRANSCRIPT_WIDTH = 640


class OverviewDock(QWidget):
    def __init__(self, services: Services, view: QAbstractScrollArea) -> None:
        super().__init__()
        self.wanted = True  # beside the transcript
        self._covering = False
        self._view, self.panel = view, OverviewPanel(services)
        view.setParent(self)
        self.panel.setParent(self)
        self.panel.click_requested.connect(self._uncover)
        self.panel.escaped.connect(self._uncover)
        view.viewport().installEventFilter(self)

    def toggle(self) -> None:
        if self._has_room:
            self.wanted = not self.wanted
        else:
            self._covering = not self._covering
        self._place()
        (self.panel.list if self._covering else self._view).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._covering &= not self._has_room
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._uncover()
        return False

    @property
    def _has_room(self) -> bool:
        return self.width() - self.panel.width() >= _LEAST_TRANSCRIPT_WIDTH

    def _uncover(self) -> None:
        if self._covering:
            self.toggle()

    def _place(self) -> None:
        is_beside, edge = self.wanted and self._has_room, self.width() - self.panel.width()
        self._view.setGeometry(0, 0, edge if is_beside else self.width(), self.height())
        self.panel.setGeometry(edge, 0, self.panel.width(), self.height())
        self.panel.setVisible(is_beside or self._covering)
