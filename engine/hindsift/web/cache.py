"""Recent results, so that asking again is instant and free."""

import json
import sqlite3
import time

from hindsift.settings import Settings
from hindsift.web.ledger import Ledger
from hindsift.web.options import CACHE_ENTRIES, CACHE_SECONDS
from hindsift.web.records import Hit


class Cache:
    """Private searches are remembered in memory alone."""

    def __init__(self, settings: Settings, ledger: Ledger) -> None:
        self._settings, self._ledger = settings, ledger

    async def get(self, key: str, *, private: bool) -> list[Hit] | None:
        seconds = self._settings.get(CACHE_SECONDS) if self._settings.get(CACHE_ENTRIES) else 0

        def read(db: sqlite3.Connection) -> list[Hit] | None:
            now = time.time()
            db.execute("DELETE FROM cache WHERE at <= ? OR at > ?", (now - seconds, now))
            row = db.execute("SELECT hits FROM cache WHERE key = ?", (key,)).fetchone()
            return [Hit(**fields) for fields in json.loads(row[0])] if row else None

        return await self._ledger.ask(read, in_memory=private)

    def put(self, provider: str, key: str, hits: list[Hit], *, private: bool) -> None:
        entries = self._settings.get(CACHE_ENTRIES)

        def write(db: sqlite3.Connection) -> None:
            row = (key, provider, time.time(), json.dumps(hits, default=vars, ensure_ascii=False))
            db.execute("REPLACE INTO cache VALUES (?, ?, ?, ?)", row)
            surplus = "SELECT rowid FROM cache WHERE provider = ? ORDER BY at DESC LIMIT -1 OFFSET ?"
            db.execute(f"DELETE FROM cache WHERE rowid IN ({surplus})", (provider, entries))

        if entries and self._settings.get(CACHE_SECONDS):
            self._ledger.tell(write, in_memory=private)

    async def clear(self) -> None:
        for in_memory in (False, True):
            await self._ledger.ask(lambda db: db.execute("DELETE FROM cache").rowcount, in_memory=in_memory)
