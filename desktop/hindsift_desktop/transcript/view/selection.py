"""Selected text, which may run across rows and messages."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QTextBoundaryFinder

from hindsift.text.folding import Span
from hindsift_desktop.transcript.rows import RowKind
from hindsift_desktop.transcript.view.column import Column, Place
from hindsift_desktop.widgets.utf16 import code_points, units


class Caret(NamedTuple):
    place: Place
    cell: int
    offset: int


@dataclass(frozen=True, slots=True)
class TextSelection:
    anchor: Caret
    head: Caret

    @property
    def ends(self) -> tuple[Caret, Caret]:
        return min(self.anchor, self.head), max(self.anchor, self.head)

    def span_in(self, place: Place, cell: int, length: int) -> Span | None:
        first, last = self.ends
        if not first[:2] <= (place, cell) <= last[:2]:
            return None
        start = first.offset if first[:2] == (place, cell) else 0
        return start, last.offset if last[:2] == (place, cell) else length

    def text(self, column: Column) -> str:
        first, last = self.ends
        pieces: list[str] = []
        place: Place | None = first.place
        joint = ""
        while place and place <= last.place and place.position in column.entries:
            row = column.entries[place.position].rows[place.row]
            spans = [(cell, self.span_in(place, at, len(cell.text))) for at, cell in enumerate(row.cells)]
            if row.selectable and (row.kind is not RowKind.LANGUAGE or first.place == last.place):
                is_item = row.marker and row.kind is not RowKind.TASK
                marker = "  " * (row.indent - 1) + row.marker + " " if is_item and pieces else ""
                text = "\t".join(cell.text[slice(*span)] for cell, span in spans if span)
                pieces.append(joint + marker + text)
                joint = row.joint
            following = column.after(place)
            gap = column.entries[following.position].rows[following.row].gap if following else 0
            if pieces and following and (gap >= 10 or following.position != place.position):
                joint = "\n\n"
            place = following
        return "".join(pieces)


def word_around(caret: Caret, text: str) -> TextSelection:
    finder = QTextBoundaryFinder(QTextBoundaryFinder.BoundaryType.Word, text)
    finder.setPosition(units(text, min(caret.offset, max(len(text) - 1, 0))))
    end = max(finder.toNextBoundary(), 0)
    start = max(finder.toPreviousBoundary(), 0)
    return TextSelection(caret._replace(offset=code_points(text, start)), caret._replace(offset=code_points(text, end)))
