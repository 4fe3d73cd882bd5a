"""The passage finder: by the cited fragment and exact names, then by words, then by the reranker."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from hindsift.research.articles import Article
from hindsift.research.passages.index import PageIndex, index_of
from hindsift.research.passages.passage import Passage
from hindsift.research.passages.query import PassageQuery
from hindsift.research.passages.scoring import Scores, place_scores, rarities, word_scores
from hindsift.text.words import is_chinese

if TYPE_CHECKING:
    from hindsift.models import CrossEncoder

LONGEST_PASSAGE = 500  # characters; half as many in Chinese
_SAME_BLOCK = 0.25  # how much a sentence of the same paragraph is preferred when a passage grows
_ROW_MATCH = 0.5
_SHORT_SECTION = 30  # sentences
_LABEL_TERMS = 2
_RERANKER_WEIGHT = 0.035  # of its log odds, beside a share of the query's words
_RERANKER_TOKENS = 192
_GAP = "\n\n[…]\n\n"


def find_passages(
    query: str, articles: Sequence[Article], most: int, reranker: "CrossEncoder | None" = None
) -> list[Passage]:
    """Up to `most` passages that do not overlap, the best first. The fragment of an article's `url` is favoured.

    Where nothing matches, the pages' first passages come, with a score of 0.
    """
    wanted, pages = PassageQuery(query), [index_of(article) for article in articles]
    weights = rarities(wanted, pages)
    found = [
        passage
        for article, page in zip(articles, pages, strict=True)
        for passage in islice(_best_first(article, page, wanted, weights), most)
    ]
    found = sorted(found, key=attrgetter("score"), reverse=True)[:most]
    if reranker and len(found) > 1:
        pairs = [(query.replace("`", ""), passage.in_context) for passage in found]
        found = [
            replace(passage, score=passage.score + _RERANKER_WEIGHT * relevance)
            for passage, relevance in zip(found, reranker.score(pairs, _RERANKER_TOKENS)[:, 0].tolist(), strict=True)
        ]
    return sorted(found, key=attrgetter("score"), reverse=True)


def excerpt(query: str, article: Article, length: int, reranker: "CrossEncoder | None" = None) -> str:
    """At most `length` characters of a page: all of a short one, else its best passages under their section names."""
    if len(article.text) <= length:
        return article.text
    passages = find_passages(query, [article], 2 * length // LONGEST_PASSAGE + 1, reranker)
    parts: list[str] = []
    room = length
    for passage in passages:
        part = f"{passage.section}\n{passage.labelled}".lstrip("\n")
        if len(part) <= room or not parts:
            parts.append(part[:room])
            room -= len(part) + len(_GAP)
    return _GAP.join(parts)


def _best_first(article: Article, page: PageIndex, query: PassageQuery, weights: dict[str, float]) -> Iterator[Passage]:
    own, in_setting = word_scores(page, weights, article.url)
    scores = in_setting + place_scores(page, article, query)
    taken = np.zeros(len(scores), bool)
    for focus in np.argsort(-scores, kind="stable").tolist():
        if not taken[focus]:
            first, last = _grown(page, focus, own, taken)
            taken[first : last + 1] = True
            sentences, score = page.sentences, float(scores[focus])
            # A title alone says nothing, and every passage under it carries it.
            if not page.is_title[last] or page.is_title.all():
                yield Passage(article, sentences[first].start, sentences[last].end, sentences[focus][:2], score, score)


def _grown(page: PageIndex, focus: int, own: Scores, taken: NDArray[np.bool_]) -> tuple[int, int]:
    """The first and last sentence of the passage around one. It takes in the better neighbour while there is room."""
    sentences = page.sentences
    room = LONGEST_PASSAGE // (2 if is_chinese(page.text_of(focus)) else 1)
    first = last = focus
    while True:
        worth = {
            number: own[number] + _SAME_BLOCK * (sentences[number].block is sentences[focus].block)
            for number, edge in ((last + 1, last), (first - 1, first))
            if 0 <= number < len(sentences)
            and not taken[number]
            and sentences[max(number, last)].end - sentences[min(number, first)].start <= room
            and _belongs(page, number, edge, own[number] / (own[focus] or 1))
        }
        if not worth:
            # A last line such as "Note" belongs to what follows it.
            return first, last - 1 if last > focus and page.text_of(last).isalpha() else last
        best = max(worth, key=worth.__getitem__)
        first, last = min(first, best), max(last, best)


def _belongs(page: PageIndex, number: int, edge: int, match: float) -> bool:
    """Whether a sentence may join the passage that ends at `edge`. `match` is its share of the best sentence's."""
    block, beside = page.sentences[number].block, page.sentences[edge].block
    if block is beside:
        return True
    if page.is_title[number] or page.innermost[number] != page.innermost[edge]:
        return False
    if block.kind == beside.kind == "row":  # the next row is about something else
        return match > _ROW_MATCH
    # All of a short section is about one thing, and what follows a label or introduces a listing goes with it.
    section = page.innermost[edge]
    if section >= 0 and page.section_ranges[section].stop - page.section_ranges[section].start <= _SHORT_SECTION:
        return True
    is_label = page.is_title[edge] or page.sizes[edge] <= _LABEL_TERMS
    return bool(match > 0 or (number > edge and (block.kind != "paragraph" or is_label)))
