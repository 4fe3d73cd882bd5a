"""Keeps the index of steps in step with the library's blocks. Only the process that holds the lock does this.

As with messages, a part is written aside and then named in the library in one transaction. Blocks never change, and
a search passes over those that are gone, so a part is built again only to erase them or to win back their room.
"""

import json
import os
import sqlite3
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hindsift.sessions.index.manifest import finish_folder
from hindsift.sessions.index.schema import LAYOUT, TOLERATED_STEP_BYTES, StepPartRecord, read_step_parts
from hindsift.sessions.index.signatures import SIGNATURE_BITS, signatures_of
from hindsift.sessions.index.step_part import write_step_part
from hindsift.sessions.index.word_files import write_words
from hindsift.sessions.index.work_words import collect_work
from hindsift.sessions.index.writer import Backlog, Meter, remove_parts
from hindsift.sessions.records import Cancel
from hindsift.sessions.store.blocks import unpack_block
from hindsift.sessions.store.texts import DamagedText
from hindsift.system.state_folder import private_folder, write_failure

_PREFIX = "steps"
_MOST_BLOCKS = 2048
_MERGE_RATIO = 2  # a new part takes in those before it that are no more than this much larger
_MOST_DELETED_SHARE = 0.25
_BLOCKS_AT_ONCE = 32
_BLOCKS = "SELECT id, size FROM blobs INDEXED BY blocks WHERE is_block AND id > ? AND id <= ? ORDER BY id"


class StepIndexWriter:
    def __init__(self, db: sqlite3.Connection, folder: Path) -> None:
        """The connection is in no transaction, and none is held while a part is built."""
        self._db, self._folder = db, folder

    def update(
        self,
        backlog: Backlog,
        erasing: bool,
        progress: Callable[[int, int], None] | None = None,
        cancel: Cancel | None = None,
    ) -> bool:
        """Repair and compact, then index new blocks. `erasing` leaves no gram of a deleted block. True if it built."""
        meter = Meter(progress, cancel)
        parts = read_step_parts(self._db)
        ranges = [(part.after, part.through) for part in parts if self._needs_building(part, erasing)]
        new_ranges = self._new_ranges(parts, backlog)
        ranges = [old for old in ranges if not new_ranges or old[1] <= new_ranges[0][0]] + new_ranges
        try:
            if ranges:
                meter.expect(sum(size for span in ranges for _, size in self._blocks(*span)))
            for after, through in ranges:
                self._build(after, through, meter)
            self._sweep()
        except OSError as error:
            raise write_failure(self._folder, error) from error
        finally:
            with suppress(OSError, sqlite3.Error):
                self._sweep()
        return bool(ranges)

    def clear(self) -> None:
        self._db.execute("DELETE FROM step_parts")
        try:
            self._sweep()
        except OSError as error:
            raise write_failure(self._folder, error) from error

    def _needs_building(self, part: StepPartRecord, erasing: bool) -> bool:
        deleted = part.blocks - len(self._blocks(part.after, part.through))
        return deleted > (0 if erasing else part.blocks * _MOST_DELETED_SHARE) or not part.is_usable(self._folder)

    def _new_ranges(self, parts: list[StepPartRecord], backlog: Backlog) -> list[tuple[int, int]]:
        """Ranges of ids for the blocks that no part covers. The first may take in the last few parts."""
        after = parts[-1].through if parts else 0
        waiting = self._blocks(after, (1 << 63) - 1)
        size = sum(size for _, size in waiting)
        if size < backlog:
            return []
        for part in reversed(parts):
            if part.text_bytes > max(size, TOLERATED_STEP_BYTES) * _MERGE_RATIO:
                break
            if part.text_bytes + size > Backlog.FULL_PART:
                break
            after, size = part.after, size + part.text_bytes
        ranges, count, size = [], 0, 0
        for block, block_size in self._blocks(after, waiting[-1][0]):
            count, size = count + 1, size + block_size
            if size >= Backlog.FULL_PART or count == _MOST_BLOCKS or block == waiting[-1][0]:
                ranges.append((after, block))
                after, count, size = block, 0, 0
        return ranges

    def _build(self, after: int, through: int, meter: Meter) -> None:
        blocks = self._blocks(after, through)
        folder = private_folder(private_folder(self._folder) / f"{_PREFIX}-{os.urandom(8).hex()}")
        write_step_part(folder, self._stretches(blocks, meter), meter.check)
        write_words(folder, collect_work(self._db, [block for block, _ in blocks], meter.check), meter.check)
        size, manifest = sum(size for _, size in blocks), json.dumps(finish_folder(folder))
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            self._db.execute("DELETE FROM step_parts WHERE after >= ? AND through <= ?", (after, through))
            self._db.execute(
                "INSERT INTO step_parts VALUES (?, ?, ?, ?, ?, ?, ?)",
                (after, through, folder.name, LAYOUT, len(blocks), size, manifest),
            )

    def _stretches(self, blocks: list[tuple[int, int]], meter: Meter) -> Iterator[tuple[int, NDArray[np.bool_]]]:
        query = "SELECT blobs.id, content FROM json_each(?) CROSS JOIN blobs ON blobs.id = value"
        # Unpacking and hashing both let go of the interpreter's lock.
        with ThreadPoolExecutor(2, "hindsift-signatures") as threads:
            for start in range(0, len(blocks), _BLOCKS_AT_ONCE):
                batch = dict(blocks[start : start + _BLOCKS_AT_ONCE])
                stored = dict(self._db.execute(query, (json.dumps(list(batch)),)))
                for block, signatures in zip(stored, threads.map(_signatures, stored.values()), strict=True):
                    yield from ((block, signature) for signature in signatures)
                meter.reach(meter.done + sum(batch.values()))

    def _blocks(self, after: int, through: int) -> list[tuple[int, int]]:
        """Their ids and sizes."""
        return self._db.execute(_BLOCKS, (after, through)).fetchall()

    def _sweep(self) -> None:
        remove_parts(self._folder, {part.name for part in read_step_parts(self._db)}, _PREFIX)


def _signatures(stored: bytes) -> list[NDArray[np.bool_]]:
    try:
        return list(signatures_of(step.text for step in unpack_block(stored)))
    except DamagedText:
        return [np.ones(SIGNATURE_BITS, bool)]  # once it is mended, it may hold anything
