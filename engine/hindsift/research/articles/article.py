"""What the reader makes of a page."""

import re
from dataclasses import dataclass
from typing import Literal

from hindsift.errors import HindsiftError

Kind = Literal["heading", "paragraph", "item", "quote", "code", "row"]
Obstacle = Literal["paywall", "scripts", "empty"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Article:
    """`html` shows exactly the characters of `text`, white space apart. `blocks` are spans of `text`."""

    url: str
    title: str
    text: str
    html: str
    blocks: tuple[Block, ...]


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
