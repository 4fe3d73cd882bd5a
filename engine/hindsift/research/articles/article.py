"""What the reader makes of a page."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal
from urllib.parse import unquote

from hindsift.errors import HindsiftError

Kind = Literal["heading", "term", "paragraph", "item", "quote", "code", "row"]
Obstacle = Literal["paywall", "scripts", "empty"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    start: int
    end: int
    columns: tuple[str, ...] = ()  # the heading of each cell of a row


@dataclass(frozen=True, slots=True)
class Section:
    """A heading or a defined term, with all that stands under it. Its title runs from `start` to `body`."""

    title: str
    start: int
    body: int
    end: int
    parent: int | None  # its place in the article's sections
    anchor: str = ""
    is_term: bool = False


@dataclass(frozen=True, slots=True)
class Article:
    """`html` shows the characters of `text`, and a placeholder for each picture. All positions are in `text`."""

    url: str
    title: str
    text: str
    html: str
    blocks: tuple[Block, ...]
    sections: tuple[Section, ...] = ()
    anchors: dict[str, int] = field(default_factory=dict, compare=False)  # where each #fragment leads

    def sections_at(self, position: int) -> list[Section]:
        """The sections that hold a position, the outermost first."""
        found = []
        number: int | None = bisect_right(self.sections, position, key=attrgetter("start")) - 1
        while number is not None and number >= 0:
            section = self.sections[number]
            if position < section.end:
                found.append(section)
            number = section.parent
        return found[::-1]

    def span_of(self, url: str) -> tuple[int, int] | None:
        """The part that an address's fragment names: a section, a block, or the words of a `#:~:text=` link."""
        name, _, directive = url.partition("#")[2].partition(":~:text=")
        quoted = [unquote(part) for part in directive.partition("&")[0].split(",") if "-" not in (part[:1], part[-1:])]
        if quoted and (words := find_passage(self.text, quoted[0])):
            start = words[0]
        else:
            # GitHub gives the ids in a user's text a prefix that links leave out.
            spellings = (name, unquote(name), f"user-content-{unquote(name)}")
            start = next((self.anchors[each] for each in spellings if each in self.anchors), -1)
        if start < 0:
            return None
        sections = self.sections_at(start)
        if sections and start < sections[-1].body:
            return sections[-1].start, sections[-1].end
        block = self.blocks[bisect_right(self.blocks, start, key=attrgetter("start")) - 1]
        return block.start, block.end


class UnreadableError(HindsiftError):
    """The page arrived without its content. A browser may still show it."""

    def __init__(self, message: str, cause: Obstacle) -> None:
        super().__init__(message, cause)
        self.cause = cause

    def __str__(self) -> str:
        return self.message


def find_passage(shown: str, passage: str, near: int = 0) -> tuple[int, int] | None:
    """The span of the occurrence of `passage` closest to `near`, however white space was laid out."""
    wanted, solid = "".join(passage.split()), "".join(shown.split())
    if not wanted:
        return None
    centre = len("".join(shown[:near].split()))
    found = [at for at in (solid.rfind(wanted, 0, centre + len(wanted)), solid.find(wanted, centre)) if at >= 0]
    if not found:
        return None
    first = min(found, key=lambda at: abs(at - centre))
    return _after_solid(shown, first + 1) - 1, _after_solid(shown, first + len(wanted))


def _after_solid(text: str, count: int) -> int:
    """The position just after the first `count` characters that are not white space."""
    prefix = re.match(rf"(?:\s*+\S){{{count}}}+", text)
    assert prefix
    return prefix.end()
