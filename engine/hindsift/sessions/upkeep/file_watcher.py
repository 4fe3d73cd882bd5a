"""Which paths in the sources have changed, as the system reports them."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import watchfiles

from hindsift.sessions.store.database import Database

_SETTLE_MS = 200  # also how often the watcher wakes while nothing happens
_LONGEST_DELAY_MS = 150
_FIRST_BATCH_MS = 1000
_MOST_POLLED = 50
_RECENT_NS = 3600 * 10**9


def library_stamp(database: Database) -> list[tuple[int, int, int]]:
    """Changes whenever any process writes to the library. Far cheaper than a query."""
    stamp = []
    for suffix in ("", "-wal"):
        with suppress(OSError):
            status = os.stat(f"{database.path}{suffix}")
            stamp.append((status.st_ino, status.st_size, status.st_mtime_ns))
    return stamp


class Changes:
    def __init__(self) -> None:
        self.waiting = threading.Event()
        self.failed = False  # as when the system's limit on watches is reached
        self._paths: set[str] = set()
        self._lock = threading.Lock()
        self._watched: frozenset[Path] = frozenset()
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._polled: dict[bytes, tuple[int, int]] = {}

    def follow(self, roots: Iterable[Path]) -> bool:
        """Watch those of the roots that exist. True if that is a change, around which events may be missed."""
        present = frozenset(root for root in roots if os.path.exists(root))
        if present == self._watched:
            return False
        self._stop.set()
        self._watched, self._stop, self.failed = present, threading.Event(), False
        if present:
            thread = threading.Thread(target=self._watch, args=(present, self._stop), daemon=True)
            thread.start()
            self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        return True

    def close(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()

    def poll_recent_logs(self, database: Database) -> None:
        """Network drives report nothing, and Windows and macOS may be silent about a file until it is closed."""
        with database.connection() as connection:
            recent = connection.execute(
                "SELECT path, size, modified_ns FROM logs WHERE modified_ns > ? ORDER BY modified_ns DESC LIMIT ?",
                (time.time_ns() - _RECENT_NS, _MOST_POLLED),
            ).fetchall()
        before, self._polled = self._polled, {}
        for path, size, modified_ns in recent:
            with suppress(OSError):
                status = os.stat(path)
                stamp = self._polled[path] = status.st_size, status.st_mtime_ns
                if stamp not in ((size, modified_ns), before.get(path)):
                    self._add([os.fsdecode(path)])

    def take(self) -> set[str]:
        with self._lock:
            paths, self._paths = self._paths, set()
            self.waiting.clear()
        return paths

    def _watch(self, roots: frozenset[Path], stop: threading.Event) -> None:
        batches = watchfiles.watch(
            *roots,
            watch_filter=None,
            step=_SETTLE_MS,
            debounce=_LONGEST_DELAY_MS,
            stop_event=stop,
            rust_timeout=_FIRST_BATCH_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        try:
            for count, batch in enumerate(batches):
                # What happened while the watches were being set up was not reported.
                self._add([path for _, path in batch] if count else map(str, roots))
        except (OSError, RuntimeError):
            self.failed = True

    def _add(self, paths: Iterable[str]) -> None:
        with self._lock:
            self._paths.update(paths)
            if self._paths:
                self.waiting.set()
