"""Reading changed logs into the library, a short transaction at a time."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from hindsift.errors import HindsiftError, os_reason
from hindsift.i18n import tr
from hindsift.sessions.machines import THIS_MACHINE, moved
from hindsift.sessions.read_rules import read_rules
from hindsift.sessions.records import Progress, SyncCounts
from hindsift.sessions.sources.base import Annotation, Chunk
from hindsift.sessions.store.database import Database, advance_revision
from hindsift.sessions.store.prepared_rows import PreparedRows, prepare_rows
from hindsift.sessions.store.refused_events import refuse_unstored, strip_refused
from hindsift.sessions.store.writer import LibraryWriter, writing_library
from hindsift.sessions.upkeep.log_import import LogImport, retire_log
from hindsift.sessions.upkeep.scan import Changed, Root, SourceScan
from hindsift.settings.store import Settings

_FIRST_BATCH_SECONDS = 0.05  # the newest sessions show at once; later batches are longer, and so cheaper
_LONGEST_BATCH_SECONDS = 0.25
_RETIRED_AT_ONCE = 200


class IngestStep(NamedTuple):
    progress: Progress
    resumable: bool  # stopping here wastes nothing
    open_log: Path | None = None  # the one that is half read


class Ingest:
    def __init__(self, database: Database, settings: Settings, scan: SourceScan, counts: SyncCounts) -> None:
        self._database, self._scan, self._counts = database, scan, counts
        self._rules = read_rules(settings)
        self._batch: list[tuple[LogImport, tuple[Chunk, PreparedRows] | None]] = []  # None ends a reading
        self._excluded_keys: list[tuple[int, list[int]]] = []

    def steps(self) -> Iterator[IngestStep]:
        """Each step is committed. Abandoning the iterator, or the process, leaves the library consistent."""
        total, done = sum(changed.log.size for changed in self._scan.changed), 0
        allowed, begun = _FIRST_BATCH_SECONDS, time.monotonic()
        for changed in self._scan.changed:
            for finished, resumable in self._read(changed):
                done += changed.log.size * finished
                if time.monotonic() - begun > allowed:
                    self._commit()
                    yield IngestStep(
                        Progress("reading", done, total), resumable, None if finished else changed.log.path
                    )
                    allowed, begun = min(2 * allowed, _LONGEST_BATCH_SECONDS), time.monotonic()
        self._commit()
        for tag, keys in self._excluded_keys:
            with self._database.writing() as connection:
                refuse_unstored(connection, tag, keys)
        gone = self._scan.gone
        for start in range(0, len(gone), _RETIRED_AT_ONCE):
            if start:
                yield IngestStep(Progress("reading", total, total), resumable=True)
            with writing_library(self._database) as writer:
                before = _count_sessions(writer)
                for each in gone[start : start + _RETIRED_AT_ONCE]:
                    retire_log(writer, each)
                writer.settle()
                self._counts.sessions_removed += before - _count_sessions(writer)
        self._note_sources()

    def _read(self, changed: Changed) -> Iterator[tuple[bool, bool]]:
        """Adds to the batch, saying each time whether the log is finished and whether it could be left here."""
        root, log = changed
        with self._database.connection() as connection:
            query = "SELECT max(cursor), reader FROM logs WHERE source = ? AND path = ?"
            stored_cursor, reader = connection.execute(query, (root.id, os.fsencode(log.location))).fetchone()
        cursor = stored_cursor if reader == root.format.version else None
        reading = LogImport(root, log, resumed=cursor is not None)
        try:
            if stored_cursor and not cursor:
                reading.has_only_grown = root.format.has_only_grown(log.path, stored_cursor)
            for count, chunk in enumerate(root.format.read(log.path, self._rules, cursor)):
                if root.machine:
                    _place_on(root.machine, chunk)
                with self._database.connection() as connection:
                    reading.repeats_excluded |= strip_refused(connection, chunk, root.format.name)
                rows = prepare_rows(chunk.events, root.format.name, root.talk_only)
                chunk.events = []
                self._batch.append((reading, (chunk, rows)))
                # Never at the first chunk, which is usually all: a log that keeps growing must get to its end.
                yield False, bool(count and chunk.cursor and not reading.refused)
        except FileNotFoundError:
            return  # moved or deleted since the scan, as the next one will see
        except OSError as error:
            reading.problem, reading.retry = tr("It cannot be read: {reason}.", reason=os_reason(error)), True
        except HindsiftError as error:
            reading.problem = error.message
        except Exception as error:  # one strange log must not keep all the others from being read
            reading.problem = tr("It cannot be read: {reason}.", reason=type(error).__name__)
        self._batch.append((reading, None))
        self._counts.read += 1
        self._counts.unreadable += reading.problem is not None
        yield True, True

    def _commit(self) -> None:
        if not self._batch:
            return
        with writing_library(self._database) as writer:
            machines = dict(writer.connection.execute("SELECT id, machine FROM sources"))
            for reading, content in self._batch:
                if machines.get(reading.root.id) != reading.root.machine:
                    continue  # renamed meanwhile, so the next scan reads it under the new name
                if content:
                    self._counts.messages_added += reading.store(writer, *content)
                else:
                    reading.finish(writer)
                    self._excluded_keys += reading.excluded_keys.items()
        self._batch.clear()

    def _note_sources(self) -> None:
        if not (self._scan.problems or self._scan.annotated):
            return
        with writing_library(self._database) as writer:
            for source, problem in self._scan.problems.items():
                writer.connection.execute("UPDATE sources SET problem = ? WHERE id = ?", (problem, source))
                advance_revision(writer.connection)
            for root in self._scan.annotated:
                _annotate(writer, root)


def _place_on(machine: str, chunk: Chunk) -> None:
    chunk.session.cwd = moved(chunk.session.cwd, THIS_MACHINE, machine)
    for event in chunk.events:
        event.cwd = moved(event.cwd, THIS_MACHINE, machine)


def _annotate(writer: LibraryWriter, root: Root) -> None:
    for copy, session_id, title, archived in writer.connection.execute(
        "SELECT copies.id, sessions.id, noted_title, noted_archived FROM copies JOIN sessions ON number = session"
        " WHERE copies.source = ? AND log IS NOT NULL",
        (root.id,),
    ).fetchall():
        annotation = root.annotations.get(session_id, Annotation())
        if (annotation.title, annotation.archived) != (title, archived):
            writer.annotate(copy, annotation)
    writer.connection.execute("UPDATE sources SET annotations = ? WHERE id = ?", (root.annotations_digest(), root.id))


def _count_sessions(writer: LibraryWriter) -> int:
    return int(writer.connection.execute("SELECT count(*) FROM sessions").fetchone()[0])
