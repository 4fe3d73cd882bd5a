"""The research trail: what was searched, read, briefed and checked, kept as sessions of the source "hindsift"."""

import logging
import threading
import time
from collections.abc import Sequence

from hindsift.errors import NotFoundError, StorageError
from hindsift.research import trail_entries
from hindsift.research.articles import Article
from hindsift.research.options import PRIVATE
from hindsift.research.records import Checked
from hindsift.sessions.library import Library
from hindsift.sessions.records import Session, SessionRef, TrailEntry
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.text.urls import page_key

_PAUSE_SECONDS = 30 * 60  # after which the next step begins a new trail
_LONGEST_TITLE = 80


class Trail:
    """Its calls block. A trail that cannot be written never costs the user the result itself."""

    def __init__(self, library: Library, recording: bool = True) -> None:
        self.session: Session | None = None
        self._library, self._recording = library, recording
        self._lock = threading.Lock()
        self._last_step = 0.0
        self._pages: set[int] = set()

    def record(self, title: str, entries: Sequence[TrailEntry], into: SessionRef | None = None) -> bool:
        """Whether the entries are saved. `title` names the trail if they begin one."""
        if not self._recording or self._library.settings.get(PRIVATE):
            return False
        try:
            with self._lock:
                if into is None:
                    self._extend(title, entries)
                else:
                    self._library.append_to_trail(into, entries)
        except StorageError as error:
            logging.getLogger(__name__).warning("%s", error.message)
            return False
        return True

    def snapshot(self, url: str) -> tuple[Article, int] | None:
        """The page as last saved, and when it was read."""
        wanted = page_key(url)
        saved = [
            (message.time_ms, message.detail)
            for use in self._library.sessions_using(url)
            if use.session.source == TRAIL_SOURCE
            for message in self._library.transcript(use.session)
            if message.tool == "page" and message.detail and page_key(message.detail["url"]) == wanted
        ]
        if not saved:
            return None
        read_ms, detail = max(saved, key=lambda pair: pair[0])
        return trail_entries.article_in(detail), read_ms

    def checks_of(self, trail: SessionRef) -> list[Checked]:
        """The latest verdict on each claim that the trail checked."""
        latest = {
            (check.claim, check.url): check
            for message in self._library.transcript(trail)
            if message.tool == "check" and message.detail
            for check in trail_entries.checks_in(message.detail)
        }
        return list(latest.values())

    def _extend(self, title: str, entries: Sequence[TrailEntry]) -> None:
        if not (self.session and self._goes_on(self.session)):
            short = title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"
            self.session, self._pages = self._library.create_trail(short), set()
        if new := [entry for entry in entries if entry.kind != "page" or hash(entry.text) not in self._pages]:
            self._library.append_to_trail(self.session, new)
        self._pages.update(hash(entry.text) for entry in new)
        self._last_step = time.time()

    def _goes_on(self, trail: Session) -> bool:
        try:
            self._library.session(trail)
        except NotFoundError:  # forgotten meanwhile
            return False
        return time.time() - self._last_step < _PAUSE_SECONDS
