"""Where the panel has been."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hindsift.text.urls import page_key

if TYPE_CHECKING:
    from hindsift.research.briefs import Brief
    from hindsift.research.records import Checked, ReadPage

_LONGEST = 30  # each visit holds its text


@dataclass(slots=True)
class PageVisit:
    url: str
    live: bool = False
    passage: str = ""
    near: int = 0  # where the passage was, for a page that says it twice
    verdict: "Checked | None" = None
    reading: "ReadPage | None" = None
    scrolled: int | None = None  # once the page has been left
    query: str = ""  # that the page was a result of

    def move_to(self, url: str) -> None:
        """Follow the live page. What was read and checked belongs to the page that it left."""
        if page_key(url) != page_key(self.url):
            self.passage, self.verdict, self.reading, self.scrolled = "", None, None, None
        self.url = url


@dataclass(slots=True)
class BriefVisit:
    urls: list[str]
    query: str
    brief: "Brief | None" = None


Visit = PageVisit | BriefVisit


class History:
    def __init__(self) -> None:
        self._visits: list[Visit] = []
        self._at = -1

    @property
    def current(self) -> Visit | None:
        return self._visits[self._at] if self._visits else None

    def add(self, visit: Visit) -> None:
        """Another look at the same page replaces the last one, so Back always leads somewhere else."""
        last = self.current
        again = isinstance(last, PageVisit) and isinstance(visit, PageVisit) and last.url == visit.url
        self._visits = [*self._visits[: self._at + (not again)], visit][-_LONGEST:]
        self._at = len(self._visits) - 1

    def can_step(self, step: int) -> bool:
        return 0 <= self._at + step < len(self._visits)

    def step(self, step: int) -> None:
        self._at += step
