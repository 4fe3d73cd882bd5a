"""The background process: starting it, keeping it alive, and its entry point."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

FROZEN_FLAG = "--hindsift-indexer"
_RESTART_SECONDS, _LONGEST_RESTART_SECONDS = 2, 600  # each wait after a failure is twice the one before
_STEADY_SECONDS = 60  # a process that ran for this long did not fail at its start
_TAKEOVER_SECONDS = 0.2
_NICENESS = 5
_RENEW_STATUS = 75  # it asks to be started again


class Worker:
    """A process of its own, so that reading and indexing never hold up the caller's interpreter."""

    def __init__(self, home: Path) -> None:
        entry = [FROZEN_FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", "hindsift.sessions.upkeep.worker"]
        self._command = [sys.executable, *entry, str(home)]
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._process = self._start()
        threading.Thread(target=self._supervise, name="hindsift-indexer", daemon=True).start()

    def is_running(self) -> bool:
        return self._process.returncode is None

    def stop(self) -> None:
        """Killing is safe, since all its work is in transactions, and takes no time."""
        with self._lock:
            self._stopped.set()
            self._process.kill()
            _reap(self._process)

    def _start(self) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            # NumPy's thread pools would only take memory.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl+C is for the parent to handle
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )

    def _supervise(self) -> None:
        delay = _RESTART_SECONDS
        while True:
            started = time.monotonic()
            has_failed = self._process.wait() != _RENEW_STATUS
            if not has_failed or time.monotonic() - started > _STEADY_SECONDS:
                delay = _RESTART_SECONDS
            if has_failed:
                self._stopped.wait(delay)
                delay = min(2 * delay, _LONGEST_RESTART_SECONDS)
            with self._lock:
                _reap(self._process)
                if self._stopped.is_set():
                    return
                with suppress(OSError):
                    self._process = self._start()


def _reap(process: "subprocess.Popen[bytes]") -> None:
    assert process.stdin
    process.stdin.close()
    process.wait()


def run_if_asked() -> None:
    """A frozen program has no `python -m`, so it starts itself with a flag. Call this first in its entry script."""
    if sys.argv[1:2] == [FROZEN_FLAG]:
        _work(Path(sys.argv[2]))


def _work(home: Path) -> None:
    from hindsift.sessions.upkeep.task_queue import try_to_acquire, upkeep_lock

    threading.Thread(target=_die_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    try:
        lock = upkeep_lock(home)
        while not try_to_acquire(lock):
            time.sleep(_TAKEOVER_SECONDS)
        _serve(home)
        os._exit(_RENEW_STATUS)
    except Exception as error:
        from hindsift.system.error_log import log_error

        log_error(home, error, "indexer")
    finally:
        # Whoever waits for a task takes the lock, and meets the error where it can be shown.
        os._exit(1)


def _serve(home: Path) -> None:
    from hindsift.sessions.store.damage import DamagedLibrary
    from hindsift.sessions.store.database import Database
    from hindsift.sessions.upkeep.daemon import Daemon
    from hindsift.sessions.upkeep.failures import record_failure
    from hindsift.sessions.upkeep.repair import repair_if_damaged
    from hindsift.settings.store import Settings

    settings = Settings(home)
    try:
        database = Database(home)
        try:
            Daemon(database, settings).serve()
        except DamagedLibrary:
            raise
        except Exception as error:
            raise record_failure(database, error) from error
        finally:
            database.close()
    except DamagedLibrary:
        repair_if_damaged(settings)


def _die_with_parent() -> None:
    """The pipe ends when the parent does, however that happens."""
    try:
        os.read(0, 1)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
