"""What the user has decided, which no log records: sources, forgotten sessions, exclusions and marks."""

import sqlite3
from collections.abc import Callable
from typing import Any

from hindsift.sessions.store.copy_events import StoredSource
from hindsift.sessions.store.schema import MARK_TABLES

Rows = list[dict[str, Any]]
Choices = dict[str, Rows]  # by table

FORGETTING_TABLES = ("forgotten", "forgotten_events", "delegations")

_QUERIES = {
    "sources": f"SELECT {', '.join(StoredSource._fields)} FROM sources ORDER BY id",
    "notes": "SELECT * FROM notes WHERE name = 'exclusions'",
    **{table: f"SELECT * FROM {table}" for table in (*FORGETTING_TABLES, *MARK_TABLES)},
}


def read_choices(connection: sqlite3.Connection) -> Choices:
    return gather_choices(lambda query: named_rows(connection, query))


def gather_choices(rows_of: Callable[[str], Rows]) -> Choices:
    return {table: rows_of(query) for table, query in _QUERIES.items()}


def named_rows(connection: sqlite3.Connection, query: str) -> Rows:
    cursor = connection.execute(query)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor]


def add_rows(connection: sqlite3.Connection, table: str, rows: Rows) -> None:
    """Rows that are there already stay as they are. Only columns that the table has are taken."""
    if not rows:
        return
    columns = [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]
    if shared := [name for name in columns if name in rows[0]]:
        names, blanks = ", ".join(shared), ", ".join(f":{name}" for name in shared)
        connection.executemany(f"INSERT OR IGNORE INTO {table} ({names}) VALUES ({blanks})", rows)


def forgotten_tags(choices: Choices) -> set[int]:
    return {row["tag"] for row in choices.get("forgotten", ())}


def delete_marks_of_forgotten(connection: sqlite3.Connection) -> None:
    for table in MARK_TABLES:
        connection.execute(f"DELETE FROM {table} WHERE tag IN (SELECT tag FROM forgotten)")
