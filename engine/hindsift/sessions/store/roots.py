"""The folders and files that sessions are read from."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from hindsift.errors import NotFoundError
from hindsift.i18n import tr, unpack_message
from hindsift.sessions.records import Source
from hindsift.sessions.sources import FORMATS, in_use
from hindsift.sessions.sources.base import Format
from hindsift.sessions.store.database import Database, advance_revision

REMOVED, REMOVED_WITH_COPIES = 1, 2  # values of sources.removed


def add_roots(database: Database, roots: Iterable[tuple[Format, Path]], by_user: bool) -> list[Source]:
    """Only the user brings back a source that was removed. Discovery gives just the ones that are new."""
    added = []
    with database.writing(durable=True) as connection:
        for format_, root in roots:
            place = format_.name, os.fsencode(root.resolve())
            imported = format_.is_import(root)
            is_new = connection.execute(
                "INSERT OR IGNORE INTO sources (format, root, imported, keep) VALUES (?, ?, ?, ?)",
                (*place, imported, imported or format_.expires),
            ).rowcount
            if is_new or by_user:
                connection.execute("UPDATE sources SET removed = 0 WHERE format = ? AND root = ?", place)
                added += connection.execute("SELECT id FROM sources WHERE format = ? AND root = ?", place).fetchone()
                advance_revision(connection)
        return [source for source in list_sources(connection) if source.id in added]


def discover_roots(database: Database) -> list[Source]:
    with database.connection() as connection:
        known = set(connection.execute("SELECT format, root FROM sources"))
    new = [
        (format_, root)
        for format_, root in in_use(os.environ, Path.home())
        if (format_.name, os.fsencode(root.resolve())) not in known
    ]
    return add_roots(database, new, by_user=False) if new else []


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
        )
        for number, name, root, keep, problem, talk_only in connection.execute(
            "SELECT id, format, root, keep, problem, talk_only FROM sources WHERE NOT removed ORDER BY id"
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
