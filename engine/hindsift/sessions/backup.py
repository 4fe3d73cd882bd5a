"""One zip with the library and the user's small files. Restoring adds to what is there."""

import os
import re
import shutil
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from filelock import FileLock, Timeout

from hindsift.errors import InputError, StorageError, os_reason
from hindsift.i18n import tr
from hindsift.sessions.records import Restored
from hindsift.sessions.store.database import FILE_NAME, Database, NewerLibrary
from hindsift.sessions.store.merging import merge_library
from hindsift.system.state_folder import private_folder, write_atomically, write_failure

# Named one by one, so that no key, token, cache or model can ever slip in.
_USER_FILES = ("settings.json", "window.json", "ratings/*.json")
_LARGEST_USER_FILE = 64 << 20
_SCRATCH = ".restoring"


def write_backup(database: Database, target: Path) -> None:
    home = database.path.parent
    if os.path.exists(target) and not _may_be_replaced(target):
        raise InputError(tr("{path} exists and is not an earlier backup. Name a new file.", path=target))
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".hindsift-backup-") as scratch:
            snapshot, draft = Path(scratch, FILE_NAME), Path(scratch, "backup.zip")
            with database.connection() as connection:
                connection.execute("VACUUM INTO ?", (str(snapshot),))
            draft.touch(mode=0o600)
            with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                archive.write(snapshot, FILE_NAME)
                for path in _user_files(home):
                    archive.write(path, path.relative_to(home).as_posix())
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise write_failure(target, error) from error


def restore_backup(database: Database, source: Path, forgotten_too: bool) -> Restored:
    home = database.path.parent
    try:
        with ZipFile(source) as archive, _scratch_folder(home) as scratch:
            # All is read and checked before anything changes.
            files = _read_user_files(archive)
            if archive.getinfo(FILE_NAME).file_size * 2 > shutil.disk_usage(home).free:
                raise StorageError(tr("There is not enough free space in {path} to restore this backup.", path=home))
            archive.extract(FILE_NAME, scratch)
            _check_library(scratch, source)
            with closing(Database(scratch)) as backup:
                sessions, forgotten = merge_library(backup, database, forgotten_too)
    except (BadZipFile, KeyError, EOFError, zlib.error, RuntimeError) as error:
        raise _not_a_backup(source) from error
    except OSError as error:
        raise InputError(tr("Cannot restore {path}: {reason}.", path=source, reason=os_reason(error))) from error
    set_aside = [_replace(home / name, content) for name, content in files.items()]
    return Restored(sessions, forgotten, [path for path in set_aside if path])


def discard_unfinished_restore(home: Path) -> None:
    """One that was killed leaves a whole library behind, which may hold what is being forgotten."""
    if (home / _SCRATCH).exists():
        with suppress(Timeout), _scratch_folder(home, wait=False):
            pass


@contextmanager
def _scratch_folder(home: Path, wait: bool = True) -> Iterator[Path]:
    folder = home / _SCRATCH
    with FileLock(home / "restore.lock", mode=0o600, blocking=wait):
        shutil.rmtree(folder, ignore_errors=True)
        try:
            yield private_folder(folder)
        finally:
            shutil.rmtree(folder, ignore_errors=True)


def _may_be_replaced(path: Path) -> bool:
    with suppress(OSError, BadZipFile):
        if path.is_file() and not path.stat().st_size:
            return True
        with ZipFile(path) as archive:
            return FILE_NAME in archive.namelist()
    return False


def _check_library(folder: Path, source: Path) -> None:
    try:
        with closing(Database(folder)) as backup, backup.connection() as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _not_a_backup(source)
    except NewerLibrary as error:
        raise InputError(
            tr("{path} was made by a newer Hindsift. Update Hindsift to restore it.", path=source)
        ) from error
    except StorageError as error:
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
