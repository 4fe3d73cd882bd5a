"""Choosing a brief's quotations: the best for the query, from several pages, each saying something new."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from operator import attrgetter

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research.articles import Article
from hindsift.research.briefs.brief import Brief
from hindsift.research.briefs.candidates import Candidate, candidates_in, opening_of
from hindsift.research.briefs.parts import Quote, QuotedPage, QuoteKind, UnreadPage
from hindsift.research.briefs.scoring import ranked
from hindsift.research.ratings import Rating, credibility
from hindsift.text.urls import page_key

_MOST_POINTS, _MOST_FACTS, _MOST_LISTINGS = 10, 6, 2
_SHORTLIST = 40  # from each page
_REPEAT = 0.65  # the share of a passage's terms at which it says the same as another
_WEAKEST = 0.2  # of the best passage's score
_DATA_EASE = 0.4
_DATA_ORDER = ("figure", "version", "date", "code")


class NothingReadError(HindsiftError):
    def __init__(self, unreachable: Sequence[UnreadPage]) -> None:
        causes = "".join(f"\n{page.url}: {page.reason}" for page in unreachable)
        super().__init__(tr("No page could be read, so there is no brief.{causes}", causes=causes))
        self.unreachable = tuple(unreachable)


def compose_brief(
    query: str,
    articles: Sequence[Article],
    unreachable: Sequence[UnreadPage] = (),
    *,
    rate: Callable[[str], Rating] = credibility,
) -> Brief:
    """Sources are numbered in the order given. An empty query asks for the pages' own main points."""
    query = " ".join(query.split())
    empty = (UnreadPage(article.url, tr("The page has no text.")) for article in articles if not article.text)
    failures, read = (*unreachable, *empty), _distinct(article for article in articles if article.text)
    if not read:
        raise NothingReadError(failures)
    sources = tuple(
        QuotedPage(at + 1, page.url, page.title or page.url, rate(page.url)) for at, page in enumerate(read)
    )
    candidates = [found for at, page in enumerate(read) for found in _candidates_or_opening(page, at)]
    points, data = _choose(ranked(candidates, query, sources), most_points=min(_MOST_POINTS, 5 + len(read)))
    # One page reads best in its own order; several, with the best first.
    if len(read) == 1:
        points.sort(key=attrgetter("start"))
    data.sort(key=lambda found: (_DATA_ORDER.index(found.kind), found.page, found.start))

    def quoted(found: Candidate, kind: QuoteKind) -> Quote:
        return Quote(found.text, kind, found.page + 1, read[found.page].url, found.start, found.end)

    return Brief(
        query,
        tuple(quoted(found, "point") for found in points),
        tuple(quoted(found, found.kind) for found in data),
        sources,
        failures,
    )


def _distinct(articles: Iterable[Article]) -> list[Article]:
    by_page: dict[str, Article] = {}
    for article in articles:
        by_page.setdefault(page_key(article.url), article)
    return list(by_page.values())


def _candidates_or_opening(article: Article, page: int) -> list[Candidate]:
    found = list(candidates_in(article, page))
    return found if any(_is_prose(each) or each.kind != "point" for each in found) else [opening_of(article, page)]


def _is_prose(candidate: Candidate) -> bool:
    return candidate.kind != "code" and candidate.block.kind != "row"


def _choose(candidates: list[Candidate], most_points: int) -> tuple[list[Candidate], list[Candidate]]:
    prose = list(filter(_is_prose, candidates))
    facts = [found for found in candidates if found.kind not in ("point", "code")]
    listings = [found for found in candidates if found.kind == "code"]
    floor = _WEAKEST * max(found.score for found in prose or candidates)
    chosen: list[Candidate] = []
    # The very best passages lead whatever they hold. After them, one with a figure is filed as data.
    points = _pick(prose, min(3, 1 + len(prose) // 10), floor, chosen)
    data = _pick(facts, _MOST_FACTS, floor * _DATA_EASE, chosen)
    data += _pick(listings, _MOST_LISTINGS, floor * _DATA_EASE, chosen)
    points += _pick(prose, most_points - len(points), floor, chosen)
    return (points, data) if chosen else (candidates[:1], [])


def _pick(pool: list[Candidate], most: int, floor: float, chosen: list[Candidate]) -> list[Candidate]:
    """Greedily, marking down what resembles a chosen passage or comes from the same place. Adds to `chosen`."""
    pages: dict[int, list[Candidate]] = {}
    for found in pool:
        if found.score >= floor:
            pages.setdefault(found.page, []).append(found)
    worth = {found: found.score for page in pages.values() for found in nlargest(_SHORTLIST, page, attrgetter("score"))}
    picked: list[Candidate] = []
    unweighed = list(chosen)
    while len(picked) < most:
        for taken in unweighed:
            worth = {found: value * left for found, value in worth.items() if (left := _novelty(found, taken))}
        if not worth:
            break
        unweighed = [max(worth, key=worth.__getitem__)]
        picked += unweighed
    chosen += picked
    return picked


def _novelty(candidate: Candidate, taken: Candidate) -> float:
    same_page = candidate.page == taken.page
    if candidate.text == taken.text:
        return 0
    shared = len(candidate.terms & taken.terms) / max(1, min(len(candidate.terms), len(taken.terms)))
    # The same words with another number are a disagreement, which a reader needs to see.
    alike = (candidate.kind == "code") == (taken.kind == "code")
    if alike and shared >= _REPEAT and candidate.numbers <= taken.numbers:
        return 0
    nearness = 0.7 if same_page and candidate.block == taken.block else 0.88 if same_page else 1
    return nearness * (1 - 0.7 * shared**2)
