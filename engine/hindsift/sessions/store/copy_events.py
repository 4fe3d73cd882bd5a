"""A stored copy as prepared rows again, so that it can be appended to another library."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from hindsift.sessions.citations import key_salt
from hindsift.sessions.sources.base import Event, EventKind
from hindsift.sessions.store.blocks import StepContent, read_block, unpack_action
from hindsift.sessions.store.prepared_rows import PreparedLink, PreparedRows, prepare_rows
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import text_of, unpack

EventFilter = Callable[[list[Event], str], list[Event]]  # takes events and the name of their format

_POSITIONS_AT_ONCE = 200
_RANGE = "copy = :copy AND position >= :start AND position < :stop"
_ENTRIES = f"""
SELECT position, key, role, seq, time_ms, inherited, aside, cwd, branch, text, coalesce(tool, ''), action, json
FROM (SELECT * FROM entries WHERE {_RANGE}) CROSS JOIN messages ON messages.id = message
LEFT JOIN details USING (message) LEFT JOIN places ON places.id = place
"""
_STEPS = f"""
SELECT position, key, role, seq, time_ms, inherited, aside, cwd, branch, block, slot, content
FROM (SELECT * FROM steps WHERE {_RANGE}) LEFT JOIN places ON places.id = place LEFT JOIN blobs ON blobs.id = image
ORDER BY position, number
"""


def rows_of_copy(
    connection: sqlite3.Connection, copy: int, source: str, allowed: EventFilter
) -> Iterator[PreparedRows]:
    """In batches, and with only the `allowed` events. Raises DamagedText where a checksum fails."""
    (length,) = connection.execute("SELECT length FROM copies WHERE id = ?", (copy,)).fetchone()
    salt, block_at = key_salt(source), lru_cache(maxsize=2)(partial(read_block, connection))
    for start in range(0, length + 1, _POSITIONS_AT_ONCE):
        span = {"copy": copy, "start": start, "stop": start + _POSITIONS_AT_ONCE}
        found: list[tuple[int, Event]] = []
        for position, *columns, block, slot, image in connection.execute(_STEPS, span):
            content: StepContent = block_at(block)[slot]
            event = _event(content.text, content.tool, salt, *columns)
            event.action, event.outcome, event.call_id = content.action, content.outcome, content.call_id
            event.image = unpack(image) if image else b""
            found.append((position, event))
        positions, details = {}, {}
        for position, *columns, text, tool, action, detail in connection.execute(_ENTRIES, span):
            event = _event(text_of(text), tool, salt, *columns)
            event.action = unpack_action(action) if action else None
            positions[event.key ^ salt], details[event.key ^ salt] = position, detail
            found.append((position, event))
        found.sort(key=lambda pair: pair[0])  # stable, so steps stay before the message at their position
        rows = prepare_rows(allowed([event for _, event in found], source), source)
        rows.messages = [message._replace(detail=details[message.key]) for message in rows.messages]
        # The stored links include pages fetched by calls that were never stored.
        after = {positions[message.key]: count for count, message in enumerate(rows.messages, 1)}
        links = connection.execute(f"SELECT position, page, fetched, url FROM links WHERE {_RANGE}", span)
        rows.links = [PreparedLink(after[position], *link) for position, *link in links if position in after]
        yield rows


def _event(
    text: str,
    tool: str,
    salt: int,
    key: int,
    role: int,
    seq: int,
    time_ms: int,
    inherited: int,
    aside: str,
    cwd: str | None,
    branch: str | None,
) -> Event:
    kind, withdrawn = EventKind(Role(role).label), aside == "withdrawn"
    return Event(
        seq, kind, text, time_ms, key ^ salt, tool, bool(inherited), cwd=cwd, branch=branch, withdrawn=withdrawn
    )
