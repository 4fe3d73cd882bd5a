"""Events and titles that later forks may not bring back, known by their keys alone.

Those of a forgotten session are refused for good. Those of a session that is excluded by name are stored under the
complement of their key, which is negative, and are refused only until the exclusion is lifted.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable

from hindsift.sessions.citations import digest, key_salt
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import Chunk, Event
from hindsift.sessions.store.exclusions import Exclusions

# Only what no other session holds: a fork that was there before keeps its text until it is forgotten itself.
_OWN_KEYS = """
WITH own (copy) AS (SELECT id FROM copies WHERE session IN (SELECT value FROM json_each(?)))
SELECT key FROM messages AS mine WHERE id IN (SELECT message FROM entries WHERE copy IN own) AND NOT EXISTS (
    SELECT 1 FROM messages CROSS JOIN entries ON message = id WHERE key = mine.key AND +copy NOT IN own
)
UNION SELECT key FROM steps AS mine WHERE copy IN own AND NOT EXISTS (
    SELECT 1 FROM steps WHERE key = mine.key AND +copy NOT IN own
)
"""
_INHERITED_KEYS = """
WITH own (copy) AS (SELECT id FROM copies WHERE session = ?)
SELECT key FROM entries CROSS JOIN messages ON id = message WHERE copy IN own AND inherited
UNION SELECT key FROM steps WHERE copy IN own AND inherited
"""
_OWN_TITLES = """
SELECT title, cwd FROM copies AS mine WHERE session IN (SELECT value FROM json_each(:own)) AND title NOT NULL
AND NOT EXISTS (
    SELECT 1 FROM sessions WHERE cwd IS mine.cwd AND title = mine.title
    AND number NOT IN (SELECT value FROM json_each(:own))
)
"""
_NOT_STORED = """
SELECT value FROM json_each(?)
WHERE NOT EXISTS (SELECT 1 FROM messages WHERE key = value) AND NOT EXISTS (SELECT 1 FROM steps WHERE key = value)
"""


def refuse_forgotten(connection: sqlite3.Connection, tag: int, family: dict[int, int]) -> None:
    """Call it while the sessions are stored. `family` has their numbers by tag."""
    # The text of an excluded session may be erased already.
    query = "SELECT ~key FROM forgotten_events WHERE key < 0 AND tag IN (SELECT value FROM json_each(?))"
    erased = [key for (key,) in connection.execute(query, (json.dumps(list(family)),))]
    _refuse(connection, tag, [*erased, *_own_keys(connection, family.values())])


def refuse_excluded(connection: sqlite3.Connection, tag: int, session: int) -> None:
    """What it inherited is its parent's, which may be read again later."""
    inherited = {key for (key,) in connection.execute(_INHERITED_KEYS, (session,))}
    _refuse(connection, tag, (~key for key in _own_keys(connection, [session]) if key not in inherited))


def refuse_unstored(connection: sqlite3.Connection, tag: int, keys: list[int]) -> None:
    """For the events of an excluded session that were read and left out.

    Call it once all logs have been read: the session may be a fork, whose parent must keep its text.
    """
    _refuse(connection, tag, [~key for (key,) in connection.execute(_NOT_STORED, (json.dumps(keys),))])


def follow_lifted_exclusions(connection: sqlite3.Connection, exclusions: Exclusions) -> None:
    for (tag,) in connection.execute("SELECT DISTINCT tag FROM forgotten_events WHERE key < 0").fetchall():
        if not any(exclusions.name(connection, source, tag) for source in FORMATS):
            connection.execute("DELETE FROM forgotten_events WHERE key < 0 AND tag = ?", (tag,))


def without_forgotten(connection: sqlite3.Connection, events: list[Event], source: str) -> list[Event]:
    salt = key_salt(source)
    refused = _refused(connection, [event.key ^ salt for event in events])
    return [event for event in events if event.key ^ salt not in refused] if refused else events


def strip_refused(connection: sqlite3.Connection, chunk: Chunk, source: str) -> bool:
    """Take out of a fork what it repeats of a forgotten or excluded session. True if any of that may return."""
    if not connection.execute("SELECT 1 FROM forgotten_events LIMIT 1").fetchone():
        return False
    salt, facts = key_salt(source), chunk.session
    title_key = _title_key(facts.title or "", facts.cwd)
    keys = [title_key, *(event.key ^ salt for event in chunk.events)]
    excluded = {~key for key in _refused(connection, [~key for key in keys])}
    refused = excluded | _refused(connection, keys)
    chunk.events = [event for event in chunk.events if event.key ^ salt not in refused]
    if facts.title and title_key in refused:
        chunk.cursor = chunk.cursor and chunk.cursor.replace(f": {json.dumps(facts.title)}", ': ""')  # it is JSON
        facts.title = None
    return bool(excluded)


def _own_keys(connection: sqlite3.Connection, sessions: Collection[int]) -> list[int]:
    own = json.dumps(list(sessions))
    titles = [_title_key(*row) for row in connection.execute(_OWN_TITLES, {"own": own})]
    return titles + [key for (key,) in connection.execute(_OWN_KEYS, (own,))]


def _title_key(title: str, cwd: str | None) -> int:
    return digest(f"title\n{title}\n{cwd}")


def _refuse(connection: sqlite3.Connection, tag: int, keys: Iterable[int]) -> None:
    connection.executemany("INSERT OR IGNORE INTO forgotten_events VALUES (?, ?)", [(key, tag) for key in keys])


def _refused(connection: sqlite3.Connection, keys: list[int]) -> set[int]:
    query = "SELECT key FROM forgotten_events WHERE key IN (SELECT value FROM json_each(?))"
    return {key for (key,) in connection.execute(query, (json.dumps(keys),))}
