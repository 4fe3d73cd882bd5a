"""Shows a column of messages, and scrolls it."""

from dataclasses import replace

from PySide6.QtCore import QEasingCurve, QEvent, QRectF, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from hindsift.i18n import tr
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import BODY
from hindsift_desktop.transcript.rows import Match
from hindsift_desktop.transcript.view.column import Column, Place
from hindsift_desktop.transcript.view.painting import Emphasis, Painting
from hindsift_desktop.transcript.view.ticks import TickedBar

LINE = 24
_MOST_TICKS, _SIDE_MARGIN, _LETTERS_WIDE = 600, 12, 68


class Viewport(QAbstractScrollArea):
    moved = Signal()
    jump_requested = Signal(int)  # to a position that is not loaded

    def __init__(self) -> None:
        super().__init__()
        self.column, self.emphasis, self.bar = Column(), Emphasis(), TickedBar()
        self.matching: list[int] = []
        self.clicked: Place | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(tr("Conversation"))
        self.setVerticalScrollBar(self.bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.bar.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.bar.actionTriggered.connect(self._follow_bar)
        self.bar.sliderReleased.connect(self.settle)
        self._flash = QVariantAnimation(self)
        self._flash.setStartValue(1.0)
        self._flash.setEndValue(0.0)
        self._flash.setDuration(900)
        self._flash.setEasingCurve(QEasingCurve.Type.OutQuad)
        self._flash.valueChanged.connect(self._fade)

    @property
    def left(self) -> int:
        return (self.viewport().width() - self.column.measure.width + _SIDE_MARGIN) // 2

    @property
    def follows_end(self) -> bool:
        """Whether new messages should scroll into sight: the reader is at the end, and busy with nothing there."""
        spare = self.column.room_below()
        return spare is not None and spare >= 0 and not self.emphasis.selection and self.match_box() is None

    def land(self, position: int, match: Match | None, cited: str = "") -> None:
        """On a match, or else on the start of the cited step or of the message."""
        message, cited = self.column.entries[position].message, match.citation if match else cited
        self.emphasis.cited = "" if message and message.citation == cited else cited
        self.emphasis.landed, self.emphasis.match, self.emphasis.focused = position, match, None
        self.clicked = None
        self._reveal()
        self._flash.stop()
        self._flash.start()
        self.settle()

    def _reveal(self) -> None:
        column, position, match = self.column, self.emphasis.landed, self.emphasis.match
        if position is None or position not in column.entries:
            return
        if match and (found := column.locate(position, match)):
            column.show(found[0], round(column.viewport * 0.38 - found[1].center().y()))
        else:
            cited = self.emphasis.cited
            row = column.entries[position].first_row_of(cited)
            column.show(Place(position, row), column.viewport // 4 if cited else LINE)

    def match_box(self, match: Match | None = None) -> QRectF | None:
        """Where a match of the landed message (by default the current one) starts, if that is wholly in sight."""
        match, position = match or self.emphasis.match, self.emphasis.landed
        for place, y, row in self.column.in_sight():
            for cell in row.cells if place.position == position else ():
                for start, end, marked in cell.cell.marks:
                    if marked == match:
                        box = cell.boxes(start, end)[0].translated(self.left, y)
                        return box if box.top() >= 0 and box.bottom() <= self.column.viewport else None
        return None

    def scroll_by(self, pixels: int) -> None:
        if pixels:
            self.clicked = None
        self.column.scroll(pixels)
        self.settle()

    def go_to(self, position: int) -> None:
        if position in self.column.entries:
            self.column.show(Place(position, 0))
            self.settle()
        elif self.column.length:
            self.jump_requested.emit(position)

    def zoom(self, steps: int) -> None:
        """Zero steps restore the usual size."""
        self.set_text_size(self.column.measure.size + steps if steps else BODY)

    def set_text_size(self, size: int) -> None:
        self.remeasure(size=max(11, min(size, 26)))

    def remeasure(self, size: int | None = None, marks_terms: bool | None = None) -> None:
        """Lay out afresh. The row last clicked, or else a match that was in sight, stays in sight."""
        column, size = self.column, size or self.column.measure.size
        held = next(((place, y) for place, y, _ in column.in_sight() if place == self.clicked), None)
        on_match = self.match_box() is not None
        at_end = column.room_below() == 0
        width = max(120, min(self.viewport().width() - 3 * _SIDE_MARGIN, size * _LETTERS_WIDE))
        marks_terms = column.measure.marks_terms if marks_terms is None else marks_terms
        column.viewport = self.viewport().height()
        column.remeasure(replace(column.measure, width=width, size=size, marks_terms=marks_terms))
        if at_end and not on_match and column.length - 1 in column.entries:
            column.show(Place(column.length - 1, len(column.entries[column.length - 1].rows) - 1))
        column.scroll(0)
        if held:
            column.show(held[0], min(held[1], column.viewport - column.set_row(held[0]).height))
        elif on_match and self.match_box() is None:
            self._reveal()
        self.settle()

    def settle(self) -> None:
        """Bring the scroll bar and the picture up to date with the column."""
        column = self.column
        spare = column.room_below()
        if not self.bar.isSliderDown():
            whole, here = column.offsets([column.length])[0], column.offset_of(column.top) + column.shift
            self.bar.setRange(0, here if spare is not None and spare >= 0 else max(whole - column.viewport, here + 1))
            self.bar.setPageStep(column.viewport)
            self.bar.setValue(here)
            self._tick(max(whole, column.viewport))
        self.viewport().update()
        self.moved.emit()

    def _tick(self, whole: int) -> None:
        column, landed, match = self.column, self.emphasis.landed, self.emphasis.match
        shown = self.matching[:: len(self.matching) // _MOST_TICKS + 1]
        found = column.locate(landed, match) if landed is not None and match else None
        current = column.offset_of(found[0]) / whole if found else None
        others = column.offsets(position for position in shown if not found or position != landed)
        self.bar.set_ticks([(offset + 2 * LINE) / whole for offset in others], current)

    def _follow_bar(self, action: int) -> None:
        wanted, column = self.bar.sliderPosition(), self.column
        if not column.entries:
            return
        if wanted >= self.bar.maximum() and column.length - 1 not in column.entries:
            self.jump_requested.emit(column.length - 1)
            return
        place, shift = column.place_at(wanted)
        if place.position in column.entries:
            column.show(place, -shift)
            self.settle()
        else:
            self.jump_requested.emit(place.position)

    def _fade(self, strength: float) -> None:
        self.emphasis.flash = strength
        if box := self.match_box():
            self.viewport().update(0, round(box.top()) - 16, self.width(), 8 * LINE)

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / 120
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            if round(notches):
                self.zoom(round(notches))
        elif event.phase() != Qt.ScrollPhase.NoScrollPhase and not event.pixelDelta().isNull():
            self.scroll_by(-event.pixelDelta().y())
        else:
            self.scroll_by(-round(notches * QApplication.wheelScrollLines() * LINE))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.remeasure()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.remeasure()
        super().changeEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colours().canvas))
            painter.translate(self.left, 0)
            Painting(painter, self.column, self.emphasis, self.hasFocus()).draw()
