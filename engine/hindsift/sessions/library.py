"""The library: the one door to sessions for the window, the command line, agents and scripts."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from hindsift.errors import HindsiftError, StorageError
from hindsift.i18n import unpack_message
from hindsift.sessions.marks.marking import MarkingReader
from hindsift.sessions.options import PAUSED
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import (
    Cancel,
    Forgotten,
    Message,
    OnProgress,
    Progress,
    Session,
    SessionRef,
    Source,
    Status,
    SyncCounts,
    TrailEntry,
)
from hindsift.sessions.repairs import Repair, last_repair
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.sessions.store import roots
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due
from hindsift.sessions.store.database import Database, FileIdentity, read_note, read_revision
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.lookup import find_session, select_sessions
from hindsift.sessions.store.schema import ERASURE_DUE
from hindsift.sessions.upkeep.monitor import Task, published_progress
from hindsift.sessions.upkeep.scan import SourceScan, needs_upkeep, scan_sources
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath

if TYPE_CHECKING:
    from hindsift.sessions.backup import Restored
    from hindsift.sessions.find.finder import Finder
    from hindsift.sessions.find.hits import Hits
    from hindsift.sessions.upkeep.daemon import Daemon

T = TypeVar("T")


class Library(MarkingReader):
    """Safe to share between threads, and to open in several processes at once. Every call blocks until it is done."""

    def __init__(self, settings: Settings) -> None:
        self.opened_ms = time.time_ns() // 1_000_000  # before any repair that opening brings
        super().__init__(_open_database(settings), settings, EVERYTHING, self._shared_finder)
        self.home = settings.home
        self._lock = threading.Lock()
        self._closed = self._is_checked = False
        self._finder_file: FileIdentity | None = None
        self._made_finder: Finder | None = None
        self._daemon: Daemon | None = None
        self._works_in_child = False  # an interface is running, whose interpreter long tasks must leave alone

    @classmethod
    def open(cls, home: StrPath | None = None) -> Self:
        """In Hindsift's state folder. No source is discovered unless asked for."""
        return cls(Settings(home))

    def close(self) -> None:
        """Stops watching, and cancels tasks that other threads are waiting for."""
        with self._lock:
            self._closed = True
        self._stop_watching()
        if self._made_finder:
            self._made_finder.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def scoped(self, scope: Scope) -> Reader:
        return Reader(self._database, self.settings, scope, self._shared_finder)

    def find(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        search = super().find
        return self._surviving_damage(lambda: search(query, limit, all, **options))

    def recall(self, query: str, limit: int = 50, all: bool = False, **options: Any) -> "Hits":
        search = super().recall
        return self._surviving_damage(lambda: search(query, limit, all, **options))

    def check(self) -> None:
        """Verify every checksum, and repair the library if it is damaged. The next sync mends a damaged index."""
        from hindsift.sessions.upkeep.repair import check_everything

        self._surviving_damage(lambda: check_everything(self._database, self.settings))
        self._is_checked = True

    def last_repair(self) -> Repair | None:
        return last_repair(self.home)

    def last_error(self) -> str | None:
        """Of upkeep in any process, until it next succeeds."""
        with self._database.connection() as connection:
            packed = read_note(connection, "last_error")
        return unpack_message(packed) if packed else None

    def revision(self) -> int:
        """Grows whenever any process changes what a reader sees. Cheap enough to poll."""
        follow_exclusions(self._database, self.settings)
        with self._database.connection() as connection:
            return read_revision(connection)

    def progress(self) -> Progress | None:
        """Of long work under way in any process. Cheap enough to poll."""
        with self._database.connection() as connection:
            return published_progress(connection)

    def has_synced(self) -> bool:
        """Whether the sources were ever read to their end. Progress is published only a moment into that."""
        with self._database.connection() as connection:
            return bool(read_note(connection, "last_sync"))

    def status(self) -> Status:
        from hindsift.sessions.status import library_status

        follow_exclusions(self._database, self.settings)
        return library_status(self._database, self.settings)

    def add_source(self, path: StrPath, machine: str | None = None) -> list[Source]:
        """An agent's folder, a home or an export, which the next sync reads; or the sessions of another's backup.

        `machine` names where it comes from, and is empty for this one. A home or a backup has a name made for it.
        """
        from hindsift.sessions.adding import add_path

        follow_exclusions(self._database, self.settings)
        return add_path(self._database, Path(path).expanduser().absolute(), machine)

    def set_machine(self, source_id: int, machine: str) -> None:
        from hindsift.sessions.adding import rename_machine

        rename_machine(self._database, source_id, machine)

    def discover(self) -> list[Source]:
        """Add the folders of the agents on this machine. Returns those that were not known."""
        return self._surviving_damage(lambda: roots.discover_roots(self._database))

    def sources(self) -> list[Source]:
        with self._reading() as connection:
            return roots.list_sources(connection)

    def set_keep(self, source_id: int, keep: bool) -> None:
        """Whether the source's sessions outlive their files from now on."""
        roots.change_source(self._database, source_id, "keep", keep)

    def set_talk_only(self, source_id: int, talk_only: bool) -> None:
        """Whether only the source's messages are stored. Turning it on erases its steps, those of kept copies too."""
        from hindsift.sessions.store.erasure import demand_erasure
        from hindsift.sessions.store.writer import writing_library

        roots.change_source(self._database, source_id, "talk_only", talk_only)
        with writing_library(self._database) as writer:
            execute = writer.connection.execute
            if not talk_only:
                execute("UPDATE logs SET stale = 1, cursor = NULL WHERE source = ?", (source_id,))
                return
            for (copy,) in execute("SELECT id FROM copies WHERE source = ?", (source_id,)).fetchall():
                writer.drop_steps(copy)
            demand_erasure(writer.connection)
        self._perform(Task.ERASE)

    def remove_source(self, source_id: int, kept_copies_too: bool = False) -> None:
        """Its sessions leave the library. Those that exist nowhere else stay, unless `kept_copies_too`."""
        roots.change_source(
            self._database, source_id, "removed", roots.REMOVED_WITH_COPIES if kept_copies_too else roots.REMOVED
        )
        self._perform(Task.REMOVE)

    def sync(self, progress: OnProgress | None = None, cancel: Cancel | None = None) -> SyncCounts:
        """Returns once everything is stored and indexed, even while indexing is paused. The first one checks, too."""
        if not self._is_checked:
            self.check()
        return self._counted(Task.SYNC, progress, cancel)

    def rebuild(self, progress: OnProgress | None = None, cancel: Cancel | None = None) -> SyncCounts:
        """Read every log and build the index again. All stays searchable meanwhile."""
        self.check()
        return self._counted(Task.REBUILD, progress, cancel)

    def clear_index(self, progress: OnProgress | None = None, cancel: Cancel | None = None) -> None:
        """Pause indexing, and erase the index and the sessions of those sources whose logs do not expire."""
        self.settings.set(PAUSED, True)
        self._perform(Task.CLEAR, progress, cancel)

    def catch_up(self, seconds: float = 0.5, progress: OnProgress | None = None) -> bool:
        """Read what has changed for about that long, or to the end the very first time. True if nothing is left."""
        return self._surviving_damage(lambda: self._catch_up(time.monotonic() + seconds, progress))

    def _catch_up(self, until: float, progress: OnProgress | None) -> bool:
        follow_exclusions(self._database, self.settings)
        scan = self._scan()
        with self._database.connection() as connection:
            is_first, erasing = not read_note(connection, "imported"), read_note(connection, ERASURE_DUE)
        try:
            if self.settings.get(PAUSED):
                return (not erasing or self._perform(Task.ERASE, progress, until=until)) and not scan.changed
            if not scan and not needs_upkeep(self._database, self.settings):
                return True
            if is_first:
                return self._perform(Task.SYNC, progress)
            if self._perform(Task.CATCH_UP, progress, until=until):
                return True
            return not self._scan().changed  # whoever has the lock reads live logs meanwhile
        except StorageError:
            if is_first and not self.count():
                raise
            return not scan.changed  # what is stored can still be searched, and the status has the error

    def _scan(self) -> SourceScan:
        return scan_sources(self._database)

    def watch(self) -> None:
        """Follow the sources in the background until `close`. Returns at once."""
        from hindsift.sessions.upkeep.daemon import Daemon

        with self._lock:
            self._works_in_child = True
            if not (self._daemon or self._closed):
                self._daemon = Daemon(self._database, self.settings)

    def _stop_watching(self) -> None:
        with self._lock:
            daemon, self._daemon = self._daemon, None
        if daemon:
            daemon.stop()

    def forget(self, ref: SessionRef, progress: OnProgress | None = None) -> Forgotten:
        """Erase a session and its subagents for good, and never read them again. Agents' files are left alone."""
        forgotten = self._surviving_damage(lambda: self._forget(ref))
        self._perform(Task.ERASE, progress)
        return forgotten

    def _forget(self, ref: SessionRef) -> Forgotten:
        from hindsift.sessions.store.erasure import forget_session
        from hindsift.sessions.store.writer import writing_library

        with writing_library(self._database, durable=True) as writer:
            session = find_session(writer.connection, EVERYTHING, ref, hidden_too=True)
            subagents, holders = forget_session(writer, self.home, session)
            among = f"number IN ({', '.join(map(str, holders))})"
            still_in = list(select_sessions(writer.connection, EVERYTHING, among))
        return Forgotten(session, subagents, still_in)

    def create_trail(self, title: str, cwd: str | None = None) -> Session:
        from hindsift.sessions.trails import create_trail

        return create_trail(self._database, title, cwd)

    def append_to_trail(self, ref: SessionRef, entries: Iterable[TrailEntry]) -> list[Message]:
        from hindsift.sessions.trails import append_to_trail

        positions = append_to_trail(self._database, ref, entries)
        return self.transcript(ref)[positions.start : positions.stop]

    def backup(self, file: StrPath) -> None:
        """Write all sessions, trails and settings to one zip. Keyring, models and index are left out."""
        from hindsift.sessions.backup import write_backup

        self._surviving_damage(lambda: write_backup(self._database, Path(file).expanduser().absolute()))

    def restore(self, file: StrPath, forgotten_too: bool = False, permissions_too: bool = False) -> "Restored":
        """Add a backup's sessions to those here, and take its settings. Exclusions are united.

        Unless asked for, the forgotten stay so, and settings that grant permissions stay as they are.
        """
        from hindsift.sessions.backup import restore_backup

        self.check()
        path = Path(file).expanduser().absolute()
        restored = restore_backup(self._database, self.settings, path, forgotten_too, permissions_too)
        self._perform(Task.ERASE)
        return restored

    def _counted(self, task: Task, progress: OnProgress | None, cancel: Cancel | None) -> SyncCounts:
        """Vectors are a task of their own, since a command that only catches up must never wait for them."""
        from hindsift.sessions.index.vector_writer import vectors_due

        self._perform(task, progress, cancel)
        with self._database.connection() as connection:
            counts = SyncCounts(**read_note(connection, "last_sync", {}))
            lacks_vectors = vectors_due(connection, self.settings)
        if lacks_vectors:
            self._perform(Task.EMBED, progress, cancel)
        return counts

    def _perform(
        self, task: Task, progress: OnProgress | None = None, cancel: Cancel | None = None, until: float = math.inf
    ) -> bool:
        from hindsift.sessions.upkeep.performing import Performer

        performer = Performer(
            self._database, self.settings, lambda: self._closed or bool(cancel and cancel.is_set()), progress
        )
        if self._works_in_child and until == math.inf:
            from hindsift.sessions.upkeep.worker import perform_in_child

            perform_in_child(performer, task)
            return True
        return self._surviving_damage(lambda: performer.perform(task, until))

    def _surviving_damage(self, work: Callable[[], T]) -> T:
        """Work that meets damage is done again after a repair."""
        try:
            return work()
        except DamagedLibrary:
            pass
        except HindsiftError:
            raise
        except Exception:  # garbage in a row can show as any error
            from hindsift.sessions.upkeep.repair import is_damaged

            if not is_damaged(self._database):
                raise
        from hindsift.sessions.upkeep.repair import await_repair

        await_repair(self.settings, lambda: self._closed)
        return work()

    def _shared_finder(self) -> "Finder":
        from hindsift.sessions.find.finder import Finder

        file, outdated = self._database.identity(), None
        with self._lock:
            if file != self._finder_file or not self._made_finder:
                outdated, self._made_finder = self._made_finder, Finder(self._database, self.settings)
            finder, self._finder_file = self._made_finder, file
        if outdated:
            outdated.close()
        return finder


def _open_database(settings: Settings) -> Database:
    """Repaired first, if it cannot be opened or an earlier process has met damage."""
    try:
        if not is_repair_due(settings.home):
            return Database(settings.home)
    except DamagedLibrary:
        pass
    from hindsift.sessions.upkeep.repair import await_repair

    try:
        await_repair(settings)
    except StorageError:  # as on a full disk; what can be read still serves
        with suppress(DamagedLibrary):
            return Database(settings.home)
        raise
    return Database(settings.home)
