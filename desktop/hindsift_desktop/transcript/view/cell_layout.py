"""One cell's text laid out: where each character and badge lies."""

from bisect import bisect_left, bisect_right
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from hindsift_desktop.theme.colours import Colours, colours
from hindsift_desktop.theme.fonts import mono
from hindsift_desktop.transcript.rows import Cell, Click, Note, Style
from hindsift_desktop.widgets.marked_text import span_boxes, text_range
from hindsift_desktop.widgets.utf16 import code_points, units

CODE_PADDING = 3
_BADGE_GAP, _LONGEST_SINGLE_LINE, _HANGING_LETTERS = 5, 1e5, 4
_BREAKS = str.maketrans({"\n": "\u2028", "\u2029": "\u2028", "\r": "\u200b", "\ufffc": "\ufffd"})
_ALIGNMENTS = {"right": Qt.AlignmentFlag.AlignRight, "center": Qt.AlignmentFlag.AlignHCenter}
_INKS = {
    Style.BAD: "bad",
    Style.GOOD: "good",
    Style.MUTED: "muted",
    Style.KEYWORD: "keyword",
    Style.STRING: "string",
    Style.NUMBER: "number",
    Style.FUNCTION: "function",
}

Wrapping = Literal["plain", "code", "none"]


@lru_cache(maxsize=256)
def _look(style: Style, linked: bool, size: int, tokens: Colours) -> QTextCharFormat:
    look = QTextCharFormat()
    if Style.CODE in style:
        look.setFont(mono(round(size * 0.91)))
    if Style.FIXED in style:
        look.setFont(mono(size - 1))
    if Style.BOLD in style:
        look.setFontWeight(QFont.Weight.DemiBold)
    if Style.ITALIC in style:
        look.setFontItalic(True)
    if Style.STRUCK in style:
        look.setFontStrikeOut(True)
    if ink := "link" if linked else next((ink for flag, ink in _INKS.items() if flag in style), None):
        look.setForeground(QColor(getattr(tokens, ink)))
    return look


def _spaced(pixels: int) -> QTextCharFormat:
    look = QTextCharFormat()
    look.setFontLetterSpacingType(QFont.SpacingType.AbsoluteSpacing)
    look.setFontLetterSpacing(pixels)
    return look


class SetCell:
    """Offsets are the cell's code points; boxes are in its row's coordinates."""

    def __init__(
        self,
        cell: Cell,
        face: QFont,
        corner: QPointF,
        width: float,
        marks_terms: bool = False,
        wrapping: Wrapping = "plain",
    ) -> None:
        self.cell, self.corner, self.width = cell, corner, width
        self._notes = sorted(cell.notes, key=lambda note: note.offset)
        self._note_offsets = [note.offset for note in self._notes]
        # A badge takes the place of one invisible mark, spaced out to its width. No line may start with a "!".
        cuts = [0, *self._note_offsets, len(cell.text)]
        self._text = "!".join(cell.text[start:end] for start, end in pairwise(cuts))
        self._plain = len(self._text) == units(self._text)
        self.layout = QTextLayout(self._text.translate(_BREAKS), face)
        self.layout.setCacheEnabled(True)
        self.layout.setFormats(self._looks(face, marks_terms))
        metrics = QFontMetricsF(face)
        option = QTextOption(_ALIGNMENTS.get(cell.align, Qt.AlignmentFlag.AlignLeft))
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        option.setTabStopDistance(4 * metrics.horizontalAdvance(" "))
        self.layout.setTextOption(option)
        self.line_height = round(face.pixelSize() * 1.58)
        baseline = round((self.line_height + face.pixelSize() * 0.72) / 2)
        self.layout.beginLayout()
        while (line := self.layout.createLine()).isValid():
            indent = (
                min(self._hanging_letters(line) * metrics.horizontalAdvance(" "), width / 3)
                if wrapping == "code"
                else 0
            )
            line.setLineWidth(_LONGEST_SINGLE_LINE if wrapping == "none" else max(width - indent, 8))
            line.setPosition(QPointF(indent, line.lineNumber() * self.line_height + baseline - line.ascent()))
        self.layout.endLayout()
        self.height = max(self.layout.lineCount(), 1) * self.line_height

    def _hanging_letters(self, line: QTextLine) -> int:
        """The rest of a wrapped line of code starts a little to the right of that line's own start."""
        start = line.textStart() if self._plain else code_points(self._text, line.textStart())
        begun = self._text[self._text.rfind("\n", 0, start) + 1 : start].expandtabs(4)
        return len(begun) - len(begun.lstrip()) + _HANGING_LETTERS if begun else 0

    @property
    def overflows(self) -> bool:
        return self.layout.lineCount() == 1 and self.layout.lineAt(0).naturalTextWidth() > self.width + 1

    def bounds(self) -> QRectF:
        """Around the first line's text."""
        line = self.layout.lineAt(0).naturalTextRect()
        return QRectF(line.left(), 0, line.width(), self.line_height).translated(self.corner)

    def line_tops(self) -> list[float]:
        """Of the text's own lines, and not of those that wrapping made."""
        text, lines = self.layout.text(), map(self.layout.lineAt, range(self.layout.lineCount()))
        starts = ((line.lineNumber(), code_points(text, line.textStart())) for line in lines)
        return [
            self.corner.y() + at * self.line_height for at, start in starts if not at or text[start - 1] == "\u2028"
        ]

    def boxes(self, start: int, end: int) -> list[QRectF]:
        return [box.translated(self.corner) for box in span_boxes(self.layout, *self._span(start, end))]

    def badges(self) -> list[tuple[Note, QRectF]]:
        placed = []
        for at, note in enumerate(self._notes):
            position = self._units(note.offset + at)
            room = span_boxes(self.layout, position, position + 1)[0].translated(self.corner)
            size = note.badge.size()
            corner = QPointF(round(room.left()) + _BADGE_GAP, round(room.center().y() - size.height() / 2))
            placed.append((note, QRectF(corner, size.toSizeF())))
        return placed

    def offset_at(self, point: QPointF) -> int:
        inside = point - self.corner
        if inside.y() < 0 or not self.layout.lineCount():
            return 0
        if inside.y() >= self.height:
            return len(self.cell.text)
        line = self.layout.lineAt(int(inside.y() // self.line_height))
        index = code_points(self._text, line.xToCursor(inside.x(), QTextLine.CursorPosition.CursorBetweenCharacters))
        return index - sum(offset + at < index for at, offset in enumerate(self._note_offsets))

    def action_at(self, point: QPointF) -> Click | None:
        for note, box in self.badges():
            if box.contains(point):
                return note.action
        for start, end, run in self.cell.placed_runs():
            if run.action and any(box.adjusted(0, -3, 0, 3).contains(point) for box in self.boxes(start, end)):
                return run.action
        return None

    def _units(self, index: int) -> int:
        return index if self._plain else units(self._text, index)

    def _span(self, start: int, end: int) -> tuple[int, int]:
        return (
            self._units(start + bisect_right(self._note_offsets, start)),
            self._units(end + bisect_left(self._note_offsets, end)),
        )

    def _looks(self, face: QFont, marks_terms: bool) -> list[QTextLayout.FormatRange]:
        tokens, looks = colours(), []
        for start, end, run in self.cell.placed_runs():
            linked = run.action is not None and Style.MUTED not in run.style
            if start < end and (run.style or linked):
                looks.append(text_range(*self._span(start, end), _look(run.style, linked, face.pixelSize(), tokens)))
            if Style.CODE in run.style:  # room for its tinted box
                for edge in filter(None, (start, end)):
                    looks.append(text_range(*self._span(edge - 1, edge), _spaced(CODE_PADDING)))
        if marks_terms and self.cell.marks:
            marked = QTextCharFormat()
            marked.setForeground(QColor(tokens.on_mark))
            looks += [text_range(*self._span(start, end), marked) for start, end, _ in self.cell.marks]
        for at, note in enumerate(self._notes):
            # Chinese has no space before the next sentence, to which the badge must not seem to belong.
            apart = 10 * self.cell.text[note.offset : note.offset + 1].isalnum()
            room = _spaced(note.badge.size().width() + _BADGE_GAP - 2 + apart)
            room.setForeground(QColor(Qt.GlobalColor.transparent))
            position = self._units(note.offset + at)
            looks.append(text_range(position, position + 1, room))
        return looks
