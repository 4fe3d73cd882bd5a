"""A page as a flat run of text pieces, each of which knows the boxes that hold it."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.research.articles.article import Kind

LINE_BREAK = "\u2028"
# Controls, and the code points that Qt's text documents drop or use as their own marks.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffc\ufffe\uffff]"
)


class InlineStyle(NamedTuple):
    href: str | None = None
    tags: frozenset[str] = frozenset()


PLAIN = InlineStyle()
Run = tuple[str, InlineStyle]


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds the pieces from `first` up to `last`."""

    tag: str
    names: str = ""  # its class, id, role and item type
    parent: "Box | None" = None
    first: int = 0
    last: int = 0
    kind: Kind = "paragraph"
    frames: "tuple[Box, ...]" = ()  # the lists, items, quotes and tables that are drawn around its pieces
    number: int = 1  # of a list item, or the next one in a list
    in_term: bool = False
    language: str = ""  # of a listing, where the page names it


@dataclass(slots=True)
class TableCell:
    runs: list[Run] = field(default_factory=list)
    tag: str = "td"
    columns: int = 1
    rows: int = 1


class Picture(NamedTuple):
    description: str
    source: str


@dataclass(slots=True)
class Piece:
    """A paragraph, heading, code block or table row. Only a row has more than one cell."""

    box: Box
    text: str
    cells: list[TableCell]
    opens_post: bool = False
    place: int = 0  # among all the pieces of its page
    anchors: tuple[str, ...] = ()  # the fragments that lead here
    pictures: tuple[Picture, ...] = ()  # those just before it


def printable(text: str, stand_in: str = "") -> str:
    return _UNPRINTABLE.sub(stand_in, text)


def piece_of(box: Box, cells: list[TableCell]) -> Piece | None:
    """None where there is nothing to read."""
    texts = [printable("".join([text for text, _ in cell.runs])) for cell in cells]
    if box.kind == "code":
        text = "\n".join(line.rstrip() for line in texts[0].splitlines()).strip("\n")
    elif box.kind == "row":
        text = "\t".join(" ".join(text.split()) for text in texts)
    else:
        text = "\n".join(filter(None, [" ".join(line.split()) for line in texts[0].split(LINE_BREAK)]))
    return Piece(box, text, cells) if text and not text.isspace() else None
