"""What was sent to which provider, for the user to inspect. It never holds a key."""

import sqlite3
import time
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from hindsift.i18n import pack_message, unpack_message
from hindsift.web.records import LoggedRequest
from hindsift.web.search.state_db import StateDatabase

KEPT = 2000


class RequestLog:
    def __init__(self, state_db: StateDatabase) -> None:
        self._state_db = state_db

    def add(self, started: float, provider: str, query: str, outcome: str, detail: str) -> None:
        row = (started, provider, query, outcome, pack_message(detail), round((time.time() - started) * 1000))

        def write(db: sqlite3.Connection) -> None:
            newest = db.execute("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?)", row).lastrowid or 0
            db.execute("DELETE FROM requests WHERE rowid <= ?", (newest - KEPT,))

        self._state_db.tell(write)

    async def latest(self, limit: int) -> list[LoggedRequest]:
        rows = await self._state_db.ask(
            lambda db: db.execute("SELECT * FROM requests ORDER BY at DESC, rowid DESC LIMIT ?", (limit,)).fetchall()
        )
        return [
            LoggedRequest(
                datetime.fromtimestamp(at, UTC).astimezone(), provider, query, outcome, unpack_message(detail), ms
            )
            for at, provider, query, outcome, detail, ms in rows
        ]

    async def clear(self) -> None:
        await self._state_db.ask(lambda db: db.execute("DELETE FROM requests").rowcount)


def erase_searches(home: Path, periods: Sequence[tuple[float, float]]) -> None:
    """Erase the requests that were sent in these periods, and all cached results."""

    def delete(db: sqlite3.Connection) -> None:
        db.executemany("DELETE FROM requests WHERE at BETWEEN ? AND ?", periods)
        db.execute("DELETE FROM cache")

    StateDatabase(home).erase(delete)
