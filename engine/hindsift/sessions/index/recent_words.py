"""Indexes in memory of the words that no part covers yet."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import NamedTuple

from hindsift.sessions.index.word_index import WordsInMemory

_MERGE_RATIO = 2
_MOST_SEGMENTS = 12


class _Segment(NamedTuple):
    ids: list[int]
    size: int
    words: WordsInMemory


class RecentWords:
    """A few segments, each much smaller than the one before, so that a new message costs little more than itself."""

    def __init__(self, build: Callable[[list[int]], WordsInMemory], most_bytes: int) -> None:
        """`build` indexes the messages or blocks with these ids. Of a larger backlog, the newest `most_bytes` are."""
        self._build, self._most_bytes = build, most_bytes
        self._segments: list[_Segment] = []

    def follow(self, sizes: Mapping[int, int]) -> list[WordsInMemory]:
        """The indexes for today's backlog, which is given as the size of each id."""
        kept = list(takewhile(lambda segment: all(each in sizes for each in segment.ids), self._segments))
        covered = kept[-1].ids[-1] if kept else 0
        ids, size = [], 0
        for newest in sorted((each for each in sizes if each > covered), reverse=True):
            if size > self._most_bytes:
                break
            ids.append(newest)
            size += sizes[newest]
        if ids:
            ids.reverse()
            while kept and kept[-1].size <= min(size * _MERGE_RATIO, self._most_bytes - size):
                earlier = kept.pop()
                ids, size = earlier.ids + ids, earlier.size + size
            kept.append(_Segment(ids, size, self._build(ids)))
        self._segments = kept[-_MOST_SEGMENTS:]
        return [segment.words for segment in self._segments]
