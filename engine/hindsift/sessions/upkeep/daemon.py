"""The life of the background process while it holds the lock: watch the sources, and serve other processes."""

import time
from collections.abc import Collection

from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import pack_message, tr
from hindsift.sessions.index.vector_writer import vectors_due
from hindsift.sessions.options import PAUSED
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due
from hindsift.sessions.store.database import Database, read_note, write_note
from hindsift.sessions.upkeep.file_watcher import Changes
from hindsift.sessions.upkeep.monitor import Monitor, Task
from hindsift.sessions.upkeep.repair import check_everything
from hindsift.sessions.upkeep.scan import needs_upkeep, roots_of
from hindsift.sessions.upkeep.tasks import Upkeep
from hindsift.settings.store import Settings

_TICK_SECONDS = 0.2
_CHECK_SECONDS = 0.1
_HEAVY_CPU_SECONDS = 1
_QUIET_SECONDS = 1  # long enough for every caller to have collected its answer
_REVIEW_SECONDS = 0.5  # between looks at the settings and the list of sources
_INSPECTION_SECONDS = 2  # between looks at the index and at recent logs
_SWEEP_SECONDS = 300  # network drives report no changes
_BLIND_SWEEP_SECONDS = 2
_FIRST_REST_SECONDS, _LONGEST_REST_SECONDS = 10, 600  # after an error; each rest is twice the one before
_EMBEDDING_SECONDS = 1  # at a time, so that live logs and requests do not wait
_EMBEDDING_PAUSE_SECONDS = 5  # once nothing is left
_FULL_CHECK_SECONDS = 86_400
_CHECKED_AT = "checked_at"
_URGENCY = {task: rank for rank, task in enumerate(Task)}


class Daemon:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._upkeep = Upkeep(database, settings)
        self._changes = Changes()
        self._touched: set[str] = set()
        self._setup: object = None
        self._sweep_due = True
        self._worked_hard = False
        self._rest = _FIRST_REST_SECONDS
        self._next_embedding = 0.0
        self._reviewed = self._inspected = self._swept = self._checked = self._answered = self._resting_until = 0.0

    def serve(self) -> None:
        """Returns when idle after heavy work, since only a new process gives all that memory back.

        Raises DamagedLibrary as soon as any process has met damage.
        """
        with self._database.connection() as connection:
            connection.execute("DELETE FROM requests")
        while True:
            self._stop_for_repair()
            self._review()
            if requests := self._requests():
                self._answer(requests)
                self._answered = time.monotonic()
            elif self._worked_hard and time.monotonic() - self._answered > _QUIET_SECONDS:
                return
            elif self._is_paused() or time.monotonic() < self._resting_until:
                self._sweep_due |= bool(self._changes.take())
                time.sleep(_TICK_SECONDS)
            elif self._sweep_due or self._touched or self._changes.waiting.is_set() or not self._embed_a_while():
                self._keep_up()

    def _stop_for_repair(self) -> None:
        if is_repair_due(self._settings.home):
            raise DamagedLibrary

    def _check_daily(self) -> None:
        """Damage must be found while the logs that can mend it are still there."""
        with self._database.connection() as connection:
            checked_at = read_note(connection, _CHECKED_AT)
            if checked_at and abs(time.time() - checked_at) < _FULL_CHECK_SECONDS:
                return
            write_note(connection, _CHECKED_AT, time.time())
        if checked_at:
            check_everything(self._database, self._settings)

    def _review(self) -> None:
        now = time.monotonic()
        if now - self._reviewed < _REVIEW_SECONDS:
            return
        self._reviewed = now
        roots = [root for root in roots_of(self._database) if not root.removed]
        self._sweep_due |= self._changes.follow(path for root in roots for path in root.watched())
        setup = [root.id for root in roots], self._settings.path.exists() and self._settings.path.stat().st_mtime_ns
        self._sweep_due |= setup != self._setup
        self._sweep_due |= now - self._swept > (_BLIND_SWEEP_SECONDS if self._changes.failed else _SWEEP_SECONDS)
        self._setup = setup
        if now - self._inspected > _INSPECTION_SECONDS:
            self._inspected = now
            self._changes.poll_recent_logs(self._database)
            self._sweep_due |= needs_upkeep(self._database, self._settings)

    def _keep_up(self) -> None:
        if not (self._sweep_due or self._touched or self._changes.waiting.wait(_TICK_SECONDS)):
            return
        touched, self._touched = self._touched | self._changes.take(), set()
        whole, self._sweep_due = self._sweep_due, False
        try:
            self._run(Task.CATCH_UP, (), None if whole else touched)
            if whole:
                self._check_daily()
            self._rest = _FIRST_REST_SECONDS
        except Cancelled:
            self._sweep_due = True
        except HindsiftError:
            self._sweep_due, self._resting_until = True, time.monotonic() + self._rest
            self._rest = min(2 * self._rest, _LONGEST_REST_SECONDS)
        if whole:
            self._swept = time.monotonic()

    def _embed_a_while(self) -> bool:
        """False if there was nothing to do."""
        if time.monotonic() < self._next_embedding:
            return False
        with self._database.connection() as connection:
            is_due = vectors_due(connection, self._settings)
        monitor, until = Monitor(self._database, self._stop_for_repair), time.monotonic() + _EMBEDDING_SECONDS
        try:
            if not is_due or self._upkeep.run(Task.EMBED, monitor, until=until):
                self._next_embedding = time.monotonic() + _EMBEDDING_PAUSE_SECONDS
        except HindsiftError:
            self._next_embedding = time.monotonic() + _LONGEST_REST_SECONDS
        return is_due

    def _answer(self, requests: dict[int, Task]) -> None:
        task = min(requests.values(), key=_URGENCY.__getitem__)
        answered, problem = [number for number, each in requests.items() if each is task], None
        try:
            self._run(task, answered)
        except Cancelled:
            self._sweep_due = True
            return
        except DamagedLibrary:
            raise
        except HindsiftError as error:
            problem = pack_message(error.message)
        with self._database.writing() as connection:
            connection.executemany(
                "UPDATE requests SET finished = 1, problem = ? WHERE id = ?", [(problem, each) for each in answered]
            )

    def _run(self, task: Task, answered: Collection[int], touched: Collection[str] | None = None) -> None:
        def check() -> None:
            if time.monotonic() - self._checked < _CHECK_SECONDS:
                return
            self._stop_for_repair()
            requests, paused = self._requests(), self._is_paused()
            # Only erasing cannot wait for the task at hand. Commands that come and go do not stop catching up.
            displaced = any(_URGENCY[each] < min(_URGENCY[task], _URGENCY[Task.REBUILD]) for each in requests.values())
            unwanted = paused if task is Task.CATCH_UP else not any(number in requests for number in answered)
            if displaced or (unwanted and task is not Task.ERASE):
                raise Cancelled(tr("Indexing was cancelled."))
            if not paused and (paths := self._changes.take()):
                self._touched |= paths
                self._upkeep.read_meanwhile(paths)
            self._checked = time.monotonic()

        self._checked, begun = time.monotonic(), time.process_time()
        monitor = Monitor(self._database, check)
        self._upkeep.run(task, monitor, touched)
        self._worked_hard |= monitor.reported and time.process_time() - begun > _HEAVY_CPU_SECONDS

    def _requests(self) -> dict[int, Task]:
        with self._database.connection() as connection:
            return {
                row[0]: Task(row[1]) for row in connection.execute("SELECT id, task FROM requests WHERE NOT finished")
            }

    def _is_paused(self) -> bool:
        return self._settings.get(PAUSED)
