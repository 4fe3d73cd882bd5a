"""One process's view of the index of steps."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from hindsift.sessions.index.damage import DamagedPart
from hindsift.sessions.index.manifest import mark_damaged
from hindsift.sessions.index.schema import StepPartRecord, read_step_parts
from hindsift.sessions.index.signatures import bits_of
from hindsift.sessions.index.step_part import StepPart

_BLOCKS = "SELECT id FROM blobs INDEXED BY blocks WHERE is_block AND id > ? AND id <= ?"


class StepIndexView:
    """Thread-safe. It keeps the parts open between searches."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._open: dict[Path, StepPart] = {}

    def candidate_blocks(self, db: sqlite3.Connection, folder: Path, alternatives: Iterable[Iterable[str]]) -> set[int]:
        """Every block that may hold all the terms of any one alternative, white space aside.

        Blocks that no sound part covers are always among them, so a search is exact with or without the index.
        """
        probes = [[bits_of(term) for term in terms] for terms in alternatives]
        records = read_step_parts(db)
        with self._lock:
            for replaced in self._open.keys() - {folder / record.name for record in records}:
                self._open.pop(replaced).close()
            found = _blocks_between(db, records[-1].through if records else 0, (1 << 63) - 1)
            for record in records:
                blocks = self._look_up(folder, record, probes)
                found |= _blocks_between(db, record.after, record.through) if blocks is None else blocks
        return found

    def close(self) -> None:
        with self._lock:
            while self._open:
                self._open.popitem()[1].close()

    def _look_up(self, folder: Path, record: StepPartRecord, probes: list[list[list[int]]]) -> set[int] | None:
        """None if the part is of no use."""
        if not record.is_usable(folder):
            return None
        path = folder / record.name
        try:
            part = self._open[path] = self._open.get(path) or StepPart(path)
            return set().union(*(set.intersection(*map(part.blocks_with, terms or [[]])) for terms in probes))
        except DamagedPart:
            mark_damaged(path)
            return None


def _blocks_between(db: sqlite3.Connection, after: int, through: int) -> set[int]:
    return {block for (block,) in db.execute(_BLOCKS, (after, through))}
