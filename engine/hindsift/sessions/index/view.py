"""One process's view of the searchable messages, brought up to date at little cost before each search."""

import json
import sqlite3
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hindsift.sessions.index.arrays import Numbers
from hindsift.sessions.index.batch import ROW, Batch, read_rows
from hindsift.sessions.index.damage import DamagedPart
from hindsift.sessions.index.manifest import is_intact, mark_damaged
from hindsift.sessions.index.part import Part
from hindsift.sessions.index.passages import talk_kind
from hindsift.sessions.index.recent_words import RecentWords
from hindsift.sessions.index.schema import LAYOUT, PartRecord, read_parts
from hindsift.sessions.index.unindexed import SMALL_BYTES, FoldedTexts, UnindexedBatch
from hindsift.sessions.index.word_collector import WordCollector
from hindsift.sessions.index.word_index import WordIndex, WordsInMemory
from hindsift.sessions.store.texts import text_of

_MOST_UNINDEXED_BYTES = 1 << 20  # whose words are indexed in memory


class TalkWords(NamedTuple):
    words: WordIndex
    batches: list[Batch]  # that hold its messages
    positions: Numbers  # of each passage's message, among the rows of those batches one after another


class IndexView:
    """For one list of parts, and one thread at a time. Every method runs inside the caller's read transaction."""

    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        self._db = db
        self._folder = folder
        self._records = read_parts(db)
        self._texts = FoldedTexts(db)
        self._covering: dict[str, Batch] = {}  # by the part's name; a scan where the part is of no use
        self._broken: set[Path] = set()
        self._tail = UnindexedBatch(np.empty(0, ROW), self._texts)
        self._last_message = self._records[-1].through if self._records else 0
        self._last_tombstone = 0
        self._recent = RecentWords(self._collect_words, _MOST_UNINDEXED_BYTES)
        self._recent_words: tuple[list[Batch], list[TalkWords]] = ([], [])

    @property
    def batches(self) -> list[Batch]:
        return [batch for batch in (*self._covering.values(), self._tail) if batch.size]

    @property
    def damaged(self) -> bool:
        return any(isinstance(batch, UnindexedBatch) for batch in self._covering.values())

    @property
    def scanning(self) -> bool:
        return self.damaged or self._tail.text_bytes > SMALL_BYTES

    def words(self) -> list[TalkWords]:
        """The indexes of words of all batches. Of a great deal of unindexed text, they cover only the newest."""
        parts = [batch for batch in self.batches if isinstance(batch, Part)]
        scanned = [batch for batch in self.batches if not isinstance(batch, Part)]
        if scanned != self._recent_words[0]:
            sizes = {message: size for batch in scanned for message, size in batch.rows[["id", "size"]].tolist()}
            self._recent_words = scanned, [_placed(words, scanned) for words in self._recent.follow(sizes)]
        stored = [TalkWords(part.words, [part], part.words.column("owner")) for part in parts]
        return stored + self._recent_words[1]

    def check_parts(self) -> bool:
        """Open the parts, and close those that have gone bad. False if one was newly found to be of no use."""
        sound = True
        for record in self._records:
            batch = self._covering.get(record.name)
            if isinstance(batch, UnindexedBatch):
                continue
            folder = self._folder / record.name
            if record.layout != LAYOUT or folder in self._broken or not is_intact(folder, record.manifest):
                sound = False
                self._broken.add(folder)
            elif batch is None:
                try:
                    part = self._covering[record.name] = Part(folder)
                    part.mark_deleted(self._deleted_in(record))
                except DamagedPart as damage:
                    sound = False
                    self.distrust(damage)
        return sound

    def distrust(self, damage: DamagedPart) -> None:
        self._broken.add(damage.folder)
        mark_damaged(damage.folder)

    def scan_broken_parts(self) -> None:
        for record in self._records:
            batch = self._covering.get(record.name)
            if self._folder / record.name in self._broken and not isinstance(batch, UnindexedBatch):
                self._covering[record.name] = UnindexedBatch(
                    read_rows(self._db, record.after, record.through), self._texts
                )
                if isinstance(batch, Part):
                    batch.close()

    def follow_messages(self) -> None:
        """Take in what was stored and deleted since the last call."""
        tombstones = self._db.execute(
            "SELECT stamp, message FROM index_tombstones WHERE stamp > ? ORDER BY stamp", (self._last_tombstone,)
        ).fetchall()
        added = read_rows(self._db, self._last_message)
        if not tombstones and not len(added):
            return
        deleted = np.array([message for _, message in tombstones], np.int64)
        rows = self._tail.rows
        if tombstones:
            self._last_tombstone = tombstones[-1][0]
            self._texts.drop(deleted.tolist())
            rows = rows[~np.isin(rows["id"], deleted)]
            for record in self._records:
                if batch := self._covering.get(record.name):
                    batch.mark_deleted(deleted[(deleted > record.after) & (deleted <= record.through)])
        if len(added):
            self._last_message = int(added["id"][-1])
        self._tail = UnindexedBatch(np.concatenate([rows, added]), self._texts)

    def close(self) -> None:
        for batch in self._covering.values():
            if isinstance(batch, Part):
                batch.close()

    def _collect_words(self, ids: list[int]) -> WordsInMemory:
        collector = WordCollector()
        query = "SELECT messages.id, role, text FROM json_each(?) CROSS JOIN messages ON messages.id = value"
        for message, role, stored in self._db.execute(query, (json.dumps(ids),)):
            collector.add(text_of(stored), talk_kind(role), message)
        return collector.finish()

    def _deleted_in(self, record: PartRecord) -> Numbers:
        query = "SELECT message FROM index_tombstones WHERE message > ? AND message <= ? AND stamp <= ?"
        found = self._db.execute(query, (record.after, record.through, self._last_tombstone))
        return np.array([message for (message,) in found], np.int64)


def _placed(words: WordIndex, batches: list[Batch]) -> TalkWords:
    """For an index whose owners are message ids."""
    ids = np.concatenate([batch.rows["id"] for batch in batches])
    order = ids.argsort()
    return TalkWords(words, batches, order[ids.searchsorted(words.column("owner"), sorter=order)])
