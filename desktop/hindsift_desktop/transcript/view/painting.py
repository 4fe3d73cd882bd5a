"""Draws the rows in sight."""

from dataclasses import dataclass
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.transcript.rows import Match, Row, RowKind, Style
from hindsift_desktop.transcript.view.cell_layout import CODE_PADDING, SetCell
from hindsift_desktop.transcript.view.column import Column, Place
from hindsift_desktop.transcript.view.layout import INDENT, PADDING, QUOTE, SetRow
from hindsift_desktop.transcript.view.selection import TextSelection

_FADE_WIDTH, _FADED_OPACITY = 36, 0.62
_BOXED = (RowKind.CODE, RowKind.LANGUAGE, RowKind.GAP, RowKind.TABLE)
_BEYOND = 20  # a box that goes on in another row has its rounded end this far out of sight


@dataclass(slots=True)
class Emphasis:
    """What stands out at the moment."""

    landed: int | None = None  # the message that was jumped to
    match: Match | None = None
    cited: str = ""  # the event that was jumped to, if it is not that message
    flash: float = 0  # fades from 1
    hovered: str = ""  # the citation of the block under the pointer
    hovered_place: Place | None = None
    focused: int | None = None  # the keyboard's message
    selection: TextSelection | None = None

    def shows_offers(self, position: int, row: Row) -> bool:
        chosen = row.kind is RowKind.SPEAKER and position in (self.focused, self.landed)
        return chosen or row.always_offers or (row.block is not None and row.block.citation == self.hovered)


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
            self._painter.setOpacity(_FADED_OPACITY if row.row.faded else 1)
            self._row(place, row)
            self._painter.restore()
        for place, y, row in rows:  # last, since a toolbar reaches over the row above it
            if row.offers and self._emphasis.shows_offers(place.position, row.row):
                if row.row.kind not in (RowKind.SPEAKER, RowKind.LANGUAGE):
                    self._box(row.offers_box().translated(0, y), self._tokens.field, 6, self._tokens.border)
                row.offers.layout.draw(self._painter, row.offers.corner + QPointF(0, y))

    def _row(self, place: Place, laid: SetRow) -> None:
        ground = self._highlight(place, laid)
        self._frame(laid)
        self._marker(laid)
        for at, cell in enumerate(laid.cells):
            if laid.row.one_line and cell.overflows:
                self._cut_cell(place, at, cell, laid, ground)
            else:
                self._cell(place, at, cell, laid)
        if laid.status:
            self._painter.setPen(QColor(self._tokens.muted))
            laid.status.layout.draw(self._painter, laid.status.corner)

    def _highlight(self, place: Place, laid: SetRow) -> str:
        """Shades a step that was jumped to, or a row that a click would open. Returns the row's ground."""
        row, emphasis = laid.row, self._emphasis
        if row.kind not in (RowKind.STEP, RowKind.FOLD):
            return self._tokens.canvas
        if row.block and row.block.citation == emphasis.cited and row.kind is RowKind.STEP:
            ground = self._tokens.focus_card
        elif row.click and place == emphasis.hovered_place:
            ground = self._tokens.raised
        else:
            return self._tokens.canvas
        self._box(QRectF(laid.left - 6, row.gap, laid.right - laid.left + 12, laid.height - row.gap), ground, 6)
        return ground

    def _cut_cell(self, place: Place, at: int, cell: SetCell, laid: SetRow, ground: str) -> None:
        room = QRectF(cell.corner.x() - 2, cell.corner.y(), cell.width + 2, cell.height)
        self._painter.save()
        self._painter.setClipRect(room)
        self._cell(place, at, cell, laid)
        self._painter.setOpacity(1)
        fade, clear = QLinearGradient(room.right() - _FADE_WIDTH, 0, room.right(), 0), QColor(ground)
        clear.setAlpha(0)
        fade.setColorAt(0, clear)
        fade.setColorAt(1, QColor(ground))
        self._painter.fillRect(room, fade)
        self._painter.restore()

    def _box(self, box: QRectF, fill: str | QColor | None, radius: float, edge: str | QColor | None = None) -> None:
        self._painter.setPen(QPen(QColor(edge)) if edge else Qt.PenStyle.NoPen)
        self._painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5) if edge else box, radius, radius)

    def _card(self, position: int, rows: list[tuple[Place, int, SetRow]]) -> None:
        entry = self._column.entries[position]
        (_, top, first), (_, bottom, last) = rows[0], rows[-1]
        top += first.row.gap if first.row.kind in (RowKind.SPEAKER, RowKind.TOOLBAR) else -_BEYOND
        bottom += last.height + (0 if last.row.kind is RowKind.SPACE else _BEYOND)
        emphasis, message = self._emphasis, entry.message
        fill = self._tokens.raised if message and message.kind == "user" else None
        if position == emphasis.landed and not emphasis.cited:
            fill = self._tokens.focus_card
        edge = self._tokens.outline if message and message.type == "plan" else None
        if self._has_focus and position == emphasis.focused:
            edge = self._tokens.link
        self._box(QRectF(0, top, self._column.measure.width, bottom - top), fill, 10, edge)

    def _frame(self, laid: SetRow) -> None:
        row, painter, tokens = laid.row, self._painter, self._tokens
        body = QRectF(laid.left, row.gap, laid.right - laid.left, laid.height - row.gap)
        if row.kind in _BOXED:
            whole = body.adjusted(0, 0 if row.opens else -_BEYOND, 0, 0 if row.closes else _BEYOND)
            is_table_body = row.kind is RowKind.TABLE and not row.opens
            fill = {"+": tokens.added, "-": tokens.removed}.get(
                row.sign, tokens.canvas if is_table_body else tokens.code
            )
            painter.save()
            painter.setClipRect(body)
            self._box(whole, fill, 8, tokens.border)
            painter.restore()
            if is_table_body:
                painter.fillRect(QRectF(body.left(), 0, body.width(), 1), QColor(tokens.border))
        elif row.kind is RowKind.SUMMARY:
            self._box(body, tokens.accent_soft, 8)
        elif row.kind is RowKind.RULE:
            painter.fillRect(QRectF(body.left(), body.top() + 3, body.width(), 1), QColor(tokens.border))
        elif row.kind is RowKind.DIVIDER:
            words = laid.cells[0].bounds().adjusted(-12, 0, 12, 0)
            for left, right in ((body.left(), words.left()), (words.right(), body.right())):
                painter.fillRect(
                    QRectF(left, round(words.center().y()), max(right - left, 0), 1), QColor(tokens.border)
                )
        elif row.image:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(laid.picture, row.image)
            self._box(laid.picture.adjusted(-1, -1, 1, 1), None, 2, tokens.outline)
        if row.pointed_out:
            self._box(QRectF(4, body.top(), 3, body.height()), tokens.current_tick, 1.5)
        if row.in_fold:
            painter.fillRect(QRectF(PADDING + 4, 0, 2, laid.height), QColor(tokens.border))
        if row.quoted:
            left = laid.left - QUOTE - (INDENT if row.marker else 0)
            painter.fillRect(QRectF(left, body.top(), 3, body.height()), QColor(tokens.outline))

    def _marker(self, laid: SetRow) -> None:
        row, painter, tokens = laid.row, self._painter, self._tokens
        if not laid.cells:
            return
        cell = laid.cells[0]
        baseline = cell.layout.lineAt(0).y() + cell.layout.lineAt(0).ascent()
        painter.setFont(laid.face)
        if row.marker and row.kind in (RowKind.FOLD, RowKind.TASK):
            ink = {"task-done": tokens.good, "task-in_progress": tokens.link}.get(row.marker, tokens.muted)
            icon = pixmap(row.marker, 14, ink, painter.device().devicePixelRatioF())
            painter.drawPixmap(QPointF(laid.left - 2, cell.corner.y() + (cell.line_height - 14) // 2), icon)
        elif row.marker:
            painter.setPen(QColor(tokens.muted))
            left = laid.left - 7 - painter.fontMetrics().horizontalAdvance(row.marker)
            painter.drawText(QPointF(left, cell.corner.y() + baseline), row.marker)
        elif row.sign in ("+", "-"):
            painter.setPen(QColor(tokens.good if row.sign == "+" else tokens.bad))
            for top in cell.line_tops():
                painter.drawText(QPointF(laid.left + 10, top + baseline), row.sign.replace("-", "−"))

    def _cell(self, place: Place, at: int, cell: SetCell, laid: SetRow) -> None:
        tokens, emphasis = self._tokens, self._emphasis
        tint = QColor(tokens.muted)
        tint.setAlpha(44 if tokens.dark else 26)
        for start, end, run in cell.cell.placed_runs():
            if Style.CODE in run.style:
                for box in cell.boxes(start, end):
                    self._box(box.adjusted(-CODE_PADDING, 0, 0, 1), tint, 4)
        for start, end in cell.cell.changed:
            for box in cell.boxes(start, end):
                self._box(
                    box.adjusted(0, -1, 0, 1), tokens.added_part if laid.row.sign == "+" else tokens.removed_part, 2
                )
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
        quiet = laid.row.kind in (RowKind.SPEAKER, RowKind.LANGUAGE, RowKind.GAP, RowKind.DIVIDER, RowKind.FOLD)
        soft = laid.row.quoted or (laid.row.in_fold and laid.row.kind not in _BOXED)
        self._painter.setPen(QColor(tokens.muted if quiet else tokens.soft if soft else tokens.text))
        cell.layout.draw(self._painter, cell.corner)
        for note, box in cell.badges():
            note.badge.paint(self._painter, box.topLeft())
