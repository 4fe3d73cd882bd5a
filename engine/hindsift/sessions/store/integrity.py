"""The full check of a library: SQLite's own, every checksum, and the rules that tie its rows together."""

import re
import sqlite3
from contextlib import closing

from hindsift.sessions.citations import session_tag
from hindsift.sessions.store.damage import DamagedLibrary
from hindsift.sessions.store.database import Database, whole_schema
from hindsift.sessions.store.schema import CopyState, Role
from hindsift.sessions.store.texts import unpack

# What garbage in a row or in the schema turns into. Faults of the machine are StorageError by then.
GARBAGE_ERRORS = (DamagedLibrary, sqlite3.DatabaseError, LookupError, TypeError, ValueError, OverflowError)

_COMMENT = re.compile(r"\s*--.*")
# Each finds rows that break a rule.
_BROKEN_RULES = (
    "SELECT 1 WHERE (SELECT count(*) FROM state) != 1",
    "SELECT 1 FROM notes WHERE NOT json_valid(value)",
    """SELECT 1 FROM sessions LEFT JOIN copies ON copies.id = copy AND session = number
    WHERE copies.length IS NOT sessions.length OR shown != (sessions.length > 0 AND NOT excluded)""",
    f"""SELECT 1 FROM copies WHERE state NOT BETWEEN 0 AND {max(CopyState):d}
    OR session NOT IN (SELECT number FROM sessions) OR source NOT NULL AND source NOT IN (SELECT id FROM sources)
    OR length != (SELECT count(*) FROM entries WHERE copy = copies.id AND position < length)
    OR step_count != (SELECT count(*) FROM steps WHERE copy = copies.id AND position <= length)""",
    f"""SELECT 1 FROM entries LEFT JOIN messages ON id = message
    WHERE id IS NULL OR role NOT IN ({Role.USER:d}, {Role.ASSISTANT:d})
    OR session NOT NULL AND session NOT IN (SELECT number FROM sessions)""",
    """SELECT 1 FROM sessions CROSS JOIN entries USING (copy) CROSS JOIN messages ON messages.id = message
    WHERE NOT excluded AND (session IS NULL OR session != number AND NOT EXISTS (
        SELECT 1 FROM entries AS shared CROSS JOIN copies ON copies.id = shared.copy
        WHERE shared.message = messages.id AND copies.session = messages.session
    ))""",
    f"""SELECT 1 FROM steps WHERE role NOT BETWEEN {Role.TOOL_CALL:d} AND {max(Role):d}
    OR block NOT IN (SELECT id FROM blobs) OR image NOT NULL AND image NOT IN (SELECT id FROM blobs)""",
)


def is_sound(database: Database) -> bool:
    """Reads the whole library and changes nothing."""
    try:
        with database.reading() as connection:
            execute = connection.execute
            return (
                execute("PRAGMA integrity_check(1)").fetchone() == ("ok",)
                and _has_its_schema(connection)
                and not any(execute(f"{rule} LIMIT 1").fetchone() for rule in _BROKEN_RULES)
                and all(tag == session_tag(*name) for tag, *name in execute("SELECT tag, source, id FROM sessions"))
                and _texts_are_whole(connection)
            )
    except GARBAGE_ERRORS:
        return False


def _has_its_schema(connection: sqlite3.Connection) -> bool:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(whole_schema())
        return _definitions(model) <= _definitions(connection)


def _definitions(connection: sqlite3.Connection) -> set[str]:
    return {_COMMENT.sub("", sql) for (sql,) in connection.execute("SELECT sql FROM sqlite_schema WHERE sql NOT NULL")}


def _texts_are_whole(connection: sqlite3.Connection) -> bool:
    for table in ("sources", "logs", "sessions", "copies", "places", "entries", "steps", "details", "links"):
        for _ in connection.execute(f"SELECT * FROM {table}"):
            pass  # text that is no longer UTF-8 raises
    texts = connection.execute("SELECT size, text FROM messages UNION ALL SELECT size, content FROM blobs")
    return all(len(unpack(stored)) == size for size, stored in texts)
