"""Keeps the parts in step with the library. Only the process that holds the lock does this.

A part is written aside and then named in the library, with its manifest, in one transaction. So a crash at any moment
leaves either the old parts or the new ones. Merging, compacting and repairing all build a range of ids again.
"""

import json
import os
import re
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import pairwise
from pathlib import Path

import numpy as np

from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.sessions.index.arrays import run_edges
from hindsift.sessions.index.batch import NO_END, Rows, by_session, read_rows, read_stored_texts
from hindsift.sessions.index.damage import DamagedPart
from hindsift.sessions.index.erasing import copy_without, rows_of
from hindsift.sessions.index.grams import MOST_MESSAGES
from hindsift.sessions.index.manifest import finish_folder
from hindsift.sessions.index.part import TooManyGrams, write_part
from hindsift.sessions.index.passages import talk_kind
from hindsift.sessions.index.schema import LAYOUT, PartRecord, read_parts
from hindsift.sessions.index.word_collector import WordCollector
from hindsift.sessions.index.word_files import copy_words_without, write_words
from hindsift.sessions.index.word_index import WordsInMemory
from hindsift.sessions.records import Cancel
from hindsift.sessions.store.texts import text_of
from hindsift.system.state_folder import private_folder, write_failure
from hindsift.text.folding import fold

_PART_NAME = re.compile(r"(?:part|steps)-[0-9a-f]{16}")
_READ_BYTES = 1 << 19
# Each part repeats the dictionary of grams, so a new one takes in those before it that are not much larger.
_MERGE_RATIO = 4
_ALWAYS_MERGED_BYTES = 1 << 14
_MOST_DELETED_SHARE = 0.25
_MOST_COPIED_WITHOUT = 0.01  # erasing a larger share of a part's text is quicker by building it again


class Backlog(IntEnum):
    """How many bytes of unindexed text are worth a new part."""

    ANY = 1
    FULL_PART = 1 << 27


@dataclass(frozen=True, slots=True)
class _PartPlan:
    after: int
    through: int
    full: bool = False
    sound: PartRecord | None = None  # the part that is there, if it needs only erasing


class IndexWriter:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        """The connection is in no transaction, and none is held while a part is built."""
        self._db = db
        self._folder = folder

    def update(
        self,
        backlog: Backlog = Backlog.ANY,
        progress: Callable[[int, int], None] | None = None,
        cancel: Cancel | None = None,
    ) -> bool:
        """Repair, erase and compact, then index the backlog if it is that large. True if anything was built."""
        # Messages that arrive meanwhile wait for the next call, so that this one ends.
        newest = self._number("SELECT max(id) FROM messages")
        meter = Meter(progress, cancel)
        try:
            self._sweep()
            while job := self._repair_job() or self._backlog_job(backlog, newest):
                if not (job.sound and self._erase(job.sound, meter)):
                    self._run(job, meter, newest)
                self._sweep()
        except OSError as error:
            raise write_failure(self._folder, error) from error
        finally:
            with suppress(OSError, sqlite3.Error):
                self._sweep()
        if self._number("SELECT 1 FROM index_tombstones WHERE erase AND message > ?", self._covered()):
            self._db.execute("UPDATE index_tombstones SET erase = 0 WHERE erase AND message > ?", (self._covered(),))
        return meter.total > 0

    def clear(self) -> None:
        with self._replacing(0, NO_END, []):
            self._db.execute("DELETE FROM index_tombstones")
        try:
            self._sweep()
        except OSError as error:
            raise write_failure(self._folder, error) from error

    def _repair_job(self) -> _PartPlan | None:
        parts = read_parts(self._db)
        found = self._db.execute("SELECT message, erase FROM index_tombstones")
        tombstones = np.fromiter(found, [("message", np.int64), ("erase", bool)])
        for part in parts:
            own = tombstones[(tombstones["message"] > part.after) & (tombstones["message"] <= part.through)]
            if len(own) > part.messages * _MOST_DELETED_SHARE or not part.is_usable(self._folder):
                return _PartPlan(part.after, part.through)
            if own["erase"].any():
                return _PartPlan(part.after, part.through, sound=part)
        return None

    def _backlog_job(self, backlog: Backlog, newest: int) -> _PartPlan | None:
        after = self._covered()
        rows = read_rows(self._db, after, newest, limit=MOST_MESSAGES)
        sizes = rows["size"].cumsum()
        if not len(rows) or (sizes[-1] + len(rows) < backlog and len(rows) < MOST_MESSAGES):
            return None
        messages = max(int(sizes.searchsorted(Backlog.FULL_PART, "right")), 1)
        through, text_bytes = int(rows["id"][messages - 1]), int(sizes[messages - 1])
        if messages < len(rows):
            return _PartPlan(after, through, full=True)
        for part in reversed(read_parts(self._db)):
            if (
                part.full
                or part.text_bytes > max(text_bytes * _MERGE_RATIO, _ALWAYS_MERGED_BYTES)
                or part.text_bytes + text_bytes > Backlog.FULL_PART
                or part.messages + messages > MOST_MESSAGES
            ):
                break
            after, messages, text_bytes = part.after, messages + part.messages, text_bytes + part.text_bytes
        return _PartPlan(after, through)

    def _erase(self, part: PartRecord, meter: "Meter") -> bool:
        """False if the part must be built again instead. The tombstones stay, since the rows do."""
        query = "SELECT message FROM index_tombstones WHERE erase AND message > ? AND message <= ?"
        ids = self._db.execute(query, (part.after, part.through)).fetchall()
        folder = self._folder / part.name
        try:
            rows = rows_of(folder)
            erased = np.isin(rows["id"], ids) & (rows["size"] > 0)
            if rows["size"][erased].sum() > rows["size"].sum() * _MOST_COPIED_WITHOUT:
                return False
            if erased.any():
                meter.expect(part.text_bytes)
                copy = self._new_folder()
                copy_without(folder, copy, erased, meter.check)
                copy_words_without(folder, copy, erased, meter.check)
                part = part._replace(name=copy.name, manifest=finish_folder(copy))
                meter.reach(meter.total)
        except DamagedPart:
            return False
        with self._replacing(part.after, part.through, [part]):
            self._db.executemany("UPDATE index_tombstones SET erase = 0 WHERE erase AND message = ?", ids)
        return True

    def _run(self, job: _PartPlan, meter: "Meter", newest: int) -> None:
        # Whatever was deleted before the rows are read cannot be in the new part; later tombstones must stay.
        settled = self._number("SELECT max(stamp) FROM index_tombstones")
        rows = read_rows(self._db, job.after, job.through)
        later = self._number(
            "SELECT sum(size) FROM messages WHERE id > ? AND id <= ? AND session IS NOT NULL",
            max(job.through, self._covered()),
            newest,
        )
        meter.expect(int(rows["size"].sum()) + later + 1)
        with self._replacing(job.after, job.through, list(self._build(job, rows, meter))):
            self._db.execute(
                "DELETE FROM index_tombstones WHERE stamp <= ? AND message > ? AND message <= ?",
                (settled, job.after, job.through),
            )

    @contextmanager
    def _replacing(self, after: int, through: int, parts: list[PartRecord]) -> Iterator[None]:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute("DELETE FROM index_parts WHERE after >= ? AND through <= ?", (after, through))
            self._db.executemany(
                "INSERT INTO index_parts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [(*part[:-1], json.dumps(part.manifest)) for part in parts],
            )
            self._db.execute("UPDATE index_state SET epoch = random()")
            yield

    def _new_folder(self) -> Path:
        return private_folder(private_folder(self._folder) / f"part-{os.urandom(8).hex()}")

    def _build(self, job: _PartPlan, rows: Rows, meter: "Meter") -> Iterator[PartRecord]:
        folder = self._new_folder()
        grouped, text_bytes, done = by_session(rows), int(rows["size"].sum()), meter.done
        try:
            write_part(folder, grouped, map(fold, self._texts(grouped, meter)), meter.check)
        except TooManyGrams:
            pass
        else:
            write_words(folder, self._words(grouped, meter), meter.check)
            meter.reach(done + text_bytes)
            manifest = finish_folder(folder)
            yield PartRecord(job.after, job.through, folder.name, LAYOUT, len(rows), text_bytes, job.full, manifest)
            return
        shutil.rmtree(folder)
        meter.done = done
        half = len(rows) // 2
        middle = int(rows["id"][half - 1])
        yield from self._build(replace(job, through=middle, full=True), rows[:half], meter)
        yield from self._build(replace(job, after=middle, full=True), rows[half:], meter)

    def _words(self, rows: Rows, meter: "Meter") -> WordsInMemory:
        collector = WordCollector()
        for position, (text, role) in enumerate(zip(self._texts(rows, meter), rows["role"].tolist(), strict=True)):
            collector.add(text, talk_kind(role), position)
        return collector.finish()

    def _texts(self, rows: Rows, meter: "Meter") -> Iterator[str]:
        for start, end in pairwise(run_edges(rows["size"].cumsum() // _READ_BYTES)):
            ids = rows["id"][start:end].tolist()
            stored = read_stored_texts(self._db, ids)
            for message in ids:
                yield text_of(stored[message]) if message in stored else ""
            # The texts are read for grams and then for words; writing is the last third of the work.
            meter.reach(meter.done + int(rows["size"][start:end].sum()) // 3)

    def _sweep(self) -> None:
        """Remove replaced parts and those that a crash left unfinished."""
        remove_parts(self._folder, {part.name for part in read_parts(self._db)}, "part")

    def _covered(self) -> int:
        return self._number("SELECT max(through) FROM index_parts")

    def _number(self, query: str, *values: int) -> int:
        row = self._db.execute(query, values).fetchone()
        return int(row[0] or 0) if row else 0


def remove_parts(index: Path, spared: Collection[str] = (), prefix: str = "*") -> None:
    for folder in index.glob(f"{prefix}-*"):
        if _PART_NAME.fullmatch(folder.name) and folder.name not in spared:
            shutil.rmtree(folder, ignore_errors=True)
            # Windows keeps a file that a reader has open. Emptied, it holds no text, and the reader moves on.
            for path in folder.glob("*"):
                if path.is_file():
                    os.truncate(path, 0)


class Meter:
    """Progress in bytes of text, and the points at which work can be cancelled."""

    def __init__(self, progress: Callable[[int, int], None] | None, cancel: Cancel | None) -> None:
        self.done = self.total = 0
        self._progress = progress
        self._cancel = cancel

    def expect(self, remaining: int) -> None:
        self.total = self.done + remaining
        self.reach(self.done)

    def reach(self, done: int) -> None:
        self.check()
        self.done = done
        if self._progress:
            self._progress(done, self.total)

    def check(self) -> None:
        if self._cancel and self._cancel.is_set():
            raise Cancelled(tr("Indexing was cancelled."))
