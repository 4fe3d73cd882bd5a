"""Agents' own SQLite files, opened without touching them."""

import json
import os
import sqlite3
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from hindsift.i18n import tr
from hindsift.sessions.sources.base import Chunk, Format, Log, ReadRules, SessionFacts, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector
from hindsift.sessions.sources.files import log_at, walk

_CATALOGUES = ("sqlite_master", "sqlite_schema", "json_each")


class DatabaseFormat(Format):
    """Sessions in another program's SQLite file. Only those whose stamp has changed are read again."""

    tables: tuple[str, ...]  # SQLite refuses to read any other, such as one with credentials
    depth = 0

    @abstractmethod
    def pick(self, names: list[str]) -> list[str]:
        """The databases among the files of one folder."""

    @abstractmethod
    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        """Whether its tables are this format's. Raising sqlite3.Error means no."""

    @abstractmethod
    def sessions(self, database: sqlite3.Connection, only: str | None) -> Iterable[tuple[SessionFacts, str]]:
        """Each session, or the one named, with a stamp that changes when its events do. Reads no message's text."""

    @abstractmethod
    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        """Add the events of the session that `found.facts` names."""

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
        known = json.loads(cursor) if cursor else {}
        try:
            # No transaction spans the sessions: it would keep the other program from writing or checkpointing while
            # they are stored. A session that changes after its stamp was taken is simply read again next time.
            with read_only(path, self.tables) as database:
                sessions = list(self.sessions(database, only))
                stamps = json.dumps({facts.id: stamp for facts, stamp in sessions})
                for at, (facts, stamp) in enumerate(sessions, 1):
                    found = Collector(rules)
                    found.facts = facts
                    if changed := known.get(facts.id) != stamp:
                        try:
                            self.read_session(found, database)
                        except MISSHAPEN:
                            found.bad_lines += 1
                    yield found.take(changed, stamps if at == len(sessions) and not only else None)
        except sqlite3.Error as error:
            message = tr("It cannot be read as a database of {agent} ({reason}).", agent=self.label, reason=error)
            raise UnreadableLog(message) from error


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
