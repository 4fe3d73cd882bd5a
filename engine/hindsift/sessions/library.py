"""The library: the one door to sessions for the window, the command line, agents and scripts."""

import math
import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Self

from hindsift.errors import StorageError
from hindsift.sessions.options import PAUSED
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import (
    Cancel,
    Forgotten,
    Message,
    OnProgress,
    Progress,
    Restored,
    Session,
    SessionRef,
    Source,
    Status,
    SyncCounts,
    TrailEntry,
)
from hindsift.sessions.scope import EVERYTHING, Scope
from hindsift.sessions.sources import detect
from hindsift.sessions.store import roots
from hindsift.sessions.store.database import Database, read_note, read_revision
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.lookup import find_session, select_sessions
from hindsift.sessions.store.schema import ERASURE_DUE
from hindsift.sessions.upkeep.monitor import Task, published_progress
from hindsift.sessions.upkeep.scan import needs_upkeep, scan_sources
from hindsift.settings.store import Settings
from hindsift.system.state_folder import StrPath

if TYPE_CHECKING:
    from hindsift.sessions.find.finder import Finder
    from hindsift.sessions.upkeep.worker import Worker


class Library(Reader):
    """Safe to share between threads, and to open in several processes at once. Every call blocks until it is done."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(Database(settings.home), settings, EVERYTHING, self._shared_finder)
        self.home = settings.home
        self._lock = threading.Lock()
        self._closed = False
        self._made_finder: Finder | None = None
        self._worker: Worker | None = None

    @classmethod
    def open(cls, home: StrPath | None = None) -> Self:
        """In Hindsift's state folder. No source is discovered unless asked for."""
        return cls(Settings(home))

    def close(self) -> None:
        """Stops the background process, and cancels tasks that other threads are waiting for."""
        with self._lock:
            self._closed = True
        if self._worker:
            self._worker.stop()
        if self._made_finder:
            self._made_finder.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def scoped(self, scope: Scope) -> Reader:
        return Reader(self._database, self.settings, scope, self._shared_finder)

    def revision(self) -> int:
        """Grows whenever any process changes what a reader sees. Cheap enough to poll."""
        follow_exclusions(self._database, self.settings)
        with self._database.connection() as connection:
            return read_revision(connection)

    def progress(self) -> Progress | None:
        """Of long work under way in any process. Cheap enough to poll."""
        with self._database.connection() as connection:
            return published_progress(connection)

    def status(self) -> Status:
        from hindsift.sessions.status import library_status

        follow_exclusions(self._database, self.settings)
        return library_status(self._database, self.settings)

    def add_source(self, path: StrPath) -> list[Source]:
        """An agent's folder or an export, in whichever formats it holds. It is read by the next sync."""
        return roots.add_roots(self._database, detect(Path(path).expanduser().absolute()), by_user=True)

    def discover(self) -> list[Source]:
        """Add the folders of the agents on this machine. Returns those that were not known."""
        return roots.discover_roots(self._database)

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
        """Returns once everything is stored and indexed, even while indexing is paused."""
        return self._counted(Task.SYNC, progress, cancel)

    def rebuild(self, progress: OnProgress | None = None, cancel: Cancel | None = None) -> SyncCounts:
        """Read every log and build the index again. All stays searchable meanwhile."""
        return self._counted(Task.REBUILD, progress, cancel)

    def clear_index(self, progress: OnProgress | None = None, cancel: Cancel | None = None) -> None:
        """Pause indexing and erase what can be read again from agents' files. Kept copies, imports and trails stay."""
        self.settings.set(PAUSED, True)
        self._perform(Task.CLEAR, progress, cancel)

    def catch_up(self, seconds: float = 0.5, progress: OnProgress | None = None) -> bool:
        """Read what has changed for about that long, or to the end the very first time. True if nothing is left."""
        until = time.monotonic() + seconds
        follow_exclusions(self._database, self.settings)
        scan = scan_sources(self._database)
        with self._database.connection() as connection:
            is_first, erasing = not read_note(connection, "imported"), read_note(connection, ERASURE_DUE)
        if self.settings.get(PAUSED):
            return (not erasing or self._perform(Task.ERASE, progress, until=until)) and not scan.changed
        if not scan and not needs_upkeep(self._database, self.settings):
            return True
        if is_first:
            return self._perform(Task.SYNC, progress)
        try:
            return self._perform(Task.CATCH_UP, progress, until=until)
        except StorageError:
            return False  # what is stored can still be searched, and the status has the error

    def watch(self) -> None:
        """Follow the sources in a background process until `close`. Returns at once."""
        from hindsift.sessions.upkeep.worker import Worker

        with self._lock:
            if not (self._worker or self._closed):
                self._worker = Worker(self.home)

    def forget(self, ref: SessionRef, progress: OnProgress | None = None) -> Forgotten:
        """Erase a session and its subagents for good, and never read them again. Agents' files are left alone."""
        from hindsift.sessions.store.erasure import forget_session
        from hindsift.sessions.store.writer import writing_library

        with writing_library(self._database, durable=True) as writer:
            session = find_session(writer.connection, EVERYTHING, ref, hidden_too=True)
            subagents, holders = forget_session(writer, session)
            among = f"number IN ({', '.join(map(str, holders))})"
            still_in = list(select_sessions(writer.connection, EVERYTHING, among))
        self._perform(Task.ERASE, progress)
        return Forgotten(session, subagents, still_in)

    def create_trail(self, title: str, cwd: str | None = None) -> Session:
        from hindsift.sessions.trails import create_trail

        return create_trail(self._database, title, cwd)

    def append_to_trail(self, ref: SessionRef, entries: Iterable[TrailEntry]) -> list[Message]:
        from hindsift.sessions.trails import append_to_trail

        positions = append_to_trail(self._database, ref, entries)
        return self.transcript(ref)[positions.start : positions.stop]

    def rename_trail(self, ref: SessionRef, title: str) -> None:
        from hindsift.sessions.trails import rename_trail

        rename_trail(self._database, ref, title)

    def backup(self, file: StrPath) -> None:
        """Write all sessions, trails and settings to one zip. It holds no key, model or index."""
        from hindsift.sessions.backup import write_backup

        write_backup(self._database, Path(file).expanduser().absolute())

    def restore(self, file: StrPath, forgotten_too: bool = False) -> Restored:
        """Add a backup's sessions to those here, and take its settings. The forgotten stay so, unless asked for."""
        from hindsift.sessions.backup import restore_backup

        restored = restore_backup(self._database, Path(file).expanduser().absolute(), forgotten_too)
        self._perform(Task.ERASE)
        return restored

    def _counted(self, task: Task, progress: OnProgress | None, cancel: Cancel | None) -> SyncCounts:
        self._perform(task, progress, cancel)
        with self._database.connection() as connection:
            return SyncCounts(**read_note(connection, "last_sync", {}))

    def _perform(
        self, task: Task, progress: OnProgress | None = None, cancel: Cancel | None = None, until: float = math.inf
    ) -> bool:
        from hindsift.sessions.upkeep.task_queue import perform

        return perform(
            self._database,
            self.settings,
            task,
            on_progress=progress,
            is_cancelled=lambda: self._closed or bool(cancel and cancel.is_set()),
            has_worker=lambda: bool(self._worker and self._worker.is_running()),
            until=until,
        )

    def _shared_finder(self) -> "Finder":
        from hindsift.sessions.find.finder import Finder

        with self._lock:
            self._made_finder = self._made_finder or Finder(self._database, self.settings)
            return self._made_finder
