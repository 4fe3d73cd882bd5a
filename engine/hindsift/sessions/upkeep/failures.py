"""A failure of upkeep is logged for the developer, and kept for `status` and the window until work succeeds again."""

import sqlite3
from contextlib import suppress

from hindsift.errors import HindsiftError, StorageError
from hindsift.i18n import pack_message, tr
from hindsift.sessions.store.damage import DamagedLibrary, request_repair
from hindsift.sessions.store.database import Database, advance_revision, read_note, write_note
from hindsift.sessions.store.integrity import is_sound
from hindsift.system import error_log

LAST_ERROR = "last_error"


def record_failure(database: Database, error: Exception) -> HindsiftError:
    """Returns the error to raise in its place. An unexpected one may only be how damage shows."""
    if isinstance(error, HindsiftError):
        shown = error
    else:
        with suppress(StorageError):
            if not is_sound(database):
                request_repair(database.home)
                return DamagedLibrary()
        shown = StorageError(
            tr(
                "Indexing failed with an unexpected {kind}, and is tried again later. {path} says where.",
                kind=type(error).__name__,
                path=database.home / error_log.FILE_NAME,
            )
        )
    error_log.log_error(database.home, error, "indexer")
    note_error(database, pack_message(shown.message))
    return shown


def note_error(database: Database, problem: str | None) -> None:
    # On a full disk this fails too, and the first error is the one to tell.
    with suppress(StorageError, sqlite3.Error, ValueError), database.connection() as connection:
        if read_note(connection, LAST_ERROR) != problem:
            write_note(connection, LAST_ERROR, problem)
            advance_revision(connection)
