"""The grams of folded text: the short pieces by which the index finds any substring.

They are every character and pair of characters without a space, any three ASCII characters, and any two characters
with a space between. While a part is built, a gram is a number, its key. Joined with a message's position it makes a
posting, so that one sort of plain integers groups the postings by gram and orders each group:

      62    61                 41 40                 20 19            0
    +------+---------------------+---------------------+---------------+
    |spaced|     first code      |     second code     |   position    |
    +------+---------------------+---------------------+---------------+
    one character       its code               NO_CODE
    two                 the first's            the second's            (`spaced` if a space is between them)
    three, all ASCII    NO_CODE                all three, at 7 bits each
"""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Numbers, distinct, run_edges
from hindsift.sessions.index.postings import encode

if TYPE_CHECKING:
    from concurrent.futures import Future

_POSITION_BITS = 20
MOST_MESSAGES = 1 << _POSITION_BITS
_CODE_BITS = 21
_NO_CODE = (1 << _CODE_BITS) - 1  # above all of Unicode
_SPACED = 1 << (2 * _CODE_BITS)
_ASCII_BITS = 7
_LAST_ASCII = (1 << _ASCII_BITS) - 1
_SPACE = ord(" ")
_LONGEST_GRAM = 3

_CHUNK_CHARACTERS = 1 << 18
_CHUNK_MESSAGES = 1 << 16
_POSTINGS_AT_ONCE = 1 << 20
_MOST_GRAMS_A_TERM = 12


def grams_of(term: str) -> list[str]:
    """Grams that any text with this term holds. They prove the match only when they are the term itself."""
    grams = list(dict.fromkeys(_covering_grams(term)))
    stride = math.ceil(len(grams) / _MOST_GRAMS_A_TERM)  # of a long term, a few from all along it are enough
    return grams[::stride]


def _covering_grams(term: str) -> Iterator[str]:
    """At each character, the longest gram that starts there, if it reaches beyond the gram before it."""
    covered = 0
    for start in range(len(term)):
        for end in range(min(start + _LONGEST_GRAM, len(term)), max(covered, start), -1):
            if _is_gram(term[start:end]):
                yield term[start:end]
                covered = end
                break


def _is_gram(piece: str) -> bool:
    if len(piece) == _LONGEST_GRAM:
        return piece[1] == " " or piece.isascii()
    return " " not in piece


class _GramRun(NamedTuple):
    """The grams of some consecutive messages, at two bytes for each message that holds one."""

    keys: Numbers  # in order
    edges: Numbers  # where each key's offsets begin, and where the last one's end
    first: int  # the position of the run's first message
    offsets: Numbers  # positions, counted from that one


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
        """Of different grams so far. It lags a chunk or two behind."""
        return len(self._keys)

    def add(self, folded: str) -> None:
        """The message gets the next position."""
        for start in range(0, len(folded) or 1, _CHUNK_CHARACTERS):
            if start or self._waiting_characters >= _CHUNK_CHARACTERS or len(self._waiting) == _CHUNK_MESSAGES:
                self._collect()
            # The pieces of a very long message overlap, so that no gram is lost between them.
            self._waiting.append(folded[start : start + _CHUNK_CHARACTERS + _LONGEST_GRAM - 1])
            self._waiting_characters += len(self._waiting[-1])
        self._size += 1

    def payloads(self) -> Iterator[tuple[bytes, bytes]]:
        """Each gram in UTF-8 and its payload. No message may be added afterwards."""
        self._collect()
        self._wait()
        self._helper.shutdown()
        for keys in self._key_groups():
            yield from self._payloads_of(keys)
        self._chunks.clear()

    def _key_groups(self) -> Iterator[Numbers]:
        """All the keys in order, in groups whose postings are few enough to sort at once."""
        counts = np.zeros(len(self._keys), np.int64)
        for chunk in self._chunks:
            counts[self._keys.searchsorted(chunk.keys)] += np.diff(chunk.edges)
        for start, end in pairwise(run_edges(counts.cumsum() // _POSTINGS_AT_ONCE)):
            yield self._keys[start:end]

    def _payloads_of(self, keys: Numbers) -> Iterator[tuple[bytes, bytes]]:
        postings = np.concatenate([_postings_between(chunk, keys[0], keys[-1]) for chunk in self._chunks])
        postings.sort()
        postings = distinct(postings)  # a very long message is in several chunks
        positions = (postings & (MOST_MESSAGES - 1)).astype(np.int32)
        grams = [_gram(key).encode() for key in keys.tolist()]
        for number, payload in encode(positions, run_edges(postings >> _POSITION_BITS), self._size):
            yield grams[number], payload

    def _collect(self) -> None:
        """Hands the waiting texts to the helper, once it has finished the last ones."""
        self._wait()
        self._under_way = self._helper.submit(self._add_chunk, self._waiting, self._waiting_first)
        self._waiting, self._waiting_first, self._waiting_characters = [], self._size, 0

    def _wait(self) -> None:
        if self._under_way:
            self._under_way.result()

    def _add_chunk(self, texts: list[str], first: int) -> None:
        postings = _postings_in(texts)
        keys = postings >> _POSITION_BITS
        edges = run_edges(keys)
        offsets = postings.astype(np.uint16)  # keeps the low bits, which hold any number within a chunk
        chunk = _GramRun(keys[edges[:-1]], edges.astype(np.int32), first, offsets)
        self._chunks.append(chunk)
        self._keys = distinct(np.sort(np.concatenate([self._keys, chunk.keys]), kind="stable"))


def _postings_in(texts: list[str]) -> Numbers:
    """In order and each once. A posting's position is here the number of its text."""
    # No gram holds two spaces in a row, so none runs from one text into the next.
    codes = np.frombuffer(f" {'  '.join(texts)}   ".encode("utf-32-le"), "<i4")
    numbers = np.arange(len(texts)).repeat([len(text) + 2 for text in texts])
    # At each offset: the character there, the next one, and the one after that.
    first, second, third = (codes[step : step + len(numbers)] for step in range(_LONGEST_GRAM))
    has_first, has_second, has_third = first != _SPACE, second != _SPACE, third != _SPACE
    are_ascii = (first | second | third) <= _LAST_ASCII

    begun = first.astype(np.int64) << (_CODE_BITS + _POSITION_BITS) | numbers
    ones = begun | _NO_CODE << _POSITION_BITS
    partners = np.where(has_second, second, third) | ~has_second * _SPACED
    twos = begun | partners << _POSITION_BITS
    packed = first << 2 * _ASCII_BITS | second << _ASCII_BITS | third
    threes = (packed.astype(np.int64) | _NO_CODE << _CODE_BITS) << _POSITION_BITS | numbers

    postings = np.concatenate(
        [
            ones.compress(has_first),
            twos.compress(has_first & (has_second | has_third)),
            threes.compress(has_second & are_ascii),
        ]
    )
    postings.sort()
    return distinct(postings)


def _postings_between(chunk: _GramRun, lowest: int, highest: int) -> Numbers:
    """The chunk's postings for the keys from `lowest` to `highest`, with their positions in the whole part."""
    start, end = chunk.keys.searchsorted((lowest, highest + 1))
    edges = chunk.edges[start : end + 1]
    bases = (chunk.keys[start:end] << _POSITION_BITS) + chunk.first
    return bases.repeat(np.diff(edges)) + chunk.offsets[edges[0] : edges[-1]]


def _gram(key: int) -> str:
    """The text that a key stands for."""
    first, second = key >> _CODE_BITS & _NO_CODE, key & _NO_CODE
    if first == _NO_CODE:
        return "".join(chr(second >> shift & _LAST_ASCII) for shift in (2 * _ASCII_BITS, _ASCII_BITS, 0))
    if second == _NO_CODE:
        return chr(first)
    return f"{chr(first)} {chr(second)}" if key & _SPACED else chr(first) + chr(second)
