"""Where the terms of the index of words stand in a text: in any inflection, and inside identifiers.

Cutting a whole text into tokens is too slow for a page of hits, so only the words that begin like a term are stemmed.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hindsift.sessions.index.word_collector import HAN_RUN
from hindsift.text.folding import FoldedText, Span, fold
from hindsift.text.words import stem

_SMALL, _CAPITAL = "a-z\u00df-\u024f", "A-Z\u00c0-\u00de"
# After a character that is no letter, or where camelCase or HTTPServer begins its next word.
_WORD_START = re.compile(f"(?<![{_SMALL}{_CAPITAL}])|(?<=[{_SMALL}])(?=[{_CAPITAL}])|(?=[{_CAPITAL}][{_SMALL}])")
_REST_OF_WORD = re.compile(f"[{_SMALL}]+|(?<=[{_CAPITAL}])[{_CAPITAL}]+(?![{_SMALL}])|")


def stem_prefix(term: str) -> str:
    """What every inflection begins with. A stem's last letter may not be written: `tri` stands for `try`."""
    return term[:-1] if len(term) > 2 and term.isascii() and term[-1] in "eil" and term.isalpha() else term


def stem_spans(text: str, terms: frozenset[str]) -> Iterator[tuple[Span, str]]:
    """Each place and its term, in no order. Places may overlap."""
    folded = FoldedText(text)
    for term, prefix, is_chinese in _prefixes(terms):
        if prefix not in folded.text:
            continue
        for start, end in folded.spans(prefix):
            if is_chinese:
                yield (start, end), term
            elif _WORD_START.match(text, start) and (rest := _REST_OF_WORD.match(text, end)):
                word = text[start : rest.end()]
                if _term_of(word) == term:
                    yield (start, rest.end()), term


@lru_cache(maxsize=8)
def _prefixes(terms: frozenset[str]) -> list[tuple[str, str, bool]]:
    return [(term, stem_prefix(term), bool(HAN_RUN.match(term))) for term in sorted(terms)]


@lru_cache(maxsize=1024)
def _term_of(word: str) -> str:
    return stem(fold(word))
