"""The one fold that the index, queries and highlights share, and the way back to the original characters."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import category, combining, is_normalized, normalize

Span = tuple[int, int]

_ACCENTS = "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff"
# Unicode does not decompose these, but people type them without the stroke.
_STROKED = {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "ŧ": "t", "ı": "i"}
_STROKES = "".join(_STROKED)
_ACCENT = re.compile(f"[{_ACCENTS}]")
_ACCENTED = re.compile(f"[{_ACCENTS}{_STROKES}]")
_ACCENTS_ON_LATIN = re.compile(f"(?<=[a-z\u00df-\u00f6\u00f8-\u024f])[{_ACCENTS}]+")
# May merge with the character before: accents, kana voicing marks, and the separate letters of Hangul.
_JOINING = re.compile(f"[{_ACCENTS}\u3099\u309a\uff9e-\uffdc\u1160-\u11ff\u3131-\u318e]")
# Anything but ASCII, Han and full-width forms, which always fold one for one.
_UNUSUAL_RUN = re.compile("[^\x00-\x7f\u3000-\u3002\u4e00-\u9fff\uff01-\uff5e]+")
_SHORT_RUN = 4
_ASCII = bytes(range(128))
_WORTH_SURVEYING = 200  # characters
# Normalising a heap of marks takes quadratic time, so long text is folded in pieces, cut where nothing can join.
_LONGEST_PIECE = 4096
_PIECE = re.compile(rf".{{1,{_LONGEST_PIECE}}}(?=[\0-\x7f，。]|\Z)|.{{{_LONGEST_PIECE}}}", re.DOTALL)


def fold(text: str) -> str:
    """Fold compatibility forms, case and Latin accents; trim white space and make each run of it one space."""
    return " ".join(fold_characters(text).split())


def find_spans(text: str, terms: Iterable[str]) -> list[Span]:
    """Where the folded terms occur in the original text, in order and with overlaps merged."""
    folded = FoldedText(text)
    spans: list[Span] = []
    for term in terms:
        spans += folded.spans(term)
    return merge_spans(spans) if len(spans) > 1 else spans


def merge_spans(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span[0] < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(span[1], merged[-1][1]))
        else:
            merged.append(span)
    return merged


def utf16_spans(text: str, spans: Iterable[Span]) -> list[Span]:
    """Convert spans of code points to the UTF-16 units that Qt and JavaScript count."""
    pair_ends = [found.end() for found in re.finditer("[\U00010000-\U0010ffff]", text)]
    return [(start + bisect_right(pair_ends, start), end + bisect_right(pair_ends, end)) for start, end in spans]


class FoldedText:
    """A text folded but for its white space, with the way back to the original offsets."""

    def __init__(self, text: str) -> None:
        self.text = fold_characters(text)
        # Found only as far into the text as a match needs.
        self._shifts: list[_Shift] = []
        self._later_shifts = None if text.isascii() else _shifts(text, self.text)

    def spans(self, term: str) -> Iterator[Span]:
        """Of the original text."""
        found = self.occurrences(term, 0, len(self.text))
        return found if self._later_shifts is None else map(self.original, found)

    def occurrences(self, term: str, start: int, end: int) -> Iterator[Span]:
        """Of the folded text, between two of its offsets."""
        if " " in term:
            yield from map(re.Match.span, _phrase_pattern(term).finditer(self.text, start, end))
        elif term:
            while (found := self.text.find(term, start, end)) >= 0:
                start = found + len(term)
                yield found, start

    def original(self, span: Span) -> Span:
        return span if self._later_shifts is None else (self._origin(span[0])[0], self._origin(span[1] - 1)[1])

    def _origin(self, offset: int) -> Span:
        """The original characters that gave the folded character at this offset."""
        shifts = self._shifts
        if not shifts or shifts[-1].folded_start <= offset:
            for shift in self._later_shifts or ():
                shifts.append(shift)
                if shift.folded_start > offset:
                    break
        if before := bisect_right(shifts, (offset + 1,)):
            _, folded_end, start, end = shifts[before - 1]
            if offset < folded_end:
                return start, end
            offset += end - folded_end
        return offset, offset + 1


class _Shift(NamedTuple):
    """Characters that do not fold one for one."""

    folded_start: int
    folded_end: int
    start: int
    end: int


def _shifts(text: str, folded: str) -> Iterator[_Shift]:
    if _keeps_offsets(text, folded):
        return
    growth = 0
    for run in _UNUSUAL_RUN.finditer(text):
        first, end = run.span()
        if first and _is_mark(text[first]):
            first -= 1
        uneven = _remembered_uneven_clusters if end - first <= _SHORT_RUN else _uneven_clusters
        for start, stop, length in uneven(text[first:end]):
            yield _Shift(first + start + growth, first + start + growth + length, first + start, first + stop)
            growth += length - (stop - start)


def _uneven_clusters(run: str) -> list[tuple[int, int, int]]:
    """The start, end and folded length of each cluster that does not fold one for one."""
    if _keeps_offsets(run, fold_characters(run)):
        return []
    measured = ((start, end, len(fold_characters(run[start:end]))) for start, end in _clusters(run))
    return [(start, end, length) for start, end, length in measured if length != 1 or end - start != 1]


# Most runs are a quotation mark, a dash or an ellipsis.
_remembered_uneven_clusters = lru_cache(maxsize=1024)(_uneven_clusters)


def fold_characters(text: str) -> str:
    """As `fold`, but with the white space left as it is."""
    if text.isascii():
        return text.lower()
    if len(text) > _WORTH_SURVEYING and (lowered := _lowered_if_enough(text)) is not None:
        return lowered
    if len(text) > _LONGEST_PIECE:
        return "".join(map(fold_characters, _PIECE.findall(text)))
    text = normalize("NFKD", text).casefold()
    if _ACCENTED.search(text):
        for stroked, letter in _STROKED.items():
            text = text.replace(stroked, letter)
        text = _ACCENTS_ON_LATIN.sub("", text)
    # Composing again keeps が from matching か, й from и, and 한 from 하.
    return normalize("NFKC", text)


def _lowered_if_enough(text: str) -> str | None:
    """Tool output is ASCII with a few arrows and ticks. Then lowering the ASCII is all of folding, and far quicker."""
    encoded = text.encode(errors="surrogatepass")
    others = encoded.translate(None, _ASCII)
    if len(others) * 4 > len(encoded) or not all(map(_is_inert, set(others.decode(errors="surrogatepass")))):
        return None
    return encoded.lower().decode(errors="surrogatepass")


@lru_cache(maxsize=4096)
def _is_inert(character: str) -> bool:
    """Whether folding leaves it as it is, whatever stands beside it."""
    may_join = category(character).startswith("M") or _JOINING.match(character)
    return not may_join and fold_characters(character) == character == normalize("NFKD", character)


def _keeps_offsets(text: str, folded: str) -> bool:
    """Where nothing can have shrunk, equal lengths show that nothing grew."""
    return len(text) == len(folded) and not _JOINING.search(text) and is_normalized("NFC", text)


def _clusters(run: str) -> Iterator[Span]:
    """The shortest pieces that fold the same alone as together."""
    start = 0
    for offset, character in enumerate(run[1:], 1):
        if not _is_mark(character):
            cluster = run[start:offset]
            if fold_characters(cluster + character) == fold_characters(cluster) + fold_characters(character):
                yield start, offset
                start = offset
    yield start, len(run)


def _is_mark(character: str) -> bool:
    return bool(combining(normalize("NFKD", character)[0]) or _ACCENT.match(character))


@lru_cache(maxsize=64)
def _phrase_pattern(term: str) -> re.Pattern[str]:
    return re.compile(r"\s+".join(map(re.escape, term.split(" "))))
