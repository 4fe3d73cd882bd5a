"""A transcript as it is shown: rows of cells of styled runs. Rows are short, so only those in sight are laid out."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from typing import Any, NamedTuple

from hindsift_desktop.widgets.badges import Badge

_LONGEST_ROW, _MOST_LINES = 2000, 40


class Style(Flag):
    PLAIN = 0
    BOLD = auto()
    ITALIC = auto()
    STRUCK = auto()
    CODE = auto()
    MUTED = auto()
    KEYWORD = auto()
    STRING = auto()
    NUMBER = auto()
    FUNCTION = auto()


class RowKind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    LANGUAGE = auto()
    TABLE = auto()
    RULE = auto()
    SPEAKER = auto()
    FOLD = auto()
    REMARK = auto()
    SUMMARY = auto()
    SPACE = auto()


class Verb(Enum):
    OPEN_LINK = auto()
    EXPLAIN_RATING = auto()
    TOGGLE = auto()
    CHECK = auto()
    SEARCH = auto()
    FIND_SOURCE = auto()
    OPEN_VERDICT = auto()
    COPY_CITATION = auto()
    COPY = auto()
    CHECK_AGAIN = auto()


class Click(NamedTuple):
    """What a click asks for. A transcript's own text can only ever give OPEN_LINK."""

    verb: Verb
    subject: Any = None
    tip: str = ""


class Match(NamedTuple):
    """A match of the query, in the source text of the event with this citation."""

    citation: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Run:
    text: str
    style: Style = Style.PLAIN
    action: Click | None = None
    origin: int | None = None  # where it starts in the source, if that is known


@dataclass(frozen=True, slots=True)
class Note:
    """A badge that is set into the text without being part of it."""

    offset: int
    badge: Badge
    action: Click | None


@dataclass(slots=True)
class Cell:
    runs: list[Run]
    align: str = "left"
    marks: list[tuple[int, int, Match]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = "".join(run.text for run in self.runs)

    def placed_runs(self) -> Iterator[tuple[int, int, Run]]:
        start = 0
        for run in self.runs:
            yield start, start + len(run.text), run
            start += len(run.text)


@dataclass(slots=True)
class Row:
    kind: RowKind
    cells: list[Cell] = field(default_factory=list)
    offers: Cell | None = None  # links at the right, shown under the pointer
    always_offers: bool = False
    gap: int = 10  # above it
    indent: int = 0
    quoted: bool = False
    marker: str = ""  # a list item's bullet or number, or a fold's icon
    level: int = 0  # of a heading
    opens: bool = True  # it is the first row of its block
    closes: bool = True
    joint: str = "\n"  # between its text and the next row's
    widest: tuple[str, ...] = ()  # the longest text of each of a table's columns
    on_card: bool = False

    @property
    def selectable(self) -> bool:
        return self.kind not in (RowKind.SPEAKER, RowKind.FOLD, RowKind.SPACE, RowKind.RULE)


def shortened(row: Row) -> list[Row]:
    """A row of one cell as rows that each lay out quickly, cut at line ends where there are any."""
    cell = row.cells[0]
    pieces = list(_pieces(cell.text))
    if len(pieces) == 1:
        return [row]
    rows: list[Row] = []
    runs, at = list(cell.placed_runs()), 0
    for start, end, joint in pieces:
        inside = []
        while at < len(runs) and runs[at][0] < end:
            run_start, run_end, run = runs[at]
            skipped = max(start - run_start, 0)
            origin = None if run.origin is None else run.origin + skipped
            inside.append(replace(run, text=run.text[skipped : end - run_start], origin=origin))
            if run_end > end:
                break
            at += 1
        piece = replace(row, cells=[Cell(inside)], joint=joint, closes=False)
        rows.append(replace(piece, gap=0, marker="", opens=False, offers=None) if rows else piece)
    rows[-1].closes = row.closes
    return rows


def _pieces(text: str) -> Iterator[tuple[int, int, str]]:
    start = 0
    while len(text) - start > _LONGEST_ROW or text.count("\n", start) >= _MOST_LINES:
        *lines, rest = text[start : start + _LONGEST_ROW].split("\n", _MOST_LINES)
        if lines:
            end = start + len("\n".join(lines))
            yield start, end, "\n"
            start = end + 1
        else:
            end = start + (rest.rfind(" ", _LONGEST_ROW // 2) + 1 or _LONGEST_ROW)
            yield start, end, ""
            start = end
    yield start, len(text), "\n"
