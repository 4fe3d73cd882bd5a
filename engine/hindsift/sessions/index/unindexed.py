"""Messages that no usable part covers. They are read from the library, and their folded text is remembered."""

import sqlite3
from itertools import repeat

import numpy as np
from stringzilla import contains

from hindsift.sessions.index.arrays import Numbers
from hindsift.sessions.index.batch import Batch, Candidates, Rows, by_session, read_stored_texts
from hindsift.sessions.store.texts import text_of
from hindsift.text.folding import fold

_REMEMBERED_BYTES = 32 << 20
_OVERHEAD_BYTES = 130  # of one remembered text
_TEXTS_AT_ONCE = 256
# Up to here, reading every text is quicker than finding out which ones a query needs.
SMALL_BYTES = 2 << 20


class FoldedTexts:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._texts: dict[int, bytes] = {}
        self._room = _REMEMBERED_BYTES

    def hold(self, term: str, ids: list[int]) -> bytearray:
        needles = repeat(term.encode())
        found = bytearray()
        for start in range(0, len(ids), _TEXTS_AT_ONCE):
            found.extend(map(contains, self._read(ids[start : start + _TEXTS_AT_ONCE]), needles))
        return found

    def drop(self, ids: list[int]) -> None:
        for message in self._texts.keys() & ids:
            self._room += len(self._texts.pop(message)) + _OVERHEAD_BYTES

    def _read(self, ids: list[int]) -> list[bytes]:
        fresh = {}
        if missing := [message for message in ids if message not in self._texts]:
            stored = read_stored_texts(self._db, missing)
            fresh = {message: fold(text_of(text)).encode() for message, text in stored.items()}
            size = sum(map(len, fresh.values())) + _OVERHEAD_BYTES * len(fresh)
            if size <= self._room:
                self._texts.update(fresh)
                self._room -= size
        return [self._texts.get(message) or fresh.get(message, b"") for message in ids]


class UnindexedBatch(Batch):
    def __init__(self, rows: Rows, texts: FoldedTexts) -> None:
        super().__init__(by_session(rows))
        self.text_bytes = int(rows["size"].sum())
        self._texts = texts

    def candidates(self, term: str) -> Candidates:
        everything = np.arange(self.size)
        if self.text_bytes > SMALL_BYTES:
            return Candidates(everything, certain=False)
        return Candidates(self.holding(term, everything), certain=True)

    def holding(self, term: str, positions: Numbers) -> Numbers:
        return positions.compress(np.frombuffer(self._texts.hold(term, self.rows["id"][positions].tolist()), bool))
