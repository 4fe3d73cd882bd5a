"""What has changed in the sources since they were last read. It writes nothing, so it needs no lock."""

import json
import os
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hindsift.errors import os_reason
from hindsift.i18n import pack_message, tr
from hindsift.sessions.citations import digest
from hindsift.sessions.index.schema import TOLERATED_STEP_BYTES, index_folder, needs_repair, unindexed_step_bytes
from hindsift.sessions.options import INDEX_TOOLS
from hindsift.sessions.read_rules import reading_settings
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import Annotation, Format, Log
from hindsift.sessions.store.database import Database, read_note
from hindsift.sessions.store.safety_schema import SAVED_AT, is_saving_due
from hindsift.sessions.store.schema import ERASURE_DUE
from hindsift.settings.store import Settings

# A value of logs.stale. A reader holds back a prompt that is still queued, until its log has been quiet for an hour.
STALE_WHEN_QUIET = 2
_QUIET_NS = 3660 * 10**9
_KNOWN_LOGS = f"""
SELECT path, id, CASE WHEN reader >= :reader AND (NOT stale OR stale = {STALE_WHEN_QUIET} AND modified_ns > :quiet)
    THEN size END, modified_ns
FROM logs WHERE source = :source
"""
_TOLERATED_BACKLOG_BYTES = 1 << 19
_BACKLOG = """
SELECT total(size) FROM (
    SELECT size FROM messages WHERE id > (SELECT coalesce(max(through), 0) FROM index_parts) AND session NOT NULL
    LIMIT 60000
)
"""


@dataclass(eq=False, slots=True)
class Root:
    id: int
    format: Format
    path: Path
    imported: bool
    keep: bool
    talk_only: bool
    removed: int
    problem: str | None
    noted: str | None  # the digest of the annotations last applied
    machine: str
    annotations: dict[str, Annotation] = field(default_factory=dict)

    def watched(self) -> list[Path]:
        try:
            return self.format.watched(self.path)
        except OSError:
            return []  # the scan reports why

    def annotations_digest(self) -> str:
        notes = sorted((session, note.title, note.archived) for session, note in self.annotations.items())
        return str(digest(json.dumps(notes)))


class Changed(NamedTuple):
    root: Root
    log: Log


class Gone(NamedTuple):
    root: Root
    log_id: int
    path: Path


@dataclass(slots=True)
class SourceScan:
    changed: list[Changed] = field(default_factory=list)  # newest first
    gone: list[Gone] = field(default_factory=list)
    problems: dict[int, str | None] = field(default_factory=dict)  # by source, where they differ from those stored
    annotated: list[Root] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.changed or self.gone or self.problems or self.annotated)


def quiet_since_ns() -> int:
    return time.time_ns() - _QUIET_NS


def roots_of(database: Database) -> list[Root]:
    """Without those of a format that only a newer Hindsift knows, whose sessions stay as they are."""
    with database.connection() as connection:
        rows = connection.execute(
            "SELECT id, format, root, imported, keep, talk_only, removed, problem, annotations, machine FROM sources"
        ).fetchall()
    return [
        Root(number, FORMATS[name], Path(os.fsdecode(root)), *rest)
        for number, name, root, *rest in rows
        if name in FORMATS
    ]


def needs_upkeep(database: Database, settings: Settings) -> bool:
    """Whether there is work apart from changed files."""
    with database.connection() as connection:
        if read_note(connection, "rules") != reading_settings(settings) or read_note(connection, ERASURE_DUE):
            return True
        if is_saving_due(connection, read_note(connection, SAVED_AT, 0)):
            return True
    return index_needs_work(database, settings)


def index_needs_work(database: Database, settings: Settings) -> bool:
    """Asked without loading the indexer. A little text is quicker to scan than to index."""
    with database.reading() as connection:
        (backlog,) = connection.execute(_BACKLOG).fetchone()
        has_new_steps = settings.get(INDEX_TOOLS) and unindexed_step_bytes(connection) > TOLERATED_STEP_BYTES
        return backlog > _TOLERATED_BACKLOG_BYTES or has_new_steps or needs_repair(connection, index_folder(settings))


def scan_sources(database: Database, touched: Collection[str] | None = None) -> SourceScan:
    """Of every source, or only of those in which a file watcher saw these paths change."""
    scan = SourceScan()
    for root in roots_of(database):
        paths = None if touched is None else [path for path in touched if Path(path).is_relative_to(root.path)]
        if paths is None or (paths and not _scan_known_logs(database, root, paths, scan)):
            _scan_root(database, root, scan)
    scan.changed.sort(key=lambda changed: changed.log.modified_ns, reverse=True)
    return scan


def _scan_known_logs(database: Database, root: Root, paths: list[str], scan: SourceScan) -> bool:
    """While an agent only appends to its logs, there is no need to list thousands of others."""
    with database.connection() as connection:
        query = "SELECT 1 FROM logs WHERE source = ? AND path = ?"
        if root.removed or not all(connection.execute(query, (root.id, os.fsencode(p))).fetchone() for p in paths):
            return False
    try:
        statuses = {path: os.stat(path) for path in paths}
    except OSError:
        return False
    root.annotations = root.format.annotations(root.path)
    scan.changed += (Changed(root, Log(path, each.st_size, each.st_mtime_ns)) for path, each in statuses.items())
    return True


def _scan_root(database: Database, root: Root, scan: SourceScan) -> None:
    with database.connection() as connection:
        rows = connection.execute(
            _KNOWN_LOGS, {"reader": root.format.version, "source": root.id, "quiet": quiet_since_ns()}
        )
        known = {row[0]: row for row in rows}
    problem = None
    logs: list[Log] = []
    try:
        if not root.removed and (os.path.exists(root.path) or not root.imported):
            os.stat(root.path)
            root.annotations = root.format.annotations(root.path)
            logs.extend(root.format.logs(root.path))  # those before a failure are still read
    except FileNotFoundError:
        problem = _missing(root)
    except OSError as error:
        problem = tr("Cannot read {path}: {reason}.", path=error.filename or root.path, reason=os_reason(error))

    for log in logs:
        row = known.pop(os.fsencode(log.location), None)
        if not row or row[2] != log.size or row[3] != log.modified_ns:
            scan.changed.append(Changed(root, log))
    if not problem:
        for path, log_id, *_ in known.values():
            gone = Gone(root, log_id, Path(os.fsdecode(path)))
            if root.removed or (root.imported and root.keep) or not _is_unmounted(gone):
                scan.gone.append(gone)
            else:
                problem = _missing(root)
    if logs and root.annotations_digest() != root.noted:
        scan.annotated.append(root)
    if (packed := problem and pack_message(problem)) != root.problem:
        scan.problems[root.id] = packed


def _missing(root: Root) -> str:
    return tr("{path} is missing, or a drive in it is not mounted. Its sessions are kept meanwhile.", path=root.path)


def _is_unmounted(gone: Gone) -> bool:
    """A deleted log leaves its surroundings behind. An absent drive leaves a dangling link, or no folder of logs."""
    root, missing = gone.root, gone.path
    while not os.path.exists(missing.parent) and missing.parent != missing:
        missing = missing.parent
    folders = [root.path / name for name in root.format.folders]
    top = next((folder for folder in folders if gone.path.is_relative_to(folder)), root.path)
    if missing != gone.path and (os.path.islink(missing) or top.is_relative_to(missing)):
        return True
    # An empty folder may be a bare mount point. Where sessions outlive their files, nothing hangs on it.
    if root.keep or missing.parent != top or (missing == gone.path and top != root.path):
        return False
    with os.scandir(top) as entries:
        return all(entry.name.startswith(".") for entry in entries)
