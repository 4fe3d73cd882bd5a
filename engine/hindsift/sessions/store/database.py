"""Connections to the library, for any number of threads and processes."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hindsift.errors import StorageError
from hindsift.i18n import tr
from hindsift.sessions.store.schema import APPLICATION_ID, TABLES, VERSION
from hindsift.system.state_folder import private_folder, write_failure

FILE_NAME = "library.sqlite"
_BUSY_SECONDS = 60
_READING_CACHE_KB, _WRITING_CACHE_KB = 2000, 32000
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_MACHINE_FAULTS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
    sqlite3.SQLITE_READONLY,
}


class NewerLibrary(StorageError):
    pass


def read_revision(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT revision FROM state").fetchone()[0])


def advance_revision(connection: sqlite3.Connection) -> None:
    connection.execute("UPDATE state SET revision = revision + 1")


def read_note(connection: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = connection.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else default


def write_note(connection: sqlite3.Connection, name: str, value: object) -> None:
    connection.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value)))


def _schema() -> str:
    from hindsift.sessions.index.schema import SCHEMA as INDEX_TABLES

    return TABLES + INDEX_TABLES


class Database:
    def __init__(self, home: Path) -> None:
        self.path = private_folder(home) / FILE_NAME
        self._idle: list[sqlite3.Connection] = []
        self._closed = False
        try:
            if not self.path.exists():
                self._create()
            with self.reading() as connection:
                version = self._checked_version(connection)
            if version < VERSION:
                self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """One unchanging view of the library. It never waits for a writer."""
        with self.connection() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing, and one writer at a time. A power cut may undo the last few that are not `durable`."""
        with self.connection() as connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KB}")
            try:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
                connection.commit()
            finally:
                connection.execute(f"PRAGMA cache_size = -{_READING_CACHE_KB}")

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Outside any transaction. Faults of the machine come out as StorageError."""
        with self.translating():
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self.connect()
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)
                if self._closed:
                    self.close()

    def close(self) -> None:
        """Connections in use on other threads close as they are given back."""
        self._closed = True
        while True:
            try:
                self._idle.pop().close()
            except IndexError:
                return

    def connect(self) -> sqlite3.Connection:
        """A connection of its own, which the caller closes."""
        connection = sqlite3.connect(self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            connection.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                f"PRAGMA journal_size_limit = 4000000; PRAGMA cache_size = -{_READING_CACHE_KB}"
            )
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _create(self) -> None:
        """Built aside and moved in whole, so that no other process ever opens half a library."""
        from filelock import FileLock

        draft = self.path.with_suffix(".new")
        try:
            with FileLock(self.path.with_suffix(".lock"), mode=0o600), self.translating():
                if self.path.exists():
                    return
                # The journal of a library that was moved away would be replayed into this one.
                for leftover in (draft, Path(f"{self.path}-wal"), Path(f"{self.path}-shm")):
                    leftover.unlink(missing_ok=True)
                draft.touch(mode=0o600)
                connection = sqlite3.connect(draft, isolation_level=None)
                try:
                    connection.executescript(
                        "PRAGMA page_size = 8192; PRAGMA journal_mode = MEMORY;"
                        f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
                        f"{_schema()}"
                        "COMMIT; PRAGMA journal_mode = WAL"
                    )
                finally:
                    connection.close()
                draft.replace(self.path)
        except OSError as error:
            raise write_failure(self.path, error) from error

    def _migrate(self) -> None:
        from filelock import FileLock

        from hindsift.sessions.store.migration import migrate

        try:
            with FileLock(self.path.with_suffix(".lock"), mode=0o600), self.connection() as connection:
                if self._checked_version(connection) < VERSION:  # another process may have been first
                    migrate(connection, _schema())
                    with suppress(sqlite3.OperationalError):  # it only wins back room, which may be lacking
                        connection.execute("VACUUM")
        except OSError as error:
            raise write_failure(self.path, error) from error

    def _checked_version(self, connection: sqlite3.Connection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > VERSION:
            raise NewerLibrary(
                tr("{path} was written by a newer Hindsift and was left untouched. Update Hindsift.", path=self.path)
            )
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise self._damage()
        return version

    def _damage(self) -> StorageError:
        return StorageError(
            tr(
                "{path} is damaged or is not a Hindsift library. Move it away, and Hindsift starts a new one, "
                "into which you can restore a backup.",
                path=self.path,
            )
        )

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_FULL:
                raise StorageError(
                    tr("The disk that holds {path} is full. Nothing was lost; free some space.", path=self.path)
                ) from error
            if code in _DAMAGED:
                raise self._damage() from error
            if code in _MACHINE_FAULTS:
                raise StorageError(
                    tr(
                        "Cannot use {path}: {reason}. Check that the disk has free space and can be written.",
                        path=self.path,
                        reason=error,
                    )
                ) from error
            raise
