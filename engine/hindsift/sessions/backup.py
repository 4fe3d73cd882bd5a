"""One zip with the library and the user's small files. Restoring adds to what is there."""

import json
import os
import platform
import re
import shutil
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock, Timeout

from hindsift.errors import InputError, StorageError, os_reason
from hindsift.i18n import tr
from hindsift.sessions.index.vector_writer import clear_vectors
from hindsift.sessions.repairs import last_repair, record_repair
from hindsift.sessions.restored_settings import restored_settings
from hindsift.sessions.store.damage import DamagedLibrary
from hindsift.sessions.store.database import FILE_NAME, Database, NewerLibrary
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.integrity import GARBAGE_ERRORS, is_sound
from hindsift.sessions.store.merging import merge_library
from hindsift.sessions.store.safety_copy import SafetyCopy
from hindsift.settings.store import Settings
from hindsift.system.state_folder import private_folder, write_atomically, write_failure

# Named one by one, so that no key, token, cache or model can ever slip in.
_SETTINGS_FILE = "settings.json"
_USER_FILES = (_SETTINGS_FILE, "window.json", "ratings/*.json")
_LARGEST_USER_FILE = 64 << 20
_SCRATCH = ".restoring"
_DRAFT_PREFIX = ".hindsift-backup-"
_DRAFT_NOTE = ".backing-up"  # names the folder of the backup that is being written


@dataclass(frozen=True, slots=True)
class Restored:
    sessions: int
    forgotten: int  # sessions of the backup that were forgotten since, and stay so
    set_aside: list[Path]  # settings and other files that were in the way, under their new names
    withheld: list[str]  # settings that grant permissions, which were left as they are
    damaged: bool  # some of the backup's text failed its checksum, and was left out


def write_backup(database: Database, target: Path) -> None:
    """Raises DamagedLibrary before it replaces anything."""
    home = database.home
    if os.path.exists(target):
        _refuse_unless_replaceable(target, home)
    try:
        with _draft_folder(home, target.parent) as scratch:
            snapshot, draft = scratch / FILE_NAME, scratch / "backup.zip"
            if not is_sound(database):
                raise DamagedLibrary
            with database.connection() as connection:
                connection.execute("VACUUM INTO ?", (str(snapshot),))
            _leave_out_vectors(snapshot)
            draft.touch(mode=0o600)
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.comment = _mark_of_losses(home)
                archive.write(snapshot, FILE_NAME)
                archive.getinfo(FILE_NAME).comment = platform.node().partition(".")[0].encode(errors="replace")
                for path in _user_files(home):
                    archive.write(path, path.relative_to(home).as_posix())
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise write_failure(target, error) from error


def restore_backup(
    database: Database, settings: Settings, source: Path, forgotten_too: bool, permissions_too: bool
) -> Restored:
    home, withheld = database.home, list[str]()
    with suppress(InputError):  # a damaged settings file is about to be replaced
        follow_exclusions(database, settings)
    with open_backup(source, home) as (backup, files):
        if _SETTINGS_FILE in files:
            ours = _settings_in(settings.path.read_bytes()) if settings.path.exists() else {}
            theirs = _settings_in(files[_SETTINGS_FILE])
            files[_SETTINGS_FILE], withheld = restored_settings(ours, theirs, permissions_too)
        # Settings first: what the backup excludes must not be shown for a moment.
        set_aside = [_replace(home / name, content) for name, content in files.items()]
        follow_exclusions(database, settings)
        merged, damaged = merge_library(backup, database, forgotten_too), not is_sound(backup)
    SafetyCopy(database).save_choices(fewer_forgotten=forgotten_too)
    if not damaged and (repair := last_repair(home)) and _predates_losses(source, home):
        record_repair(home, repair._replace(losses=[]))
    return Restored(merged.sessions, merged.forgotten, [path for path in set_aside if path], withheld, damaged)


@contextmanager
def open_backup(source: Path, home: Path) -> Iterator[tuple[Database, dict[str, bytes]]]:
    """Its library, unpacked in the state folder and brought up to date, and the contents of its other files."""
    with _scratch_folder(home) as scratch:
        try:
            with ZipFile(source) as archive:
                files = _read_user_files(archive)
                if archive.getinfo(FILE_NAME).file_size * 2 > shutil.disk_usage(home).free:
                    raise StorageError(
                        tr("There is not enough free space in {path} to restore this backup.", path=home)
                    )
                archive.extract(FILE_NAME, scratch)
        except (BadZipFile, KeyError, EOFError, zlib.error, RuntimeError) as error:
            raise _not_a_backup(source) from error
        except OSError as error:
            raise InputError(tr("Cannot restore {path}: {reason}.", path=source, reason=os_reason(error))) from error
        _check_library(scratch, source)
        with closing(Database(scratch)) as backup:
            yield backup, files


def maker_of(path: Path) -> str | None:
    """The name of the computer that made this backup, or empty if it does not say. None for any other file."""
    if path.is_file():  # opening a pipe would wait for ever
        with suppress(OSError, BadZipFile, KeyError, NotImplementedError, ValueError), ZipFile(path) as archive:
            return archive.getinfo(FILE_NAME).comment.decode(errors="replace")
    return None


def discard_unfinished_work(home: Path) -> None:
    """A backup or restore that was killed leaves a whole library behind, which may hold what is being forgotten."""
    if (home / _SCRATCH).exists():
        with suppress(Timeout), _scratch_folder(home, wait=False):
            pass
    if (home / _DRAFT_NOTE).exists():
        with suppress(Timeout), FileLock(home / "backup.lock", mode=0o600, blocking=False):
            _discard_draft(home)


@contextmanager
def _draft_folder(home: Path, parent: Path) -> Iterator[Path]:
    """Beside the backup, and noted in the state folder so that it is found after a crash."""
    folder = parent / f"{_DRAFT_PREFIX}{os.urandom(8).hex()}"
    with ExitStack() as cleanup:
        with suppress(OSError, StorageError):  # a library on a full or read-only disk is in most need of a backup
            cleanup.enter_context(FileLock(home / "backup.lock", mode=0o600))
            _discard_draft(home)
            write_atomically(home / _DRAFT_NOTE, os.fsencode(folder))
            cleanup.callback(_discard_draft, home)
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        folder.mkdir(mode=0o700)
        yield folder


def _leave_out_vectors(snapshot: Path) -> None:
    with closing(sqlite3.connect(snapshot, isolation_level=None)) as connection:
        connection.executescript("PRAGMA secure_delete = ON; PRAGMA journal_mode = OFF")  # zeros take no room in a zip
        clear_vectors(connection)


def _discard_draft(home: Path) -> None:
    with suppress(FileNotFoundError):
        folder = Path(os.fsdecode((home / _DRAFT_NOTE).read_bytes()))
        if folder.name.startswith(_DRAFT_PREFIX):
            shutil.rmtree(folder, ignore_errors=True)
        (home / _DRAFT_NOTE).unlink()


@contextmanager
def _scratch_folder(home: Path, wait: bool = True) -> Iterator[Path]:
    folder = home / _SCRATCH
    with FileLock(home / "restore.lock", mode=0o600, blocking=wait):
        shutil.rmtree(folder, ignore_errors=True)
        try:
            yield private_folder(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _refuse_unless_replaceable(path: Path, home: Path) -> None:
    with suppress(OSError, BadZipFile):
        if path.is_file() and not path.stat().st_size:
            return
        with ZipFile(path) as archive:
            if FILE_NAME in archive.namelist():
                if not _predates_losses(path, home):
                    return
                raise InputError(
                    tr(
                        "{path} may hold text that the library has lost to damage. Restore it first, or name a new "
                        "file.",
                        path=path,
                    )
                )
    raise InputError(tr("{path} exists and is not an earlier backup. Name a new file.", path=path))


def _predates_losses(backup: Path, home: Path) -> bool:
    with ZipFile(backup) as archive:
        return _mark_of_losses(home) not in (b"", archive.comment)


def _mark_of_losses(home: Path) -> bytes:
    """The same in all backups that lack what the last repair could not save. Empty if it saved everything."""
    repair = last_repair(home)
    return b"made after the repair at %d" % repair.time_ms if repair and repair.losses else b""


def _settings_in(content: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(values := json.loads(content), dict):
            return values
    return {}


def _check_library(folder: Path, source: Path) -> None:
    try:
        with closing(Database(folder)) as backup, backup.connection() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _not_a_backup(source)
    except NewerLibrary as error:
        raise InputError(
            tr("{path} was made by a newer Hindsift. Update Hindsift to restore it.", path=source)
        ) from error
    except GARBAGE_ERRORS as error:
        raise _not_a_backup(source) from error


def _user_files(home: Path) -> Iterator[Path]:
    return (path for pattern in _USER_FILES for path in sorted(home.glob(pattern)) if path.is_file())


def _read_user_files(archive: ZipFile) -> dict[str, bytes]:
    return {
        entry.filename: archive.read(entry)
        for entry in archive.infolist()
        if entry.file_size <= _LARGEST_USER_FILE and _is_user_file(entry.filename)
    }


def _is_user_file(name: str) -> bool:
    return any(re.fullmatch(re.escape(pattern).replace(r"\*", r"\w[\w.-]*"), name) for pattern in _USER_FILES)


def _replace(path: Path, content: bytes) -> Path | None:
    """Returns where the file that was in the way is now."""
    aside = None
    if path.is_file() and (present := path.read_bytes()) != content:
        aside = path.with_name(f"{path.name}.before-{time.time_ns() // 1_000_000}")
        write_atomically(aside, present)
    write_atomically(path, content)
    return aside


def _not_a_backup(path: Path) -> InputError:
    return InputError(tr("{path} is not a Hindsift backup, or is damaged. Nothing was changed.", path=path))
