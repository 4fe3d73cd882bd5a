"""Merging ranked lists into one."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from hindsift.text.urls import page_key
from hindsift.web.records import ProviderHit, Result

_DAMPING = 60  # the usual constant of reciprocal-rank fusion
_AGREEMENT_BONUS = 0.1


@dataclass(frozen=True)
class RankedList:
    """What one provider found for one query."""

    provider: str
    family: str
    query: str
    pages: dict[str, ProviderHit]  # by page key, best first


def distinct(hits: Iterable[ProviderHit]) -> dict[str, ProviderHit]:
    pages: dict[str, ProviderHit] = {}
    for hit in hits:
        key = page_key(hit.url)
        pages[key] = _merged(pages[key], hit) if key in pages else hit
    return pages


def _merged(first: ProviderHit, other: ProviderHit) -> ProviderHit:
    """The first description stands, with its gaps filled."""
    more_secure = first.url.startswith("http:") and other.url.startswith("https:")
    if first.snippet and (first.published or not other.published) and not more_secure:
        return first
    url = other.url if more_secure else first.url
    return replace(first, url=url, snippet=first.snippet or other.snippet, published=first.published or other.published)


@dataclass
class _Tally:
    hit: ProviderHit
    providers: dict[str, None] = field(default_factory=dict)
    votes: dict[tuple[str, str], float] = field(default_factory=dict)

    def score(self) -> float:
        families = {family for family, _ in self.votes}
        return sum(self.votes.values()) * (1 + _AGREEMENT_BONUS * (len(families) - 1))


def fuse(rankings: Iterable[RankedList], count: int) -> list[Result]:
    """A page scores 1 / (60 + rank) in each list, and a tenth more for each further independent provider.

    Providers of one family cast one vote between them. Ties go to the earlier list.
    """
    tallies: dict[str, _Tally] = {}
    for ranking in rankings:
        voter = (ranking.family, ranking.query)
        for rank, (key, hit) in enumerate(ranking.pages.items(), 1):
            if key not in tallies:
                tallies[key] = _Tally(hit)
            tally = tallies[key]
            tally.hit = _merged(tally.hit, hit)
            tally.providers[ranking.provider] = None
            tally.votes[voter] = max(tally.votes.get(voter, 0), 1 / (_DAMPING + rank))
    best = sorted(tallies.values(), key=_Tally.score, reverse=True)[:count]
    return [Result(**vars(tally.hit), providers=tuple(tally.providers), score=tally.score()) for tally in best]
