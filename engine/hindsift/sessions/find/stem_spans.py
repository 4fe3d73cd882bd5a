"""Where the terms of the index of words stand in a text: in any inflection, and inside identifiers."""

import re
from collections.abc import Iterator
from functools import lru_cache

from hindsift.sessions.index.word_collector import HAN_RUN, spaced_terms
from hindsift.text.folding import Span
from hindsift.text.words import HAN, parts, tokens

_IN_CHUNK = rf"[^\s{HAN}]"
_ACCENTED = "[\u00c0-\u024f]"
_LONGEST_CHUNK = 400


def stem_prefix(term: str) -> str:
    """What every inflection begins with. A stem's last letter may not be written: `tri` stands for `try`."""
    return term[:-1] if len(term) > 2 and term.isascii() else term


def stem_spans(text: str, terms: frozenset[str]) -> Iterator[tuple[Span, str]]:
    """Each place and its term, in no order. Places may overlap."""
    chinese, chunks = _patterns(terms)
    for found in chinese.finditer(text) if chinese and not text.isascii() else ():
        yield found.span(1), found[1]
    for chunk in chunks.finditer(text) if chunks else ():
        for start, end, term in _terms_in(chunk[0][:_LONGEST_CHUNK]):
            if term in terms:
                yield (chunk.start() + start, chunk.start() + end), term


@lru_cache(maxsize=8)
def _patterns(terms: frozenset[str]) -> tuple[re.Pattern[str] | None, re.Pattern[str] | None]:
    """One for the Chinese terms, and one for the stretches without white space that may hold another."""
    chinese = "|".join(sorted(filter(HAN_RUN.match, terms), key=len, reverse=True))
    prefixes = "|".join(re.escape(stem_prefix(term)) for term in terms if not HAN_RUN.match(term))
    chunks = f"(?<!{_IN_CHUNK}){_IN_CHUNK}*?(?:{prefixes}|{_ACCENTED}){_IN_CHUNK}*"
    return re.compile(f"(?=({chinese}))") if chinese else None, re.compile(chunks, re.IGNORECASE) if prefixes else None


@lru_cache(maxsize=4096)
def _terms_in(chunk: str) -> list[tuple[int, int, str]]:
    found = []
    for token in tokens(chunk):
        found += [(token.start, token.end, term) for term in spaced_terms(token.text)[:1]]
        lowered = token.text.lower()
        for part in parts(token.text):
            if (at := lowered.find(part)) >= 0:
                found += [(token.start + at, token.start + at + len(part), term) for term in spaced_terms(part)[:1]]
    return found
