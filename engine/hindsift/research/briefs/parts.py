"""What a brief is made of."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote

from hindsift.research.ratings import Rating

QuoteKind = Literal["point", "figure", "version", "date", "code"]
# Browsers match a text fragment at word boundaries, which in Chinese are certain only at punctuation.
_FIRST_WORDS = re.compile(r"[^\s，。；]+(?: [^\s，。；]+){0,3}")


@dataclass(frozen=True, slots=True)
class Quote:
    """`text` is the span from `start` to `end` of the text of the article at `url`."""

    text: str
    kind: QuoteKind
    source: int
    url: str
    start: int
    end: int
    section: str = ""
    blocks: tuple[tuple[str, bool], ...] = ()  # the text by paragraph, and whether each is code

    @property
    def link(self) -> str:
        """The page's address with a text fragment, at which a browser highlights the passage."""
        ends = _FIRST_WORDS.findall(self.text) or [self.text]
        if len(ends) > 2:
            ends = [ends[0], _FIRST_WORDS.findall(self.text[::-1])[0][::-1]]
        fragment = ",".join(quote(end, safe="", errors="replace").replace("-", "%2D") for end in ends)
        return f"{self.url}{'' if '#' in self.url else '#'}:~:text={fragment}"


@dataclass(frozen=True, slots=True)
class QuotedPage:
    number: int
    url: str
    title: str
    rating: Rating


@dataclass(frozen=True, slots=True)
class UnreadPage:
    url: str
    reason: str
