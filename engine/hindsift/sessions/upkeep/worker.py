"""The background process: starting it, keeping it alive, and its entry point."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

FROZEN_FLAG = "--hindsift-indexer"
_RESTART_SECONDS = 2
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
        while True:
            if self._process.wait() != _RENEW_STATUS:
                self._stopped.wait(_RESTART_SECONDS)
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

        from hindsift.sessions.store.database import Database
        from hindsift.sessions.upkeep.daemon import Daemon
        from hindsift.settings.store import Settings

        Daemon(Database(home), Settings(home)).serve()
        os._exit(_RENEW_STATUS)
    finally:
        # Whoever waits for a task takes the lock, and meets the error where it can be shown.
        os._exit(1)


def _die_with_parent() -> None:
    """The pipe ends when the parent does, however that happens."""
    try:
        os.read(0, 1)
    finally:
        os._exit(0)


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
