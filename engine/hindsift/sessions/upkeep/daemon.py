"""Upkeep in the background: one thread reads what changes, and another makes vectors and checks the library daily."""

import atexit
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from hindsift.errors import Cancelled, HindsiftError, StorageError
from hindsift.sessions.index.vector_writer import vectors_due
from hindsift.sessions.options import PAUSED
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due, request_repair
from hindsift.sessions.store.database import Database, read_note, write_note
from hindsift.sessions.upkeep.failures import record_failure
from hindsift.sessions.upkeep.file_watcher import Changes, library_stamp
from hindsift.sessions.upkeep.monitor import Task
from hindsift.sessions.upkeep.performing import Performer
from hindsift.sessions.upkeep.scan import needs_upkeep, roots_of
from hindsift.sessions.upkeep.worker import perform_in_child
from hindsift.settings.store import Settings

_TICK_SECONDS = 1  # between looks at whether the library or the settings were written
_REVIEW_SECONDS = 5  # between looks at the sources, the index and recent logs, if they were not
_SWEEP_SECONDS = 300  # network drives report no changes
_BLIND_SWEEP_SECONDS = 2
_LIGHT_SECONDS = 0.2  # reading that takes longer goes on in a child process
_FIRST_REST_SECONDS, _LONGEST_REST_SECONDS = 10, 600  # after an error; each rest is twice the one before
_EMBEDDING_SECONDS, _EMBEDDING_GAP_SECONDS = 2, 0.05  # in the gap, a sync that is waiting takes over
_EMBEDDING_PAUSE_SECONDS = 5  # once nothing is left
_FULL_CHECK_SECONDS = 86_400
_STOP_SECONDS = 1
_CHECKED_AT = "checked_at"


class Daemon:
    """It runs from when it is made until `stop`. Several may run on one library, since each task takes the lock."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._stopped, self._changes = threading.Event(), Changes()
        self._performer = Performer(database, settings, self._is_unwanted)
        self._stamp: object = None
        self._setup: object = None
        self._sweep_due, self._is_in_child = True, False
        self._reviewed = self._swept = self._worked = time.monotonic()
        self._threads = [
            threading.Thread(target=self._repeat, args=(step,), name="hindsift-upkeep", daemon=True)
            for step in (self._keep_up, self._do_slow_work)
        ]
        for thread in self._threads:
            thread.start()
        atexit.register(self.stop)  # the watcher's native code must not be running when Python ends

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self._stopped.set()
        self._changes.waiting.set()
        for thread in self._threads:
            thread.join(_STOP_SECONDS)
        self._changes.close()

    def idle_seconds(self) -> float:
        return 0 if self._is_in_child else time.monotonic() - self._worked

    def _repeat(self, step: Callable[[], None]) -> None:
        rest = _FIRST_REST_SECONDS
        while not self._is_over():
            try:
                try:
                    step()
                except DamagedLibrary:
                    request_repair(self._settings.home)
                    self._in_child(replace(self._performer, is_cancelled=self._is_over), Task.CHECK)
                    self._sweep_due = True
                rest = _FIRST_REST_SECONDS
            except Cancelled:
                self._sweep_due = True
            except Exception as error:
                self._sweep_due = True
                if not (self._is_over() or isinstance(error, StorageError)):  # a task has recorded that one
                    with suppress(HindsiftError):
                        record_failure(self._database, error)
                self._rest(rest)
                rest = min(2 * rest, _LONGEST_REST_SECONDS)

    def _rest(self, seconds: float) -> None:
        """A change of settings ends it early, since that may be the remedy."""
        until, before = time.monotonic() + seconds, self._settings_stamp()
        while time.monotonic() < until and self._settings_stamp() == before and not self._stopped.wait(_TICK_SECONDS):
            pass

    def _keep_up(self) -> None:
        if is_repair_due(self._settings.home):
            raise DamagedLibrary
        self._review()
        if self._settings.get(PAUSED):
            self._sweep_due |= bool(self._changes.take())
            self._stopped.wait(_TICK_SECONDS)
        elif self._sweep_due or self._changes.waiting.wait(_TICK_SECONDS):
            self._catch_up()

    def _review(self) -> None:
        now, stamp = time.monotonic(), (library_stamp(self._database), self._settings_stamp())
        self._sweep_due |= now - self._swept > (_BLIND_SWEEP_SECONDS if self._changes.failed else _SWEEP_SECONDS)
        if stamp == self._stamp and now - self._reviewed < _REVIEW_SECONDS:
            return
        self._reviewed, self._stamp = now, stamp
        roots = [root for root in roots_of(self._database) if not root.removed]
        self._sweep_due |= self._changes.follow(path for root in roots for path in root.watched())
        setup = [root.id for root in roots], self._settings_stamp()
        self._sweep_due |= setup != self._setup or needs_upkeep(self._database, self._settings)
        self._setup = setup
        self._changes.poll_recent_logs(self._database)

    def _catch_up(self) -> None:
        touched = self._changes.take()
        whole, self._sweep_due = self._sweep_due, False
        if touched:
            self._worked = time.monotonic()
        is_read = self._performer.perform(Task.READ, time.monotonic() + _LIGHT_SECONDS, None if whole else touched)
        if not is_read or (whole and needs_upkeep(self._database, self._settings)):
            self._in_child(self._performer, Task.CATCH_UP)
            self._changes.waiting.wait(_TICK_SECONDS)  # work that stays due must not start child after child
        if whole:
            self._swept = time.monotonic()

    def _in_child(self, performer: Performer, task: Task) -> None:
        self._is_in_child = True
        try:
            perform_in_child(performer, task)
        finally:
            self._is_in_child, self._worked = False, time.monotonic()

    def _do_slow_work(self) -> None:
        if self._stopped.wait(_EMBEDDING_PAUSE_SECONDS) or self._is_unwanted():
            return
        self._check_daily()
        with self._database.connection() as connection:
            is_due = vectors_due(connection, self._settings)
        while is_due and not self._performer.perform(Task.EMBED, time.monotonic() + _EMBEDDING_SECONDS):
            self._worked = time.monotonic()
            self._stopped.wait(_EMBEDDING_GAP_SECONDS)

    def _check_daily(self) -> None:
        """Damage must be found while the logs that can mend it are still there."""
        with self._database.connection() as connection:
            checked_at = read_note(connection, _CHECKED_AT)
            if checked_at and abs(time.time() - checked_at) < _FULL_CHECK_SECONDS:
                return
            write_note(connection, _CHECKED_AT, time.time())
        if checked_at:
            self._in_child(self._performer, Task.CHECK)

    def _settings_stamp(self) -> int:
        try:
            return self._settings.path.stat().st_mtime_ns
        except OSError:
            return 0

    def _is_over(self) -> bool:
        """A state folder that was deleted must not be made again."""
        return self._stopped.is_set() or not self._settings.home.exists()

    def _is_unwanted(self) -> bool:
        return self._is_over() or self._settings.get(PAUSED)
