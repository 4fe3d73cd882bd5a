"""The best few lines of a message for a query."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

from hindsift.sessions.find.query import Query
from hindsift.sessions.find.stem_spans import stem_spans
from hindsift.text.folding import FoldedText, Span, find_spans, fold

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_BLOCK = 8192
_PLACES_WEIGHED = 40
_MOST_PLACES = 400
_LONGEST_WORD = 15  # a cut moves this far to fall between words


def snippet(text: str, terms: Sequence[str], length: int) -> str:
    """On one line and at most `length` characters, from the paragraph in which most of the terms come together."""
    text = text.lstrip()
    start, end = 0, 0
    if terms:
        first, last = _best_block(text, terms, length)
        start, end = (first + offset for offset in _densest(text[first:last], terms, length - 2))
    return _around(text, (start, end), length, one_paragraph=bool(terms))


def passage_snippet(text: str, passage: Span, query: Query, length: int) -> str:
    """The same, from where most of the query's terms and stems come together in a passage, or else from its start."""
    first, last = passage
    quoted = text[first:last]
    query = query.for_text(quoted)
    found = [(span, term) for term in query.terms for span in find_spans(quoted, [term])[:_PLACES_WEIGHED]]
    found = sorted([*found, *islice(stem_spans(quoted, query.stems), _MOST_PLACES)])
    start = end = len(quoted) - len(quoted.lstrip())
    most, lefts, terms = 0, [left for (left, _), _ in found], [term for _, term in found]
    breaks = [*(each.start() for each in _PARAGRAPH_BREAK.finditer(quoted)), len(quoted)]
    for at, ((left, right), _) in enumerate(found):
        # A row shows about half of a snippet, so the words must be that close. Longer words tend to say more.
        reach = min(left + length // 2, breaks[bisect_left(breaks, left)])
        near = set(terms[at : bisect_left(lefts, reach)])
        if (size := sum(map(len, near))) > most:
            start, end, most = left, min(right, left + length - 2), size
    return _around(text, (first + start, first + end), length, one_paragraph=bool(found))


def _around(text: str, match: Span, length: int, one_paragraph: bool) -> str:
    start, end = match
    # Indentation shrinks to one space, so more than `length` is read.
    left, right = max(start - length, 0), end + 2 * length
    *earlier, before = _PARAGRAPH_BREAK.split(text[left:start])
    paragraph_end = _PARAGRAPH_BREAK.search(text, end, right) if one_paragraph else None
    lead = " ".join(f"{before}.".split())[:-1]
    body = " ".join(text[start : paragraph_end.start() if paragraph_end else right].split())
    opens, closes = bool(earlier) or left == 0, bool(paragraph_end) or right >= len(text)

    # A row may show only the first line or two, so the match stays near the front.
    matched = len(" ".join(text[start:end].split()))
    room = max(min(length // 6, length - 2 - matched), 0)
    if len(lead) > room + 1 or not opens:
        lead = lead[max(len(lead) - room, 0) :]
        # Chinese has few spaces, and can be cut anywhere.
        lead = "…" + lead[lead.find(" ", 0, len(lead) if lead.isascii() else _LONGEST_WORD) + 1 :]
    line = lead + body
    if len(line) <= length - (not closes):
        return line if closes else line + "…"
    space = line.rfind(" ", max(length - _LONGEST_WORD, len(lead) + matched), length)
    return line[: space if space > 0 else length - 1] + "…"


def _best_block(text: str, terms: Sequence[str], length: int) -> Span:
    """Of a long text, the first of its overlapping blocks that holds most of the terms."""
    size = _BLOCK + length + 4 * max(map(len, terms))
    best, most = 0, 0
    for start in range(0, len(text), _BLOCK) if len(text) > size else ():
        folded = fold(text[start : start + size])
        if (count := sum(term in folded for term in terms)) > most:
            best, most = start, count
            if most == len(terms):
                break
    return best, best + size


def _densest(text: str, terms: Sequence[str], width: int) -> Span:
    """The terms as typed, or else the stretch around the rarest of them that holds most of the others."""
    folded = FoldedText(text)
    size = len(folded.text)
    if as_typed := next(folded.occurrences(" ".join(terms), 0, size), None):
        return folded.original(as_typed)
    held = [term for term in terms if next(folded.occurrences(term, 0, size), None)]
    held.sort(key=folded.text.count)
    best, most = None, 0
    for anchor, term in enumerate(held):
        # A better stretch would lack every rarer term.
        others = held[anchor + 1 :]
        for place in islice(folded.occurrences(term, 0, size), _PLACES_WEIGHED):
            if most > len(others):
                break
            stretch, count = _stretch_around(folded, place, others, width)
            if count > most:
                best, most = stretch, count
    return folded.original(best) if best else (0, 0)


def _stretch_around(folded: FoldedText, place: Span, others: Sequence[str], width: int) -> tuple[Span, int]:
    """Widened to the nearest of each other term that fits in the paragraph and the width; and how many terms it has."""
    start, end = place
    left, right, count = max(end - width, 0), start + width, 1
    for found in _PARAGRAPH_BREAK.finditer(folded.text, left, start):
        left = found.end()
    if paragraph_end := _PARAGRAPH_BREAK.search(folded.text, end, right):
        right = paragraph_end.start()
    for term in others:
        low, high = max(left, end - width), min(right, start + width)
        if near := next(folded.occurrences(term, start, high), None) or max(
            folded.occurrences(term, low, high), default=None
        ):
            start, end, count = min(start, near[0]), max(end, near[1]), count + 1
    return (start, end), count
