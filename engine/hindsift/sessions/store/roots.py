"""The folders and files that sessions are read from."""

import os
import sqlite3
import time
from collections.abc import Iterable
from pathlib import Path

from hindsift.errors import NotFoundError
from hindsift.i18n import tr, unpack_message
from hindsift.sessions.machines import THIS_MACHINE
from hindsift.sessions.records import Source
from hindsift.sessions.sources import FORMATS, in_use
from hindsift.sessions.sources.base import Format
from hindsift.sessions.store.database import Database, advance_revision, read_note, write_note

REMOVED, REMOVED_WITH_COPIES = 1, 2  # values of sources.removed
_HAS_WSL = os.name == "nt"
_WSL_SEEN_AT, _WSL_SECONDS = "wsl_seen_at", 600


def add_roots(
    database: Database, roots: Iterable[tuple[Format, Path]], by_user: bool, machine: str = THIS_MACHINE
) -> list[Source]:
    """Only the user brings back a source that was removed. Discovery gives just the ones that are new.

    One that is known keeps its machine.
    """
    added = []
    with database.writing(durable=True) as connection:
        for format_, root in roots:
            place = format_.name, os.fsencode(root.resolve())
            imported = format_.is_import(root)
            is_new = connection.execute(
                "INSERT OR IGNORE INTO sources (format, root, imported, keep, machine) VALUES (?, ?, ?, ?, ?)",
                (*place, imported, imported or format_.expires, machine),
            ).rowcount
            if is_new or by_user:
                connection.execute("UPDATE sources SET removed = 0 WHERE format = ? AND root = ?", place)
                added += connection.execute("SELECT id FROM sources WHERE format = ? AND root = ?", place).fetchone()
                advance_revision(connection)
        return [source for source in list_sources(connection) if source.id in added]


def discover_roots(database: Database) -> list[Source]:
    added = _add_new(database, in_use(os.environ, Path.home()), THIS_MACHINE)
    if _HAS_WSL and _is_time_for_wsl(database):
        from hindsift.sessions.sources.wsl import wsl_homes

        for machine, home in wsl_homes():
            added += _add_new(database, in_use({}, home), machine)
    return added


def _add_new(database: Database, roots: list[tuple[Format, Path]], machine: str) -> list[Source]:
    with database.connection() as connection:
        known = set(connection.execute("SELECT format, root FROM sources"))
    new = [(format_, root) for format_, root in roots if (format_.name, os.fsencode(root.resolve())) not in known]
    return add_roots(database, new, by_user=False, machine=machine) if new else []


def _is_time_for_wsl(database: Database) -> bool:
    """Asking Windows takes longer than a search, and every command discovers."""
    with database.connection() as connection:
        if is_time := abs(time.time() - read_note(connection, _WSL_SEEN_AT, 0)) > _WSL_SECONDS:
            write_note(connection, _WSL_SEEN_AT, time.time())
    return bool(is_time)


def list_sources(connection: sqlite3.Connection) -> list[Source]:
    counts = dict(
        connection.execute(
            "SELECT copies.source, count(DISTINCT number) FROM copies JOIN sessions ON number = session"
            " WHERE shown GROUP BY copies.source"
        )
    )
    return [
        Source(
            number,
            name,
            FORMATS[name].label if name in FORMATS else name,
            Path(os.fsdecode(root)),
            bool(keep),
            counts.get(number, 0),
            (problem and unpack_message(problem)) if name in FORMATS else _unknown_format(),
            bool(talk_only),
            machine,
        )
        for number, name, root, keep, problem, talk_only, machine in connection.execute(
            "SELECT id, format, root, keep, problem, talk_only, machine FROM sources WHERE NOT removed ORDER BY id"
        )
    ]


def _unknown_format() -> str:
    return tr("This version of Hindsift cannot read it. Its stored sessions stay searchable. Update Hindsift.")


def change_source(database: Database, source_id: int, column: str, value: int) -> None:
    with database.writing(durable=True) as connection:
        changed = connection.execute(
            f"UPDATE sources SET {column} = ? WHERE id = ? AND NOT removed", (value, source_id)
        )
        if not changed.rowcount:
            raise NotFoundError(tr("There is no source {number}.", number=source_id))
        advance_revision(connection)
