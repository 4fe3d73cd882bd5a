"""What research gives to the window, the command line and agents."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from hindsift.i18n import phrase

if TYPE_CHECKING:
    from hindsift.research.articles import Article
    from hindsift.research.ratings import Rating
    from hindsift.sessions.find.hits import Hit
    from hindsift.sessions.records import Link
    from hindsift.web.records import ProviderOutcome

CheckStatus = Literal["supported", "partial", "contradicted", "not_found", "unreachable"]

STATUS_LABELS: dict[str, str] = {
    "supported": phrase("Supported"),
    "partial": phrase("Unclear"),
    "contradicted": phrase("Contradicted"),
    "not_found": phrase("Not found"),
    "unreachable": phrase("Unreachable"),
}


@dataclass(frozen=True, slots=True)
class RatedResult:
    url: str
    title: str
    snippet: str
    published: str
    providers: tuple[str, ...]
    rating: "Rating"
    cited_in: "list[Link]" = field(default_factory=list)
    excerpt: str = ""


@dataclass(frozen=True, slots=True)
class Findings:
    queries: tuple[str, ...]  # exactly as given to the providers
    results: list[RatedResult]
    providers: "list[ProviderOutcome]"
    discussed: "list[Hit]" = field(default_factory=list)  # past sessions on the same subject
    waiting: tuple[str, ...] = ()  # providers that have yet to answer
    done: bool = True

    @property
    def query_sent(self) -> str:
        return self.queries[0]

    @property
    def failed(self) -> bool:
        return self.done and not any(outcome.ok for outcome in self.providers)


@dataclass(frozen=True, slots=True)
class ReadPage:
    url: str  # after redirects
    article: "Article"
    rating: "Rating"
    read_ms: int
    saved: bool = False
    cited_in: "list[Link]" = field(default_factory=list)
    offline: bool = False  # the page could not be fetched, and this is a trail's snapshot


@dataclass(frozen=True, slots=True)
class Checked:
    claim: str
    url: str
    status: CheckStatus
    passage: str = ""
    detail: str = ""
    score: float = 0.0
    section: str = ""  # the headings or term that the passage stands under
    sentence: str = ""  # the part of the passage that decides
    judge: str = ""  # the language model that gave the verdict, if one did
    columns: tuple[str, ...] = ()  # the headings of the passage's cells, where it is part of a table

    def as_quoted(self, words: str) -> str:
        """The passage or its sentence for showing, with a table's cells after their headings."""
        from hindsift.research.articles.tables import labelled

        return labelled(words, self.columns)

    @property
    def deciding_words(self) -> str:
        """Version 0.1 saved only these, as the passage."""
        return self.sentence or self.passage


@dataclass(frozen=True, slots=True)
class Change:
    before: Checked
    after: Checked

    @property
    def changed(self) -> bool:
        return (self.before.status, self.before.deciding_words) != (self.after.status, self.after.deciding_words)
