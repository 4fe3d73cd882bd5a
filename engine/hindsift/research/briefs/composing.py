"""Choosing a brief's quotations: the few passages that answer the query, the best first."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from hindsift import models
from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research.articles import Article
from hindsift.research.briefs.exports import Brief
from hindsift.research.briefs.parts import Quote, QuotedPage, QuoteKind, UnreadPage
from hindsift.research.claims.quantity_parser import find_quantities
from hindsift.research.passages import Passage, find_passages
from hindsift.research.ratings import Rating, credibility
from hindsift.settings.store import Settings
from hindsift.text.urls import page_key
from hindsift.text.words import terms

_CANDIDATES = 20
_MOST_POINTS, _MOST_DATA = 5, 3
# Of the best passage's match with the query's words.
_WEAKEST_PASSAGE = 0.5
_WEAKEST_PAGE = 0.7
_LONGEST_TERM = 120  # characters
_REPEAT = 0.8  # the share of a passage's terms at which it says the same as another


class NothingReadError(HindsiftError):
    def __init__(self, unreachable: Sequence[UnreadPage]) -> None:
        causes = "".join(f"\n{page.url}: {page.reason}" for page in unreachable)
        super().__init__(tr("No page could be read, so there is no brief.{causes}", causes=causes))
        self.unreachable = tuple(unreachable)


def brief(query: str, articles: Sequence[Article], *, settings: Settings | None = None) -> Brief:
    """What the pages say about the query, in their own words. An empty query asks for each page's main points."""
    return compose_brief(query, articles, settings=settings)


def compose_brief(
    query: str,
    articles: Sequence[Article],
    unreachable: Sequence[UnreadPage] = (),
    *,
    rate: Callable[[str], Rating] = credibility,
    settings: Settings | None = None,
) -> Brief:
    """Sources are numbered in the order given."""
    query = " ".join(query.split())
    empty = (UnreadPage(article.url, tr("The page has no text.")) for article in articles if not article.text)
    failures, read = (*unreachable, *empty), _distinct(article for article in articles if article.text)
    if not read:
        raise NothingReadError(failures)
    sources = tuple(
        QuotedPage(at + 1, page.url, page.title or page.url, rate(page.url)) for at, page in enumerate(read)
    )
    answers = _answers(query, read, settings) if query else []
    passages = _without_repeats(answers or _main_points(read))
    numbers = {source.url: source.number for source in sources}
    points = tuple(_quote(passage, "point", numbers) for passage in passages[:_MOST_POINTS])
    data = tuple(_quote(passage, kind, numbers) for passage, kind in _data_in(passages[_MOST_POINTS:]))
    return Brief(query, points, data[:_MOST_DATA], sources, failures, is_answer=bool(answers))


def _distinct(articles: Iterable[Article]) -> list[Article]:
    by_page: dict[str, Article] = {}
    for article in articles:
        by_page.setdefault(page_key(article.url), article)
    return list(by_page.values())


def _answers(query: str, articles: list[Article], settings: Settings | None) -> list[Passage]:
    """Without weak passages, and without the pages that have only such."""
    found = find_passages(query, articles, _CANDIDATES, models.reranker(settings))
    best = max(passage.match for passage in found)
    if not best:
        return []
    relevant = {found[0].article.url, *(each.article.url for each in found if each.match >= _WEAKEST_PAGE * best)}
    return [each for each in found if each.article.url in relevant and each.match >= _WEAKEST_PASSAGE * best]


def _main_points(articles: list[Article]) -> list[Passage]:
    """The passages about each page's title, taken from the pages in turn. One page reads best in its own order."""
    pages = [find_passages(article.title, [article], _MOST_POINTS + _MOST_DATA) for article in articles]
    if len(pages) == 1:
        return sorted(pages[0][:_MOST_POINTS], key=lambda passage: passage.start) + pages[0][_MOST_POINTS:]
    return [passage for turn in zip_longest(*pages) for passage in turn if passage]


def _without_repeats(passages: list[Passage]) -> list[Passage]:
    """The same words with another number are a disagreement, which a reader needs to see."""
    kept: list[tuple[Passage, set[str]]] = []
    for passage in passages:
        own = set(terms(passage.text))
        numbers = {term for term in own if term[0].isdigit()}
        if not any(len(own & other) >= _REPEAT * len(own) and numbers <= other for _, other in kept):
            kept.append((passage, own))
    return [passage for passage, _ in kept]


def _data_in(passages: list[Passage]) -> Iterator[tuple[Passage, QuoteKind]]:
    """The matching sentences that give a figure, a version or a date, and matching listings."""
    for passage in passages:
        sentence = replace(passage, start=passage.focus[0], end=passage.focus[1])
        quantities = [quantity for quantity in find_quantities(sentence.text) if not quantity.idiomatic]
        if all(is_code for _, is_code in sentence.blocks):
            yield sentence, "code"
        elif any(quantity.dimension and not quantity.is_date for quantity in quantities):
            yield sentence, "figure"
        elif any(quantity.is_date for quantity in quantities):
            yield sentence, "date"
        elif any(quantity.parts for quantity in quantities):
            yield sentence, "version"


def _quote(passage: Passage, kind: QuoteKind, numbers: dict[str, int]) -> Quote:
    """The opening of an entry is quoted with its term, which the text seldom repeats."""
    url, text = passage.article.url, passage.article.text
    for entry in passage.sections[-1:]:
        if entry.is_term and text[entry.body : passage.start].isspace() and entry.body - entry.start <= _LONGEST_TERM:
            passage = replace(passage, start=entry.start)
    return Quote(passage.text, kind, numbers[url], url, passage.start, passage.end, passage.section, passage.blocks)
