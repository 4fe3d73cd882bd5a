"""Bringing a version 1 library up to date, in place and in one transaction, so that a crash leaves it as it was."""

import json
import sqlite3
from contextlib import suppress

import zstandard

from hindsift.sessions.actions import Action
from hindsift.sessions.citations import key_salt
from hindsift.sessions.sources.base import Event, EventKind
from hindsift.sessions.sources.tools import action_of
from hindsift.sessions.store.appending import Appender
from hindsift.sessions.store.prepared_rows import prepare_rows
from hindsift.sessions.store.schema import VERSION, Role
from hindsift.sessions.store.texts import pack
from hindsift.sessions.work.titles import retitle_copies

# The index is built again.
_CARRIED_TABLES = (
    *("state", "notes", "sources", "logs", "sessions", "forgotten", "delegations", "copies"),
    *("entries", "messages", "details", "links"),
)
_COPIES_WITH_TOOLS = f"""
SELECT DISTINCT entries.copy, sessions.source FROM messages CROSS JOIN entries ON message = messages.id
CROSS JOIN copies ON copies.id = entries.copy CROSS JOIN sessions ON number = copies.session
WHERE role > {Role.ASSISTANT:d}
"""
_OLD_ENTRIES = """
SELECT position, message, role, key, seq, time_ms, inherited, text, coalesce(tool, '') FROM old_entries
CROSS JOIN old_messages ON id = message LEFT JOIN old_details USING (message) WHERE copy = ? ORDER BY position
"""


def migrate(connection: sqlite3.Connection, schema: str) -> None:
    """`schema` creates today's tables. Logs are read again afterwards, as after any change of their reader."""
    execute = connection.execute
    connection.create_function("with_checksum", 1, _with_checksum)
    objects = execute("SELECT type, name FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'").fetchall()
    old_tables = [name for kind, name in objects if kind == "table"]
    set_aside = [f"DROP {kind} {name};" for kind, name in objects if kind != "table"]
    set_aside += [f"ALTER TABLE {name} RENAME TO old_{name};" for name in old_tables]
    connection.executescript(f"BEGIN IMMEDIATE; {' '.join(set_aside)} {schema}")
    for table in _CARRIED_TABLES:
        _carry_over(connection, table)
    for copy, source in execute(_COPIES_WITH_TOOLS).fetchall():
        _make_steps_of_tool_messages(connection, copy, source)
    execute("DELETE FROM details WHERE message IN (SELECT id FROM messages WHERE role > ?)", (Role.ASSISTANT,))
    execute("DELETE FROM messages WHERE role > ?", (Role.ASSISTANT,))
    execute("UPDATE sessions SET (length, step_count) = (SELECT length, step_count FROM copies WHERE id = copy)")
    execute("DELETE FROM notes WHERE name = 'imported'")  # the next command waits until the steps have been read
    execute("INSERT INTO unsaved (tag) SELECT tag FROM sessions")
    retitle_copies(connection)
    for name in old_tables:
        execute(f"DROP TABLE old_{name}")
    execute(f"PRAGMA user_version = {VERSION}")
    connection.commit()


def _carry_over(connection: sqlite3.Connection, table: str) -> None:
    """Copy the columns that both versions have, and go on numbering where the old table stopped."""
    execute, query = connection.execute, "SELECT name FROM pragma_table_info(?)"
    columns = [name for (name,) in execute(f"{query} INTERSECT {query}", (table, f"old_{table}"))]
    values = ["with_checksum(text)" if name == "text" else name for name in columns]
    execute(f"DELETE FROM {table}")
    execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT {', '.join(values)} FROM old_{table}")
    execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
    execute("UPDATE sqlite_sequence SET name = ? WHERE name = ?", (table, f"old_{table}"))


def _make_steps_of_tool_messages(connection: sqlite3.Connection, copy: int, source: str) -> None:
    """With `index.tools` on, version 1 stored calls and results among the messages."""
    execute = connection.execute
    execute("DELETE FROM entries WHERE copy = ?", (copy,))
    execute("DELETE FROM links WHERE copy = ?", (copy,))
    execute("UPDATE copies SET length = 0 WHERE id = ?", (copy,))
    length, waiting = 0, list[Event]()

    def append_steps() -> None:
        execute("UPDATE copies SET length = ? WHERE id = ?", (length, copy))
        Appender(connection, copy).append(prepare_rows(waiting, source), marks_copies=False)
        waiting.clear()

    for position, message, role, key, seq, time_ms, inherited, stored, tool in execute(_OLD_ENTRIES, (copy,)):
        if role <= Role.ASSISTANT:
            append_steps()
            execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, '', NULL)", (copy, length, message, seq, inherited))
            length += 1
        elif content := _old_content(stored):
            kind, text = EventKind(Role(role).label), content.decode()
            action = _action(tool, text) if kind is EventKind.TOOL_CALL else None
            waiting.append(Event(seq, kind, text, time_ms, key ^ key_salt(source), tool, inherited, action))
        execute(
            "INSERT OR IGNORE INTO links SELECT copy, ?, page, fetched, url FROM old_links"
            " WHERE copy = ? AND position = ?",
            (max(length - 1, 0), copy, position),
        )
    append_steps()


def _action(tool: str, arguments: str) -> Action | None:
    with suppress(ValueError):
        return action_of(tool, json.loads(arguments))
    return None


def _with_checksum(stored: str | bytes) -> bytes:
    """Text that was damaged before gets no valid checksum, so that the next repair finds it."""
    content = _old_content(stored)
    return b"" if content is None else pack(content)


def _old_content(stored: str | bytes) -> bytes | None:
    try:
        return (stored if isinstance(stored, str) else zstandard.decompress(stored).decode()).encode()
    except (zstandard.ZstdError, UnicodeError):
        return None
