"""Repairing a damaged or lost library: a new one is built aside and then takes its place.

It is filled from the logs, then from the safety copy, then from what SQLite can still read. Until the swap nothing
is changed, so a repair can be killed and done again.
"""

import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock

from hindsift.errors import Cancelled, StorageError
from hindsift.i18n import tr
from hindsift.sessions.citations import session_tag
from hindsift.sessions.index.manifest import verify_part
from hindsift.sessions.index.schema import all_parts, index_folder
from hindsift.sessions.options import PAUSED
from hindsift.sessions.read_rules import reading_settings
from hindsift.sessions.records import SyncCounts
from hindsift.sessions.repairs import Loss, Repair, last_repair, record_repair
from hindsift.sessions.store.choices import FORGETTING_TABLES, add_rows, delete_marks_of_forgotten, forgotten_tags
from hindsift.sessions.store.copy_events import StoredCopy
from hindsift.sessions.store.damage import DamagedLibrary, end_repair, is_repair_due, request_repair
from hindsift.sessions.store.database import FILE_NAME, Database, write_note
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.families import is_forgotten
from hindsift.sessions.store.integrity import GARBAGE_ERRORS, is_sound
from hindsift.sessions.store.merging import merge_copies
from hindsift.sessions.store.safety_copy import SafetyCopy, SafetyFiles, has_lost_sessions
from hindsift.sessions.store.salvage import FormerSession, Salvage
from hindsift.sessions.store.schema import VERSION
from hindsift.sessions.upkeep.ingest import Ingest
from hindsift.sessions.upkeep.locks import try_to_acquire, upkeep_lock
from hindsift.sessions.upkeep.scan import scan_sources
from hindsift.settings.store import Settings
from hindsift.system.state_folder import write_failure

_DRAFT_FOLDER = ".repairing"
_DAMAGED_FILE = "library.damaged.sqlite"
_POLL_SECONDS = 0.05


def is_damaged(database: Database) -> bool:
    """By a full check, and by comparison with the safety copy."""
    if not (is_sound(database) and _has_readable_parts(database)):
        return True
    files = SafetyFiles(database.home)
    # Read before the library, which may only have gained by then.
    forgotten, saved = forgotten_tags(files.choices() or {}), set(files.sessions())
    with database.reading() as connection:
        if not forgotten <= {tag for (tag,) in connection.execute("SELECT tag FROM forgotten")}:
            return True
        return has_lost_sessions(connection, saved) and has_lost_sessions(connection, saved & files.sessions().keys())


def check_everything(database: Database, settings: Settings) -> None:
    """Verify every checksum of the library, the index and the safety copy.

    Raises DamagedLibrary. Damage to the other two is only noted, for the next upkeep to mend.
    """
    if is_damaged(database):
        request_repair(database.home)
        raise DamagedLibrary
    with database.connection() as connection:
        parts = all_parts(connection)
    for part in parts:
        verify_part(index_folder(settings) / part.name, part.manifest)
    with suppress(StorageError):  # as on a read-only disk
        SafetyCopy(database).review(checksums=True)


def await_repair(settings: Settings, is_cancelled: Callable[[], bool] = lambda: False) -> None:
    """Returns once the library has been checked and, if need be, repaired, here or by the holder of the lock."""
    lock = upkeep_lock(settings.home)
    request_repair(settings.home)
    while not try_to_acquire(lock):
        if not is_repair_due(settings.home):
            return
        if is_cancelled():
            raise Cancelled(tr("Indexing was cancelled."))
        time.sleep(_POLL_SECONDS)
    try:
        repair_if_damaged(settings)
    finally:
        lock.release()


def repair_if_damaged(settings: Settings) -> None:
    """For the holder of the lock."""
    home = settings.home
    try:
        if not _passes_check(home):
            _repair(settings)
        end_repair(home)
    except OSError as error:
        raise write_failure(home, error) from error
    finally:
        shutil.rmtree(home / _DRAFT_FOLDER, ignore_errors=True)


def discard_repair_leftovers(home: Path) -> None:
    """They may hold text that is being erased. For the holder of the lock."""
    shutil.rmtree(home / _DRAFT_FOLDER, ignore_errors=True)
    for path in home.glob(f"{_DAMAGED_FILE}*"):
        path.unlink()


def _has_readable_parts(database: Database) -> bool:
    try:
        with database.connection() as connection:
            all_parts(connection)
    except GARBAGE_ERRORS:
        return False
    return True


def _passes_check(home: Path) -> bool:
    try:
        with closing(Database(home)) as database:
            return not is_damaged(database)
    except GARBAGE_ERRORS:
        return False


def _repair(settings: Settings) -> None:
    from hindsift.sessions.index.writer import remove_parts

    home, files = settings.home, SafetyFiles(settings.home)
    shutil.rmtree(home / _DRAFT_FOLDER, ignore_errors=True)
    with closing(Salvage(home / FILE_NAME)) as salvage:
        if salvage.version() != VERSION and not files.folder.exists():
            end_repair(home)
            raise _beyond_repair(home / FILE_NAME)
        with closing(Database(home / _DRAFT_FOLDER)) as draft:
            former = salvage.sessions()
            _begin(draft, settings, files, salvage, former)
            _read_logs(draft, settings, salvage)
            saved = _add_saved_and_salvaged(draft, files, salvage)
            losses = _losses(draft, {each.tag: each for each in (*saved, *former)}.values())
        # A loss that the user has not dealt with still protects the backups.
        earlier = last_repair(home)
        unmended = list(dict.fromkeys([*(earlier.losses if earlier else []), *losses]))
        record_repair(home, Repair(time.time_ns() // 1_000_000, unmended))
        remove_parts(index_folder(settings))
        _swap(home, salvage, keep_damaged=bool(losses) and not salvage.was_erasing())


def _begin(
    draft: Database, settings: Settings, files: SafetyFiles, salvage: Salvage, former: list[FormerSession]
) -> None:
    """Give the new library the user's choices, before any session reaches it."""
    saved, salvaged = files.choices(), salvage.choices()
    with draft.writing() as connection:
        for table, rows in (saved or salvaged).items():
            add_rows(connection, table, rows)
        for table in FORGETTING_TABLES:
            with suppress(*GARBAGE_ERRORS):
                add_rows(connection, table, salvaged[table])
        delete_marks_of_forgotten(connection)
        connection.execute("DELETE FROM notes WHERE NOT json_valid(value)")
        connection.executemany("INSERT INTO unsaved (tag) VALUES (?)", [(tag,) for tag in files.sessions()])
        # Neither a revision nor a session's number may mean something else to a process that is running.
        connection.execute("UPDATE state SET revision = ?", (time.time_ns() // 1_000_000,))
        connection.execute("INSERT INTO sqlite_sequence VALUES ('sessions', ?)", (_last_number(former),))
        write_note(connection, "rules", reading_settings(settings))
    follow_exclusions(draft, settings, durable=False)


def _last_number(former: list[FormerSession]) -> int:
    """Searches keep arrays by session number, so one that is implausibly large is taken for damage."""
    return max((each.number for each in former if each.number < 1000 * len(former)), default=0)


def _read_logs(draft: Database, settings: Settings, salvage: Salvage) -> None:
    scan = scan_sources(draft)
    if settings.get(PAUSED):
        known = salvage.log_paths()
        scan.changed = [each for each in scan.changed if os.fsencode(each.log.location) in known]
    for _ in Ingest(draft, settings, scan, SyncCounts()).steps():
        pass


def _add_saved_and_salvaged(draft: Database, files: SafetyFiles, salvage: Salvage) -> list[FormerSession]:
    """Returns the sessions that the safety copy knew, with the steps that it lacks counted in."""
    unsaved, saved = salvage.unsaved_tags(), []
    complete = set()  # sessions of which the damaged library can have nothing more

    def saved_copies() -> Iterator[StoredCopy]:
        for tag, path in files.sessions().items():
            if copies := files.copies(path):
                yield from copies
                events = max(len(copy.entries) + copy.omitted_steps for copy in copies)
                saved.append(FormerSession(0, tag, copies[0].format, copies[0].facts.id, events))
                if files.has_steps(path) and tag not in unsaved and all(copy.is_whole() for copy in copies):
                    complete.add(tag)

    merge_copies(draft, saved_copies())
    for copy in salvage.copies(complete):
        with suppress(*GARBAGE_ERRORS):
            merge_copies(draft, [copy])
    return saved


def _losses(draft: Database, former: Iterable[FormerSession]) -> list[Loss]:
    with draft.reading() as connection:
        events = dict(connection.execute("SELECT tag, length + step_count FROM sessions"))
        losses = []
        for each in former:
            tags = each.tag, session_tag(each.source, each.id)  # they differ if one of them is damaged
            missing = each.events - max(events.get(tag, 0) for tag in tags)
            if missing > 0 and not any(is_forgotten(connection, tag) for tag in tags):
                losses.append(Loss(f"{each.source}:{each.id}", missing))
        return losses


def _swap(home: Path, salvage: Salvage, keep_damaged: bool) -> None:
    """A crash in between leaves no library file, which is repaired like a lost one."""
    path, draft = home / FILE_NAME, home / _DRAFT_FOLDER / FILE_NAME
    with draft.open("ab") as file:
        os.fsync(file.fileno())
    if os.name == "nt":
        salvage.close()  # Windows moves no file that is open
    with FileLock(path.with_suffix(".lock"), mode=0o600):
        for suffix in ("", "-wal", "-shm"):
            old = Path(f"{path}{suffix}")
            if keep_damaged and old.exists():
                old.replace(home / f"{_DAMAGED_FILE}{suffix}")
            old.unlink(missing_ok=True)
        draft.replace(path)


def _beyond_repair(path: Path) -> StorageError:
    return StorageError(
        tr(
            "{path} is damaged or is not a Hindsift library. Move it away, and Hindsift starts a new one, "
            "into which you can restore a backup.",
            path=path,
        )
    )
