"""Following a task from any process: its progress, and the points at which it can be stopped."""

import sqlite3
import time
from collections.abc import Callable
from enum import StrEnum

from hindsift.sessions.records import OnProgress, Progress
from hindsift.sessions.store.database import Database, read_note, write_note

_PUBLISH_SECONDS = 0.25
_ABANDONED_SECONDS = 15


class Task(StrEnum):
    ERASE = "erase"
    REMOVE = "remove"
    CLEAR = "clear"
    REBUILD = "rebuild"
    SYNC = "sync"
    CATCH_UP = "catch_up"
    READ = "read"  # the light part of catching up, without the index
    EMBED = "embed"
    CHECK = "check"  # every checksum; it needs no lock


ERASING = (Task.ERASE, Task.REMOVE, Task.CLEAR)


class Monitor:
    def __init__(self, database: Database, check: Callable[[], None], on_progress: OnProgress | None = None) -> None:
        """`check` is called often, outside any transaction, and raises Cancelled to stop the task."""
        self._database, self._check, self._on_progress = database, check, on_progress
        self._last = time.monotonic()
        self._published = self.reported = False

    def check(self) -> None:
        self._check()

    def is_set(self) -> bool:
        self._check()
        return False

    def report(self, progress: Progress) -> None:
        self.reported = True
        if self._on_progress:
            self._on_progress(progress)
        if time.monotonic() - self._last > _PUBLISH_SECONDS:
            self._publish([time.time(), progress.stage, progress.done, progress.total])
        self._check()

    def finish(self) -> None:
        if self._published:
            self._publish(None)

    def _publish(self, value: object) -> None:
        self._last, self._published = time.monotonic(), True
        with self._database.connection() as connection:
            write_note(connection, "progress", value)


def published_progress(connection: sqlite3.Connection) -> Progress | None:
    moment, *progress = read_note(connection, "progress") or [0]
    return Progress(*progress) if time.time() - moment < _ABANDONED_SECONDS else None
