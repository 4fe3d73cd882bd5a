"""An index of words on disk: a second Whoosh index in a part's folder.

Its Whoosh terms name a column, a table of the vocabulary, or a page of the stream. Every payload is compressed.
"""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import numpy as np

from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.index.damage import reporting_damage
from hindsift.sessions.index.whoosh_index import PayloadReader, write_payloads
from hindsift.sessions.index.word_index import COLUMNS, LONGEST_TERM, Entries, WordIndex, WordsInMemory, entry_type
from hindsift.sessions.store.texts import pack, unpack

_INDEX_NAME = "WORDS"
_PAGE_POSTINGS = 1 << 13
_STEP = "<u4"  # a page holds each posting's difference from the one before, which may wrap around


def write_words(folder: Path, words: WordsInMemory, check: Callable[[], None]) -> None:
    """`check` is called often and may raise."""

    def payloads() -> Iterator[tuple[bytes, bytes]]:
        for name, column in words.columns.items():
            yield f"column {name}".encode(), pack(column.tobytes())
        for size, entries in words.vocabulary.items():
            yield f"terms {size}".encode(), pack(entries.tobytes())
        for page, start in enumerate(range(0, len(words.whole_stream), _PAGE_POSTINGS)):
            check()
            steps = np.diff(words.stream(start, start + _PAGE_POSTINGS), prepend=np.uint32(0))
            yield f"page {page}".encode(), pack(steps.astype(_STEP).tobytes())

    write_payloads(folder, payloads(), check, _INDEX_NAME)


def copy_words_without(source: Path, target: Path, erased_owners: Flags, check: Callable[[], None]) -> None:
    with closing(StoredWords(source)) as stored:
        vocabulary = {size: found for size in range(1, LONGEST_TERM + 1) if len(found := stored.entries(size))}
        stream = stored.stream(0, sum(int(entries["count"].sum()) for entries in vocabulary.values()))
        words = WordsInMemory({name: stored.column(name) for name in COLUMNS}, vocabulary, stream)
    write_words(target, words.without(erased_owners[words.column("owner")]), check)


class StoredWords(WordIndex):
    """Reads what it is asked for and keeps all but the stream. Every method may raise DamagedPart."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._columns: dict[str, Numbers] = {}
        self._vocabulary: dict[int, Entries] = {}
        with reporting_damage(folder):
            self._reader = PayloadReader(folder, _INDEX_NAME)

    def column(self, name: str) -> Numbers:
        if name not in self._columns:
            self._columns[name] = np.frombuffer(self._read(f"column {name}"), COLUMNS[name])
        return self._columns[name]

    def entries(self, term_bytes: int) -> Entries:
        if term_bytes not in self._vocabulary:
            content = self._read(f"terms {term_bytes}", optional=True)
            self._vocabulary[term_bytes] = np.frombuffer(content, entry_type(term_bytes))
        return self._vocabulary[term_bytes]

    def stream(self, start: int, end: int) -> Numbers:
        first, skipped = divmod(start, _PAGE_POSTINGS)
        postings = np.empty(skipped + end - start, np.uint32)
        for page, at in enumerate(range(0, len(postings), _PAGE_POSTINGS), first):
            wanted = postings[at : at + _PAGE_POSTINGS]
            np.frombuffer(self._read(f"page {page}"), _STEP, len(wanted)).cumsum(dtype=np.uint32, out=wanted)
        return postings[skipped:]

    def close(self) -> None:
        self._reader.close()

    def _read(self, name: str, optional: bool = False) -> bytes:
        with reporting_damage(self._folder):
            payload = self._reader.payload(name.encode())
            return b"" if optional and payload is None else unpack(payload or b"")
