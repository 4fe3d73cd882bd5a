"""Scrolling through a transcript of which only a part is loaded, and only what is in sight laid out.

The place is kept as the top row and how far it is scrolled past, so nothing that happens elsewhere moves it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QRectF

from hindsift_desktop.theme.fonts import BODY
from hindsift_desktop.transcript.entry import Entry
from hindsift_desktop.transcript.rows import Match, Row
from hindsift_desktop.transcript.view.layout import Measure, SetRow

_USUAL_HEIGHT, _MOST_SET_ROWS = 150, 400


class Place(NamedTuple):
    position: int
    row: int


def _guessed_height(row: Row) -> int:
    if row.one_line:
        return row.gap + 25
    return row.gap + 22 * max((cell.text.count("\n") + 1 + len(cell.text) // 110 for cell in row.cells), default=0)


class Column:
    def __init__(self) -> None:
        self.entries: dict[int, Entry] = {}
        self.length = 0
        self.top, self.shift = Place(0, 0), 0
        self.viewport = 1
        self.measure = Measure(600, BODY)
        self._heights: dict[int, list[int]] = {}
        self._set_rows: dict[Place, SetRow] = {}

    def reset(self, length: int) -> None:
        self.length = length
        self.drop(list(self.entries))

    def put(self, entries: Iterable[Entry]) -> None:
        fresh = {entry.position: entry for entry in entries}
        self.drop([position for position in fresh if position in self.entries])
        self.entries |= fresh
        self._heights |= {position: list(map(_guessed_height, entry.rows)) for position, entry in fresh.items()}
        if self.top.position in fresh:
            self.top = Place(self.top.position, min(self.top.row, len(fresh[self.top.position].rows) - 1))

    def drop(self, positions: list[int]) -> None:
        for position in positions:
            del self.entries[position], self._heights[position]
        self._set_rows = {place: row for place, row in self._set_rows.items() if place.position in self.entries}

    def remeasure(self, measure: Measure) -> None:
        self.measure = measure
        self._set_rows.clear()

    def set_row(self, place: Place) -> SetRow:
        if place not in self._set_rows:
            if len(self._set_rows) > _MOST_SET_ROWS:
                del self._set_rows[next(iter(self._set_rows))]
            self._set_rows[place] = SetRow(self.entries[place.position].rows[place.row], self.measure)
            self._heights[place.position][place.row] = self._set_rows[place].height
        return self._set_rows[place]

    def after(self, place: Place) -> Place | None:
        if place.row + 1 < len(self.entries[place.position].rows):
            return Place(place.position, place.row + 1)
        return Place(place.position + 1, 0) if place.position + 1 in self.entries else None

    def before(self, place: Place) -> Place | None:
        if place.row:
            return Place(place.position, place.row - 1)
        previous = self.entries.get(place.position - 1)
        return Place(previous.position, len(previous.rows) - 1) if previous else None

    def in_sight(self) -> Iterator[tuple[Place, int, SetRow]]:
        place, y = self.top if self.top.position in self.entries else None, -self.shift
        while place and y < self.viewport:
            row = self.set_row(place)
            yield place, y, row
            place, y = self.after(place), y + row.height

    def show(self, place: Place, y: int = 0) -> None:
        """Put the top of this row `y` pixels down the viewport, or as near as the transcript's ends allow."""
        self.top, self.shift = place, -y
        self.scroll(0)

    def scroll(self, pixels: int) -> None:
        if self.top.position not in self.entries:
            return
        self._move(pixels)
        if (spare := self.room_below()) and spare > 0:
            self._move(-spare)

    def _move(self, pixels: int) -> None:
        self.shift += pixels
        while self.shift < 0 and (previous := self.before(self.top)):
            self.top, self.shift = previous, self.shift + self.set_row(previous).height
        while self.shift >= (height := self.set_row(self.top).height) and (following := self.after(self.top)):
            self.top, self.shift = following, self.shift - height
        self.shift = max(0, min(self.shift, self.set_row(self.top).height - 1))

    def room_below(self) -> int | None:
        """Pixels left under the transcript's last row, if that is in sight."""
        for place, y, row in list(self.in_sight())[-1:]:
            if place.position == self.length - 1 and self.after(place) is None:
                return self.viewport - y - row.height
        return None

    def locate(self, position: int, match: Match) -> tuple[Place, QRectF] | None:
        """The row in which a match starts, and its first box there."""
        for number, row in enumerate(self.entries[position].rows if position in self.entries else ()):
            for at, cell in enumerate(row.cells):
                for start, end, marked in cell.marks:
                    if marked == match:
                        place = Place(position, number)
                        return place, self.set_row(place).cells[at].boxes(start, end)[0]
        return None

    # The scroll bar's scale: true heights where they are known, and guesses elsewhere.

    def offsets(self, positions: Iterable[int]) -> list[int]:
        loaded = sorted(self._heights)
        surplus = [0, *accumulate(sum(self._heights[position]) - _USUAL_HEIGHT for position in loaded)]
        return [position * _USUAL_HEIGHT + surplus[bisect_left(loaded, position)] for position in positions]

    def offset_of(self, place: Place) -> int:
        return self.offsets([place.position])[0] + sum(self._heights.get(place.position, [])[: place.row])

    def place_at(self, offset: int) -> tuple[Place, int]:
        starts = self.offsets(range(self.length))
        position = max(0, bisect_left(starts, offset + 1) - 1)
        tops = [0, *accumulate(self._heights.get(position, [])[:-1])]
        row = max(0, bisect_left(tops, offset - starts[position] + 1) - 1)
        return Place(position, row), offset - starts[position] - tops[row]
