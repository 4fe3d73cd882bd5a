"""The grams of folded text.

They are every character and pair of characters without a space, any three ASCII characters, and any two characters
with a space between.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Numbers, distinct, run_edges
from hindsift.sessions.index.postings import encode

if TYPE_CHECKING:
    from concurrent.futures import Future

# A gram's key and a message's position share one 64-bit number, so that one sort groups and orders them.
_POSITION_BITS = 20
MOST_MESSAGES = 1 << _POSITION_BITS
_CODE_BITS = 21
_NO_CODE = (1 << _CODE_BITS) - 1  # above Unicode: as the second code it marks one character, as the first, three
_SPACED = 1 << (2 * _CODE_BITS)

_CHUNK_CHARACTERS = 1 << 18
_CHUNK_MESSAGES = 1 << 16
_POSTINGS_AT_ONCE = 1 << 20
_MOST_GRAMS_A_TERM = 12


def grams_of(term: str) -> list[str]:
    """Grams that any text with this term holds. They prove the match only when they are the term itself."""
    grams, covered = [], 0
    for start in range(len(term)):
        for end in range(min(start + 3, len(term)), max(covered, start), -1):
            if _is_gram(term[start:end]):
                grams.append(term[start:end])
                covered = end
                break
    grams = list(dict.fromkeys(grams))
    return grams[:: -(-len(grams) // _MOST_GRAMS_A_TERM)]


def _is_gram(piece: str) -> bool:
    return piece[1] == " " or piece.isascii() if len(piece) == 3 else " " not in piece


class _GramRun(NamedTuple):
    """The grams of some consecutive messages, at two bytes for each message that holds one."""

    keys: Numbers
    edges: Numbers
    first: int
    offsets: Numbers


class GramCollector:
    """Takes folded messages one after another, then gives each gram's payload."""

    def __init__(self) -> None:
        from concurrent.futures import ThreadPoolExecutor

        # NumPy lets go of the interpreter, so the next texts are read and folded meanwhile.
        self._helper = ThreadPoolExecutor(1, "hindsift-grams")
        self._under_way: Future[None] | None = None
        self._size = 0
        self._keys: Numbers = np.empty(0, np.int64)
        self._chunks: list[_GramRun] = []
        self._waiting: list[str] = []
        self._waiting_first = 0
        self._waiting_characters = 0

    @property
    def gram_count(self) -> int:
        return len(self._keys)

    def add(self, folded: str) -> None:
        for start in range(0, len(folded) or 1, _CHUNK_CHARACTERS):
            if start or self._waiting_characters >= _CHUNK_CHARACTERS or len(self._waiting) == _CHUNK_MESSAGES:
                self._collect()
            # The pieces of a very long message overlap, so that no gram is lost between them.
            self._waiting.append(folded[start : start + _CHUNK_CHARACTERS + 2])
            self._waiting_characters += len(self._waiting[-1])
        self._size += 1

    def payloads(self) -> Iterator[tuple[bytes, bytes]]:
        """Each gram in UTF-8 and its payload."""
        self._collect()
        self._wait()
        self._helper.shutdown()
        counts = np.zeros(len(self._keys), np.int64)
        for chunk in self._chunks:
            counts[self._keys.searchsorted(chunk.keys)] += np.diff(chunk.edges)
        for start, end in pairwise(run_edges(counts.cumsum() // _POSTINGS_AT_ONCE)):
            keys = self._keys[start:end]
            pairs = np.concatenate([_pairs_between(chunk, keys[0], keys[-1]) for chunk in self._chunks])
            pairs.sort()
            pairs = distinct(pairs)
            positions = (pairs & (MOST_MESSAGES - 1)).astype(np.int32)
            grams = [_gram(key).encode() for key in keys.tolist()]
            for number, payload in encode(positions, run_edges(pairs >> _POSITION_BITS), self._size):
                yield grams[number], payload
        self._chunks.clear()

    def _collect(self) -> None:
        self._wait()
        self._under_way = self._helper.submit(self._add_chunk, self._waiting, self._waiting_first)
        self._waiting, self._waiting_first, self._waiting_characters = [], self._size, 0

    def _wait(self) -> None:
        if self._under_way:
            self._under_way.result()

    def _add_chunk(self, texts: list[str], first: int) -> None:
        pairs = _pairs_in(texts)
        keys = pairs >> _POSITION_BITS
        edges = run_edges(keys)
        chunk = _GramRun(keys[edges[:-1]], edges.astype(np.int32), first, pairs.astype(np.uint16))
        self._chunks.append(chunk)
        self._keys = distinct(np.sort(np.concatenate([self._keys, chunk.keys]), kind="stable"))


def _pairs_in(texts: list[str]) -> Numbers:
    """Each gram's key joined with the number of a text that holds it: in order, and each pair once."""
    # No gram holds two spaces in a row, so none runs from one text into the next.
    codes = np.frombuffer(f" {'  '.join(texts)}   ".encode("utf-32-le"), "<i4")
    numbers = np.arange(len(texts)).repeat([len(text) + 2 for text in texts])
    first, second, third = (codes[step : step + len(numbers)] for step in range(3))
    has_first, has_second, has_third = first != ord(" "), second != ord(" "), third != ord(" ")

    lead = first.astype(np.int64) << (_CODE_BITS + _POSITION_BITS) | numbers
    twos = lead | (np.where(has_second, second, third) | ~has_second * _SPACED) << _POSITION_BITS
    threes = ((first << 14 | second << 7 | third).astype(np.int64) | _NO_CODE << _CODE_BITS) << _POSITION_BITS | numbers
    pairs = np.concatenate(
        [
            (lead | _NO_CODE << _POSITION_BITS).compress(has_first),
            twos.compress(has_first & (has_second | has_third)),
            threes.compress(has_second & (first | second | third < 128)),
        ]
    )
    pairs.sort()
    return distinct(pairs)


def _pairs_between(chunk: _GramRun, lowest: int, highest: int) -> Numbers:
    start, end = chunk.keys.searchsorted((lowest, highest + 1))
    edges = chunk.edges[start : end + 1]
    leads = (chunk.keys[start:end] << _POSITION_BITS) + chunk.first
    return leads.repeat(edges[1:] - edges[:-1]) + chunk.offsets[edges[0] : edges[-1]]


def _gram(key: int) -> str:
    first, second = key >> _CODE_BITS & _NO_CODE, key & _NO_CODE
    if first == _NO_CODE:
        return chr(second >> 14) + chr(second >> 7 & 127) + chr(second & 127)
    if second == _NO_CODE:
        return chr(first)
    return f"{chr(first)} {chr(second)}" if key & _SPACED else chr(first) + chr(second)
