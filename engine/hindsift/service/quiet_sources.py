"""Which large sources are certain not to have changed, so that a command need not list their thousands of logs."""

import os
import re
import sys
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep.file_watcher import library_stamp
from hindsift.sessions.upkeep.scan import Root, SourceScan, roots_of, scan_sources

LARGE_SOURCE_LOGS = 300  # fewer are listed in two milliseconds
_TRUSTED_SECONDS = 300
_LATEST_LOGS = 10  # looked at anyway, since a log may be a link to where nothing is watched
_BARRIER_MS = 50
_REPORTING_FILE_SYSTEMS = {"ext2", "ext3", "ext4", "xfs", "btrfs", "f2fs", "zfs", "bcachefs", "tmpfs", "overlay"}


class QuietSources:
    """For one thread at a time.

    Linux reports changes in order. So once a touch of `marker` is reported, so is all that was written before it.
    """

    def __init__(self, database: Database, marker: str) -> None:
        self._database, self._marker = database, marker
        self._events: Generator[set[tuple[object, str]], None, None] | None = None
        self._watched: object = None
        self._large: set[int] = set()
        self._latest: list[bytes] = []
        self._stamp: object = None
        self._quiet_state: object = None
        self._scanned = 0.0

    def scan(self) -> SourceScan:
        """The same as `scan_sources`."""
        roots = roots_of(self._database)
        if (stamp := library_stamp(self._database)) != self._stamp:
            self._stamp = stamp
            self._choose(roots)
        large = [root for root in roots if root.id in self._large]
        places = [(str(path), _inode(path)) for root in large for path in root.watched()]
        is_silent = self._is_silent(places)
        annotations = [root.format.annotations(root.path) for root in large]
        state = stamp, annotations, list(map(_log_stamp, self._latest))
        if is_silent and state == self._quiet_state and time.time() - self._scanned < _TRUSTED_SECONDS:
            return scan_sources(self._database, [str(root.path) for root in roots if root.id not in self._large])
        self._quiet_state, self._scanned = None, time.time()
        if not (scan := scan_sources(self._database)):
            self._quiet_state = state
        return scan

    def close(self) -> None:
        if self._events:
            self._events.close()
        self._events = self._watched = None

    def _choose(self, roots: list[Root]) -> None:
        with self._database.connection() as connection:
            counts = dict(connection.execute("SELECT source, count(*) FROM logs GROUP BY source"))
            latest = connection.execute("SELECT path FROM logs ORDER BY modified_ns DESC LIMIT ?", (_LATEST_LOGS,))
            self._latest = [path for (path,) in latest]
        self._large = {
            root.id
            for root in roots
            if counts.get(root.id, 0) >= LARGE_SOURCE_LOGS
            and not root.problem
            and all(map(_reports_changes, root.watched()))
        }

    def _is_silent(self, places: list[tuple[str, int]]) -> bool:
        """Whether nothing has been reported since the last call."""
        try:
            if places != self._watched:
                self._watch(places)
            elif self._events:
                os.utime(self._marker)
                reported: set[str] = set()
                while self._marker not in reported:
                    if not (batch := next(self._events)):
                        raise TimeoutError
                    reported.update(path for _, path in batch)
                return reported == {self._marker}
        except TimeoutError:  # the touch, reported late, would be taken for the next one
            self.close()
        except (OSError, RuntimeError):  # as when the system's limit on watches is reached
            self.close()
            self._watched = places
        return False

    def _watch(self, places: list[tuple[str, int]]) -> None:
        self.close()
        self._watched = places
        if present := [path for path, inode in places if inode]:
            import watchfiles

            self._events = watchfiles.watch(  # type: ignore[assignment]
                self._marker,
                *present,
                watch_filter=None,
                step=0,
                debounce=0,
                rust_timeout=_BARRIER_MS,
                yield_on_timeout=True,
                force_polling=False,
            )
            assert self._events
            next(self._events)  # sets the watches


def _inode(path: Path) -> int:
    with suppress(OSError):
        return os.stat(path).st_ino
    return 0


def _log_stamp(path: bytes) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None


def _reports_changes(path: Path) -> bool:
    """Network drives do not."""
    if sys.platform != "linux":
        return False
    real, kinds = path.resolve(), {}
    with suppress(OSError):
        for line in os.fsdecode(Path("/proc/self/mounts").read_bytes()).splitlines():
            _, place, kind, *_ = line.split(" ")
            kinds[Path(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), place))] = kind
    own = next((kinds[folder] for folder in (real, *real.parents) if folder in kinds), None)
    return {own, *(kind for place, kind in kinds.items() if place.is_relative_to(real))} <= _REPORTING_FILE_SYSTEMS
