"""A page cut into sentences, with the places of each term."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from hindsift.research.articles import Article, Block
from hindsift.research.articles.tables import cells_of, is_rule
from hindsift.research.passages.query import with_both_flags
from hindsift.text.words import lower, sentence_spans, terms

_LONGEST_SENTENCE = 450
_CUTS = ("\n", ". ", "；", "; ", "，", ", ", " ")
_KEPT_PAGES = 24


class Sentence(NamedTuple):
    """Or a title, a table's row or some lines of code."""

    start: int
    end: int
    block: Block


class PageIndex:
    """Sentences are numbered in the page's order, and each array has a value for each."""

    def __init__(self, article: Article) -> None:
        self.article = article
        self.sentences = [sentence for block in article.blocks for sentence in _sentences_in(article.text, block)]
        self.starts = np.array([sentence.start for sentence in self.sentences], np.intp)
        self.holders: dict[str, list[int]] = defaultdict(list)
        sizes = []
        for number, (start, end, _) in enumerate(self.sentences):
            found = _terms_in(article.text[start:end])
            sizes.append(len(found))
            for term in found:
                self.holders[term].append(number)
        self.sizes = np.array(sizes, float)
        self.title_terms = frozenset(terms(article.title))
        self.section_ranges = [self.numbers_in(section.start, section.end) for section in article.sections]
        self.innermost = np.full(len(self.sentences), -1)
        self.titled: dict[str, list[int]] = defaultdict(list)  # the sections whose title has a term
        for number, section in enumerate(article.sections):
            self.innermost[self.section_ranges[number]] = number
            for term in _terms_in(section.title):
                self.titled[term].append(number)
        self.columns = dict(self._columns())  # of the sentences that are whole rows
        self.headed: dict[str, list[int]] = defaultdict(list)  # the rows whose column headings have a term
        terms_of = cache(_terms_in)
        for number, columns in self.columns.items():
            for term in terms_of(" ".join(columns)):
                self.headed[term].append(number)
        self.is_title = np.array([sentence.block.kind in ("heading", "term") for sentence in self.sentences], bool)
        self.is_code = np.array([sentence.block.kind == "code" for sentence in self.sentences], bool)
        self.opens_section = np.roll(self.is_title, 1) & ~self.is_title

    def numbers_in(self, start: int, end: int) -> slice:
        return slice(*map(int, np.searchsorted(self.starts, (start, end))))

    def text_of(self, number: int) -> str:
        start, end, _ = self.sentences[number]
        return self.article.text[start:end]

    def _columns(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """In plain text, the first of several lines with as many cells is taken for their headings."""
        above: tuple[str, ...] = ()
        for number, (_, _, block) in enumerate(self.sentences):
            cells = tuple(cells_of(self.text_of(number)))
            if block.kind == "row":
                if len(cells) == len(block.columns):
                    yield number, block.columns
            elif len(cells) != len(above):
                above = cells
            elif len(cells) > 1 and block.kind != "code" and not is_rule(self.text_of(number)):
                yield number, above

    @cached_property
    def lower_text(self) -> str:
        return lower(with_both_flags(f"{self.article.title}\n{self.article.text}"))


def index_of(article: Article) -> PageIndex:
    """The last pages stay indexed, whichever of their fragments is cited."""
    return _index_of(replace(article, url="", html=""))


_index_of = lru_cache(_KEPT_PAGES)(PageIndex)


def _terms_in(text: str) -> set[str]:
    """With `wait_for` for `asyncio.wait_for`, since an owner is named in some places and not in others."""
    found = set(terms(with_both_flags(text)))
    return found | {term.rpartition(".")[2] for term in found if "." in term and "_" in term}


def _sentences_in(text: str, block: Block) -> Iterator[Sentence]:
    is_prose = block.kind in ("paragraph", "item", "quote")
    spans = sentence_spans(text[block.start : block.end]) if is_prose else [(0, block.end - block.start)]
    for start, end in spans:
        yield from (Sentence(*span, block) for span in _bounded(text, block.start + start, block.start + end))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Text without full stops is cut at the best mark there is."""
    while end - start > _LONGEST_SENTENCE:
        earliest, latest = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
        cut = next(filter(None, (text.rfind(mark, earliest, latest) + 1 for mark in _CUTS)), latest)
        if kept := len(text[start:cut].rstrip()):
            yield start, start + kept
        start = cut
        while start < end and text[start].isspace():
            start += 1
    if start < end:
        yield start, end
