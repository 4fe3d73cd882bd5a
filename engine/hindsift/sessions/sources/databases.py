"""Agents' own SQLite files, opened without touching them."""

import os
import sqlite3
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from hindsift.i18n import tr
from hindsift.sessions.sources.base import Chunk, Format, Log, ReadRules, Row, SessionFacts, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.database_memory import Memory, checksum
from hindsift.sessions.sources.files import log_at, walk
from hindsift.sessions.sources.rewritten import Mark, keep_new_events

_CATALOGUES = ("sqlite_master", "sqlite_schema", "json_each")
_SESSIONS_A_CURSOR = 100  # a long first read can be left after each such run


class Described(NamedTuple):
    facts: SessionFacts
    stamp: object  # changes when its events do
    children: Collection[str] = ()  # its subagents, where they do not name their parent themselves


class DatabaseFormat(Format):
    """Sessions in another program's SQLite file. database_memory.py says which of them a read looks at."""

    tables: tuple[str, ...]  # SQLite refuses to read any other, such as one with credentials
    depth = 0

    @abstractmethod
    def pick(self, names: list[str]) -> list[str]:
        """The databases among the files of one folder."""

    @abstractmethod
    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        """Whether its tables are this format's. Raising sqlite3.Error means no."""

    @abstractmethod
    def list_sessions(self, database: sqlite3.Connection) -> Iterable[tuple[str, object]]:
        """Each session's id, newest first, with whatever hint of a change is at hand without looking at messages."""

    @abstractmethod
    def message_table(self, database: sqlite3.Connection) -> tuple[str, str]:
        """The table that grows as sessions do, and an expression for the session of a row."""

    @abstractmethod
    def describe(self, database: sqlite3.Connection, session_id: str) -> Described | None:
        """None if there is no such session."""

    @abstractmethod
    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        """Add the events of the session that `found.facts` names."""

    def read_changes(self, found: Collector, database: sqlite3.Connection, mark: Mark | None) -> tuple[bool, Mark]:
        """As `keep_new_events`. A format whose sessions are slow to read can go on from the mark instead."""
        self.read_session(found, database)
        return keep_new_events(found, mark)

    def is_import(self, root: Path) -> bool:
        return False

    def recognises(self, path: Path) -> bool:
        with suppress(sqlite3.Error), read_only(path, self.tables) as database:
            return self.holds_sessions(database)
        return False

    def logs(self, root: Path) -> Iterator[Log]:
        for log in [log_at(root)] if root.is_file() else walk(self.log_folders(root), self.pick, self.depth):
            try:
                journal = log_at(journal_of(log.path))
            except FileNotFoundError:
                yield log
            else:
                yield Log(log.location, log.size + journal.size, max(log.modified_ns, journal.modified_ns))

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        try:
            # No transaction spans the sessions: it would keep the other program from writing or checkpointing while
            # they are stored. A session that changes after its stamp was taken is simply read again next time.
            with read_only(path, self.tables) as database:
                if only is None:
                    yield from self._read_all(database, rules, Memory.from_cursor(cursor))
                elif described := self._described(database, only):
                    yield self._chunk(database, rules, described, None)[0]
        except sqlite3.Error as error:
            message = tr("It cannot be read as a database of {agent} ({reason}).", agent=self.label, reason=error)
            raise UnreadableLog(message) from error

    def _read_all(self, database: sqlite3.Connection, rules: ReadRules, memory: Memory) -> Iterator[Chunk]:
        written = self._written_since(database, memory)
        suspects = memory.suspects({str(name): hint for name, hint in self.list_sessions(database)}, written)
        looked_at = {name: self._described(database, name) for name in suspects}
        for name, described in list(looked_at.items()):
            for child in memory.adopt(name, described.children if described else ()):
                looked_at[child] = looked_at.get(child) or self._described(database, child)
        for name in [name for name, described in looked_at.items() if described is None]:
            memory.note_blank(name)
        sessions = sorted(filter(None, looked_at.values()), key=lambda each: -each.facts.updated_ms)
        for each in sessions:
            if parent := memory.parents.get(each.facts.id):
                each.facts.parent_id, each.facts.subagent = parent, True
        stamps = {each.facts.id: checksum(each) for each in sessions}
        # Only a chunk can say that the others are still there, so one is given even if nothing has changed.
        changed = [each for each in sessions if memory.has_changed(each.facts.id, stamps[each.facts.id])]
        due = changed or sessions[:1] or self._any_session(database, memory)
        memory.note_due(each.facts.id for each in due)
        for count, described in enumerate(due, 1):
            name = described.facts.id
            chunk, mark = self._chunk(database, rules, described, memory.mark_of(name))
            memory.note_read(name, stamps.get(name, 0), mark)
            if count == len(due) or count % _SESSIONS_A_CURSOR == 0:
                chunk.cursor = memory.cursor()
            if count == len(due):
                chunk.unchanged = memory.held() - {each.facts.id for each in due}
            yield chunk

    def _any_session(self, database: sqlite3.Connection, memory: Memory) -> list[Described]:
        return list(islice(filter(None, (self._described(database, name) for name in memory.held())), 1))

    def _written_since(self, database: sqlite3.Connection, memory: Memory) -> set[str]:
        """The sessions that have new rows. SQLite numbers rows upwards, so this reads no others."""
        table, session = self.message_table(database)
        [(last,)] = database.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchall()
        earlier, memory.last_row = memory.last_row, last
        query = f"SELECT {session} FROM {table} WHERE rowid > ?"
        return {str(name) for (name,) in database.execute(query, [earlier]).fetchall()} if memory.sessions else set()

    def _described(self, database: sqlite3.Connection, session_id: str) -> Described | None:
        try:
            return self.describe(database, session_id)
        except MISSHAPEN:
            return None

    def _chunk(
        self, database: sqlite3.Connection, rules: ReadRules, described: Described, mark: Mark | None
    ) -> tuple[Chunk, Mark | None]:
        found, goes_on, new_mark = Collector(rules), False, None
        found.facts = described.facts
        with found.record():
            goes_on, new_mark = self.read_changes(found, database, mark)
        return found.take(restart=not goes_on), new_mark


def rows_of(database: sqlite3.Connection, query: str, *values: object) -> list[Row]:
    """By column name, for a table whose columns depend on the release."""
    cursor = database.execute(query, values)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def has_table(database: sqlite3.Connection, name: str) -> bool:
    return bool(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall())


def journal_of(path: Path) -> Path:
    return path.with_name(path.name + "-wal")


def read_only(path: Path, tables: Collection[str]) -> closing[sqlite3.Connection]:
    """A connection that can read these tables and no other."""

    def authorize(operation: int, table: str | None, _column: object, schema: str | None, _view: object) -> int:
        forbidden = operation == sqlite3.SQLITE_READ and schema == "main" and table not in (*tables, *_CATALOGUES)
        return sqlite3.SQLITE_DENY if forbidden else sqlite3.SQLITE_OK

    # Even a read-only connection creates journal files beside a WAL database that nobody has open.
    with path.open("rb") as file:
        idle = file.read(20)[18:] == b"\2\2" and not journal_of(path).exists()
    location = quote(os.fsencode(path.absolute().as_posix().removeprefix("/")))  # SQLite refuses as_uri's UNC form
    database = sqlite3.connect(f"file:///{location}?{'immutable=1' if idle else 'mode=ro'}", uri=True)
    database.text_factory = lambda raw: raw.decode(errors="replace")
    database.set_authorizer(authorize)
    return closing(database)
