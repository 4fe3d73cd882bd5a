"""The state that searches share in one process, and the consistent view that each of them gets."""

import sqlite3
from collections.abc import Callable
from threading import Lock
from typing import TypeVar

from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.sessions.find.corpora import TALK, WORK, Corpora
from hindsift.sessions.find.corpus import Corpus
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import SecretFilter
from hindsift.sessions.find.session_table import SessionTable
from hindsift.sessions.find.work_texts import WorkTexts
from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.index.damage import DamagedPart
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.index.schema import index_folder
from hindsift.sessions.index.vector_view import VectorView
from hindsift.sessions.index.view import IndexView
from hindsift.sessions.index.work_view import WorkView
from hindsift.sessions.options import INDEX_FOLDER
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.lookup import hidden_messages
from hindsift.settings.store import Settings

T = TypeVar("T")

_TIMEOUT_SECONDS = 0.05


class Snapshot:
    """The sessions and messages as of the connection's read transaction."""

    def __init__(self, db: sqlite3.Connection, settings: Settings) -> None:
        self.db = db
        self._settings = settings
        self.sessions = SessionTable(db)
        self.index = IndexView(db, index_folder(settings))
        self._parts = self._identify_parts()
        self._version: int | None = None
        self._secrets: SecretFilter | None = None
        self._work = WorkView(db)
        self._work_version: object = None
        self._corpora = Corpora(db)
        self.vectors = VectorView(db)
        self.work_texts = WorkTexts(db)

    def follow_parts(self) -> None:
        if (parts := self._identify_parts()) != self._parts:
            outdated, self.index = self.index, IndexView(self.db, index_folder(self._settings))
            self._parts, self._version = parts, None
            outdated.close()

    def follow_changes(self) -> None:
        version = self.db.execute("PRAGMA data_version").fetchone()[0]
        if version != self._version:
            self.sessions.follow()
            self.index.follow_messages()
            self._version = version

    def lookups(self, request: SearchRequest) -> list[Lookup]:
        mask = request.scope.mask
        if mask and not (self._secrets and self._secrets.mask == mask):
            self._secrets = SecretFilter(self.db, mask)
        hidden = hidden_messages(self.db, request.scope, self.sessions.partly_visible(request.scope))
        return [Lookup(batch, request, self._secrets if mask else None, hidden) for batch in self.index.batches]

    def corpus(
        self, request: SearchRequest, lookups: list[Lookup], visible: Flags, kinds: frozenset[PassageKind]
    ) -> Corpus:
        """The passages of these kinds that the request may see, in the visible sessions."""
        sets = self._corpora.talk(self.index.words(), lookups, visible) if kinds & TALK else []
        if kinds & WORK and not (request.names_speaker or request.has_own_mask):
            partly_visible = self.sessions.partly_visible(request.scope)
            sets += self._corpora.work(self._current_work(), request, kinds & WORK, visible, partly_visible)
        return Corpus([each for each in sets if each.passages.words.size], visible)

    def block_owners(self) -> Numbers:
        """By block of steps: the session that it counts under, or 0."""
        return self._current_work().owners

    def distrust(self, damage: DamagedPart) -> None:
        self.index.distrust(damage)
        self._work.distrust(damage.folder)
        self._work_version = None

    def close(self) -> None:
        self.index.close()
        self._work.close()

    def _current_work(self) -> WorkView:
        """Brought up to date only when it is needed, since most exact searches are of talk alone."""
        if self._work_version != (self._version, self._parts):
            self._work.follow(index_folder(self._settings))
            self._work_version = self._version, self._parts
        return self._work

    def _identify_parts(self) -> tuple[int, str]:
        return self.db.execute("SELECT epoch FROM index_state").fetchone()[0], self._settings.get(INDEX_FOLDER)


class Snapshots:
    """Searches in one process take turns at one snapshot. A spare is made only to get past a slow search."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._closed = False
        self._usual, self._spare = _Connection(database, settings), _Connection(database, settings)

    def read(self, work: Callable[[Snapshot], T]) -> T:
        connection = self._usual
        if not connection.lock.acquire(timeout=_TIMEOUT_SECONDS):
            connection = self._spare
            connection.lock.acquire()
        try:
            self.check_open()
            with self._database.translating():
                return connection.read(work)
        finally:
            connection.lock.release()

    def check_open(self) -> None:
        if self._closed:
            raise Cancelled(tr("The search was cancelled."))

    def close(self) -> None:
        self._closed = True  # a search under way stops at its next round
        for connection in (self._usual, self._spare):
            with connection.lock:
                connection.close()


class _Connection:
    """A connection and its snapshot, for whichever thread holds the lock. It never waits for another process."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.lock = Lock()
        self._database = database
        self._settings = settings
        self._db: sqlite3.Connection | None = None
        self._snapshot: Snapshot | None = None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        """The work is done again if a part turns out to be damaged."""
        db = self._db = self._db or self._database.connect()
        doubted = None
        while True:
            db.execute("BEGIN")
            try:
                snapshot = self._snapshot = self._snapshot or Snapshot(db, self._settings)
                snapshot.follow_parts()
                if not snapshot.index.check_parts():
                    # The part may only have been replaced, which a newer transaction would show.
                    if doubted is not snapshot.index:
                        doubted = snapshot.index
                        continue
                    snapshot.index.scan_broken_parts()
                snapshot.follow_changes()
                try:
                    return work(snapshot)
                except DamagedPart as damage:
                    snapshot.distrust(damage)
            finally:
                db.rollback()

    def close(self) -> None:
        if self._snapshot:
            self._snapshot.close()
        if self._db:
            self._db.close()
        self._db = self._snapshot = None
