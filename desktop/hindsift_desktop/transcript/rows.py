"""A transcript as it is shown: rows of cells of styled runs. Rows are short, so only those in sight are laid out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from typing import Any, Literal, NamedTuple

from PySide6.QtGui import QImage

from hindsift.i18n import tr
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
    GOOD = auto()
    BAD = auto()
    FIXED = auto()  # in the font of code, without its tint


class RowKind(Enum):
    PARAGRAPH = auto()
    HEADING = auto()
    CODE = auto()
    LANGUAGE = auto()
    TABLE = auto()
    RULE = auto()
    SPEAKER = auto()
    TOOLBAR = auto()  # stands in for a speaker's line: it takes no room, and its offers float above the message
    FOLD = auto()
    STEP = auto()  # a name, a subject and a status
    GAP = auto()  # stands for the lines that a block of code leaves out
    TASK = auto()
    DIVIDER = auto()
    IMAGE = auto()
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
    SHOW_LINES = auto()
    OPEN_SESSION = auto()
    SHOW_IMAGE = auto()
    BOOKMARK = auto()
    FILE_HISTORY = auto()
    RECOVER = auto()
    JUMP = auto()
    EDIT_NOTE = auto()
    EXPORT = auto()
    MENU = auto()


class Click(NamedTuple):
    """What a click asks for. A transcript's own text can only ever give OPEN_LINK."""

    verb: Verb
    subject: Any = None
    tip: str = ""


@dataclass(frozen=True, slots=True)
class CitedBlock:
    """What a group of rows shows, to be copied and cited as one: a message, a command, its output, a diff."""

    citation: str
    text: str
    offers: tuple[tuple[str, Click], ...] = ()  # for its menu


class Match(NamedTuple):
    """A match of the query, in the text of the event with this citation; for a tool call, in its text as shown."""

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
    changed: list[tuple[int, int]] = field(default_factory=list)  # the part of a diff's line that differs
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
    marker: str = ""  # a list item's bullet or number, or the icon of a fold or a task
    level: int = 0  # of a heading
    opens: bool = True  # it is the first row of its block
    closes: bool = True
    joint: str = "\n"  # between its text and the next row's
    widest: tuple[str, ...] = ()  # the longest text of each of a table's columns
    on_card: bool = False
    block: CitedBlock | None = None
    click: Click | None = None  # anywhere on it
    status: Cell | None = None  # at its right
    one_line: bool = False  # what does not fit fades out
    sign: Literal["", " ", "+", "-"] = ""  # of a diff's lines
    in_fold: bool = False
    faded: bool = False  # it is no part of the conversation as the agent has it now
    pointed_out: bool = False  # it holds the passage that a search found
    image: QImage | None = None

    @property
    def selectable(self) -> bool:
        return self.kind not in _UNSELECTABLE


_UNSELECTABLE = frozenset(
    RowKind[name] for name in ("SPEAKER", "TOOLBAR", "FOLD", "GAP", "DIVIDER", "IMAGE", "SPACE", "RULE")
)


def links(offers: Iterable[tuple[str, Click]], first: str = "") -> Cell:
    """Links in a line, after a muted word if there is one."""
    runs = [Run(first, Style.MUTED)] if first else []
    for text, click in offers:
        runs += [Run("  ·  ", Style.MUTED)] * bool(runs) + [Run(text, action=click)]
    return Cell(runs)


def copy_offers(block: CitedBlock) -> list[tuple[str, Click]]:
    cite = Click(Verb.COPY_CITATION, block.citation, tr("Copy citation"))
    return [(tr("Copy"), Click(Verb.COPY, block.text)), (tr("Cite"), cite)]


def file_offers(path: str, citation: str) -> tuple[tuple[str, Click], ...]:
    """For the menu of a file that the cited step touched."""
    return (
        (tr("History of this file"), Click(Verb.FILE_HISTORY, path)),
        (tr("Recover as of here…"), Click(Verb.RECOVER, (path, citation))),
        (tr("Copy the path"), Click(Verb.COPY, path)),
    )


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
