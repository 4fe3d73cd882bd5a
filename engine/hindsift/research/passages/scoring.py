"""How well each sentence of a page matches a query, in its setting: beside its neighbours and under its titles."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from hindsift.research.articles import Article
from hindsift.research.passages.index import PageIndex
from hindsift.research.passages.query import PassageQuery, synonyms
from hindsift.text.words import terms, token_terms

Scores = NDArray[np.float64]

# What a term is worth, by where it stands. In the sentence itself it is worth 1.
_SYNONYM = 0.7
_NEIGHBOURS = (0.5, 0.35)  # one and two sentences away, in the same section
_OWN_TITLE = 0.9
_OUTER_TITLE = 0.6
_PAGE_TITLE = 0.5
_SUBJECT = 0.8  # in the address, such as "git": it tells the pages apart, and hardly their sentences
_SECTION = 0.4  # besides, for a section that keeps using it
_OPENING = 0.1  # an entry's first sentence says what it is for
_CODE = 0.7
_LENGTH_PENALTY = 0.25
_USUAL_TERMS = 14  # of a sentence
_USUAL_SENTENCES = 8  # of a section
# Added to a sentence's share of the query.
_CITED = 0.4
_NAMED_ENTRY = 0.15
_AFTER_CITED_BLOCK = 1500  # characters that an anchor on a plain block is taken to lead to


def rarities(query: PassageQuery, pages: Sequence[PageIndex]) -> dict[str, float]:
    """Each term's weight, as a share of the whole query. A term that no page has, in any wording, is left out."""
    total = sum(len(page.sentences) for page in pages)
    weights = {}
    for term, weight in query.weights.items():
        own, *alike = (sum(len(page.holders.get(each, ())) for page in pages) for each in (term, *synonyms(term)))
        if count := own or sum(alike) or sum(term in page.title_terms for page in pages):
            weights[term] = weight * math.log(1 + total / (count + 1))
    whole = sum(weights.values())
    return {term: weight / whole for term, weight in weights.items()}


def word_scores(page: PageIndex, weights: dict[str, float], url: str) -> tuple[Scores, Scores]:
    """Each sentence's share of the query: by its own words alone, and in its setting."""
    own, in_setting = np.zeros((2, len(page.sentences)))
    brevity = 1 / (1 + _LENGTH_PENALTY * np.maximum(page.sizes / _USUAL_TERMS - 1, 0))
    subject = set(terms(url.partition("#")[0]))
    for term, weight in weights.items():
        held = np.zeros(len(own))
        for other in synonyms(term):
            held[page.holders.get(other, [])] = _SYNONYM
        held[page.holders.get(term, [])] = 1
        held *= brevity
        own += weight * held
        if term in subject:
            in_setting += weight * (_SUBJECT + (1 - _SUBJECT) * held)
            continue
        setting = np.maximum(_nearby(page, held), _in_titles(page, term))
        in_setting += weight * (np.maximum(held, setting) + _SECTION * _in_section(page, held))
    return own, in_setting * (1 + _OPENING * page.opens_section) * np.where(page.is_code, _CODE, 1)


def place_scores(page: PageIndex, article: Article, query: PassageQuery) -> Scores:
    """A bonus for the part that the article's address cites, and for the entries that the query's names define."""
    bonus = np.zeros(len(page.sentences))
    for rank, name in enumerate(query.names, 1):
        for section in entries_for(page, name):
            within = page.section_ranges[section]
            bonus[within] = np.maximum(bonus[within], _NAMED_ENTRY / rank)
    if cited := article.span_of(article.url):
        start, end = cited
        is_section = any(section.start == start for section in article.sections_at(start))
        bonus[page.numbers_in(start, end)] += _CITED
        if not is_section:
            bonus[page.numbers_in(end, end + _AFTER_CITED_BLOCK)] += _CITED / 2
    return bonus


def entries_for(page: PageIndex, name: str) -> list[int]:
    """The sections whose title has the name, or failing that its last part: `Popen.wait` is titled `wait()`."""
    for spelling in (name, name.rpartition(".")[2].rpartition("::")[2]):
        if sections := page.titled.get(next(iter(token_terms(spelling)), "")):
            return sections
    return []


def _nearby(page: PageIndex, held: Scores) -> Scores:
    found = np.zeros(len(held))
    for distance, worth in enumerate(_NEIGHBOURS, 1):
        together = worth * (page.innermost[distance:] == page.innermost[:-distance])
        found[distance:] = np.maximum(found[distance:], together * held[:-distance])
        found[:-distance] = np.maximum(found[:-distance], together * held[distance:])
    return found


def _in_section(page: PageIndex, held: Scores) -> Scores:
    """From 0 to 1, as in BM25: how often the sentence's section has the term, for its length."""
    section = page.innermost + 1
    count, length = np.bincount(section, held), np.bincount(section)
    return np.asarray((count / (count + 0.5 + 0.7 * length / _USUAL_SENTENCES))[section])


def _in_titles(page: PageIndex, term: str) -> Scores:
    found = np.zeros(len(page.sentences))
    for spelling, factor in (*((other, _SYNONYM) for other in synonyms(term)), (term, 1)):
        if spelling in page.title_terms:
            np.maximum(found, factor * _PAGE_TITLE, out=found)
        rows = page.headed.get(spelling, [])
        found[rows] = np.maximum(found[rows], factor * _OUTER_TITLE)
        for section in page.titled.get(spelling, ()):
            within = page.section_ranges[section]
            worth = np.where(page.innermost[within] == section, _OWN_TITLE, _OUTER_TITLE)
            found[within] = np.maximum(found[within], factor * worth)
    return found
