"""What a search needs from a range of messages, whether they are indexed or not."""

import json
import sqlite3
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hindsift.sessions.index.arrays import Flags, Numbers, run_edges

Rows = NDArray[Any]
ROW = np.dtype([("id", "<i8"), ("session", "<i4"), ("role", "u1"), ("time_ms", "<i8"), ("size", "<u4")])
NO_END = 2**63 - 1


def read_rows(db: sqlite3.Connection, after: int, through: int = NO_END, limit: int = -1) -> Rows:
    """The searchable messages in a range of ids, oldest first and without their text."""
    found = db.execute(
        "SELECT id, session, role, time_ms, size FROM messages"
        " WHERE id > ? AND id <= ? AND session IS NOT NULL ORDER BY id LIMIT ?",
        (after, through, limit),
    )
    return np.fromiter(found, ROW)


def read_stored_texts(db: sqlite3.Connection, ids: list[int]) -> dict[int, bytes]:
    query = "SELECT messages.id, text FROM json_each(?) CROSS JOIN messages ON messages.id = value"
    return dict(db.execute(query, (json.dumps(ids),)))


def by_session(rows: Rows) -> Rows:
    return rows.take(rows["session"].argsort(kind="stable"))


class Candidates(NamedTuple):
    positions: Numbers  # in order
    certain: bool  # all of them hold the term


class Batch(ABC):
    """Its messages are grouped by session, and named by their position."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.size = len(rows)
        self.edges = run_edges(rows["session"])
        self.sessions: Numbers = rows["session"][self.edges[:-1]].astype(np.int64)
        self.alive: Flags | None = None  # None: all are

    def mark_deleted(self, deleted_ids: Numbers) -> None:
        if len(deleted_ids) and (dead := np.isin(self.rows["id"], deleted_ids)).any():
            self.alive = ~dead if self.alive is None else self.alive & ~dead

    @abstractmethod
    def candidates(self, term: str) -> Candidates:
        """Every message that may hold the folded term."""

    @abstractmethod
    def holding(self, term: str, positions: Numbers) -> Numbers:
        """Those of the positions, which are in order, whose text holds the folded term."""
