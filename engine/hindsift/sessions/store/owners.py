"""Which session a shared message counts under."""

import json
import sqlite3
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

_BATCH = 5000
_HOLDERS = """
SELECT messages.id, messages.session, entries.copy, number, inherited, sessions.subagent, sessions.created_ms,
    sessions.id
FROM json_each(?) CROSS JOIN messages ON messages.id = value
LEFT JOIN entries ON message = messages.id
LEFT JOIN copies ON copies.id = entries.copy
LEFT JOIN sessions ON number = copies.session AND sessions.copy = copies.id AND NOT excluded
"""
_TIMES = "SELECT time_ms FROM entries CROSS JOIN messages ON id = message WHERE copy = ? ORDER BY position"
_FORKS = """
SELECT DISTINCT fork.number FROM sessions AS origin
CROSS JOIN entries AS own ON own.copy = origin.copy
CROSS JOIN entries AS shared ON shared.message = own.message AND shared.copy != own.copy
CROSS JOIN copies ON copies.id = shared.copy
CROSS JOIN sessions AS fork ON fork.number = copies.session AND fork.copy = copies.id
CROSS JOIN messages ON messages.id = own.message
WHERE origin.number = ? AND messages.session = origin.number AND fork.shown AND NOT fork.subagent
"""


class _Candidate(NamedTuple):
    message: int
    owner: int | None
    copy: int | None
    session: int | None  # None unless the copy is the one shown
    inherited: int
    subagent: int
    created_ms: int
    session_id: str

    @property
    def claim(self) -> tuple[int, int, int]:
        """The session that wrote it; failing that the oldest fork, and a subagent only as the last resort."""
        return self.inherited, self.subagent, self.created_ms


def settle_owners(connection: sqlite3.Connection, message_ids: Iterable[int]) -> None:
    """Give each message to its rightful session, and delete those that no copy holds."""
    ids = iter(sorted(message_ids))
    concerned: set[int | None] = set()
    times_of = cache(lambda copy: [row[0] for row in connection.execute(_TIMES, (copy,))])
    while batch := list(islice(ids, _BATCH)):
        unheld = []
        rows = map(_Candidate._make, connection.execute(_HOLDERS, (json.dumps(batch),)).fetchall())
        for (message, owner), group in groupby(rows, key=lambda row: row[:2]):
            holders = list(group)
            rightful = _rightful([holder for holder in holders if holder.session], times_of)
            concerned.update((owner, rightful))
            if not holders[0].copy:
                unheld.append((message,))
            elif rightful != owner:
                _hand_over(connection, message, rightful)
        connection.executemany("DELETE FROM messages WHERE id = ?", unheld)
        connection.executemany("DELETE FROM details WHERE message = ?", unheld)
    for session in concerned - {None}:
        forks = len(connection.execute(_FORKS, (session,)).fetchall())
        connection.execute("UPDATE sessions SET forks = ? WHERE number = ?", (forks, session))


def _rightful(holders: list[_Candidate], times_of: Callable[[int | None], list[int]]) -> int | None:
    best = min((holder.claim for holder in holders), default=None)
    rivals = [holder for holder in holders if holder.claim == best]
    if len(rivals) > 1:
        # An unmarked fork can seem as old as its parent. The parent is the one that ended, or went on first.
        rivals = [min(rivals, key=lambda rival: (times_of(rival.copy), rival.session_id))]
    return rivals[0].session if rivals else None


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
