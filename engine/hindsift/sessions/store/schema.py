"""The library's tables, which docs/architecture.md explains. A change needs a new VERSION and a migration."""

from enum import IntEnum

VERSION = 2
APPLICATION_ID = 0x48534654  # "HSFT"
TRAIL_SOURCE = "hindsift"
MARK_TABLES = ("marks",)  # what the user added to sessions, by `tag`
ERASURE_DUE = "erasure_due"  # a note, so that the next holder of the lock finishes what a crash cut short


class Role(IntEnum):
    """The stored number of each kind of event. The first two are messages, and the rest are steps."""

    USER = 1
    ASSISTANT = 2
    TOOL_CALL = 3
    TOOL_RESULT = 4
    IMAGE = 5
    REASONING = 6
    INJECTED = 7
    SUMMARY = 8

    @property
    def label(self) -> str:
        return self.name.lower()


class CopyState(IntEnum):
    WHOLE = 0
    UNFINISHED = 1  # its log is still being read; shown only while the session has no other copy
    OUTDATED = 2  # made by an older reader or under other settings; it goes once all that it held has been read again
    UNION = 3  # made from the session's other copies when none of them holds everything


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
    talk_only INTEGER NOT NULL DEFAULT 0,     -- no steps are stored
    removed INTEGER NOT NULL DEFAULT 0,       -- remembered, so that discovery does not bring it back
    machine TEXT NOT NULL DEFAULT '',         -- empty for this one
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
    reader INTEGER NOT NULL DEFAULT 0,        -- the Format.version that read it; 0 once the settings have changed
    bad_lines INTEGER NOT NULL DEFAULT 0,
    unknown_records TEXT,                     -- JSON: how many of each kind
    problem TEXT,
    stale INTEGER NOT NULL DEFAULT 0,         -- to be read even if it has not changed
    retry INTEGER NOT NULL DEFAULT 0,         -- its problem may pass without a change, as a permission does
    skipped INTEGER NOT NULL DEFAULT 0,       -- it holds an excluded or forgotten session
    UNIQUE (source, path)
);

CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    tag INTEGER NOT NULL UNIQUE,              -- a digest of source and id, used in citations
    source TEXT NOT NULL,                     -- the format's name
    id TEXT NOT NULL,
    copy INTEGER,                             -- the copy that readers see; the next columns follow it
    title TEXT NOT NULL DEFAULT '',
    titled INTEGER NOT NULL DEFAULT 0,        -- otherwise the title is only the start of the first prompt
    cwd TEXT,
    later_folders TEXT,                       -- JSON: those other than cwd in which it went on, if any
    branch TEXT,                              -- the last one that it was on
    created_ms INTEGER NOT NULL DEFAULT 0,
    updated_ms INTEGER NOT NULL DEFAULT 0,
    parent_id TEXT,
    subagent INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    unattended INTEGER NOT NULL DEFAULT 0,    -- a script started it
    machine TEXT NOT NULL DEFAULT '',         -- that of its copy's source
    kept INTEGER NOT NULL DEFAULT 0,
    length INTEGER NOT NULL DEFAULT 0,
    step_count INTEGER NOT NULL DEFAULT 0,
    excluded INTEGER NOT NULL DEFAULT 0,
    shown INTEGER NOT NULL DEFAULT 0,         -- neither blank nor excluded
    forks INTEGER NOT NULL DEFAULT 0          -- shown sessions that hold messages which count under this one
);
CREATE INDEX sessions_by_id ON sessions (id);
CREATE INDEX sessions_by_time ON sessions (updated_ms);
CREATE INDEX sessions_by_folder ON sessions (cwd);
CREATE TABLE forgotten (tag INTEGER PRIMARY KEY);
CREATE TABLE forgotten_events (key INTEGER PRIMARY KEY, tag INTEGER NOT NULL);  -- see refused_events.py
CREATE TABLE delegations (child INTEGER PRIMARY KEY, parent INTEGER NOT NULL);  -- tags, of refused subagents too
CREATE INDEX delegations_by_parent ON delegations (parent);

-- One reading of a session from one file. Copies share their messages and blobs.
CREATE TABLE copies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session INTEGER NOT NULL,
    source INTEGER,                           -- null for a trail
    log INTEGER,                              -- null for a trail or a union, and once the file no longer holds it
    state INTEGER NOT NULL DEFAULT 0,         -- see CopyState
    title TEXT,
    opening TEXT,                             -- a title made from its prompts; see work/titles.py
    cwd TEXT,
    created_ms INTEGER NOT NULL DEFAULT 0,
    updated_ms INTEGER NOT NULL DEFAULT 0,
    parent_id TEXT,
    subagent INTEGER NOT NULL DEFAULT 0,
    archived INTEGER NOT NULL DEFAULT 0,
    unattended INTEGER NOT NULL DEFAULT 0,
    sequel INTEGER NOT NULL DEFAULT 0,        -- it opens in mid-conversation
    noted_title TEXT,                         -- what the agent keeps outside the log
    noted_archived INTEGER NOT NULL DEFAULT 0,
    length INTEGER NOT NULL DEFAULT 0,        -- how many entries it has
    step_count INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX copies_by_session ON copies (session);
CREATE INDEX copies_by_log ON copies (log);
CREATE TABLE places (id INTEGER PRIMARY KEY, copy INTEGER NOT NULL, cwd TEXT, branch TEXT);  -- in order of arrival
CREATE INDEX places_by_copy ON places (copy);
CREATE INDEX places_by_folder ON places (cwd);

-- The project of each folder in `places`. See work/projects.py and work/checkouts.py.
CREATE TABLE folders (
    path TEXT PRIMARY KEY,
    root TEXT NOT NULL,
    main TEXT NOT NULL,
    name TEXT NOT NULL,
    origin TEXT,
    confirmed INTEGER NOT NULL,               -- otherwise its name is a guess from the path
    project TEXT NOT NULL                     -- the name, with what tells it from other projects of that name
) WITHOUT ROWID;
CREATE INDEX folders_by_main ON folders (main);
CREATE INDEX folders_by_name ON folders (name);
CREATE TABLE folder_files (file INTEGER, folder TEXT, PRIMARY KEY (file, folder)) WITHOUT ROWID;  -- digests of paths
CREATE INDEX folder_files_by_folder ON folder_files (folder);
CREATE TRIGGER folder_left AFTER DELETE ON places WHEN NOT EXISTS (SELECT 1 FROM places WHERE cwd = old.cwd) BEGIN
    DELETE FROM folders WHERE path = old.cwd;
    DELETE FROM folder_files WHERE folder = old.cwd;
END;

CREATE TABLE marks (
    tag INTEGER NOT NULL,                     -- of the session, which need not be in the library just now
    kind TEXT NOT NULL,                       -- see marks/records.py
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    time_ms INTEGER NOT NULL,
    PRIMARY KEY (tag, kind, name)
) WITHOUT ROWID;

-- A session's row is touched when its marks or its project change, for those who follow `session_changes`.
CREATE TRIGGER mark_added AFTER INSERT ON marks BEGIN UPDATE sessions SET title = title WHERE tag = new.tag; END;
CREATE TRIGGER mark_changed AFTER UPDATE ON marks BEGIN UPDATE sessions SET title = title WHERE tag = new.tag; END;
CREATE TRIGGER mark_removed AFTER DELETE ON marks BEGIN UPDATE sessions SET title = title WHERE tag = old.tag; END;
CREATE TRIGGER project_named AFTER INSERT ON folders BEGIN UPDATE sessions SET cwd = cwd WHERE cwd = new.path; END;
CREATE TRIGGER project_renamed AFTER UPDATE OF project ON folders BEGIN
    UPDATE sessions SET cwd = cwd WHERE cwd = new.path;
END;

-- The talk of a copy.
CREATE TABLE entries (
    copy INTEGER NOT NULL,
    position INTEGER NOT NULL,                -- from 0, without gaps
    message INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    inherited INTEGER NOT NULL,
    aside TEXT NOT NULL DEFAULT '',           -- see records.Aside
    place INTEGER,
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
    text BLOB NOT NULL                        -- see texts.py
);
CREATE INDEX messages_by_key ON messages (key);
CREATE TABLE details (
    message INTEGER PRIMARY KEY,
    tool TEXT NOT NULL,                       -- the kind of a trail's entry
    json TEXT,                                -- what else a trail's entry holds
    action BLOB                               -- see blocks.py
);

-- The work of a copy: every event that is not talk.
CREATE TABLE steps (
    copy INTEGER NOT NULL,
    position INTEGER NOT NULL,                -- of the entry that comes after it
    number INTEGER NOT NULL,                  -- from 0, in reading order
    key INTEGER NOT NULL,
    role INTEGER NOT NULL,
    type TEXT NOT NULL,                       -- see actions.event_type
    seq INTEGER NOT NULL,
    time_ms INTEGER NOT NULL,
    inherited INTEGER NOT NULL,
    aside TEXT NOT NULL,
    place INTEGER,
    call INTEGER,                             -- a digest of the call's id, on the call and on its result
    failed INTEGER NOT NULL,                  -- on both, too
    spilled INTEGER NOT NULL,                 -- its text may name a file that holds more of it
    block INTEGER NOT NULL,                   -- the blob that holds its text and fields
    slot INTEGER NOT NULL,                    -- its index in that block
    image INTEGER,                            -- the blob of an image
    PRIMARY KEY (copy, position, number)
) WITHOUT ROWID;
CREATE INDEX steps_by_key ON steps (key);
CREATE INDEX steps_by_block ON steps (block, slot);
CREATE INDEX steps_by_image ON steps (image) WHERE image NOT NULL;
CREATE INDEX steps_spilled ON steps (copy) WHERE spilled;

-- Blocks of steps, and images. Stored once, under a digest of their content.
CREATE TABLE blobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    is_block INTEGER NOT NULL,
    size INTEGER NOT NULL,                    -- before compression
    content BLOB NOT NULL                     -- see blocks.py
);
CREATE INDEX blocks ON blobs (id, size) WHERE is_block;
CREATE TABLE changed_paths (
    block INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    path TEXT NOT NULL,                       -- as the agent wrote it, so perhaps relative to the step's folder
    -- Its last component: trimming every character but the slashes from its end leaves its folder.
    name TEXT AS (lower(substr(path, 1 + length(rtrim(path, replace(replace(path, '/', ''), char(92), '')))))),
    PRIMARY KEY (block, slot, path)
) WITHOUT ROWID;
CREATE INDEX changed_paths_by_name ON changed_paths (name);

CREATE TABLE links (
    copy INTEGER NOT NULL,
    position INTEGER NOT NULL,                -- of the message that cites it, or the last one before it was fetched
    page INTEGER NOT NULL,                    -- a digest of the page's key
    fetched INTEGER NOT NULL,
    url TEXT NOT NULL,
    PRIMARY KEY (copy, position, page, fetched)
) WITHOUT ROWID;
CREATE INDEX links_by_page ON links (page);
"""
