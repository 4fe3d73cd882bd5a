"""What the holder of the lock does. Every task can be stopped at any moment and done again."""

import math
import os
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from hindsift.errors import Cancelled, HindsiftError, StorageError
from hindsift.sessions.index.schema import damaged_text_bytes, index_folder
from hindsift.sessions.index.vector_writer import clear_vectors, update_vectors
from hindsift.sessions.options import INDEX_TOOLS
from hindsift.sessions.read_rules import reading_settings
from hindsift.sessions.records import Progress, SyncCounts
from hindsift.sessions.store.damage import DamagedLibrary
from hindsift.sessions.store.database import Database, advance_revision, read_note, write_note
from hindsift.sessions.store.erasure import demand_erasure, scrub
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.roots import REMOVED, REMOVED_WITH_COPIES
from hindsift.sessions.store.safety_copy import SafetyCopy
from hindsift.sessions.store.safety_schema import SAVED_AT, is_saving_due
from hindsift.sessions.store.schema import ERASURE_DUE
from hindsift.sessions.store.writer import writing_library
from hindsift.sessions.upkeep.dropping import drop_excluded_text, drop_lasting_logs
from hindsift.sessions.upkeep.failures import note_error, record_failure
from hindsift.sessions.upkeep.ingest import Ingest
from hindsift.sessions.upkeep.locks import embedding_lock
from hindsift.sessions.upkeep.monitor import Monitor, Task
from hindsift.sessions.upkeep.scan import SourceScan, index_needs_work, scan_sources
from hindsift.settings.store import Settings

_READING_SECONDS = 10
_REPAIRED_BYTES_A_SECOND = 8_000_000
_INTERLUDE_LOGS, _INTERLUDE_SECONDS = 20, 0.3


class Upkeep:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._safety = SafetyCopy(database)
        self._open_log: Path | None = None

    def run(
        self, task: Task, monitor: Monitor, touched: Collection[str] | None = None, until: float = math.inf
    ) -> bool:
        """False if it had not caught up by the monotonic time `until`."""
        with self._recording(task, monitor):
            if task is Task.EMBED:
                return self._embed(monitor, until)
            self._follow_settings()
            match task:
                case Task.READ:
                    is_read = self._read(scan_sources(self._database, touched), monitor, until)
                    self._safety.save_irreplaceable(monitor.check, until)
                    return is_read
                case Task.CATCH_UP:
                    if not self._read(scan_sources(self._database, touched), monitor, until):
                        return False
                    if index_needs_work(self._database, self._settings) and self._can_repair_by(until):
                        self._index(monitor)
                case Task.SYNC:
                    self._sync(monitor)
                case Task.REBUILD:
                    self._execute("UPDATE logs SET stale = 1, cursor = NULL")
                    self._clear_index()
                    self._sync(monitor)
                case Task.CLEAR:
                    self._clear_texts(monitor)
                    self._clear_index()
                case Task.REMOVE:
                    self._retire_removed_sources(monitor)
            self._erase(monitor)
            self._save(task, monitor, until)
        return True

    def read_meanwhile(self, touched: Collection[str]) -> None:
        """Read the newest of these logs in the midst of a long task, so that live sessions do not wait for it."""
        paths = set(map(Path, touched))
        changed = [
            each
            for each in scan_sources(self._database, touched).changed
            if (path := each.log.path) != self._open_log and not paths.isdisjoint((path, *path.parents))
        ]
        until = time.monotonic() + _INTERLUDE_SECONDS
        for step in Ingest(self._database, self._settings, SourceScan(changed[:_INTERLUDE_LOGS]), SyncCounts()).steps():
            if step.resumable and time.monotonic() > until:
                return

    def _sync(self, monitor: Monitor) -> None:
        self._execute("UPDATE logs SET stale = 1 WHERE retry")
        self._read(scan_sources(self._database), monitor, always_note=True)
        self._index(monitor)

    def _read(self, scan: SourceScan, monitor: Monitor, until: float = math.inf, always_note: bool = False) -> bool:
        if not (scan or always_note):
            return True
        begun = indexed = time.monotonic()
        counts = SyncCounts()
        try:
            for step in Ingest(self._database, self._settings, scan, counts).steps():
                self._open_log = step.open_log
                monitor.report(step.progress)
                if step.resumable and time.monotonic() > until:
                    return False
                # In a long import the newest sessions need not wait for the oldest to become quick to search.
                if time.monotonic() > indexed + _READING_SECONDS and until == math.inf:
                    self._index(monitor, whole_backlog=False)
                    indexed = time.monotonic()
        finally:
            self._open_log = None
        if size := sum(each.log.size for each in scan.changed):
            monitor.report(Progress("reading", size, size))
        counts.seconds, counts.finished_ms = time.monotonic() - begun, time.time_ns() // 1_000_000
        with self._database.writing() as connection:
            (counts.files,) = connection.execute("SELECT count(*) FROM logs").fetchone()
            write_note(connection, "last_sync", asdict(counts))
            if counts.files:
                write_note(connection, "imported", True)
        return True

    def _can_repair_by(self, until: float) -> bool:
        """A search that is waiting gets its answer sooner by scanning than by mending a large index."""
        with self._database.connection() as connection:
            damaged = damaged_text_bytes(connection, index_folder(self._settings))
        return damaged <= _REPAIRED_BYTES_A_SECOND * max(until - time.monotonic(), 0.1)

    def _index(self, monitor: Monitor, whole_backlog: bool = True) -> None:
        """Talk first, which most searches need."""
        from hindsift.sessions.index.step_writer import StepIndexWriter
        from hindsift.sessions.index.writer import Backlog, IndexWriter

        def report(done: int, total: int) -> None:
            monitor.report(Progress("indexing", done, total))

        backlog, folder = Backlog.ANY if whole_backlog else Backlog.FULL_PART, index_folder(self._settings)
        with self._database.connection() as connection:
            if IndexWriter(connection, folder).update(backlog, report, monitor):
                advance_revision(connection)
            steps, erasing = StepIndexWriter(connection, folder), bool(read_note(connection, ERASURE_DUE))
            if self._settings.get(INDEX_TOOLS):
                steps.update(backlog, erasing, report, monitor)
            else:
                steps.clear()

    def _clear_index(self) -> None:
        from hindsift.sessions.index.step_writer import StepIndexWriter
        from hindsift.sessions.index.writer import IndexWriter

        with embedding_lock(self._settings.home), self._database.connection() as connection:
            IndexWriter(connection, index_folder(self._settings)).clear()
            StepIndexWriter(connection, index_folder(self._settings)).clear()
            clear_vectors(connection)

    def _embed(self, monitor: Monitor, until: float) -> bool:
        """With a time limit it is a slice of background work, which takes one thread and shows no progress."""

        def report(done: int, total: int) -> None:
            monitor.report(Progress("embedding", done, total))

        background = until != math.inf
        with self._database.connection() as connection:
            return update_vectors(
                connection, self._settings, None if background else report, monitor, background, until
            )

    def _clear_texts(self, monitor: Monitor) -> None:
        """Drop only what is certain to be in an agent's file right now."""
        with self._database.connection() as connection:
            query = "SELECT logs.id, path FROM logs JOIN sources ON sources.id = source WHERE NOT imported"
            known = {Path(os.fsdecode(path)) for _, path in connection.execute(query)}
        # A log that has changed may no longer hold what was read from it.
        scan = scan_sources(self._database)
        scan.changed = [each for each in scan.changed if each.log.path in known]
        scan.gone = [each for each in scan.gone if each.root.keep]
        self._read(scan, monitor)
        drop_lasting_logs(self._database, monitor)

    def _retire_removed_sources(self, monitor: Monitor) -> None:
        scan = scan_sources(self._database)
        self._read(SourceScan(gone=[each for each in scan.gone if each.root.removed]), monitor)
        with writing_library(self._database) as writer:
            query = "SELECT id FROM copies WHERE source IN (SELECT id FROM sources WHERE removed = ?)"
            for (copy,) in writer.connection.execute(query, (REMOVED_WITH_COPIES,)).fetchall():
                writer.drop(copy)
            writer.connection.execute("UPDATE sources SET removed = ? WHERE removed", (REMOVED,))
            writer.settle()
            demand_erasure(writer.connection)

    def _erase(self, monitor: Monitor) -> None:
        drop_excluded_text(self._database)
        with self._database.connection() as connection:
            demand = read_note(connection, ERASURE_DUE)
        if demand:
            from hindsift.sessions.backup import discard_unfinished_work
            from hindsift.sessions.upkeep.repair import discard_repair_leftovers

            discard_unfinished_work(self._settings.home)
            discard_repair_leftovers(self._settings.home)
            self._safety.save_all(monitor.check)
            self._index(monitor, whole_backlog=False)
            with embedding_lock(self._settings.home):
                scrub(self._database, demand)

    def _save(self, task: Task, monitor: Monitor, until: float) -> None:
        with self._database.connection() as connection:
            is_due = is_saving_due(connection, read_note(connection, SAVED_AT, 0))
        if is_due or task is not Task.CATCH_UP:
            self._safety.save_all(monitor.check, until)
        else:
            self._safety.save_irreplaceable(monitor.check, until)

    def _follow_settings(self) -> None:
        follow_exclusions(self._database, self._settings)
        rules = reading_settings(self._settings)
        place = [str(self._settings.home), str(index_folder(self._settings))]
        with self._database.connection() as connection:
            old_rules, old_place = read_note(connection, "rules"), read_note(connection, "index_folder")
        if (old_rules, old_place) == (rules, place):
            return
        # A library that was copied elsewhere leaves the original's index alone.
        if old_place and old_place != place and old_place[0] == place[0]:
            from hindsift.sessions.index.writer import remove_parts

            with suppress(OSError):  # its disk may be why the folder was changed
                remove_parts(Path(old_place[1]))
        with self._database.writing() as connection:
            if old_rules != rules:
                connection.execute("UPDATE logs SET reader = 0")
            write_note(connection, "rules", rules)
            write_note(connection, "index_folder", place)

    @contextmanager
    def _recording(self, task: Task, monitor: Monitor) -> Iterator[None]:
        """Keeps the last error until a task that had work to do succeeds."""
        try:
            yield
            if monitor.reported or task not in (Task.CATCH_UP, Task.READ):
                note_error(self._database, None)
        except (Cancelled, DamagedLibrary):
            raise
        except HindsiftError as error:
            record_failure(self._database, error)
            raise
        except Exception as error:
            raise record_failure(self._database, error) from error
        finally:
            with suppress(StorageError):
                monitor.finish()

    def _execute(self, statement: str) -> None:
        with self._database.writing() as connection:
            connection.execute(statement)
