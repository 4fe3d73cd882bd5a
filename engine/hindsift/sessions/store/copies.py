"""The copies of one session, and whether one of them holds all that another does."""

import sqlite3
from typing import NamedTuple

from hindsift.sessions.store.schema import CopyState, Role
from hindsift.sessions.store.texts import text_of

# Best first: the one with most talk. Among equals this machine's wins, then a live log, then the later export.
_COPIES = """
SELECT copies.id, source, log, state, coalesce(imported, 0), coalesce(noted_title, title), opening, cwd, created_ms,
    updated_ms, parent_id, subagent, archived OR noted_archived, sequel, length, step_count, unattended,
    coalesce(machine, '')
FROM copies LEFT JOIN sources ON sources.id = source WHERE session = ?
ORDER BY length DESC, coalesce(machine, '') != '', imported OR log IS NULL, updated_ms DESC,
    CASE WHEN imported THEN -source END, log IS NULL, step_count DESC, source, copies.id DESC
"""
_ENTRIES_LACKING = """
SELECT position, seq, role, text FROM entries AS own CROSS JOIN messages ON messages.id = message WHERE copy = :other
AND NOT EXISTS (SELECT 1 FROM entries INDEXED BY entries_by_message WHERE message = own.message AND copy = :copy)
"""
_STEPS_LACKING = f"""
SELECT number, seq, role, time_ms FROM steps AS own WHERE copy = :other AND role <= {Role.IMAGE:d}
AND NOT EXISTS (SELECT 1 FROM steps INDEXED BY steps_by_key WHERE key = own.key AND copy = :copy)
AND NOT EXISTS (  -- a newer reader may take it for a message, as it does a plan
    SELECT 1 FROM messages CROSS JOIN entries INDEXED BY entries_by_message ON message = id
    WHERE key = own.key AND copy = :copy
)
"""


class Copy(NamedTuple):
    id: int
    source: int | None
    log: int | None
    state: CopyState
    imported: int
    title: str | None
    opening: str | None
    cwd: str | None
    created_ms: int
    updated_ms: int
    parent_id: str | None
    subagent: int
    archived: int
    sequel: int
    length: int
    step_count: int
    unattended: int
    machine: str


def copies_of(connection: sqlite3.Connection, session: int) -> list[Copy]:
    """Best first."""
    return [Copy(*row) for row in connection.execute(_COPIES, (session,))]


def covers(connection: sqlite3.Connection, copy: int, other: int) -> bool:
    """Whether nothing would be lost with `other`: each of its messages, calls, results and images is in `copy`."""
    return not (lacking_entries(connection, copy, other) or _lacks_steps(connection, copy, other))


def lacks_a_prompt(connection: sqlite3.Connection, copy: int, other: int) -> bool:
    lacking = connection.execute(_ENTRIES_LACKING, {"copy": copy, "other": other}).fetchall()
    prompts = {position for position, _, role, _ in lacking if role == Role.USER}
    return bool(prompts and prompts & lacking_entries(connection, copy, other))


def lacking_entries(connection: sqlite3.Connection, copy: int, other: int) -> set[int]:
    """The positions of the messages of `other` that `copy` lacks.

    Some agents rewrite an answer while it streams in, and a queued prompt gets its place only when it is sent. So a
    message that has only grown is not lacking, and neither are the last ones if they have only moved on.
    """
    lacking = connection.execute(_ENTRIES_LACKING, {"copy": copy, "other": other}).fetchall()
    if not lacking:
        return set()
    own = connection.execute(_ENTRIES_LACKING, {"copy": other, "other": copy}).fetchall()
    rewritten = {(seq, role): text for _, seq, role, text in own}
    lacking = [
        (position, seq, role, text)
        for position, seq, role, text in lacking
        if (seq, role) not in rewritten or not text_of(rewritten[seq, role]).startswith(text_of(text))
    ]
    positions = {position for position, *_ in lacking}
    (length,) = connection.execute("SELECT length FROM copies WHERE id = ?", (other,)).fetchone()
    last_seq = {(role, text): seq for _, seq, role, text in own}
    has_moved_on = all(last_seq.get((role, text), -1) >= seq for _, seq, role, text in lacking)
    return set() if has_moved_on and positions == set(range(length - len(positions), length)) else positions


def _lacks_steps(connection: sqlite3.Connection, copy: int, other: int) -> bool:
    """A step of the same kind, number and time is the same step in a later state, such as a command that has ended."""
    lacking = {row[1:] for row in connection.execute(_STEPS_LACKING, {"copy": copy, "other": other})}
    return bool(lacking) and not lacking <= {
        row[1:] for row in connection.execute(_STEPS_LACKING, {"copy": other, "other": copy})
    }
