"""Connections to the library, for any number of threads and processes."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from hindsift.errors import StorageError
from hindsift.i18n import tr
from hindsift.sessions.store import safety_schema
from hindsift.sessions.store.damage import DamagedLibrary, request_repair
from hindsift.sessions.store.schema import APPLICATION_ID, TABLES, VERSION
from hindsift.system.state_folder import private_folder, write_failure

FILE_NAME = "library.sqlite"
_BUSY_SECONDS = 60
_READING_CACHE_KB, _WRITING_CACHE_KB = 2000, 32000
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_CANNOT_WRITE = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY}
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


def _code_of(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def whole_schema() -> str:
    from hindsift.sessions.index.schema import SCHEMA as INDEX_TABLES

    return TABLES + INDEX_TABLES + safety_schema.SCHEMA


FileIdentity = tuple[int, bool]  # the library's inode, and whether it could only be opened for reading


class _LibraryConnection(sqlite3.Connection):
    file: FileIdentity


class Database:
    """It follows the library to its new file after a repair."""

    def __init__(self, home: Path) -> None:
        self.home = private_folder(home)
        self.path = home / FILE_NAME
        self._idle: list[_LibraryConnection] = []
        self._closed = False
        try:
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
        """All or nothing, and one writer at a time.

        `durable` is for what the user did: it survives a power cut, and goes to the safety copy at once.
        """
        with self.connection() as connection:
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            connection.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KB}")
            try:
                connection.execute("BEGIN IMMEDIATE")
                if not self._is_current(connection):  # a repair ended while this waited
                    raise DamagedLibrary
                yield connection
                connection.commit()
            finally:
                connection.execute(f"PRAGMA cache_size = -{_READING_CACHE_KB}")
        if durable:
            from hindsift.sessions.store.safety_copy import SafetyCopy

            with suppress(StorageError):  # the change is made; upkeep saves it later, or says why it cannot
                SafetyCopy(self).save_user_changes()

    @contextmanager
    def connection(self) -> Iterator[_LibraryConnection]:
        """Outside any transaction. Faults of the machine come out as StorageError, and damage asks for a repair."""
        with self.translating():
            connection = self._idle_connection() or self.connect()
            try:
                yield connection
            finally:
                connection.rollback()
                self._idle.append(connection)
                if self._closed:
                    self.close()

    def identity(self) -> FileIdentity:
        """When it changes, connections of one's own and all that was learnt through them are out of date."""
        with self.connection() as connection:
            return connection.file

    def close(self) -> None:
        """Connections in use on other threads close as they are given back."""
        self._closed = True
        while True:
            try:
                self._idle.pop().close()
            except IndexError:
                return

    def connect(self) -> _LibraryConnection:
        """A connection of its own, which the caller closes. On a full or read-only disk it can only read."""
        if not self.path.exists():
            self._create()
        try:
            return self._open("mode=rw")
        except sqlite3.OperationalError as error:
            if _code_of(error) not in _CANNOT_WRITE:
                raise
        # The journal's shared index cannot be made, so no process is writing. SQLite can keep one in memory.
        if os.path.exists(f"{self.path}-wal"):
            without_locks = "win32-none" if os.name == "nt" else "unix-none"
            return self._open(f"mode=ro&vfs={without_locks}", is_fallback=True)
        return self._open("immutable=1", is_fallback=True)

    def _open(self, options: str, is_fallback: bool = False) -> _LibraryConnection:
        inode = self._inode()
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?{options}",
            timeout=_BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=_LibraryConnection,
            uri=True,
        )
        connection.file = inode, is_fallback
        try:
            if is_fallback:
                connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.executescript(
                "PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                f"PRAGMA journal_size_limit = 4000000; PRAGMA cache_size = -{_READING_CACHE_KB}"
            )
        except sqlite3.Error:
            connection.close()
            raise
        except UnicodeError as error:  # SQLite's message quotes a damaged definition
            connection.close()
            raise DamagedLibrary from error
        return connection

    def _idle_connection(self) -> _LibraryConnection | None:
        """One that can only read is not used twice, since the disk may have room again."""
        while True:
            try:
                connection = self._idle.pop()
            except IndexError:
                return None
            if connection.file == (self._inode(), False):
                return connection
            connection.close()

    def _is_current(self, connection: _LibraryConnection) -> bool:
        return connection.file[0] == self._inode()

    def _inode(self) -> int:
        try:
            return os.stat(self.path).st_ino
        except OSError:
            return 0

    def _create(self) -> None:
        """Built aside and moved in whole, so that no other process ever opens half a library."""
        from filelock import FileLock

        draft = self.path.with_suffix(".new")
        try:
            with FileLock(self.path.with_suffix(".lock"), mode=0o600), self.translating():
                if self.path.exists():
                    return
                if safety_schema.safety_folder(self.home).exists():
                    raise DamagedLibrary  # the file is lost, and a new one would not know what was forgotten
                # The journal of a library that was moved away would be replayed into this one.
                for leftover in (draft, Path(f"{self.path}-wal"), Path(f"{self.path}-shm")):
                    leftover.unlink(missing_ok=True)
                draft.touch(mode=0o600)
                connection = sqlite3.connect(draft, isolation_level=None)
                try:
                    connection.executescript(
                        "PRAGMA page_size = 8192; PRAGMA journal_mode = MEMORY;"
                        f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
                        f"{whole_schema()}"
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
                    migrate(connection, whole_schema())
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
        if version < 1 or connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise DamagedLibrary
        return version

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except DamagedLibrary:
            request_repair(self.home)
            raise
        except sqlite3.DatabaseError as error:
            code = _code_of(error)
            if code == sqlite3.SQLITE_FULL:
                raise StorageError(
                    tr("The disk that holds {path} is full. Nothing was lost; free some space.", path=self.path)
                ) from error
            if code in _DAMAGED:
                request_repair(self.home)
                raise DamagedLibrary from error
            if code in _MACHINE_FAULTS:
                raise StorageError(
                    tr(
                        "Cannot use {path}: {reason}. Check that the disk has free space and can be written.",
                        path=self.path,
                        reason=error,
                    )
                ) from error
            raise
