"""Adding one library to another. Its sessions arrive as kept copies, so the longer of two is shown as ever."""

import sqlite3
from functools import partial
from typing import Any

from hindsift.sessions.scope import EVERYTHING
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import Annotation, SessionFacts
from hindsift.sessions.store.copy_events import rows_of_copy
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.erasure import forget_family, without_forgotten
from hindsift.sessions.store.families import is_forgotten
from hindsift.sessions.store.lookup import select_sessions
from hindsift.sessions.store.schema import TRAIL_SOURCE, CopyState
from hindsift.sessions.store.writer import LibraryWriter, writing_library

_MESSAGES_AT_ONCE = 5000
_COPIES = f"""
SELECT copies.id, copies.source, sessions.source, tag, copies.length, noted_title, noted_archived,
    sessions.id, copies.title, copies.cwd, copies.created_ms, copies.updated_ms, copies.parent_id, copies.subagent,
    copies.archived, sequel
FROM copies JOIN sessions ON number = session WHERE copies.length AND state != {CopyState.UNION:d}
ORDER BY copies.created_ms
"""
_DELEGATIONS = "SELECT child, parent FROM delegations"


def merge_library(other: Database, database: Database, forgotten_too: bool) -> tuple[int, int]:
    """Returns how many sessions were taken, and how many stay forgotten. Merging again adds nothing twice."""
    with other.reading() as theirs:
        waiting = theirs.execute(_COPIES).fetchall()[::-1]
        tags = {row[3] for row in waiting}
        with writing_library(database) as writer:
            ours = writer.connection
            sources = _merge_sources(theirs, ours)
            ours.executemany("INSERT OR IGNORE INTO delegations VALUES (?, ?)", theirs.execute(_DELEGATIONS))
            if forgotten_too:
                ours.executemany("DELETE FROM forgotten WHERE tag = ?", [(tag,) for tag in tags])
                ours.executemany("DELETE FROM forgotten_events WHERE tag = ?", [(tag,) for tag in tags])
            _merge_forgotten(theirs, writer)
            refused = {tag for tag in tags if is_forgotten(ours, tag)}
        waiting = [row for row in waiting if row[3] not in refused]
        while waiting:
            with writing_library(database) as writer:
                merged = 0
                while waiting and merged < _MESSAGES_AT_ONCE:
                    merged += _merge_copy(theirs, writer, sources, waiting.pop())
                if not waiting:
                    writer.reread_skipped()
    return len(tags - refused), len(refused)


def _merge_forgotten(theirs: sqlite3.Connection, writer: LibraryWriter) -> None:
    """A new library may have read them already. Only what exists nowhere else is spared."""
    for (tag,) in theirs.execute("SELECT tag FROM forgotten"):
        match list(select_sessions(writer.connection, EVERYTHING, "tag = ?", [tag])):
            case []:
                writer.connection.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", (tag,))
            case [session] if not session.kept and session.source != TRAIL_SOURCE:
                forget_family(writer, tag)


def _merge_sources(theirs: sqlite3.Connection, ours: sqlite3.Connection) -> dict[int | None, int | None]:
    numbers: dict[int | None, int | None] = {None: None}
    for number, *row in theirs.execute(
        "SELECT id, format, root, imported, keep, talk_only, min(removed, 1) FROM sources"
    ):
        ours.execute(
            "INSERT OR IGNORE INTO sources (format, root, imported, keep, talk_only, removed)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            row,
        )
        (numbers[number],) = ours.execute("SELECT id FROM sources WHERE format = ? AND root = ?", row[:2]).fetchone()
    return numbers


def _merge_copy(
    theirs: sqlite3.Connection, writer: LibraryWriter, sources: dict[int | None, int | None], row: Any
) -> int:
    their_copy, their_source, agent, tag, length, noted_title, noted_archived, *described = row
    facts, execute = SessionFacts(*described), writer.connection.execute
    # A trail that has grown on both sides gets the entries of both.
    trail = their_source is None and execute("SELECT copy FROM sessions WHERE tag = ?", (tag,)).fetchone()
    if trail:
        copy = trail[0]
    else:
        copy = writer.new_copy(agent, facts.id, sources[their_source])
        writer.describe(copy, facts)
        writer.annotate(copy, Annotation(noted_title, noted_archived))
    for rows in rows_of_copy(theirs, their_copy, agent, partial(without_forgotten, writer.connection)):
        writer.append(copy, rows, agent in FORMATS and FORMATS[agent].marks_copies)
    if trail:
        execute("UPDATE entries SET seq = position WHERE copy = ?", (copy,))
    return int(length)
