"""The safety copy: what cannot be read again, in checksummed files beside the library.

One file holds the user's choices, and one each session that outlives its log. A file gives way only to a newer
version whose checksums have been verified, and is deleted only when the library records that its session went.

A session whose log is still there has its talk saved. Its steps are most of the bytes, so they are added when they
are few, when the log is about to expire, and at the latest when it has gone.

A session's file holds its blobs as the library does, then its copies with the place of each blob, then their length.
"""

import math
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import msgspec
from filelock import FileLock

from hindsift.sessions.store.choices import Choices, forgotten_tags, read_choices
from hindsift.sessions.store.copy_events import WORTH_KEEPING, LazyBlobs, StoredCopy, read_copy
from hindsift.sessions.store.damage import DamagedLibrary
from hindsift.sessions.store.database import Database, write_note
from hindsift.sessions.store.safety_schema import SAVED_AT, safety_folder
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.sessions.store.texts import DamagedText, pack, unpack
from hindsift.system.state_folder import private_folder, write_failure

_CHOICES, _DRAFT = "choices", "draft"
_WHOLE, _TALK = ".whole", ".talk"
_FEW_STEP_BYTES = 1 << 15  # compressed
_DAY_NS = 86_400 * 10**9
# Agents delete logs after 30 days. One that is much older shows that the user has turned that off.
_EXPIRING_DAYS = 23, 45
_SESSIONS_AT_ONCE = 100
_LENGTH_BYTES = 8

_Spans = dict[int, tuple[int, int]]  # the start and size of each blob in a file

_SAVED_COPIES = f"""
SELECT tag, copies.id, log IS NULL OR imported, coalesce(modified_ns BETWEEN :oldest AND :newest, 0)
FROM sessions CROSS JOIN copies ON session = number
LEFT JOIN sources ON sources.id = copies.source LEFT JOIN logs ON logs.id = log
WHERE {WORTH_KEEPING} AND (log IS NULL OR keep OR imported)
"""
_STEP_BYTES = """
SELECT total(length(content)) FROM blobs
WHERE id IN (SELECT block FROM steps WHERE copy = :copy UNION SELECT image FROM steps WHERE copy = :copy)
"""
_UNSAVED = "SELECT stamp, tag FROM unsaved LEFT JOIN sessions USING (tag) WHERE {condition} ORDER BY kept DESC, stamp"
_TRAILS_AND_GONE = f"number IS NULL OR source = '{TRAIL_SOURCE}'"
_WITHOUT_A_LOG = f"""
number IS NULL OR EXISTS (SELECT 1 FROM copies WHERE session = number AND log IS NULL AND {WORTH_KEEPING})
"""


class SafetyFiles:
    """Reading needs neither the library nor a lock. A damaged file reads as None."""

    def __init__(self, home: Path) -> None:
        self.folder = safety_folder(home)

    def choices(self) -> Choices | None:
        try:
            return msgspec.msgpack.decode(unpack((self.folder / _CHOICES).read_bytes()), type=Choices)
        except (OSError, DamagedText, msgspec.DecodeError):
            return None

    def sessions(self) -> dict[int, Path]:
        """Their files, by tag."""
        paths = [path for suffix in (_TALK, _WHOLE) for path in self.folder.glob("[0-9a-f]" * 14 + suffix)]
        return {int(path.stem, 16): path for path in paths}

    def copies(self, path: Path) -> list[StoredCopy] | None:
        """Their blobs may still be damaged: see `is_whole`."""
        try:
            end = path.stat().st_size - _LENGTH_BYTES
            length = min(int.from_bytes(_read(path, end, _LENGTH_BYTES)), end)
            listing = unpack(_read(path, end - length, length))
            saved = msgspec.msgpack.decode(listing, type=list[tuple[StoredCopy, _Spans]])
        except (OSError, DamagedText, msgspec.DecodeError):
            return None
        for copy, spans in saved:
            copy.blobs = LazyBlobs(spans, partial(_read_blob, path, spans))
        return [copy for copy, _ in saved]

    def is_whole(self, path: Path) -> bool:
        copies = self.copies(path)
        return copies is not None and all(copy.is_whole() for copy in copies)

    @staticmethod
    def has_steps(path: Path) -> bool:
        return path.suffix == _WHOLE


class SafetyCopy:
    """For any thread or process. Every method raises DamagedLibrary rather than save damage."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._files = SafetyFiles(database.home)

    def save_user_changes(self) -> None:
        """Choices and trails, and the removal of sessions that have gone."""
        self.save_choices()
        self._save_sessions(_TRAILS_AND_GONE)

    def save_irreplaceable(self, check: Callable[[], object], until: float = math.inf) -> None:
        self._save_sessions(_WITHOUT_A_LOG, check, until)

    def save_all(self, check: Callable[[], object], until: float = math.inf) -> None:
        """`check` is called often and may raise. What is left at the monotonic time `until` stays due."""
        self.save_choices()
        self.review()
        if self._save_sessions("1", check, until):
            with self._database.connection() as connection:
                write_note(connection, SAVED_AT, time.time())

    def save_choices(self, fewer_forgotten: bool = False) -> None:
        """`fewer_forgotten` says that the user has brought sessions back."""
        with self._locked(), self._database.reading() as connection:
            choices, saved = read_choices(connection), self._files.choices()
            if choices == saved:
                return
            if not (fewer_forgotten or forgotten_tags(saved or {}) <= forgotten_tags(choices)):
                raise DamagedLibrary
            self._write(_CHOICES, [pack(msgspec.msgpack.encode(choices))], flush=True)

    def review(self, checksums: bool = False) -> None:
        """Have those sessions saved again whose files are missing or damaged, or lack steps that may soon be lost."""
        with self._locked(), self._database.reading() as connection:
            files = self._files.sessions()
            if has_lost_sessions(connection, set(files)):
                raise DamagedLibrary
            rows = connection.execute(_SAVED_COPIES, _expiring_times()).fetchall()
            wanted = {tag for tag, *_ in rows}
            at_risk = {tag for tag, _, is_only_copy, expiring in rows if is_only_copy or expiring}
            due = wanted ^ files.keys()
            due |= {tag for tag in at_risk & files.keys() if not self._files.has_steps(files[tag])}
            if checksums:
                due |= {tag for tag, path in files.items() if not self._files.is_whole(path)}
        if due:
            with self._database.writing() as connection:
                connection.executemany("INSERT OR IGNORE INTO unsaved (tag) VALUES (?)", [(tag,) for tag in due])

    def _save_sessions(
        self, condition: str, check: Callable[[], object] = lambda: None, until: float = math.inf
    ) -> bool:
        with self._database.connection() as connection:
            waiting = connection.execute(_UNSAVED.format(condition=condition)).fetchall()
        for start in range(0, len(waiting), _SESSIONS_AT_ONCE):
            check()
            saved = []
            with self._locked():
                for stamp, tag in waiting[start : start + _SESSIONS_AT_ONCE]:
                    self._save_session(tag)
                    saved.append((stamp,))
                    if time.monotonic() > until:
                        break
            with self._database.writing() as connection:
                connection.executemany("DELETE FROM unsaved WHERE stamp = ?", saved)
            if time.monotonic() > until:
                return start + len(saved) == len(waiting)
        return True

    def _save_session(self, tag: int) -> None:
        with self._database.reading() as connection:
            rows = connection.execute(f"{_SAVED_COPIES} AND tag = :tag", _expiring_times() | {"tag": tag}).fetchall()
            is_irreplaceable = any(is_only_copy for _, _, is_only_copy, _ in rows)
            with_steps = is_irreplaceable or all(
                expiring or connection.execute(_STEP_BYTES, {"copy": copy}).fetchone()[0] <= _FEW_STEP_BYTES
                for _, copy, _, expiring in rows
            )
            copies = [read_copy(connection, copy, with_steps) for _, copy, _, _ in rows]
            if not all(copy.is_whole() for copy in copies):
                raise DamagedLibrary
            suffix = _WHOLE if with_steps else _TALK
            if copies:
                self._write(f"{tag:014x}{suffix}", _pieces_of_file(copies), flush=is_irreplaceable)
        for outdated in {_WHOLE, _TALK} - ({suffix} if copies else set()):
            (self._files.folder / f"{tag:014x}{outdated}").unlink(missing_ok=True)

    def _write(self, name: str, pieces: Iterable[bytes], flush: bool) -> None:
        """A file that is not flushed to the disk can be made again from its log after a power cut."""
        draft = self._files.folder / _DRAFT
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.writelines(pieces)
            if flush:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(draft.with_name(name))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        folder = private_folder(self._files.folder)
        try:
            with FileLock(self._database.home / "safety.lock", mode=0o600):
                (folder / _DRAFT).unlink(missing_ok=True)  # left by a crash
                yield
        except OSError as error:
            raise write_failure(folder, error) from error


def has_lost_sessions(connection: sqlite3.Connection, saved: set[int]) -> bool:
    """Whether one of these tags has left the library without a record of that."""
    return not saved <= {tag for (tag,) in connection.execute("SELECT tag FROM sessions UNION SELECT tag FROM unsaved")}


def _pieces_of_file(copies: list[StoredCopy]) -> Iterator[bytes]:
    spans: _Spans = {}
    start = 0
    for copy in copies:
        for blob in sorted(set(copy.blobs).difference(spans)):
            yield (content := copy.blobs[blob])
            spans[blob], start = (start, len(content)), start + len(content)
    saved = [(copy.without_blobs(), {blob: spans[blob] for blob in copy.blobs}) for copy in copies]
    yield (listing := pack(msgspec.msgpack.encode(saved)))
    yield len(listing).to_bytes(_LENGTH_BYTES)


def _read_blob(path: Path, spans: _Spans, blob: int) -> bytes:
    try:
        return _read(path, *spans[blob])
    except OSError as error:
        raise LookupError(blob) from error


def _read(path: Path, start: int, size: int) -> bytes:
    with path.open("rb") as file:
        file.seek(start)
        return file.read(size)


def _expiring_times() -> dict[str, int]:
    now, (fewest_days, most_days) = time.time_ns(), _EXPIRING_DAYS
    return {"oldest": now - most_days * _DAY_NS, "newest": now - fewest_days * _DAY_NS}
