"""What the library records about its safety copy. Light to import, since every command asks whether saving is due."""

import sqlite3
import time
from pathlib import Path

SAVED_AT = "safety_saved_at"  # a note: when all sessions were last saved

_SAVING_SECONDS = 300  # a live session changes too often to be saved each time
_REVIEW_SECONDS = 86_400

SCHEMA = """
-- Tags of the sessions that have changed or gone since the safety copy took them.
CREATE TABLE unsaved (stamp INTEGER PRIMARY KEY AUTOINCREMENT, tag INTEGER NOT NULL UNIQUE);

-- Not for speed. SQLite compares an index with its table, and so notices a flipped bit in these columns.
CREATE INDEX checked_sources ON sources (keep, talk_only, imported, removed);
CREATE INDEX checked_marks ON marks (value);
CREATE INDEX checked_notes ON notes (value);
CREATE INDEX checked_logs ON logs (modified_ns, size, reader, cursor);
CREATE INDEX checked_sessions ON sessions (forks, title, cwd, later_folders, subagent, kept, excluded);
CREATE INDEX checked_copies ON copies (noted_title, title, opening, cwd, source, created_ms, updated_ms, subagent);
CREATE INDEX checked_parts ON index_parts (name, after, through);
CREATE INDEX checked_step_parts ON step_parts (name, after, through);
"""


def safety_folder(home: Path) -> Path:
    return home / "safety"


def note_unsaved(connection: sqlite3.Connection, session: int) -> None:
    connection.execute("INSERT OR REPLACE INTO unsaved (tag) SELECT tag FROM sessions WHERE number = ?", (session,))


def is_saving_due(connection: sqlite3.Connection, saved_at: float) -> bool:
    age = abs(time.time() - saved_at)  # the clock may have been put back
    if age > _REVIEW_SECONDS:
        return True
    return age > _SAVING_SECONDS and bool(connection.execute("SELECT 1 FROM unsaved LIMIT 1").fetchone())
