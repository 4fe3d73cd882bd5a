"""Keeps the window in step with the library, which other processes change too."""

import asyncio
import threading
import time
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from hindsift.errors import HindsiftError
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import Progress
from hindsift.sessions.repairs import Repair
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services

_POLL_SECONDS, _IMPORT_COOLDOWN_SECONDS, _ERROR_COOLDOWN_SECONDS = 0.25, 0.4, 3
_DISCOVERY_SECONDS = 60


@dataclass(frozen=True, slots=True)
class LibraryState:
    revision: int
    progress: Progress | None
    sessions: int
    agents: list[str]
    has_sources: bool
    unreachable_sources: int
    last_error: str | None = None
    last_repair: Repair | None = None


class LibraryWatcher(QObject):
    state_changed = Signal(object)
    failed = Signal(str)

    def __init__(self, services: Services, demo: bool, parent: QObject) -> None:
        super().__init__(parent)
        self._services, self._library, self._demo = services, services.library, demo
        self._started = self._is_unread = False
        self._discovered = time.monotonic()
        self._told_until_ms = services.library.opened_ms
        self.state: LibraryState | None = None

    def start(self) -> None:
        if not self._started:
            self._started = True
            self._services.spawn(self._follow(), self)

    async def _follow(self) -> None:
        stopped = threading.Event()
        try:
            try:
                await off_loop(self._connect_sources)
            except HindsiftError as error:
                self._services.notice.emit(error.message)
            self._services.spawn(off_loop(self._warm_up), self)
            while True:
                try:
                    self._publish(await off_loop(self._next_state, self.state, stopped))
                except HindsiftError as error:
                    self.state = None
                    self.failed.emit(error.message)
                    await asyncio.sleep(_ERROR_COOLDOWN_SECONDS)
                # An import commits many times a second, and the list would never hold still.
                if self.state and self.state.progress and self.state.sessions:
                    await asyncio.sleep(_IMPORT_COOLDOWN_SECONDS)
        finally:
            stopped.set()

    def _connect_sources(self) -> None:
        if self._demo:
            from hindsift_desktop.demo import add_samples

            add_samples(self._library)
        else:
            self._library.discover()
        self._is_unread = bool(self._library.sources())
        self._library.watch()

    def _progress(self) -> Progress | None:
        """A new library is not called empty or up to date before its sources were read."""
        library = self._library
        if self._is_unread and (library.has_synced() or library.last_error() or library.settings.get(PAUSED)):
            self._is_unread = False
        return library.progress() or (Progress("reading", 0, 1) if self._is_unread else None)

    def _discover_new_agents(self) -> None:
        if not self._demo and time.monotonic() - self._discovered > _DISCOVERY_SECONDS:
            self._discovered = time.monotonic()
            self._library.discover()

    def _warm_up(self) -> None:
        from hindsift_desktop.transcript.preload import warm_up

        warm_up(self._library.settings)

    def _publish(self, state: LibraryState) -> None:
        before, self.state = self.state, state
        if before is None or before.revision != state.revision:
            self._services.library_changed.emit()
        self.state_changed.emit(state)
        if (repair := state.last_repair) and repair.time_ms > self._told_until_ms:
            self._told_until_ms = repair.time_ms
            self._services.notice.emit(repair.summary())

    def _next_state(self, last: LibraryState | None, stopped: threading.Event) -> LibraryState:
        """Waits in its thread until something has changed, so that an idle window is never woken."""
        library = self._library
        while last and not stopped.wait(_POLL_SECONDS):
            self._discover_new_agents()
            if (library.revision(), self._progress()) != (last.revision, last.progress):
                break
        if last and stopped.is_set():
            return last
        revision, sources = library.revision(), library.sources()
        unreachable = sum(source.problem is not None for source in sources)
        counts = library.count(), library.agents(), bool(sources), unreachable
        return LibraryState(revision, self._progress(), *counts, library.last_error(), library.last_repair())
