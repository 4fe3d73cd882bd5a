"""Adding sessions from elsewhere to a library. They arrive as kept copies, and merging again adds nothing twice."""

import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import Annotation
from hindsift.sessions.store.choices import (
    Choices,
    add_rows,
    delete_marks_of_forgotten,
    forgotten_tags,
    read_choices,
)
from hindsift.sessions.store.copy_events import WORTH_KEEPING, StoredCopy, StoredSource, read_copy, rows_of_copy
from hindsift.sessions.store.database import Database, advance_revision
from hindsift.sessions.store.erasure import demand_erasure, forget_family
from hindsift.sessions.store.families import is_forgotten
from hindsift.sessions.store.refused_events import without_forgotten
from hindsift.sessions.store.renamed import drop_renamed_copies
from hindsift.sessions.store.roots import REMOVED
from hindsift.sessions.store.schema import MARK_TABLES, TRAIL_SOURCE, CopyState
from hindsift.sessions.store.writer import LibraryWriter, writing_library

_EVENTS_AT_ONCE = 5000
_COPIES = f"""
SELECT copies.id, tag FROM copies JOIN sessions ON number = session WHERE {WORTH_KEEPING} AND {{condition}}
ORDER BY copies.created_ms
"""
_OUR_COPIES = f"""
SELECT copies.id FROM sessions CROSS JOIN copies ON session = number
WHERE tag = ? AND copies.source IS ? AND state = {CopyState.WHOLE:d}
"""
_KEYS_OF_COPY = """
SELECT key FROM entries CROSS JOIN messages ON id = message WHERE copy = :copy
UNION ALL SELECT key FROM steps WHERE copy = :copy
"""
_HOLDING_FORGOTTEN_EVENTS = f"""
SELECT id, source, log FROM copies WHERE state != {CopyState.UNION:d} AND id IN (
    SELECT copy FROM forgotten_events CROSS JOIN messages USING (key) CROSS JOIN entries ON message = id
    UNION SELECT copy FROM forgotten_events CROSS JOIN steps USING (key)
)
"""


class Merged(NamedTuple):
    sessions: int
    forgotten: int  # left out


def merge_library(other: Database, database: Database, forgotten_too: bool = False) -> Merged:
    with other.reading() as theirs:
        copies, choices = dict(theirs.execute(_COPIES.format(condition="TRUE"))), read_choices(theirs)
        tags = set(copies.values())
        with writing_library(database) as writer:
            ours = writer.connection
            add_rows(ours, "delegations", choices["delegations"])
            for table in ("forgotten", "forgotten_events") if forgotten_too else ():
                ours.executemany(f"DELETE FROM {table} WHERE tag = ?", [(tag,) for tag in tags])
            _merge_choices(writer, choices)
            refused = {tag for tag in tags if is_forgotten(ours, tag)}
            writer.reread_skipped()
        merge_copies(database, (read_copy(theirs, copy) for copy, tag in copies.items() if tag not in refused))
    return Merged(len(tags - refused), len(refused))


def import_sessions(other: Database, database: Database, machine: str) -> set[int]:
    """Without the other library's marks and Forgets, or what it excludes. Returns the sources that they count under."""
    sources: set[StoredSource] = set()

    def copies() -> Iterator[StoredCopy]:
        for copy, _ in theirs.execute(_COPIES.format(condition="NOT excluded")).fetchall():
            stored = read_copy(theirs, copy).from_machine(machine)
            sources.update(filter(None, [stored.source]))
            yield stored

    with other.reading() as theirs:
        with database.writing() as ours:
            add_rows(ours, "delegations", read_choices(theirs)["delegations"])
        merge_copies(database, copies())
    with database.writing(durable=True) as ours:
        numbers = {number for source in sources if (number := _source_id(ours, source))}
        ours.executemany("UPDATE sources SET removed = 0 WHERE id = ?", [(number,) for number in numbers])
        advance_revision(ours)
    return numbers


def merge_copies(database: Database, copies: Iterable[StoredCopy]) -> None:
    """Forgotten sessions and events are left out, and so are copies of which the library holds every event."""
    for batch in _batches(copies):
        with writing_library(database) as writer:
            for copy in batch:
                _merge_copy(writer, copy)


def _batches(copies: Iterable[StoredCopy]) -> Iterator[list[StoredCopy]]:
    batch, events = [], 0
    for copy in copies:
        batch.append(copy)
        events += len(copy.entries) + len(copy.steps)
        if events >= _EVENTS_AT_ONCE:
            yield batch
            batch, events = [], 0
    if batch:
        yield batch


def _merge_choices(writer: LibraryWriter, choices: Choices) -> None:
    connection = writer.connection
    add_rows(connection, "sources", [row | {"removed": min(row["removed"], REMOVED)} for row in choices["sources"]])
    _merge_forgotten(writer, choices)
    for table in MARK_TABLES:
        add_rows(connection, table, choices[table])
    delete_marks_of_forgotten(connection)
    advance_revision(connection)


def _merge_forgotten(writer: LibraryWriter, choices: Choices) -> None:
    """A new library may have read them already, and their later forks. Only what exists nowhere else is spared."""
    execute, spared = writer.connection.execute, set()
    for tag in forgotten_tags(choices):
        if execute("SELECT 1 FROM sessions WHERE tag = ? AND (kept OR source = ?)", (tag, TRAIL_SOURCE)).fetchone():
            spared.add(tag)
        else:
            execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (tag,))
            forget_family(writer, tag)
    events = [row for row in choices["forgotten_events"] if row["tag"] not in spared]
    add_rows(writer.connection, "forgotten_events", events)
    for copy, source, log in execute(_HOLDING_FORGOTTEN_EVENTS).fetchall():
        stored = read_copy(writer.connection, copy)
        writer.update(_add_copy(writer, stored, source), log=log)
        writer.drop(copy)
        writer.settle()
        demand_erasure(writer.connection)


def _merge_copy(writer: LibraryWriter, copy: StoredCopy) -> None:
    connection = writer.connection
    if is_forgotten(connection, copy.tag) or (writer.refuses(copy.format, copy.facts) and _can_be_read_again(copy)):
        return
    source, keys = _source_id(connection, copy.source), copy.event_keys()
    siblings = [row[0] for row in connection.execute(_OUR_COPIES, (copy.tag, source))]
    if any(keys <= {row[0] for row in connection.execute(_KEYS_OF_COPY, {"copy": ours})} for ours in siblings):
        return
    if copy.format == TRAIL_SOURCE and siblings:  # a trail that has grown on both sides gets the entries of both
        _append(writer, copy, siblings[0], source)
        connection.execute("UPDATE entries SET seq = position WHERE copy = ?", (siblings[0],))
    else:
        _add_copy(writer, copy, source)
        drop_renamed_copies(writer, copy.tag)


def _add_copy(writer: LibraryWriter, copy: StoredCopy, source: int | None) -> int:
    writer.note_delegation(copy.format, copy.facts)
    target = writer.new_copy(copy.format, copy.facts.id, source)
    writer.describe(target, copy.facts)
    writer.annotate(target, Annotation(copy.noted_title, bool(copy.noted_archived)))
    _append(writer, copy, target, source)
    return target


def _append(writer: LibraryWriter, copy: StoredCopy, target: int, source: int | None) -> None:
    talk_only = writer.connection.execute("SELECT 1 FROM sources WHERE id = ? AND talk_only", (source,)).fetchone()
    for rows in rows_of_copy(copy, partial(without_forgotten, writer.connection), bool(talk_only)):
        writer.append(target, rows, copy.format in FORMATS and FORMATS[copy.format].marks_copies)


def _can_be_read_again(copy: StoredCopy) -> bool:
    if copy.log and copy.source and not copy.source.imported:
        path, size = copy.log
        with suppress(OSError):
            return os.stat(path).st_size == size
    return False


def _source_id(connection: sqlite3.Connection, source: StoredSource | None) -> int | None:
    """A source that is not known here is added as a removed one, so that its folder is not read."""
    if source is None:
        return None
    query = "SELECT id FROM sources WHERE format = ? AND root = ?"
    if not connection.execute(query, source[:2]).fetchone():
        add_rows(connection, "sources", [source._replace(removed=REMOVED)._asdict()])
    return int(connection.execute(query, source[:2]).fetchone()[0])
