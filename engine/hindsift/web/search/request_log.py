"""What was sent to which provider and for which session, for the user to inspect. It never holds a key."""

import sqlite3
import time
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from hindsift.i18n import pack_message, unpack_message
from hindsift.web.records import Asker, LoggedRequest
from hindsift.web.search.state_db import FILE_NAME, StateDatabase

KEPT = 2000

_NO_SESSION = ""
_ANSWER_SECONDS = 60  # an agent's last call can be under way for this long after its log ends
_LATEST = """
SELECT *, (SELECT session FROM askers WHERE askers.at = requests.at AND session != '' ORDER BY rowid LIMIT 1)
FROM requests ORDER BY at DESC, rowid DESC LIMIT ?
"""
_DROP_UNUSED_ASKERS = "DELETE FROM askers WHERE at NOT IN (SELECT at FROM requests)"


class RequestLog:
    def __init__(self, state_db: StateDatabase) -> None:
        self._state_db = state_db

    def add(self, asker: Asker, started: float, provider: str, query: str, outcome: str, detail: str) -> None:
        row = (started, provider, query, outcome, pack_message(detail), round((time.time() - started) * 1000))
        sessions = [*asker.sessions, _NO_SESSION] if asker.known else asker.sessions
        asker.sent_at.append(started)

        def write(db: sqlite3.Connection) -> None:
            newest = db.execute("INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?)", row).lastrowid or 0
            db.executemany("INSERT OR IGNORE INTO askers VALUES (?, ?)", [(started, name) for name in sessions])
            oldest = (newest - KEPT,)
            db.execute("DELETE FROM askers WHERE at IN (SELECT at FROM requests WHERE rowid <= ?)", oldest)
            db.execute("DELETE FROM requests WHERE rowid <= ?", oldest)

        self._state_db.submit(write)

    async def name_session(self, asker: Asker, session: str) -> None:
        rows = [(at, session) for at in asker.sent_at]
        if rows:
            await self._state_db.run(
                lambda db: db.executemany("INSERT OR IGNORE INTO askers VALUES (?, ?)", rows).rowcount
            )

    async def latest(self, limit: int) -> list[LoggedRequest]:
        rows = await self._state_db.run(lambda db: db.execute(_LATEST, (limit,)).fetchall())
        return [
            LoggedRequest(
                datetime.fromtimestamp(at, UTC).astimezone(),
                provider,
                query,
                outcome,
                unpack_message(detail),
                ms,
                session or "",
            )
            for at, provider, query, outcome, detail, ms, session in rows
        ]

    async def clear(self) -> None:
        def delete(db: sqlite3.Connection) -> None:
            db.execute("DELETE FROM requests")
            db.execute("DELETE FROM askers")

        await self._state_db.run(delete)


class ErasedSession(NamedTuple):
    ref: str  # `source:id`
    created_ms: int
    updated_ms: int


def erase_requests(home: Path, sessions: Iterable[ErasedSession]) -> None:
    """Erase from the disk what these sessions asked of providers, failed requests too. Blocks.

    A request whose asker is unknown (an agent that was not recognised, or a row of release 0.1) goes if it was sent
    while one of them was going on. The whole cache goes, since any session may have been served from any entry.
    """

    def delete(db: sqlite3.Connection) -> None:
        for ref, created_ms, updated_ms in sessions:
            db.execute("DELETE FROM requests WHERE at IN (SELECT at FROM askers WHERE session = ?)", (ref,))
            db.execute(
                "DELETE FROM requests WHERE at BETWEEN ? AND ? AND at NOT IN (SELECT at FROM askers WHERE session = ?)",
                (created_ms / 1000, updated_ms / 1000 + _ANSWER_SECONDS, _NO_SESSION),
            )
        db.execute(_DROP_UNUSED_ASKERS)
        db.execute("DELETE FROM cache")

    if (home / FILE_NAME).exists():
        StateDatabase(home).erase(delete)
