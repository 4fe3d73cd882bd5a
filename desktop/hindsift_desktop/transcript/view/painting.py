"""Draws the rows in sight."""

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.transcript.rows import Match, Row, RowKind, Style
from hindsift_desktop.transcript.view.column import Column, Place
from hindsift_desktop.transcript.view.layout import CODE_PADDING, INDENT, QUOTE, SetCell, SetRow
from hindsift_desktop.transcript.view.selection import Selection

_BEYOND = 20  # a box that goes on in another row has its rounded end this far out of sight


@dataclass(slots=True)
class Emphasis:
    """What stands out at the moment."""

    landed: int | None = None  # the message that was jumped to
    match: Match | None = None
    flash: float = 0  # fades from 1
    hovered: int | None = None
    focused: int | None = None  # the keyboard's message
    selection: Selection | None = None


class Painting:
    def __init__(self, painter: QPainter, column: Column, emphasis: Emphasis, has_focus: bool) -> None:
        self._painter, self._column, self._emphasis, self._has_focus = painter, column, emphasis, has_focus
        self._tokens = colours()

    def draw(self) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rows = list(self._column.in_sight())
        for position, on_card in groupby((each for each in rows if each[2].row.on_card), lambda each: each[0].position):
            self._card(position, list(on_card))
        for place, y, row in rows:
            self._painter.save()
            self._painter.translate(0, y)
            self._frame(row)
            for at, cell in enumerate(row.cells):
                self._cell(place, at, cell, row)
            if row.offers and self._offering(place.position, row.row):
                if row.row.kind is RowKind.CODE:  # the first line may run under it
                    for box in row.offers.boxes(0, len(row.offers.cell.text)):
                        self._box(box.adjusted(-8, -3, 4, 3), self._tokens.code, 4)
                row.offers.layout.draw(self._painter, row.offers.corner)
            self._painter.restore()

    def _offering(self, position: int, row: Row) -> bool:
        emphasis = self._emphasis
        chosen = row.kind is RowKind.SPEAKER and position in (emphasis.focused, emphasis.landed)
        return chosen or row.always_offers or position == emphasis.hovered

    def _box(self, box: QRectF, fill: str | QColor | None, radius: float, edge: str | QColor | None = None) -> None:
        self._painter.setPen(QPen(QColor(edge)) if edge else Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5) if edge else box, radius, radius)

    def _card(self, position: int, rows: list[tuple[Place, int, SetRow]]) -> None:
        entry = self._column.entries[position]
        (_, top, first), (last_place, bottom, last) = rows[0], rows[-1]
        top += first.row.gap if first.row.kind is RowKind.SPEAKER else -_BEYOND
        bottom += last.height + (0 if last_place.row == len(entry.rows) - 1 else _BEYOND)
        fill = self._tokens.raised if entry.message and entry.message.kind == "user" else None
        if position == self._emphasis.landed:
            fill = self._tokens.focus_card
        edge = self._tokens.link if self._has_focus and position == self._emphasis.focused else None
        self._box(QRectF(0, top, self._column.measure.width, bottom - top), fill, 10, edge)

    def _frame(self, laid: SetRow) -> None:
        row, painter, tokens = laid.row, self._painter, self._tokens
        body = QRectF(laid.left, row.gap, laid.right - laid.left, laid.height - row.gap)
        if row.kind in (RowKind.CODE, RowKind.LANGUAGE, RowKind.TABLE):
            whole = body.adjusted(0, 0 if row.opens else -_BEYOND, 0, 0 if row.closes else _BEYOND)
            painter.save()
            painter.setClipRect(body)
            self._box(
                whole, tokens.canvas if row.kind is RowKind.TABLE and not row.opens else tokens.code, 8, tokens.border
            )
            painter.restore()
            if row.kind is RowKind.TABLE and not row.opens:
                painter.fillRect(QRectF(body.left(), 0, body.width(), 1), QColor(tokens.border))
        elif row.kind is RowKind.SUMMARY:
            self._box(body, tokens.accent_soft, 8)
        elif row.kind is RowKind.RULE:
            painter.fillRect(QRectF(body.left(), body.top() + 3, body.width(), 1), QColor(tokens.border))
        if row.quoted:
            left = laid.left - QUOTE - (INDENT if row.marker else 0)
            painter.fillRect(QRectF(left, body.top(), 3, body.height()), QColor(tokens.outline))
        if row.kind is RowKind.FOLD:
            chevron = pixmap(row.marker, 14, tokens.muted, painter.device().devicePixelRatioF())
            painter.drawPixmap(QPointF(laid.left - 2, row.gap + (laid.cells[0].line_height - 14) // 2), chevron)
        elif row.marker and laid.cells:
            line = laid.cells[0].layout.lineAt(0)
            painter.setFont(laid.face)
            painter.setPen(QColor(tokens.muted))
            left = laid.left - 7 - painter.fontMetrics().horizontalAdvance(row.marker)
            painter.drawText(QPointF(left, laid.cells[0].corner.y() + line.y() + line.ascent()), row.marker)

    def _cell(self, place: Place, at: int, cell: SetCell, laid: SetRow) -> None:
        tokens, emphasis = self._tokens, self._emphasis
        tint = QColor(tokens.muted)
        tint.setAlpha(44 if tokens.dark else 26)
        for start, end, run in cell.cell.placed_runs():
            if Style.CODE in run.style:
                for box in cell.boxes(start, end):
                    self._box(box.adjusted(-CODE_PADDING, 0, 0, 1), tint, 4)
        for start, end, match in cell.cell.marks:
            current = match == emphasis.match
            for box in cell.boxes(start, end) if current or self._column.measure.marks_terms else ():
                if current and emphasis.flash:
                    halo, reach = QColor(tokens.current_tick), 3 + 9 * (1 - emphasis.flash)
                    halo.setAlphaF(0.55 * emphasis.flash)
                    self._box(box.adjusted(-reach, -reach, reach, reach), halo, 3 + reach)
                self._box(box.adjusted(-1, 0, 1, 0), tokens.current_mark if current else tokens.mark, 3)
        if emphasis.selection and laid.row.selectable:
            wash = QColor(tokens.accent)
            wash.setAlpha(130 if tokens.dark else 64)
            span = emphasis.selection.span_in(place, at, len(cell.cell.text))
            for box in cell.boxes(*span) if span and span[0] < span[1] else ():
                self._painter.fillRect(box.adjusted(0, -2, 0, 2), wash)
        quiet = laid.row.kind in (RowKind.SPEAKER, RowKind.LANGUAGE)
        soft = laid.row.quoted or laid.row.kind is RowKind.FOLD
        self._painter.setPen(QColor(tokens.muted if quiet else tokens.soft if soft else tokens.text))
        cell.layout.draw(self._painter, cell.corner)
        for note, box in cell.badges():
            note.badge.paint(self._painter, box.topLeft())
