"""Which session a shared message counts under."""

import json
import sqlite3
from collections.abc import Iterable
from itertools import islice

_BATCH = 5000
# The session that wrote it; failing that the oldest fork, and a subagent only as the last resort.
_OWNERS = """
SELECT messages.id, messages.session, EXISTS (SELECT 1 FROM entries WHERE message = messages.id), (
    SELECT number FROM entries
    JOIN copies ON copies.id = entries.copy
    JOIN sessions ON number = copies.session AND sessions.copy = copies.id
    WHERE message = messages.id AND NOT excluded
    ORDER BY inherited, sessions.subagent, sessions.created_ms, sessions.id LIMIT 1
)
FROM json_each(?) CROSS JOIN messages ON messages.id = value
"""
_FORKS = """
SELECT DISTINCT fork.number FROM sessions AS origin
CROSS JOIN entries AS own ON own.copy = origin.copy
CROSS JOIN entries AS shared ON shared.message = own.message AND shared.copy != own.copy
CROSS JOIN copies ON copies.id = shared.copy
CROSS JOIN sessions AS fork ON fork.number = copies.session AND fork.copy = copies.id
CROSS JOIN messages ON messages.id = own.message
WHERE origin.number = ? AND messages.session = origin.number AND fork.shown AND NOT fork.subagent
"""


def settle_owners(connection: sqlite3.Connection, message_ids: Iterable[int]) -> None:
    """Give each message to its rightful session, and delete those that no copy holds."""
    ids = iter(sorted(message_ids))
    concerned: set[int | None] = set()
    while batch := list(islice(ids, _BATCH)):
        unheld = []
        for message, owner, held, rightful in connection.execute(_OWNERS, (json.dumps(batch),)).fetchall():
            concerned.update((owner, rightful))
            if not held:
                unheld.append((message,))
            elif rightful != owner:
                _hand_over(connection, message, rightful)
        connection.executemany("DELETE FROM messages WHERE id = ?", unheld)
        connection.executemany("DELETE FROM details WHERE message = ?", unheld)
    for session in concerned - {None}:
        forks = len(connection.execute(_FORKS, (session,)).fetchall())
        connection.execute("UPDATE sessions SET forks = ? WHERE number = ?", (forks, session))


def _hand_over(connection: sqlite3.Connection, message: int, owner: int | None) -> None:
    """Under a new id, because the index takes a row never to change."""
    renewed = connection.execute(
        "INSERT INTO messages (key, session, role, time_ms, size, text)"
        " SELECT key, ?, role, time_ms, size, text FROM messages WHERE id = ?",
        (owner, message),
    ).lastrowid
    connection.execute("DELETE FROM messages WHERE id = ?", (message,))
    connection.execute("UPDATE entries SET message = ? WHERE message = ?", (renewed, message))
    connection.execute("UPDATE details SET message = ? WHERE message = ?", (renewed, message))
