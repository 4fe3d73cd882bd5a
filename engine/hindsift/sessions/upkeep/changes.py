"""Which paths in the sources have changed, as the system reports them."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path

import watchfiles

_SETTLE_MS = 60
_LONGEST_DELAY_MS = 200
_FIRST_BATCH_MS = 500


class Changes:
    def __init__(self) -> None:
        self.waiting = threading.Event()
        self.failed = False  # as when the system's limit on watches is reached
        self._paths: set[str] = set()
        self._lock = threading.Lock()
        self._watched: frozenset[Path] = frozenset()
        self._stop = threading.Event()

    def follow(self, roots: Iterable[Path]) -> bool:
        """Watch those of the roots that exist. True if that is a change, around which events may be missed."""
        present = frozenset(root for root in roots if os.path.exists(root))
        if present == self._watched:
            return False
        self._stop.set()
        self._watched, self._stop, self.failed = present, threading.Event(), False
        if present:
            threading.Thread(target=self._watch, args=(present, self._stop), daemon=True).start()
        return True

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
