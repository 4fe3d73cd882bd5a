"""Which parts of a long text to show. No single call here holds the interpreter for long, even on 50 MB."""

from collections.abc import Callable, Iterator
from itertools import islice

from hindsift.text.folding import Span

Finder = Callable[[str], list[Span]]

_CHUNK, _OVERLAP = 1 << 17, 1000
_MOST_MATCHES, _CONTEXT_LINES, _USUAL_LINE = 100, 2, 200


def spans_in(text: str, find: Finder) -> Iterator[Span]:
    for start in range(0, len(text), _CHUNK):
        for left, right in find(text[start : start + _CHUNK + _OVERLAP]):
            if left < _CHUNK:
                yield start + left, start + right


def holds_match(text: str, find: Finder) -> bool:
    return any(spans_in(text, find))


def lines_between(text: str, start: int, end: int) -> int:
    """The whole lines in a stretch that is left out."""
    breaks = sum(text.count("\n", at, min(at + 8 * _CHUNK, end)) for at in range(start, end, 8 * _CHUNK))
    return max(breaks - 1 + (start == 0) + (end == len(text)), 0)


def around_matches(text: str, find: Finder) -> list[Span]:
    """The first matches, each with the lines beside it."""
    reach = _CONTEXT_LINES + 1
    return [
        (_lines_back(text, start, reach), _lines_on(text, end, reach))
        for start, end in islice(spans_in(text, find), _MOST_MATCHES)
    ]


def excerpt(text: str, first_lines: int, last_lines: int, others: list[Span]) -> list[Span]:
    """The stretches to show, in order. What would leave out only a few words is joined."""
    wanted = [(0, _lines_on(text, 0, first_lines))] if first_lines else []
    if last_lines:
        wanted.append((_lines_back(text, len(text), last_lines), len(text)))
    joined: list[Span] = []
    for start, end in sorted([*wanted, *others]):
        if _is_slight(text, joined[-1][1] if joined else 0, start):
            joined[-1:] = [(joined[-1][0], max(end, joined[-1][1])) if joined else (0, end)]
        else:
            joined.append((start, end))
    if joined and _is_slight(text, joined[-1][1], len(text)):
        joined[-1] = (joined[-1][0], len(text))
    return joined


def _is_slight(text: str, start: int, end: int) -> bool:
    return end - start < _USUAL_LINE and text.count("\n", start, end) <= 3


def _lines_on(text: str, start: int, lines: int) -> int:
    """Where so many lines from here end. Very long ones are cut short."""
    limit, at = min(start + lines * _USUAL_LINE, len(text)), start - 1
    for _ in range(lines):
        if (at := text.find("\n", at + 1, limit)) < 0:
            return limit
    return at


def _lines_back(text: str, end: int, lines: int) -> int:
    limit, at = max(end - lines * _USUAL_LINE, 0), end
    for _ in range(lines):
        if (at := text.rfind("\n", limit, at)) < 0:
            return limit
    return at + 1
