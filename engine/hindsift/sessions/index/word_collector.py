"""Building an index of words.

The terms of a text are those of `text.words`, except in Chinese. There they are each character and each pair of
neighbours, which needs no dictionary and finds a word however the text around it would be cut.
"""

import re
from array import array
from typing import NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Numbers, distinct, ranges, run_edges
from hindsift.sessions.index.passages import PassageKind, passage_spans, without_secrets
from hindsift.sessions.index.word_index import (
    COLUMNS,
    COUNT_BITS,
    LARGEST_COUNT,
    LONGEST_TERM,
    WordsInMemory,
    vocabulary_of,
)
from hindsift.text.folding import fold
from hindsift.text.words import HAN, stem, terms

HAN_RUN = re.compile(f"[{HAN}]+")

# A term's key is 32 bits. A Chinese one is its characters' codes, 16 bits each; others are numbered from 0.
_CODE_BITS = 16
_FIRST_CHINESE_KEY = 0x3400 << _CODE_BITS
_RUN_BITS = 16  # number a passage within its run
_RUN_PASSAGES = 1 << 11
_MOST_REMEMBERED = 400_000
_LONGEST_REMEMBERED = 100


def spaced_terms(text: str) -> list[str]:
    """The indexed terms of text that holds no Chinese."""
    found = terms(text)
    if not text.isascii():
        found = [term if term.isascii() else stem(fold(term)) for term in found]
    return [term for term in found if 0 < len(term.encode()) <= LONGEST_TERM]


class _Run(NamedTuple):
    """The postings of some consecutive passages, grouped by key, at three bytes each."""

    keys: Numbers
    sizes: Numbers  # of each key's group
    first_passage: int
    passages: Numbers  # counted from the first
    counts: Numbers


class _ChunkKeys(dict[str, bytes]):
    """The packed keys of each stretch without white space. Most stretches have been seen before."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def __missing__(self, chunk: str) -> bytes:
        numbers = self.numbers
        keys = array("I", [numbers.setdefault(term, len(numbers)) for term in spaced_terms(chunk)]).tobytes()
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        if len(chunk) <= _LONGEST_REMEMBERED:
            self[chunk] = keys
        return keys


class WordCollector:
    """Takes texts one after another, then gives their index."""

    def __init__(self) -> None:
        self._chunk_keys = _ChunkKeys()
        self._runs: list[_Run] = []
        self._columns: list[dict[str, Numbers]] = []
        self._collected = 0
        # Of each passage that is in no run yet: its columns, the keys of its words, and its Chinese.
        self._facts: list[tuple[int, int, int, int, int, int]] = []
        self._keys: list[bytes] = []
        self._chinese: list[str] = []

    def add(
        self, text: str, kind: PassageKind, owner: int, slot: int = 0, time_ms: int = 0, most: int | None = None
    ) -> None:
        """Of a longer text, the first `most` characters are indexed."""
        # A secret that the cut would halve must still be recognised.
        text = without_secrets(text[: most and 2 * most])[:most]
        for start, end in passage_spans(text):
            passage, chinese = text[start:end], ""
            if not passage.isascii() and (runs := HAN_RUN.findall(passage)):
                passage, chinese = HAN_RUN.sub(" ", passage), "\0".join(runs)
            self._facts.append((owner, slot, time_ms, start, end - start, kind))
            self._keys.append(b"".join(map(self._chunk_keys.__getitem__, passage.split())))
            self._chinese.append(chinese)
            if len(self._facts) == _RUN_PASSAGES:
                self._close_run()

    def finish(self) -> WordsInMemory:
        self._close_run()
        keys = distinct(np.sort(np.concatenate([run.keys for run in self._runs])))
        counts = np.zeros(len(keys), np.int64)
        for run in self._runs:
            counts[keys.searchsorted(run.keys)] += run.sizes
        starts = counts.cumsum() - counts
        stream, filled = np.empty(int(counts.sum()), np.uint32), starts.copy()
        while self._runs:
            run = self._runs.pop(0)
            at = keys.searchsorted(run.keys)
            passages = run.passages.astype(np.uint32) + run.first_passage
            stream[ranges(filled[at], filled[at] + run.sizes)] = passages << COUNT_BITS | run.counts
            filled[at] += run.sizes
        chinese = map(_chinese_term, keys[keys >= _FIRST_CHINESE_KEY].tolist())
        vocabulary = dict(vocabulary_of([*self._chunk_keys.numbers, *chinese], starts, counts))
        columns = {name: np.concatenate([each[name] for each in self._columns]) for name in COLUMNS}
        return WordsInMemory(columns, vocabulary, stream)

    def _close_run(self) -> None:
        occurrences = np.concatenate([self._word_occurrences(), *self._chinese_occurrences()])
        occurrences.sort()
        edges = run_edges(occurrences)
        postings, counts = occurrences[edges[:-1]], np.diff(edges).clip(max=LARGEST_COUNT).astype(np.uint8)
        keys = (postings >> _RUN_BITS).astype(np.uint32)
        groups = run_edges(keys)
        sizes = np.diff(groups).astype(np.uint16)
        self._runs.append(_Run(keys[groups[:-1]], sizes, self._collected, postings.astype(np.uint16), counts))

        facts = np.array(self._facts, np.int64).reshape(-1, len(COLUMNS) - 1).T
        columns = dict(zip((name for name in COLUMNS if name != "length"), facts, strict=True))
        columns["length"] = np.bincount(occurrences.astype(np.uint16), minlength=len(self._facts))
        self._columns.append({name: column.astype(COLUMNS[name]) for name, column in columns.items()})
        self._collected += len(self._facts)
        self._facts, self._keys, self._chinese = [], [], []

    def _word_occurrences(self) -> Numbers:
        """Each one's key, joined with its passage's number in the run."""
        keys = np.frombuffer(b"".join(self._keys), np.uint32)
        passages = np.arange(len(self._keys)).repeat([len(packed) // keys.itemsize for packed in self._keys])
        return keys.astype(np.int64) << _RUN_BITS | passages

    def _chinese_occurrences(self) -> tuple[Numbers, Numbers]:
        """The same for single characters, and for pairs."""
        codes = np.frombuffer("\0".join([*self._chinese, ""]).encode("utf-16-le"), "<u2").astype(np.int64)
        passages = np.arange(len(self._chinese)).repeat([len(text) + 1 for text in self._chinese])
        singles = codes << _CODE_BITS << _RUN_BITS | passages
        pairs = singles[:-1] | codes[1:] << _RUN_BITS
        is_character = codes > 0
        return singles.compress(is_character), pairs.compress(is_character[:-1] & is_character[1:])


def _chinese_term(key: int) -> str:
    first, second = divmod(key, 1 << _CODE_BITS)
    return chr(first) + chr(second) if second else chr(first)
