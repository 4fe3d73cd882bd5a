"""The state that searches share in one process, and the consistent view that each of them gets."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from threading import RLock
from typing import TypeVar

from hindsift.sessions.find.directory import Directory
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.request import Request
from hindsift.sessions.find.screen import Screen
from hindsift.sessions.index.part import DamagedPart
from hindsift.sessions.index.schema import index_folder
from hindsift.sessions.index.view import IndexView
from hindsift.sessions.options import INDEX_FOLDER
from hindsift.sessions.store.database import Database
from hindsift.settings import Settings

T = TypeVar("T")


class Snapshot:
    """The sessions and messages as of one list of index parts."""

    def __init__(self, db: sqlite3.Connection, folder: Path, identity: tuple[int, str]) -> None:
        self.db = db
        self.identity = identity
        self.index = IndexView(db, folder)
        self.directory = Directory(db)
        self._version: int | None = None
        self._screen: Screen | None = None

    def follow(self) -> None:
        version = self.db.execute("PRAGMA data_version").fetchone()[0]
        if version != self._version:
            self.directory.follow()
            self.index.follow_messages()
            self._version = version

    def lookups(self, request: Request) -> list[Lookup]:
        mask = request.scope.mask
        if mask and not (self._screen and self._screen.mask == mask):
            self._screen = Screen(self.db, mask)
        return [Lookup(batch, request, self._screen if mask else None) for batch in self.index.batches]


class Snapshots:
    """Searches in one process take turns. None waits for another process."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._lock = RLock()
        self._db: sqlite3.Connection | None = None
        self._current: Snapshot | None = None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        """The work is done again if a part turns out to be damaged."""
        with self._lock, self._database.translating():
            db = self._db = self._db or self._database.connect()
            doubted = None
            while True:
                db.execute("BEGIN")
                try:
                    snapshot = self._renewed(db)
                    if not snapshot.index.check_parts():
                        # The part may only have been replaced, which a newer transaction would show.
                        if doubted is not snapshot:
                            doubted = snapshot
                            continue
                        snapshot.index.scan_broken_parts()
                    snapshot.follow()
                    try:
                        return work(snapshot)
                    except DamagedPart as damage:
                        snapshot.index.distrust(damage)
                finally:
                    db.rollback()

    def close(self) -> None:
        with self._lock:
            self._drop()
            if self._db:
                self._db.close()
                self._db = None

    def _renewed(self, db: sqlite3.Connection) -> Snapshot:
        identity = (db.execute("SELECT epoch FROM index_state").fetchone()[0], self._settings.get(INDEX_FOLDER))
        if not self._current or self._current.identity != identity:
            self._drop()
            self._current = Snapshot(db, index_folder(self._settings), identity)
        return self._current

    def _drop(self) -> None:
        if self._current:
            self._current.index.close()
            self._current = None
