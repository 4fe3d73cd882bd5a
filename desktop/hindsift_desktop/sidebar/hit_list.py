"""The view of the sessions found."""

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent
from PySide6.QtWidgets import QListView

from hindsift.i18n import tr
from hindsift.sessions.find import Hit
from hindsift_desktop.sidebar.hits import HitDelegate, HitModel
from hindsift_desktop.widgets.quiet_bar import QuietBar
from hindsift_desktop.widgets.styled import styled


class HitList(QListView):
    chosen = Signal(object)
    entered_by_key = Signal(object)
    menu_requested = Signal(object, QPoint)
    end_approached = Signal()
    left_upwards = Signal()
    typed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "plain")
        self.rows = HitModel()
        self.rows.setParent(self)
        self.delegate = HitDelegate(self.rows, self)
        self.setModel(self.rows)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName(tr("Sessions"))
        self.setMouseTracking(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBar(QuietBar())
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._watch_end)
        self.clicked.connect(self._click)

    def current_hit(self) -> Hit | None:
        return self.rows.hits[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def highlight(self, session: int | None) -> None:
        """Mark the open session's row, without scrolling to it."""
        row = next((row for row, hit in enumerate(self.rows.hits) if hit.session == session), -1)
        self.setAutoScroll(False)
        self.setCurrentIndex(self.rows.index(row))
        self.setAutoScroll(True)

    def choose_row(self, row: int) -> None:
        if 0 <= row < len(self.rows.hits):
            self.setProperty("by_keyboard", True)
            self.setCurrentIndex(self.rows.index(row))
            self.chosen.emit(self.rows.hits[row])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, before = Qt.Key(event.key()), self.currentIndex().row()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and before >= 0:
            self.entered_by_key.emit(self.current_hit())
        elif key == Qt.Key.Key_Escape or (key == Qt.Key.Key_Up and before <= 0):
            self.left_upwards.emit()
        elif event.text().strip() and event.text().isprintable():
            self.typed.emit(event.text())
        else:
            super().keyPressEvent(event)
            if self.currentIndex().row() != before:
                self.choose_row(self.currentIndex().row())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if by_key else self.indexAt(event.pos())
        if index.isValid():
            self.menu_requested.emit(self.rows.hits[index.row()], event.globalPos())

    def _click(self, index: QModelIndex) -> None:
        self.setProperty("by_keyboard", False)
        self.chosen.emit(self.rows.hits[index.row()])

    def _watch_end(self, value: int) -> None:
        if self.rows.more and value > self.verticalScrollBar().maximum() - self.height():
            self.end_approached.emit()
