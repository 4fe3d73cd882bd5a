"""The library as the service holds it."""

import os
import threading
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from hindsift.service.quiet_sources import QuietSources
from hindsift.sessions.library import Library
from hindsift.sessions.scope import EVERYTHING
from hindsift.sessions.sources import in_use
from hindsift.sessions.store.damage import is_repair_due
from hindsift.sessions.store.database import Database, read_note
from hindsift.sessions.upkeep.file_watcher import library_stamp
from hindsift.sessions.upkeep.scan import SourceScan
from hindsift.settings.store import Settings


class HostedLibrary(Library):
    def __init__(self, settings: Settings, marker: str) -> None:
        super().__init__(settings)
        self._quiet, self._scanning = QuietSources(self._database, marker), threading.Lock()
        self._verified = self._opened = library_stamp(self._database)

    def close(self) -> None:
        super().close()
        with self._scanning:
            self._quiet.close()

    def prepare(self) -> None:
        """Load the code that a search needs, and begin to watch. The index takes memory, so it waits for a use."""
        import_module("hindsift.sessions.recall.search")
        self._scan()

    def load_index(self) -> None:
        self.scoped(EVERYTHING).recall("warm up", 1, meaning=False)

    def follow_sources(self, wanted: bool) -> None:
        if wanted:
            self.watch()
        else:
            self._stop_watching()

    def idle_seconds(self) -> float:
        """Since the upkeep last had work."""
        daemon = self._daemon
        return daemon.idle_seconds() if daemon else float("inf")

    def was_rewritten(self) -> bool:
        """Whether the file itself has changed. If another program did that, SQLite's caches know nothing of it."""
        return library_stamp(self._database)[:1] != self._opened[:1]

    def is_ready_for(self, environment: Mapping[str, str]) -> bool:
        """Whether a command would have nothing long to do first: no repair, upgrade, new source or first import."""
        if is_repair_due(self.home):
            return False
        if (stamp := library_stamp(self._database)) != self._verified:
            Database(self.home).close()  # raises what opening it would
            self._verified = stamp
        with self._database.connection() as connection:
            known = set(connection.execute("SELECT format, root FROM sources"))
            if not read_note(connection, "imported"):
                return False
        found = in_use(environment, Path.home())
        return all((format_.name, os.fsencode(root.resolve())) in known for format_, root in found)

    def _scan(self) -> SourceScan:
        with self._scanning:
            return self._quiet.scan()
