"""The view of the sessions found."""

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

from hindsift.i18n import tr
from hindsift.sessions.find import Hit, Hits
from hindsift_desktop.sidebar.hit_delegate import HitDelegate
from hindsift_desktop.sidebar.hit_model import HitModel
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
        self._pointer: QPoint | None = None  # while it is over the list
        self._held_back: Hits | None = None  # the true order, while the pointer keeps a row from moving

    def show_hits(self, hits: Hits, in_place: bool) -> None:
        """`in_place` is for the same search again: the selected row and the one under the pointer do not move."""
        scrolled, selected = self.verticalScrollBar().value(), self.current_hit()
        by_day, more = not hits.query.has_words, hits.more and hits.final
        pinned = self._pinned_rows(hits) if in_place and not by_day else set()
        if pinned:
            self.rows.merge(hits, more, pinned, list(map(self.delegate.lines, range(max(pinned) + 1))))
        else:
            self.rows.show(hits, more, by_day)
        self._held_back = hits if pinned else None
        self.doItemsLayout()  # left until the list paints, it would have it painted twice
        self.highlight(selected.session if selected else None)
        self.verticalScrollBar().setValue(scrolled if in_place else 0)

    def add_hits(self, hits: Hits) -> None:
        self._held_back = None
        self.rows.extend(hits, hits.more)

    def clear_hits(self) -> None:
        self._held_back = None
        self.rows.show([], more=False)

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

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        index = self.indexAt(place)
        if place.y() >= self.visualRect(index).top() + self.delegate.heading_height(index.row()):
            super().mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        if self._held_back:
            self.show_hits(self._held_back, in_place=True)
        super().leaveEvent(event)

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

    def _pinned_rows(self, hits: Hits) -> set[int]:
        """Those in sight that someone is attending to, unless their sessions or their rows are gone."""
        indexes = [self.currentIndex(), *([self.indexAt(self._pointer)] if self._pointer else [])]
        in_sight = [each.row() for each in indexes if self.visualRect(each).intersects(self.viewport().rect())]
        listed = {hit.session for hit in hits}
        return {row for row in in_sight if self.rows.hits[row].session in listed and row < len(hits)}

    def _click(self, index: QModelIndex) -> None:
        self.setProperty("by_keyboard", False)
        self.chosen.emit(self.rows.hits[index.row()])

    def _watch_end(self, value: int) -> None:
        if self.rows.more and value > self.verticalScrollBar().maximum() - self.height():
            self.end_approached.emit()
