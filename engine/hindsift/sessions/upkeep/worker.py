"""A short-lived process for one heavy task, which so takes neither its parent's interpreter nor its memory.

The child writes its error to its output, and ends when its input does.
"""

import os
import subprocess
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

from hindsift.errors import HindsiftError, StorageError
from hindsift.i18n import pack_message, unpack_message
from hindsift.sessions.options import PAUSED
from hindsift.sessions.store.damage import DamagedLibrary, is_repair_due
from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep.monitor import Task
from hindsift.sessions.upkeep.performing import POLL_SECONDS, Performer
from hindsift.settings.store import Settings
from hindsift.system.state_folder import never_make_again

FROZEN_FLAG = "--hindsift-indexer"
_NICENESS = 5


def perform_in_child(performer: Performer, task: Task) -> None:
    """Damage is repaired first. Cancelling kills the child, which is safe since all its work is in transactions."""
    entry = [FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "hindsift.sessions.upkeep.worker"]
    child = subprocess.Popen(
        [sys.executable, *entry, str(performer.settings.home), task],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,  # Ctrl+C is for the parent to handle
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    assert child.stdout
    with child:
        try:
            while not _has_ended(child):
                performer.stop_if_cancelled()
                with suppress(DamagedLibrary):  # the child is repairing it
                    performer.pass_on_progress()
        finally:
            child.kill()
        problem = child.stdout.read()
    if problem:
        raise StorageError(unpack_message(problem.decode()))
    if child.returncode:
        from hindsift.sessions.upkeep.failures import record_failure

        raise record_failure(performer.database, ChildProcessError(child.returncode))


def _has_ended(child: "subprocess.Popen[bytes]") -> bool:
    with suppress(subprocess.TimeoutExpired):
        child.wait(POLL_SECONDS)
    return child.returncode is not None


def run_if_asked() -> None:
    """A frozen program has no `python -m`, so it starts itself with a flag. Call this first in its entry script."""
    if sys.argv[1:2] == [FROZEN_FLAG]:
        _work(Path(sys.argv[2]), Task(sys.argv[3]))


def _work(home: Path, task: Task) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy's thread pools would only take memory
    never_make_again(home)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    try:
        try:
            _perform(Settings(home), task)
        except DamagedLibrary:
            _perform(Settings(home), task, is_damaged=True)
    except HindsiftError as error:
        os.write(1, pack_message(error.message).encode())
    except Exception as error:
        from hindsift.system.error_log import log_error

        log_error(home, error, "indexer")
        os._exit(1)
    os._exit(0)


def _perform(settings: Settings, task: Task, is_damaged: bool = False) -> None:
    from hindsift.sessions.upkeep.file_watcher import Changes
    from hindsift.sessions.upkeep.repair import await_repair, check_everything
    from hindsift.sessions.upkeep.scan import roots_of

    if is_damaged or is_repair_due(settings.home):
        await_repair(settings)
    with closing(Database(settings.home)) as database:
        if task is Task.CHECK:
            check_everything(database, settings)
            return
        changes = Changes()
        if not settings.get(PAUSED):
            changes.follow(path for root in roots_of(database) if not root.removed for path in root.watched())
        Performer(database, settings, lambda: not settings.home.exists(), None, changes.take).perform(task)


def _die_with_parent() -> None:
    """The pipe ends when the parent does, however that happens."""
    try:
        os.read(0, 1)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _work(Path(sys.argv[1]), Task(sys.argv[2]))
