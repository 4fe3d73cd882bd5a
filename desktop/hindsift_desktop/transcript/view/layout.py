"""Rows laid out for a width."""

from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from hindsift_desktop.theme.fonts import font, mono
from hindsift_desktop.transcript.rows import Cell, Click, Row, RowKind
from hindsift_desktop.transcript.view.cell_layout import SetCell, Wrapping

PADDING, INDENT, QUOTE = 14, 22, 14
_RAIL, _GUTTER, _ICON, _CELL_PADDING, _TALLEST_IMAGE = 16, 16, 18, 10, 300
_PROSE_LETTERS, _STEP_NAME_LETTERS = 56, 5  # widths, as multiples of the text's size


@dataclass(frozen=True, slots=True)
class Measure:
    width: int
    size: int  # of body text, in pixels
    marks_terms: bool = True


class SetRow:
    def __init__(self, row: Row, measure: Measure) -> None:
        self.row = row
        self.face = _face(row, measure.size)
        inset = PADDING + row.in_fold * _RAIL + row.indent * INDENT + row.quoted * QUOTE
        self.left, self.right = min(inset, measure.width // 2), measure.width - PADDING
        above, below, beside = _padding(row)
        top, left, right = row.gap + above, self.left + beside, self.right - beside
        self.status = None
        if row.status:
            self.status = SetCell(Cell(row.status.runs, "right"), self.face, QPointF(left, top), right - left)
            right = max(round(self.status.bounds().left()) - 2 * _CELL_PADDING, left + 8 * measure.size)
        wrapping: Wrapping = "none" if row.one_line else "code" if row.kind is RowKind.CODE else "plain"
        self.cells = [
            SetCell(cell, self.face, QPointF(x, top), width, measure.marks_terms, wrapping)
            for cell, (x, width) in zip(row.cells, self._columns(left, right, measure), strict=False)
        ]
        self.picture = self._fit_image(top)
        content = max((cell.height for cell in self.cells), default=round(self.picture.height()))
        self.height = top + content + below
        self.offers = self._set_offers(row.offers, font(measure.size - 2), left, right, top) if row.offers else None

    def _columns(self, left: float, right: float, measure: Measure) -> list[tuple[float, float]]:
        """Where each cell starts, and how wide it is."""
        row = self.row
        if row.kind is RowKind.TABLE:
            columns, x = [], float(self.left)
            for width in _column_widths(row.widest, measure.size, self.right - self.left):
                padding = min(_CELL_PADDING, width / 6)
                columns.append((x + padding, width - 2 * padding))
                x += width
            return columns
        if row.kind is RowKind.STEP:
            needed = QFontMetricsF(self.face).horizontalAdvance(row.cells[0].text) + _CELL_PADDING
            name = min(max(needed, _STEP_NAME_LETTERS * measure.size), (right - left) * 0.7)
            return [(left, name), (left + name, right - left - name)]
        if row.kind is RowKind.PARAGRAPH:
            right = min(right, _PROSE_LETTERS * measure.size)
        left += _ICON * (row.kind in (RowKind.FOLD, RowKind.TASK)) + _GUTTER * bool(row.sign)
        return [(left, right - left)]

    def _fit_image(self, top: int) -> QRectF:
        if (image := self.row.image) is None:
            return QRectF()
        scale = min(1, (self.right - self.left) / image.width(), _TALLEST_IMAGE / image.height())
        return QRectF(self.left, top, round(image.width() * scale), round(image.height() * scale))

    def _set_offers(self, offers: Cell, face: QFont, left: int, right: int, top: int) -> SetCell:
        """As many as fit beside the speaker's name, and one at least. The menu has them all."""
        runs, advance, is_speaker = offers.runs, QFontMetricsF(face).horizontalAdvance, self.row.kind is RowKind.SPEAKER
        room = right - left - (advance(self.row.cells[0].text) + 10 if is_speaker else 0)
        while len(runs) > 1 and advance(Cell(runs).text) > room:
            runs = runs[:-2]
        crowded = is_speaker and advance(runs[0].text) > room
        laid = SetCell(Cell(runs, "right"), face, QPointF(left, self.height if crowded else top), right - left)
        self.height += laid.height * crowded
        if self.row.kind is RowKind.TOOLBAR:
            laid.corner.setY(top - laid.height - 6)
        return laid

    def offers_box(self) -> QRectF:
        return self.offers.bounds().adjusted(-9, -1, 9, 1) if self.offers else QRectF()

    def cell_at(self, x: float) -> int:
        return max(0, sum(cell.corner.x() - _CELL_PADDING <= x for cell in self.cells) - 1)

    def action_at(self, point: QPointF) -> Click | None:
        cells = filter(None, (self.offers, self.status, *self.cells))
        on_row = self.left <= point.x() <= self.right and point.y() >= self.row.gap
        on_row &= self.row.image is None or self.picture.contains(point)
        return next(filter(None, (cell.action_at(point) for cell in cells)), self.row.click if on_row else None)


def _face(row: Row, size: int) -> QFont:
    match row.kind:
        case RowKind.CODE:
            return mono(size - 2 if row.in_fold else size - 1)
        case RowKind.HEADING:
            return font(size + max(0, 8 - 2 * row.level - (row.level == 3)) * (not row.in_fold), QFont.Weight.DemiBold)
        case RowKind.TABLE | RowKind.STEP | RowKind.FOLD | RowKind.TASK:
            return font(size - 1)
        case RowKind.PARAGRAPH:
            return font(size - row.in_fold)
    return font(size - 2)


def _padding(row: Row) -> tuple[int, int, int]:
    """Above, below and beside the text."""
    match row.kind:
        case RowKind.CODE:
            return (5 * row.opens, 5 * row.closes, 12) if row.in_fold else (9 * row.opens, 10 * row.closes, 13)
        case RowKind.GAP:
            return 2 + 3 * row.opens, 2 + 3 * row.closes, 12
        case RowKind.STEP | RowKind.FOLD:
            return 2, 2, 0
        case RowKind.TOOLBAR:
            return 2, 0, 0
        case RowKind.LANGUAGE:
            return 6, 1, 13
        case RowKind.SUMMARY:
            return 7, 7, 12
        case RowKind.TABLE:
            return 6, 6, 0
        case RowKind.SPEAKER:
            return 9 if row.gap else 2, 0, 0
        case RowKind.RULE:
            return 3, 3, 0
    return 0, 0, 0


@lru_cache(maxsize=32)
def _column_widths(widest: tuple[str, ...], size: int, room: int) -> list[float]:
    """Narrow columns get what they need, and the others share the rest."""
    metrics = QFontMetricsF(font(size, QFont.Weight.DemiBold))
    wanted = [metrics.horizontalAdvance(text) * 1.1 + 2 * _CELL_PADDING + 8 for text in widest]
    widths, left = [0.0] * len(wanted), float(room)
    for done, column in enumerate(sorted(range(len(wanted)), key=wanted.__getitem__)):
        widths[column] = min(wanted[column], left / (len(wanted) - done))
        left -= widths[column]
    return [width * room / (room - left) for width in widths]
