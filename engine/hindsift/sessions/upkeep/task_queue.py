"""Getting a task done: here if the lock is free, otherwise by the process that holds it."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from hindsift.errors import Cancelled, StorageError
from hindsift.i18n import tr, unpack_message
from hindsift.sessions.records import OnProgress
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due
from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep.monitor import Monitor, Task, published_progress
from hindsift.settings.store import Settings
from hindsift.system.state_folder import write_failure

_POLL_SECONDS = 0.02


def upkeep_lock(home: Path) -> BaseFileLock:
    """The system releases it when its holder dies."""
    return FileLock(home / "upkeep.lock", mode=0o600)


def try_to_acquire(lock: BaseFileLock) -> bool:
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return False
    except OSError as error:
        raise write_failure(Path(lock.lock_file), error) from error
    return True


def perform(
    database: Database,
    settings: Settings,
    task: Task,
    *,
    on_progress: OnProgress | None,
    is_cancelled: Callable[[], bool],
    has_worker: Callable[[], bool],
    until: float = math.inf,
) -> bool:
    """False if it was not done by the monotonic time `until`. A worker of our own gets the work, to spare the GIL."""

    def check() -> None:
        if is_cancelled():
            raise Cancelled(tr("Indexing was cancelled."))
        if is_repair_due(settings.home):
            raise DamagedLibrary

    lock, request = upkeep_lock(settings.home), _QueuedTask(database, task)
    try:
        while True:
            check()
            if not has_worker() and try_to_acquire(lock):
                from hindsift.sessions.upkeep.tasks import Upkeep

                try:
                    return Upkeep(database, settings).run(task, Monitor(database, check, on_progress), until=until)
                finally:
                    lock.release()
            if request.is_done():
                return True
            if time.monotonic() > until:
                return False
            with database.connection() as connection:
                progress = published_progress(connection)
            if progress and on_progress:
                on_progress(progress)
            time.sleep(_POLL_SECONDS)
    finally:
        with suppress(StorageError):
            request.withdraw()


class _QueuedTask:
    def __init__(self, database: Database, task: Task) -> None:
        self._database, self._task = database, task
        self._id: int | None = None

    def is_done(self) -> bool:
        """A new holder discards the requests that it finds, whose makers may be dead. The living ask again."""
        with self._database.connection() as connection:
            row = connection.execute("SELECT finished, problem FROM requests WHERE id = ?", (self._id,)).fetchone()
            if not row:
                self._id = connection.execute("INSERT INTO requests (task) VALUES (?)", (self._task,)).lastrowid
                return False
        finished, problem = row
        if problem:
            raise StorageError(unpack_message(problem))
        return bool(finished)

    def withdraw(self) -> None:
        if self._id:
            with self._database.connection() as connection:
                connection.execute("DELETE FROM requests WHERE id = ?", (self._id,))
