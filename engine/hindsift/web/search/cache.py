"""Recent results, so that asking again is instant and free."""

import json
import sqlite3
import time

from hindsift.settings.store import Settings
from hindsift.web.options import CACHE_ENTRIES, CACHE_SECONDS
from hindsift.web.records import ProviderHit
from hindsift.web.search.state_db import StateDatabase


class Cache:
    """Private searches are remembered in memory alone."""

    def __init__(self, settings: Settings, state_db: StateDatabase) -> None:
        self._settings, self._state_db = settings, state_db

    async def get(self, key: str, *, private: bool) -> list[ProviderHit] | None:
        seconds = self._settings.get(CACHE_SECONDS) if self._settings.get(CACHE_ENTRIES) else 0

        def read(db: sqlite3.Connection) -> list[ProviderHit] | None:
            now = time.time()
            db.execute("DELETE FROM cache WHERE at <= ? OR at > ?", (now - seconds, now))
            row = db.execute("SELECT hits FROM cache WHERE key = ?", (key,)).fetchone()
            return [ProviderHit(**fields) for fields in json.loads(row[0])] if row else None

        return await self._state_db.run(read, in_memory=private)

    def put(self, provider: str, key: str, hits: list[ProviderHit], *, private: bool) -> None:
        entries = self._settings.get(CACHE_ENTRIES)

        def write(db: sqlite3.Connection) -> None:
            row = (key, provider, time.time(), json.dumps(hits, default=vars, ensure_ascii=False))
            db.execute("REPLACE INTO cache VALUES (?, ?, ?, ?)", row)
            surplus = "SELECT rowid FROM cache WHERE provider = ? ORDER BY at DESC LIMIT -1 OFFSET ?"
            db.execute(f"DELETE FROM cache WHERE rowid IN ({surplus})", (provider, entries))

        if entries and self._settings.get(CACHE_SECONDS):
            self._state_db.submit(write, in_memory=private)

    async def clear(self) -> None:
        for in_memory in (False, True):
            await self._state_db.run(lambda db: db.execute("DELETE FROM cache").rowcount, in_memory=in_memory)
