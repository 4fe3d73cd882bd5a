"""One search, as the parts of the engine see it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hits, Sort
from hindsift.sessions.find.query import Query
from hindsift.sessions.options import SNIPPET_LENGTH
from hindsift.sessions.records import Cancel
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.text.masking import mask

_FIRST_PARTIAL_SECONDS = 0.025
_PARTIAL_SECONDS = 0.15


@dataclass(slots=True)
class SearchRequest:
    query: Query
    chips: Filters | None = None
    limit: int = 0
    offset: int = 0
    subagents: bool = False
    sort: Sort = "relevance"
    workspace: str | None = None
    scope: Scope = EVERYTHING
    cancel: Cancel | None = None
    on_partial: Callable[[Hits], None] | None = None
    snippet_length: int = SNIPPET_LENGTH.default
    few_trails: bool = False  # of the trails, list only the latest and the starred
    _next_partial: float = field(default_factory=lambda: monotonic() + _FIRST_PARTIAL_SECONDS)

    @property
    def filters(self) -> tuple[Filters, ...]:
        """All of them apply."""
        return (self.query.filters, self.chips) if self.chips else (self.query.filters,)

    @property
    def names_speaker(self) -> bool:
        return any(filters.speaker for filters in self.filters)

    @property
    def has_own_mask(self) -> bool:
        """Whether the scope hides other text than the secrets that the index of words leaves out."""
        return self.scope.mask not in (None, mask)

    def check(self) -> None:
        if self.cancel and self.cancel.is_set():
            raise Cancelled(tr("The search was cancelled."))

    def offer(self, so_far: Callable[[], Hits]) -> None:
        """Show what has been found, if someone is waiting for it and has waited long enough."""
        if not self.on_partial or (begun := monotonic()) < self._next_partial:
            return
        hits = so_far()
        # Showing must never take much of the time that finding needs.
        self._next_partial = begun + max((monotonic() - begun) * 10, _PARTIAL_SECONDS if hits else 0)
        if hits:
            self.on_partial(hits)
