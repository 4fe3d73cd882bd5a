"""One transcript from copies of which none holds everything, as when a log was cut and then went on.

The base copy gives the order. What only another copy holds goes in after the last event that the two share, labelled.
"""

import sqlite3
from typing import Any, NamedTuple

from hindsift.sessions.records import Aside
from hindsift.sessions.store.appending import FURTHEST_CALL
from hindsift.sessions.store.copies import Copy, lacking_entries
from hindsift.sessions.store.election import Election
from hindsift.sessions.store.schema import CopyState

_ENTRIES = """
SELECT position, key, aside, message, seq, inherited, place FROM entries CROSS JOIN messages ON messages.id = message
WHERE copy = ? ORDER BY position
"""
_STEP_COLUMNS = "key, role, type, seq, time_ms, inherited, place, call, failed, spilled, block, slot, image"
_STEPS = f"SELECT position, key, aside, {_STEP_COLUMNS} FROM steps WHERE copy = ? ORDER BY position, number"

_NEW_STEPS = "copy = :base AND position >= :length AND number >= :steps"
_HOLDS_A_NEW_STEP = f"""
SELECT 1 FROM steps AS new WHERE {_NEW_STEPS}
AND EXISTS (SELECT 1 FROM steps INDEXED BY steps_by_key WHERE key = new.key AND copy = :union)
"""
_EXTENDING = (
    """
    INSERT INTO entries SELECT :union, position + :more_entries, message, seq, inherited, aside, place FROM entries
    WHERE copy = :base AND position >= :length
    """,
    # New steps may have joined the last block, or told that an earlier call failed.
    f"""
    UPDATE steps INDEXED BY steps_by_key SET (block, failed) = (
        SELECT block, failed FROM steps AS own INDEXED BY steps_by_key WHERE own.key = steps.key AND own.copy = :base
    ) WHERE copy = :union AND key IN (
        SELECT key FROM steps WHERE copy = :base AND position >= :length - {FURTHEST_CALL} AND failed
        UNION SELECT key FROM steps INDEXED BY steps_by_block
        WHERE copy = :base AND block IN (SELECT block FROM steps WHERE {_NEW_STEPS})
    )
    """,
    f"""
    INSERT INTO steps (copy, position, number, aside, {_STEP_COLUMNS})
    SELECT :union, position + :more_entries, number + :more_steps, aside, {_STEP_COLUMNS} FROM steps WHERE {_NEW_STEPS}
    """,
    """
    INSERT OR IGNORE INTO links SELECT :union, shown.position, page, fetched, url FROM links
    CROSS JOIN entries AS own USING (copy, position)
    CROSS JOIN entries AS shown INDEXED BY entries_by_message ON shown.message = own.message AND shown.copy = :union
    WHERE links.copy = :base AND links.position >= :length - 1
    """,
)


class _Row(NamedTuple):
    copy: int
    position: int
    is_entry: bool
    key: int
    aside: Aside
    columns: tuple[Any, ...]  # the rest, to be stored as they are


def build_union(connection: sqlite3.Connection, session: int, base: Copy, others: list[Copy]) -> tuple[int, int, int]:
    """Store the union as a new copy. Returns its id, and how many entries and steps it has."""
    rows = _rows_of(connection, base.id)
    for other in sorted(others, key=_start, reverse=True):
        rows = _woven(connection, rows, base, other)
    union = connection.execute(
        "INSERT INTO copies (session, source, state) VALUES (?, ?, ?)", (session, base.source, CopyState.UNION)
    ).lastrowid
    assert union
    entries: list[tuple[Any, ...]] = []
    steps: list[tuple[Any, ...]] = []
    moved_links = []
    for row in rows:
        if row.is_entry:
            moved_links.append((union, len(entries), row.copy, row.position))
            entries.append((union, len(entries), row.aside, *row.columns))
        else:
            steps.append((union, len(entries), len(steps), row.aside, *row.columns))
    connection.executemany(
        "INSERT INTO entries (copy, position, aside, message, seq, inherited, place) VALUES (?, ?, ?, ?, ?, ?, ?)",
        entries,
    )
    connection.executemany(
        f"INSERT INTO steps (copy, position, number, aside, {_STEP_COLUMNS}) VALUES ({', '.join('?' * 17)})", steps
    )
    connection.executemany(
        "INSERT INTO links SELECT ?, ?, page, fetched, url FROM links WHERE copy = ? AND position = ?", moved_links
    )
    connection.execute("UPDATE copies SET length = ?, step_count = ? WHERE id = ?", (len(entries), len(steps), union))
    return union, len(entries), len(steps)


def extend_union(
    connection: sqlite3.Connection, union: Copy, election: Election, length: int, step_count: int
) -> tuple[int, int, int] | None:
    """Add what the base copy has gained since it had so many entries and steps. Returns as `build_union` does.

    None, with nothing changed, if the new events may not simply belong at the union's end.
    """
    base, more_entries, more_steps = election.base, union.length - length, union.step_count - step_count
    values = {"base": base.id, "union": union.id, "length": length, "steps": step_count}
    if (
        not length
        or any(_start(other) > _start(base) for other in election.others)
        or connection.execute(_HOLDS_A_NEW_STEP, values).fetchone()
        or len(lacking_entries(connection, base.id, union.id)) != more_entries
    ):
        return None
    for statement in _EXTENDING:
        connection.execute(statement, values | {"more_entries": more_entries, "more_steps": more_steps})
    counts = base.length + more_entries, base.step_count + more_steps
    connection.execute("UPDATE copies SET length = ?, step_count = ? WHERE id = ?", (*counts, union.id))
    return union.id, *counts


def _rows_of(connection: sqlite3.Connection, copy: int) -> list[_Row]:
    """In reading order."""
    rows = [
        _Row(copy, position, is_entry, key, aside, tuple(columns))
        for query, is_entry in ((_STEPS, False), (_ENTRIES, True))
        for position, key, aside, *columns in connection.execute(query, (copy,))
    ]
    return sorted(rows, key=lambda row: (row.position, row.is_entry))


def _woven(connection: sqlite3.Connection, rows: list[_Row], base: Copy, other: Copy) -> list[_Row]:
    """`rows`, with the events of `other` that they lack."""
    held = {row.key for row in rows}
    lacking = lacking_entries(connection, base.id, other.id)
    theirs = _rows_of(connection, other.id)
    shares_events = any(row.key in held for row in theirs)
    label: Aside = "removed" if other.log is None and other.source == base.source else "diverged"
    if not shares_events and (base.sequel or other.sequel):
        label = ""  # the log expired while its session was open, so one copy simply goes on from the other
    runs: dict[int | None, list[_Row]] = {}  # by the key of the shared event before them
    last_shared = None
    for row in theirs:
        if row.key in held:
            last_shared = row.key
        elif not row.is_entry or row.position in lacking:
            runs.setdefault(last_shared, []).append(row._replace(aside=row.aside or label))
    opening = runs.get(None, [])
    if not shares_events and _start(other) > _start(base):
        return rows + opening
    return opening + [each for row in rows for each in (row, *runs.get(row.key, ()))]


def _start(copy: Copy) -> tuple[int, int]:
    """Orders copies that share no event. A sequel comes later, whatever the clock said."""
    return copy.sequel, copy.created_ms
