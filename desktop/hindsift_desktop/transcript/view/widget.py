"""The transcript under the pointer and the keyboard: selecting, copying and asking for things."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import QElapsedTimer, QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QClipboard, QContextMenuEvent, QHelpEvent, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication, QToolTip

from hindsift.i18n import tr
from hindsift_desktop.transcript.rows import CitedBlock, Click, RowKind
from hindsift_desktop.transcript.view.column import Place
from hindsift_desktop.transcript.view.layout import SetRow
from hindsift_desktop.transcript.view.selection import Caret, TextSelection, word_around
from hindsift_desktop.transcript.view.viewport import LINE, Viewport
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import menu_text, plain_tip


class TranscriptView(Viewport):
    action_requested = Signal(int, object)  # a message's position, and a Click
    menu_requested = Signal(int, object, object, QPoint)  # also the CitedBlock and the Click under the pointer, if any
    escaped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._pressed: tuple[Caret, QPointF, Click | None] | None = None
        self._pointer = QPointF()
        self._since_double_click = QElapsedTimer()
        self._dragging_outside = QTimer(self, interval=30)
        self._dragging_outside.timeout.connect(self._drag)
        self.viewport().setMouseTracking(True)

    def selected_text(self) -> str:
        return self.emphasis.selection.text(self.column) if self.emphasis.selection else ""

    def selected_positions(self) -> range | None:
        """The messages that the selection touches."""
        if not self.emphasis.selection:
            return None
        first, last = self.emphasis.selection.ends
        return range(first.place.position, last.place.position + 1)

    def copy(self) -> None:
        if text := self.selected_text():
            QApplication.clipboard().setText(text)

    def select_message(self) -> None:
        position = self.current_position()
        if entry := self.column.entries.get(position):
            last = Caret(Place(position, len(entry.rows) - 1), len(entry.rows[-1].cells), 0)
            self._select(TextSelection(Caret(Place(position, entry.first_row_of()), 0, 0), last))

    def current_position(self) -> int:
        """The message that commands apply to: the chosen one if it is in sight, else the last that is."""
        seen = [place.position for place, _, _ in self.column.in_sight() if place.position < self.column.length - 1]
        chosen = (self.emphasis.focused, self.emphasis.landed)
        return next((each for each in chosen if each is not None and each in seen), seen[-1] if seen else 0)

    def _select(self, selection: TextSelection | None) -> None:
        self.emphasis.selection = selection if selection and selection.anchor != selection.head else None
        self.viewport().update()

    def _row_at(self, point: QPointF) -> tuple[Place, SetRow, QPointF] | None:
        """The nearest row, and the point in its coordinates."""
        found = None
        for place, y, row in self.column.in_sight():
            inside = point - QPointF(self.left, y)
            floats = row.row.kind is RowKind.TOOLBAR and self.emphasis.shows_offers(place.position, row.row)
            if floats and row.offers_box().contains(inside):
                return place, row, inside
            if found is None or inside.y() >= 0:
                found = place, row, inside
        return found

    def _caret_at(self, point: QPointF) -> Caret | None:
        if found := self._row_at(point):
            place, row, inside = found
            cell = row.cell_at(inside.x())
            return Caret(place, cell, row.cells[cell].offset_at(inside) if row.cells else 0)
        return None

    def action_at(self, point: QPointF) -> Click | None:
        found = self._row_at(point)
        return found[1].action_at(found[2]) if found and found[2].y() < found[1].height else None

    def _cell_text(self, caret: Caret) -> str:
        cells = self.column.set_row(caret.place).cells
        return cells[caret.cell].cell.text if cells else ""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        caret, selection = self._caret_at(event.position()), self.emphasis.selection
        if event.button() != Qt.MouseButton.LeftButton or caret is None:
            return
        self.emphasis.focused = None
        clock = self._since_double_click
        if clock.isValid() and clock.elapsed() < QApplication.doubleClickInterval():
            self._select(TextSelection(caret._replace(offset=0), caret._replace(offset=len(self._cell_text(caret)))))
        elif selection and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._select(TextSelection(selection.anchor, caret))
        else:
            self._pressed = caret, event.position(), self.action_at(event.position())
            self._select(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        caret = self._caret_at(event.position())
        if caret and event.button() == Qt.MouseButton.LeftButton and not self.action_at(event.position()):
            self._select(word_around(caret, self._cell_text(caret)))
            self._since_double_click.start()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if self._pressed and event.buttons() & Qt.MouseButton.LeftButton:
            if self.emphasis.selection or (self._pointer - self._pressed[1]).manhattanLength() > 4:
                self._drag()
            return
        found = self._row_at(self._pointer)
        self._hover(*((found[0], found[1].row.block) if found and found[2].y() < found[1].height else (None, None)))
        if self.action_at(self._pointer):
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        elif found and found[1].row.selectable and 0 <= found[2].x() <= self.column.measure.width:
            self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        else:
            self.viewport().unsetCursor()

    def _drag(self) -> None:
        y = round(self._pointer.y())
        if self._pressed and (beyond := min(y, 0) + max(y - self.column.viewport, 0)):
            self.scroll_by(beyond)
            self._dragging_outside.start()
        else:
            self._dragging_outside.stop()
        if self._pressed and (caret := self._caret_at(self._pointer)):
            self._select(TextSelection(self._pressed[0], caret))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if self.emphasis.selection:
            if QApplication.clipboard().supportsSelection():
                QApplication.clipboard().setText(self.selected_text(), QClipboard.Mode.Selection)
        elif pressed and pressed[2]:
            self.clicked = pressed[0].place
            self.action_requested.emit(pressed[0].place.position, pressed[2])

    def _hover(self, place: Place | None, block: CitedBlock | None) -> None:
        if place != self.emphasis.hovered_place:
            self.emphasis.hovered_place, self.emphasis.hovered = place, block.citation if block else ""
            self.viewport().update()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            action = self.action_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), plain_tip(action.tip[:600]) if action else "", self)
            return True
        if event.type() == QEvent.Type.Leave:
            self._hover(None, None)
        return super().viewportEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        point = QPointF(event.pos())
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._request_menu()
        elif found := self._row_at(point):
            self.menu_requested.emit(found[0].position, found[1].row.block, self.action_at(point), event.globalPos())

    def offer_menu(self, position: int, groups: Iterable[Sequence[tuple[str, Click]]], at: QPoint) -> None:
        """These offers, and then all that can be clicked in the entry."""
        menu = popup_menu(self)
        for group in groups:
            for text, click in group:
                menu.addAction(text, partial(self.action_requested.emit, position, click))
            menu.addSeparator()
        if inside := self.column.entries[position].actions():
            submenu = menu.addMenu(tr("Links, verdicts and steps"))
            for text, click in inside[:200]:
                submenu.addAction(menu_text(text[:80]), partial(self.action_requested.emit, position, click))
        menu.popup(at)

    def _request_menu(self) -> None:
        position = self.current_position()
        y = next((y for place, y, _ in self.column.in_sight() if place.position == position), 0)
        self.menu_requested.emit(position, None, None, self.mapToGlobal(QPoint(self.left + LINE, max(y, 0) + 2 * LINE)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, page = Qt.Key(event.key()), self.column.viewport - 2 * LINE
        distances = {Qt.Key.Key_Down: 2 * LINE, Qt.Key.Key_Up: -2 * LINE, Qt.Key.Key_PageUp: -page}
        distances |= {Qt.Key.Key_PageDown: page, Qt.Key.Key_Space: page}
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_message()
        elif key in distances:
            self.scroll_by(distances[key])
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go_to(0 if key == Qt.Key.Key_Home else self.column.length - 1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._request_menu()
        elif key == Qt.Key.Key_Escape:
            self._select(None)
            self.escaped.emit()
        else:
            event.ignore()

    def step_message(self, by: int) -> None:
        """Move the keyboard's place, and give a screen reader that message."""
        position = self.current_position() + (by if self.emphasis.focused is not None else 0)
        entry = self.column.entries.get(position)
        if entry and entry.message:
            self.emphasis.focused = position
            self.column.show(Place(position, entry.first_row_of()), self.column.viewport // 4)
            self.setFocus()
            self.setAccessibleDescription(entry.message.text[:4000])
            self.settle()
