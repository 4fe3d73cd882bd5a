"""The best few lines of a message for a query."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from hindsift.folding import FoldedText, Span

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_OCCURRENCES_WEIGHED = 200  # of each term
_LONGEST_WORD = 15  # a cut moves this far to fall between words


def snippet(text: str, terms: Sequence[str], length: int) -> str:
    """On one line and at most `length` characters, from the paragraph in which most of the terms come together."""
    start, end = _densest(text, terms, length - 2)
    # Indentation shrinks to one space, so more than `length` is needed on either side.
    left, right = max(start - 4 * length, 0), end + 4 * length
    *earlier, before = _PARAGRAPH_BREAK.split(text[left:start])
    after, *later = _PARAGRAPH_BREAK.split(text[end:right], maxsplit=1)
    if not terms:
        after, later = text[:right], []
    lead = " ".join(f"{before}.".split())[:-1]
    body = " ".join(f"{text[start:end]}{after}".split())
    opens, closes = bool(earlier) or left == 0, bool(later) or right >= len(text)

    # A row may show only the first line or two, so the match stays near the front.
    matched = len(" ".join(text[start:end].split()))
    room = max(min(length // 6, length - 2 - matched), 0)
    if len(lead) > room + 1 or not opens:
        lead = lead[max(len(lead) - room, 0) :]
        lead = "…" + lead[lead.find(" ", 0, _LONGEST_WORD) + 1 :]
    line = lead + body
    if len(line) <= length - (not closes):
        return line if closes else line + "…"
    space = line.rfind(" ", max(length - _LONGEST_WORD, len(lead) + matched), length)
    return line[: space if space > 0 else length - 1] + "…"


def _densest(text: str, terms: Sequence[str], width: int) -> Span:
    """The first stretch within one paragraph and about `width` characters that holds most of the terms."""
    if not terms:
        return 0, 0
    folded = FoldedText(text)
    if len(terms) == 1:
        return next(folded.spans(terms[0]), (0, 0))
    if as_typed := next(folded.spans(" ".join(terms)), None):
        return as_typed
    spans = sorted((*span, term) for term in terms for span in islice(folded.spans(term), _OCCURRENCES_WEIGHED))
    best, most, first = (0, 0), 0, 0
    inside: Counter[str] = Counter()
    for last, (start, end, term) in enumerate(spans):
        if last and _PARAGRAPH_BREAK.search(text, spans[last - 1][1], start):
            first = last
            inside.clear()
        inside[term] += 1
        while first < last and (end - spans[first][0] > width or inside[spans[first][2]] > 1):
            dropped = spans[first][2]
            inside[dropped] -= 1
            if not inside[dropped]:
                del inside[dropped]
            first += 1
        if len(inside) > most:
            best, most = (spans[first][0], end), len(inside)
            if most == len(terms):
                break
    return best
