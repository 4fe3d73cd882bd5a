"""A page prepared for many claims. Only the sentences that share words with a claim are ever analysed."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from hindsift.research.claims.statements import Statement, Token
from hindsift.research.claims.tables_and_pronouns import Span, cells, table_rows, with_subject
from hindsift.research.claims.vocabulary import vocabulary
from hindsift.text.folding import fold
from hindsift.text.words import sentence_spans

_LONGEST_SENTENCE = 700
_WRAPPED_LINE = 40
_PREFIX = 6


class PreparedPage:
    def __init__(self, text: str) -> None:
        self.text = text
        self._rows = dict(table_rows(text))
        self.spans: list[Span] = []
        done = 0
        for row in self._rows:
            self.spans += [*_sentences(text, done, row[0]), row]
            done = row[1]
        self.spans += _sentences(text, done, len(text))
        self._sentences: list[str] = []
        for start, end in self.spans:
            sentence = self._rows.get((start, end)) or text[start:end]
            self._sentences.append(with_subject(sentence, self._sentences[-1] if self._sentences else ""))
        folded = [fold(sentence) for sentence in self._sentences]
        self._folded = "\n".join(folded)
        self._ends = np.cumsum([len(sentence) + 1 for sentence in folded])
        self._statements: dict[int, Statement] = {}

    def sentence(self, number: int) -> str:
        """As it is meant: with a table's headings, or the subject of a pronoun, filled in."""
        return self._sentences[number]

    def row_label(self, number: int) -> str:
        """The first cell, if this is a table's row."""
        start, end = self.spans[number]
        return cells(self.text[start:end])[0] if (start, end) in self._rows else ""

    def statement(self, number: int) -> Statement:
        if number not in self._statements:
            self._statements[number] = Statement(self.sentence(number))
        return self._statements[number]

    def holding(self, token: Token) -> NDArray[np.intp]:
        """The sentences that may hold this word or one like it."""
        if token.quantity and token.quantity.dimension == "month":
            prefixes = {fold(token.text)[:3], f"-{token.quantity.amount:02.0f}-"}
        elif token.quantity:
            prefixes = set(re.findall(r"\d[\d,.]*\d|\d", token.text)) or {fold(token.text)}
        else:
            forms = vocabulary().forms(token.key)
            alike = (form for form in forms if form.isascii() == token.text.isascii())
            # Stems end in an "i" or "e" that the word may lack: "studi", "use".
            prefixes = {(form[:-1] if len(form) > 2 and form[-1] in "ie" else form)[:_PREFIX] for form in alike}
        places = [found.start() for prefix in prefixes for found in re.finditer(_word_start(prefix), self._folded)]
        return np.unique(np.searchsorted(self._ends, places, side="right"))


@lru_cache(maxsize=8)
def prepared(text: str) -> PreparedPage:
    return PreparedPage(text)


def _word_start(prefix: str) -> str:
    """The literal comes first because the search is then many times faster."""
    literal = re.escape(prefix)
    return f"{literal}(?<![a-z]{literal})" if prefix.isascii() and prefix.isalpha() else literal


def _sentences(text: str, start: int, end: int) -> list[Span]:
    spans = _unwrapped(text[start:end])
    return [piece for first, last in spans for piece in _bounded(text, start + first, start + last)]


def _unwrapped(text: str) -> list[Span]:
    """Sentences, with the lines of hard-wrapped text (plain text, PDF) joined again."""
    spans: list[Span] = []
    for start, end in sentence_spans(text):
        if spans and _runs_on(text, spans[-1][1], start):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _runs_on(text: str, end: int, start: int) -> bool:
    last, first = text[end - 1], text[start]
    if not (last.isalnum() or last in ",，、") or text.count("\n", end, start) != 1 or not first.isalnum():
        return False
    line = text[max(0, end - _WRAPPED_LINE) : end]
    is_full = len(line) == _WRAPPED_LINE and "\n" not in line
    ends_open = last in ",，、" or line.rpartition(" ")[2] in vocabulary().function_words
    return ends_open or (is_full and not first.isupper())


def _bounded(text: str, start: int, end: int) -> Iterator[Span]:
    """Text without full stops is cut at the best mark there is."""
    while end - start > _LONGEST_SENTENCE:
        earliest, latest = start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE
        cuts = (text.rfind(mark, earliest, latest) + 1 for mark in (". ", "\n", "；", "; ", "，", ", ", " "))
        cut = next(filter(None, cuts), latest)
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end
