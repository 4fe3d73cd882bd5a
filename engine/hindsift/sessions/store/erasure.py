"""Forgetting: no trace of the text stays in the library, its journal or the index."""

import json
import re
import sqlite3
import time
from collections.abc import Collection
from pathlib import Path

from hindsift.errors import StorageError
from hindsift.i18n import tr
from hindsift.sessions.citations import cite
from hindsift.sessions.index import schema as index_schema
from hindsift.sessions.records import Session
from hindsift.sessions.store.choices import delete_marks_of_forgotten
from hindsift.sessions.store.database import Database, read_note, write_note
from hindsift.sessions.store.families import stored_family
from hindsift.sessions.store.refused_events import refuse_forgotten
from hindsift.sessions.store.schema import ERASURE_DUE, TRAIL_SOURCE
from hindsift.sessions.store.texts import text_of
from hindsift.sessions.store.writer import LibraryWriter

_SHARING = """
SELECT DISTINCT other.session FROM json_each(?)
CROSS JOIN copies AS own ON own.session = value
CROSS JOIN entries ON entries.copy = own.id
CROSS JOIN entries AS shared ON shared.message = entries.message
CROSS JOIN copies AS other ON other.id = shared.copy
WHERE other.session != own.session
"""
_TEXTS = """
SELECT text FROM sessions CROSS JOIN entries USING (copy) CROSS JOIN messages ON messages.id = message WHERE number = ?
"""
_TRAIL_ENTRIES = """
SELECT number, text, json FROM sessions CROSS JOIN entries USING (copy)
CROSS JOIN messages ON messages.id = entries.message LEFT JOIN details ON details.message = messages.id WHERE source = ?
"""
# A trail is created only after its first search, so its first entry is earlier than it is.
_LIFETIMES = """
SELECT source || ':' || sessions.id, min(created_ms, coalesce(nullif(time_ms, 0), created_ms)), updated_ms
FROM json_each(?) CROSS JOIN sessions ON number = value
LEFT JOIN entries ON entries.copy = sessions.copy AND position = 0 AND NOT inherited
LEFT JOIN messages ON messages.id = message
"""
_PASSAGE = re.compile(r"[^\W_][^\n“”*]{19,}")
_LONGEST_QUOTING_ENTRY = 4000


def forget_session(writer: LibraryWriter, home: Path, session: Session) -> tuple[int, set[int]]:
    """Delete a session with its subagents. Returns how many those were, and the sessions that still hold its text."""
    family = list(stored_family(writer.connection, session.tag).values())
    sharing = {row[0] for row in writer.connection.execute(_SHARING, (json.dumps(family),))}
    sharing |= _quoting_trails(writer.connection, session)
    erase_web_requests(writer.connection, home, family)
    forget_family(writer, session.tag)
    return len(family) - 1, sharing.difference(family)


def forget_family(writer: LibraryWriter, tag: int) -> None:
    execute = writer.connection.execute
    family = stored_family(writer.connection, tag)
    refuse_forgotten(writer.connection, tag, family)
    for member, number in family.items():
        execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (member,))
        for copy, log in execute("SELECT id, log FROM copies WHERE session = ?", (number,)).fetchall():
            execute("UPDATE logs SET cursor = NULL, skipped = 1 WHERE id = ?", (log,))
            writer.drop(copy)
    if family:
        delete_marks_of_forgotten(writer.connection)
        writer.settle()
        demand_erasure(writer.connection)


def erase_web_requests(connection: sqlite3.Connection, home: Path, sessions: Collection[int]) -> None:
    """What these sessions asked of search providers. Call it while their rows are still there."""
    from hindsift.web.search.request_log import ErasedSession, erase_requests

    lifetimes = connection.execute(_LIFETIMES, (json.dumps(list(sessions)),))
    erase_requests(home, list(map(ErasedSession._make, lifetimes)))


def _quoting_trails(connection: sqlite3.Connection, session: Session) -> set[int]:
    """Trails that name the session in an entry's detail, cite it, or have an entry that is a passage of it."""
    entries = connection.execute(_TRAIL_ENTRIES, (TRAIL_SOURCE,))
    names = json.dumps(session.session_id), json.dumps(session.ref), cite(session.tag, 0).rpartition("-")[0]
    found, own_text = set(), None
    for trail, stored, detail in entries:
        if trail in found:
            continue
        if own_text is None:
            own_text = _normalised("\0".join(text_of(row[0]) for row in connection.execute(_TEXTS, (session.number,))))
        text = text_of(stored)
        # What a trail takes from a session, such as a claim or a query, is short. Pages are long.
        passages = _PASSAGE.findall(text) if len(text) <= _LONGEST_QUOTING_ENTRY else []
        if any(name in (detail or "") or name in text for name in names) or any(
            _normalised(passage) in own_text for passage in passages
        ):
            found.add(trail)
    return found


def _normalised(text: str) -> str:
    return " ".join(text.split())


def demand_erasure(connection: sqlite3.Connection) -> None:
    index_schema.demand_erasure(connection)
    write_note(connection, ERASURE_DUE, time.time_ns())


def scrub(database: Database, demand: object) -> None:
    """SQLite blanks deleted rows, but not the stale copies that moving rows between pages leaves behind."""
    with database.connection() as connection:
        connection.execute("VACUUM")
        if connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            raise StorageError(
                tr("The text is no longer shown, but a long search holds it on the disk. It is erased after that.")
            )
    with database.writing() as connection:
        if read_note(connection, ERASURE_DUE) == demand:
            write_note(connection, ERASURE_DUE, None)
