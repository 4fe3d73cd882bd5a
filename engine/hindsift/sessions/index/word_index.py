"""An index of words: for each term, the passages that hold it and how often.

The postings of all terms form one stream of 32-bit numbers, in which each term has a stretch:

     31                          4 3     0
    +-----------------------------+-------+
    |      passage's number       | count |
    +-----------------------------+-------+

The vocabulary has one sorted table for each length of term, so that NumPy can search it for many terms at once.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hindsift.sessions.index.arrays import Flags, Numbers

COUNT_BITS = 4
LARGEST_COUNT = (1 << COUNT_BITS) - 1
LONGEST_TERM = 64  # bytes; of a longer identifier only the parts are indexed

# What is known of each passage.
COLUMNS = {
    "owner": "<i8",  # its message's position or id, or its step's block
    "slot": "<u4",  # its step's place in the block
    "time_ms": "<i8",  # of its step
    "start": "<u4",  # in characters, as is the size
    "size": "<u2",
    "length": "<u2",  # in terms
    "kind": "u1",
}

Entries = NDArray[Any]


def entry_type(term_bytes: int) -> np.dtype[Any]:
    """A row of the vocabulary: a term, and where its postings are in the stream."""
    return np.dtype([("term", f"S{term_bytes}"), ("start", "<u4"), ("count", "<u4")])


class Postings(NamedTuple):
    passages: Numbers  # in order
    counts: Numbers


class WordIndex(ABC):
    @abstractmethod
    def column(self, name: str) -> Numbers:
        """One of COLUMNS, for every passage."""

    @abstractmethod
    def entries(self, term_bytes: int) -> Entries:
        """The vocabulary's table for terms of this length."""

    @abstractmethod
    def stream(self, start: int, end: int) -> Numbers: ...

    def frequency(self, term: str) -> int:
        """How many passages hold the term."""
        return self._extent(term)[1]

    def postings(self, term: str) -> Postings:
        start, count = self._extent(term)
        packed = self.stream(start, start + count) if count else np.empty(0, np.uint32)
        return Postings((packed >> COUNT_BITS).astype(np.intp), packed & LARGEST_COUNT)

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        """Of those terms that any passage holds."""
        found: dict[str, int] = {}
        for size, group in groupby(sorted((term.encode() for term in terms), key=len), key=len):
            if len(entries := self.entries(size)):
                sought = np.array(list(group))
                nearest = entries[entries["term"].searchsorted(sought).clip(max=len(entries) - 1)]
                found |= _frequencies(nearest[nearest["term"] == sought])
        return found

    def completions(self, prefix: str, most_added: int, most: int) -> dict[str, int]:
        """The frequencies of terms that go on for a few bytes after the prefix: the commonest of each length."""
        start, found = prefix.encode(), dict[str, int]()
        for size in range(len(start) + 1, len(start) + most_added + 1):
            entries = self.entries(size)
            first, last = entries["term"].searchsorted([start, start + b"\xff"])
            longer = entries[first:last]
            found |= _frequencies(longer[longer["count"].argsort(kind="stable")[-most:]])
        return found

    def _extent(self, term: str) -> tuple[int, int]:
        encoded = term.encode()
        entries = self.entries(len(encoded))
        at = entries["term"].searchsorted(encoded)
        if at == len(entries):
            return 0, 0
        found, start, count = entries[at].item()
        return (start, count) if found == encoded else (0, 0)

    @cached_property
    def size(self) -> int:
        """The number of passages."""
        return len(self.column("kind"))


def _frequencies(entries: Entries) -> dict[str, int]:
    return {term.decode(): count for term, _, count in entries.tolist()}


class WordsInMemory(WordIndex):
    def __init__(self, columns: dict[str, Numbers], vocabulary: dict[int, Entries], stream: Numbers) -> None:
        self.columns, self.vocabulary, self.whole_stream = columns, vocabulary, stream

    def column(self, name: str) -> Numbers:
        return self.columns[name]

    def entries(self, term_bytes: int) -> Entries:
        found = self.vocabulary.get(term_bytes)
        return np.empty(0, entry_type(term_bytes)) if found is None else found

    def stream(self, start: int, end: int) -> Numbers:
        return self.whole_stream[start:end]

    def without(self, erased: Flags) -> "WordsInMemory":
        """The index with no trace of these passages, nor of the terms that only they held."""
        passages = self.whole_stream >> COUNT_BITS
        gone = erased[passages].nonzero()[0]
        shifts = erased.cumsum(dtype=np.uint32) << COUNT_BITS  # later passages take the numbers that fall free
        stream = np.delete(self.whole_stream - shifts[passages], gone)
        vocabulary = {}
        for size, old in self.vocabulary.items():
            before, through = gone.searchsorted(old["start"]), gone.searchsorted(old["start"] + old["count"])
            entries = old.copy()
            entries["start"], entries["count"] = old["start"] - before, old["count"] - (through - before)
            vocabulary[size] = entries[entries["count"] > 0]
        return WordsInMemory({name: column[~erased] for name, column in self.columns.items()}, vocabulary, stream)


def vocabulary_of(terms: Iterable[str], starts: Numbers, counts: Numbers) -> Iterator[tuple[int, Entries]]:
    """Each length's table, from terms in any order."""
    encoded = np.array([term.encode() for term in terms], object)
    sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
    for size in np.bincount(sizes).nonzero()[0].tolist():
        chosen = sizes == size
        entries = np.empty(np.count_nonzero(chosen), entry_type(size))
        entries["term"], entries["start"], entries["count"] = encoded[chosen], starts[chosen], counts[chosen]
        yield size, entries[entries["term"].argsort()]
