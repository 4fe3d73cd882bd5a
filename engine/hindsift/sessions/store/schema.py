"""The library's tables. A change to them needs a new VERSION and an upgrade from every older one."""

from enum import IntEnum

VERSION = 1
APPLICATION_ID = 0x48534654  # "HSFT"
TRAIL_SOURCE = "hindsift"
ERASURE_DUE = "erasure_due"  # a note, so that the next holder of the lock finishes what a crash cut short


class Role(IntEnum):
    """Named like the kinds of events that the library stores."""

    USER = 1
    ASSISTANT = 2
    TOOL_CALL = 3
    TOOL_RESULT = 4

    @property
    def label(self) -> str:
        return self.name.lower()


TABLES = """
CREATE TABLE state (revision INTEGER NOT NULL);  -- grows with every change that a reader could see
INSERT INTO state VALUES (0);
CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    format TEXT NOT NULL,
    root BLOB NOT NULL,                       -- paths are stored in the file system's bytes
    imported INTEGER NOT NULL,                -- an export, not an agent's live history
    keep INTEGER NOT NULL,                    -- a session outlives its file
    removed INTEGER NOT NULL DEFAULT 0,       -- remembered, so that discovery does not bring it back
    problem TEXT,
    annotations TEXT,                         -- a digest of those last applied
    UNIQUE (format, root)
);
CREATE TABLE logs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,
    path BLOB NOT NULL,
    size INTEGER,                             -- when it was last read to its end
    modified_ns INTEGER,
    cursor TEXT,
    bad_lines INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    stale INTEGER NOT NULL DEFAULT 0,         -- to be read even if it has not changed
    retry INTEGER NOT NULL DEFAULT 0,         -- its problem may pass without a change, as a permission does
    skipped INTEGER NOT NULL DEFAULT 0,       -- it holds an excluded or forgotten session
    UNIQUE (source, path)
);

CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    tag INTEGER NOT NULL UNIQUE,              -- a digest of source and id, used in citations
    source TEXT NOT NULL,
    id TEXT NOT NULL,
    copy INTEGER,                             -- the copy that readers see; the next columns follow it
    title TEXT NOT NULL DEFAULT '',
    titled INTEGER NOT NULL DEFAULT 0,        -- otherwise the title is only the start of the first prompt
    cwd TEXT,
    created_ms INTEGER NOT NULL DEFAULT 0,
    updated_ms INTEGER NOT NULL DEFAULT 0,
    parent_id TEXT,
    subagent INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    kept INTEGER NOT NULL DEFAULT 0,
    length INTEGER NOT NULL DEFAULT 0,
    excluded INTEGER NOT NULL DEFAULT 0,
    shown INTEGER NOT NULL DEFAULT 0,         -- neither blank nor excluded
    forks INTEGER NOT NULL DEFAULT 0          -- shown sessions that hold messages which count under this one
);
CREATE INDEX sessions_by_id ON sessions (id);
CREATE INDEX sessions_by_time ON sessions (updated_ms);
CREATE TABLE forgotten (tag INTEGER PRIMARY KEY);
CREATE TABLE delegations (child INTEGER PRIMARY KEY, parent INTEGER NOT NULL);  -- tags, of refused subagents too
CREATE INDEX delegations_by_parent ON delegations (parent);

-- One reading of a session from one file. Copies share their messages, and the longest is shown.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL,
    source INTEGER,                           -- null for a trail
    log INTEGER,                              -- null for a trail, and once the file is gone
    title TEXT,
    opening TEXT,                             -- the start of the first prompt
    cwd TEXT,
    created_ms INTEGER NOT NULL DEFAULT 0,
    updated_ms INTEGER NOT NULL DEFAULT 0,
    parent_id TEXT,
    subagent INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    noted_title TEXT,                         -- what the agent keeps outside the log
    noted_archived INTEGER NOT NULL DEFAULT 0,
    length INTEGER NOT NULL DEFAULT 0,
    spoken INTEGER NOT NULL DEFAULT 0,
    steps INTEGER NOT NULL DEFAULT 0          -- tool calls and reasoning after the last entry
);
CREATE INDEX copies_by_session ON copies (session);
CREATE INDEX copies_by_log ON copies (log);

CREATE TABLE entries (
    copy INTEGER NOT NULL,
    position INTEGER NOT NULL,                -- from 0, without gaps
    message INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    inherited INTEGER NOT NULL,
    steps INTEGER NOT NULL,                   -- tool calls and reasoning just before it, left in the file
    PRIMARY KEY (copy, position)
) WITHOUT ROWID;
CREATE INDEX entries_by_message ON entries (message);

-- Stored once, however many forks and copies hold it. A row never changes: an edit or a new owner means a new id.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key INTEGER NOT NULL,
    session INTEGER,                          -- the one that it counts under; null when no reader may find it
    role INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    size INTEGER NOT NULL,                    -- of its text in UTF-8
    text NOT NULL                             -- see texts.py
);
CREATE INDEX messages_by_key ON messages (key);
CREATE TABLE details (
    message INTEGER PRIMARY KEY,
    tool TEXT NOT NULL,                       -- a tool's name, or the kind of a trail's entry
    json TEXT
);

CREATE TABLE links (
    copy INTEGER NOT NULL,
    position INTEGER NOT NULL,                -- of the message that cites it, or the last one before it was fetched
    page INTEGER NOT NULL,                    -- a digest of the page's key
    fetched INTEGER NOT NULL,
    url TEXT NOT NULL,
    PRIMARY KEY (copy, position, page, fetched)
) WITHOUT ROWID;
CREATE INDEX links_by_page ON links (page);

-- Work for whichever process holds the lock. Deleting a row cancels it.
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    task TEXT NOT NULL,
    finished INTEGER NOT NULL DEFAULT 0,
    problem TEXT
);
"""
