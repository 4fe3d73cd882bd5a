"""Doing a task on this thread, as soon as it is its turn."""

import math
import time
from collections.abc import Callable, Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass

from filelock import BaseFileLock

from hindsift.errors import Cancelled
from hindsift.i18n import tr
from hindsift.sessions.records import OnProgress
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due
from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep.locks import embedding_lock, erasing_lock, is_erasure_waiting, try_to_acquire, upkeep_lock
from hindsift.sessions.upkeep.monitor import ERASING, Monitor, Task, published_progress
from hindsift.settings.store import Settings

POLL_SECONDS = 0.02
_CHECK_SECONDS = 0.1


class _Displaced(Cancelled):
    """The task gives way to an erasure, and begins again afterwards."""


@dataclass
class Performer:
    database: Database
    settings: Settings
    is_cancelled: Callable[[], bool]
    on_progress: OnProgress | None = None
    live_paths: Callable[[], Collection[str]] = tuple  # those that changed since it was last called

    def perform(self, task: Task, until: float = math.inf, touched: Collection[str] | None = None) -> bool:
        """False if it was not done by the monotonic time `until`. With `touched`, only those paths are read."""
        home = self.settings.home
        while True:
            with ExitStack() as held, suppress(_Displaced):
                locks = [erasing_lock(home)] if task in ERASING else []
                for lock in (*locks, embedding_lock(home) if task is Task.EMBED else upkeep_lock(home)):
                    if not self._acquire(lock, task, until):
                        return False
                    held.callback(lock.release)
                return self._run(task, until, touched)

    def pass_on_progress(self) -> None:
        """Of whichever process is at work."""
        if self.on_progress:
            with self.database.connection() as connection:
                progress = published_progress(connection)
            if progress:
                self.on_progress(progress)

    def stop_if_cancelled(self) -> None:
        if self.is_cancelled():
            raise Cancelled(tr("Indexing was cancelled."))

    def _acquire(self, lock: BaseFileLock, task: Task, until: float) -> bool:
        while True:
            self._stop_if_due()
            if not self._must_give_way(task) and try_to_acquire(lock):
                return True
            if time.monotonic() > until:
                return False
            self.pass_on_progress()
            time.sleep(POLL_SECONDS)

    def _run(self, task: Task, until: float, touched: Collection[str] | None) -> bool:
        from hindsift.sessions.upkeep.tasks import Upkeep

        upkeep, checked = Upkeep(self.database, self.settings), time.monotonic()

        def check() -> None:
            nonlocal checked
            self._stop_if_due()
            if time.monotonic() - checked < _CHECK_SECONDS:
                return
            if self._must_give_way(task):
                raise _Displaced
            if task is not Task.EMBED and (paths := self.live_paths()):
                upkeep.read_meanwhile(paths)
            checked = time.monotonic()

        return upkeep.run(task, Monitor(self.database, check, self.on_progress), touched, until)

    def _must_give_way(self, task: Task) -> bool:
        return task not in ERASING and is_erasure_waiting(self.settings.home)

    def _stop_if_due(self) -> None:
        self.stop_if_cancelled()
        if is_repair_due(self.settings.home):
            raise DamagedLibrary
