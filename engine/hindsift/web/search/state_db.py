"""The small database through which Hindsift's processes share pacing, the cache and the request log.

Nothing in it is precious. A damaged file is replaced, and while it cannot be used a copy in memory stands in.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hindsift.errors import StorageError
from hindsift.system.state_folder import private_folder

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

FILE_NAME = "web-1.sqlite"  # the number goes up when a table changes; a new table harms no older release
_SCHEMA = """
PRAGMA synchronous = OFF;
PRAGMA journal_mode = TRUNCATE;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS buckets (bucket TEXT PRIMARY KEY, tokens REAL, at REAL, spent INTEGER);
CREATE TABLE IF NOT EXISTS sent (bucket TEXT, number INTEGER, at REAL, PRIMARY KEY (bucket, number)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS rests (account TEXT PRIMARY KEY, since REAL, until REAL, reason TEXT);
CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, provider TEXT, at REAL, hits TEXT);
CREATE INDEX IF NOT EXISTS cache_by_age ON cache (provider, at);
CREATE INDEX IF NOT EXISTS cache_by_time ON cache (at);
CREATE TABLE IF NOT EXISTS requests (at REAL, provider TEXT, query TEXT, outcome TEXT, detail TEXT, ms INTEGER);
-- The sessions behind the request that was sent `at`. A row with '' says that there are no others.
CREATE TABLE IF NOT EXISTS askers (at REAL, session TEXT, UNIQUE (at, session));
"""


class StateDatabase:
    """Work runs off the loop, in the order given, each piece in a transaction of its own."""

    def __init__(self, home: Path) -> None:
        self._path = home / FILE_NAME
        self._worker = ThreadPoolExecutor(1, "hindsift-state-db")
        self._connections: dict[str, sqlite3.Connection] = {}

    async def run(self, work: Work[T], *, in_memory: bool = False) -> T:
        """The work's result."""
        return await asyncio.wrap_future(self._worker.submit(self._run, work, in_memory))

    def submit(self, work: Work[object], *, in_memory: bool = False) -> None:
        """Queue the work and return at once. A failure is logged."""
        self._worker.submit(self._run, work, in_memory).add_done_callback(_log_failure)

    def erase(self, work: Work[object]) -> None:
        """Blocks, and closes the database. Compacting removes the stale copies that SQLite leaves of moved rows."""

        def thoroughly(db: sqlite3.Connection) -> None:
            work(db)
            db.commit()
            db.execute("VACUUM")

        try:
            self._transact(thoroughly, str(self._path))
        except sqlite3.DatabaseError:  # busy or damaged; nothing in it is precious
            self._disconnect(str(self._path))
            self._path.unlink(missing_ok=True)
        finally:
            self._disconnect(str(self._path))

    async def aclose(self) -> None:
        await asyncio.wrap_future(self._worker.submit(self._disconnect, str(self._path), ":memory:"))
        self._worker.shutdown()

    def _run(self, work: Work[T], in_memory: bool) -> T:
        if not in_memory:
            try:
                return self._transact(work, str(self._path))
            except (sqlite3.DatabaseError, StorageError, OSError) as error:
                self._disconnect(str(self._path))
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                    with suppress(OSError):
                        self._path.unlink()
        return self._transact(work, ":memory:")

    def _transact(self, work: Work[T], place: str) -> T:
        if place not in self._connections:
            if place != ":memory:":
                private_folder(self._path.parent)
                self._path.touch(mode=0o600)
            self._connections[place] = sqlite3.connect(place, timeout=2, isolation_level=None)
            self._connections[place].executescript(_SCHEMA)
        with self._connections[place] as connection:
            connection.execute("BEGIN IMMEDIATE")
            return work(connection)

    def _disconnect(self, *places: str) -> None:
        for place in places:
            if connection := self._connections.pop(place, None):
                connection.close()


def _log_failure(done: Future[object]) -> None:
    if error := done.exception():  # its message could quote a query
        logging.getLogger(__name__).error("A write to %s failed: %s", FILE_NAME, type(error).__name__)
