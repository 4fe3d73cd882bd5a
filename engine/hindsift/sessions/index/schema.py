"""What the index keeps in the library, so that one snapshot shows both the messages and the parts that cover them."""

import json
import sqlite3
from pathlib import Path
from typing import NamedTuple
from unicodedata import unidata_version

from hindsift.sessions.citations import digest
from hindsift.sessions.index.manifest import Manifest, is_intact
from hindsift.sessions.options import INDEX_FOLDER
from hindsift.settings.store import Settings

# Raise the number when folding, terms, the rules for secrets or a part's files change. Older parts are built again.
LAYOUT = f"4/{unidata_version}"

TOLERATED_STEP_BYTES = 1 << 21  # this much is quicker to scan than to index

SCHEMA = """
CREATE TABLE index_state (epoch INTEGER NOT NULL);  -- changes with the list of parts
INSERT INTO index_state VALUES (random());
CREATE TABLE index_parts (
    after INTEGER PRIMARY KEY,                -- it covers the message ids above this one, up to `through`
    through INTEGER NOT NULL,
    name TEXT NOT NULL,                       -- of its folder
    layout TEXT NOT NULL,
    messages INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    full INTEGER NOT NULL,                    -- it is never merged with another
    manifest TEXT NOT NULL
);
CREATE TABLE step_parts (
    after INTEGER PRIMARY KEY,                -- it covers the blocks with ids above this one, up to `through`
    through INTEGER NOT NULL,
    name TEXT NOT NULL,
    layout TEXT NOT NULL,
    blocks INTEGER NOT NULL,
    text_bytes INTEGER NOT NULL,
    manifest TEXT NOT NULL
);
CREATE TABLE index_tombstones (
    stamp INTEGER PRIMARY KEY AUTOINCREMENT,
    message INTEGER NOT NULL,
    erase INTEGER NOT NULL DEFAULT 0          -- its text and grams must leave the disk now
);
CREATE INDEX index_erasures ON index_tombstones (message) WHERE erase;
CREATE TRIGGER message_deleted AFTER DELETE ON messages WHEN old.session IS NOT NULL BEGIN
    INSERT INTO index_tombstones (message) VALUES (old.id);
END;

CREATE TABLE vectors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message INTEGER NOT NULL,
    start INTEGER NOT NULL,                   -- of its passage, in characters
    end INTEGER NOT NULL,
    signs BLOB NOT NULL,                      -- see vector_view.py
    vector BLOB NOT NULL
);
CREATE INDEX vectors_by_message ON vectors (message);
CREATE TRIGGER vectors_deleted AFTER DELETE ON messages BEGIN
    DELETE FROM vectors WHERE message = old.id;
END;
CREATE TABLE vector_state (
    model TEXT NOT NULL,                      -- the revision that made the vectors
    through INTEGER NOT NULL                  -- messages up to this id have them, or their session is in the backlog
);
INSERT INTO vector_state VALUES ('', 0);
CREATE TABLE vector_backlog (session INTEGER PRIMARY KEY);

CREATE TABLE session_changes (stamp INTEGER PRIMARY KEY AUTOINCREMENT, session INTEGER NOT NULL UNIQUE);
CREATE TRIGGER session_added AFTER INSERT ON sessions BEGIN
    INSERT INTO session_changes (session) VALUES (new.number);
END;
CREATE TRIGGER session_changed AFTER UPDATE OF copy, title, titled, cwd, later_folders, updated_ms, subagent, shown
ON sessions BEGIN
    DELETE FROM session_changes WHERE session = new.number;
    INSERT INTO session_changes (session) VALUES (new.number);
END;
CREATE TRIGGER session_deleted AFTER DELETE ON sessions BEGIN
    DELETE FROM session_changes WHERE session = old.number;
    INSERT INTO session_changes (session) VALUES (old.number);
END;
"""


class PartRecord(NamedTuple):
    after: int
    through: int
    name: str
    layout: str
    messages: int
    text_bytes: int
    full: bool
    manifest: Manifest

    def is_usable(self, folder: Path) -> bool:
        return self.layout == LAYOUT and is_intact(folder / self.name, self.manifest)


class StepPartRecord(NamedTuple):
    after: int
    through: int
    name: str
    layout: str
    blocks: int
    text_bytes: int
    manifest: Manifest

    def is_usable(self, folder: Path) -> bool:
        return self.layout == LAYOUT and is_intact(folder / self.name, self.manifest)


class Summary(NamedTuple):
    parts: int
    messages: int
    bytes_on_disk: int
    backlog_messages: int
    damaged: bool


def index_folder(settings: Settings) -> Path:
    """A chosen folder may hold the user's files or another library's index, so ours gets a folder within it."""
    if chosen := settings.get(INDEX_FOLDER):
        return settings.home / Path(chosen).expanduser() / f"hindsift-index-{digest(str(settings.home.resolve())):014x}"
    return settings.home / "index"


def read_parts(db: sqlite3.Connection) -> list[PartRecord]:
    rows = db.execute("SELECT * FROM index_parts ORDER BY after")
    return [PartRecord._make([*columns, json.loads(manifest)]) for *columns, manifest in rows]


def read_step_parts(db: sqlite3.Connection) -> list[StepPartRecord]:
    rows = db.execute("SELECT * FROM step_parts ORDER BY after")
    return [StepPartRecord._make([*columns, json.loads(manifest)]) for *columns, manifest in rows]


def all_parts(db: sqlite3.Connection) -> list[PartRecord | StepPartRecord]:
    return [*read_parts(db), *read_step_parts(db)]


def unindexed_step_bytes(db: sqlite3.Connection) -> int:
    query = """
        SELECT total(size) FROM blobs INDEXED BY blocks
        WHERE is_block AND id > (SELECT coalesce(max(through), 0) FROM step_parts)
    """
    return int(db.execute(query).fetchone()[0])


def demand_erasure(db: sqlite3.Connection) -> None:
    """Have the next update remove from the index's files every message deleted so far."""
    db.execute("UPDATE index_tombstones SET erase = 1 WHERE NOT erase")


def needs_repair(db: sqlite3.Connection, folder: Path) -> bool:
    erasing = db.execute("SELECT 1 FROM index_tombstones WHERE erase LIMIT 1").fetchone()
    return bool(erasing) or not all(part.is_usable(folder) for part in all_parts(db))


def damaged_text_bytes(db: sqlite3.Connection, folder: Path) -> int:
    return sum(part.text_bytes for part in all_parts(db) if not part.is_usable(folder))


def summary(db: sqlite3.Connection, folder: Path) -> Summary:
    parts = read_parts(db)
    usable = [part for part in parts if part.is_usable(folder)]
    sound = [part for part in all_parts(db) if part.is_usable(folder)]
    covered = parts[-1].through if parts else 0
    return Summary(
        parts=len(usable),
        messages=sum(part.messages for part in usable),
        bytes_on_disk=sum(size for part in sound for size, _, _ in part.manifest.values()),
        backlog_messages=db.execute("SELECT count(session) FROM messages WHERE id > ?", (covered,)).fetchone()[0],
        damaged=len(sound) < len(all_parts(db)),
    )
