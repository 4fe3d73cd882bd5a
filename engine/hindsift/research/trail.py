"""The research trail: what was searched, briefed and checked, and each page read, as sessions of "hindsift"."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from hindsift.errors import NotFoundError, StorageError
from hindsift.research import trail_entries
from hindsift.research.articles import Article
from hindsift.research.options import PRIVATE
from hindsift.research.records import Checked
from hindsift.sessions.library import Library
from hindsift.sessions.records import Message, Session, SessionRef, TrailEntry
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

    def record(self, title: str, entries: Sequence[TrailEntry], into: SessionRef | None = None) -> bool:
        """Whether the entries are saved. `title` names the trail if they begin one."""
        return self._write(lambda: self._library.append_to_trail(into or self._current(title), entries))

    def record_page(self, article: Article, read_ms: int) -> bool:
        """A page is a session of its own, under its own title. A later reading is added to it if the text differs."""

        def write() -> None:
            title = _shortened(article.title or article.url)
            saved = self._readings(article.url)
            own = next((session for session, _ in reversed(saved) if session.title == title), None)
            entry = trail_entries.of_page(article, read_ms)
            if not (own and saved[-1][1].text == entry.text):
                self._library.append_to_trail(own or self._library.create_trail(title), [entry])

        return self._write(write)

    def snapshot(self, url: str) -> tuple[Article, int] | None:
        """The page as last saved, and when it was read."""
        for _, message in self._readings(url)[-1:]:
            return trail_entries.article_in(message.detail or {}), message.time_ms
        return None

    def checks_of(self, trail: SessionRef) -> list[Checked]:
        """The latest verdict on each claim that the trail checked."""
        latest = {
            (check.claim, check.url): check
            for message in self._library.transcript(trail)
            if message.tool == "check" and message.detail
            for check in trail_entries.checks_in(message.detail)
        }
        return list(latest.values())

    def _write(self, write: Callable[[], object]) -> bool:
        if not self._recording or self._library.settings.get(PRIVATE):
            return False
        try:
            with self._lock:
                write()
        except StorageError as error:
            logging.getLogger(__name__).warning("%s", error.message)
            return False
        return True

    def _readings(self, url: str) -> list[tuple[Session, Message]]:
        """The saved copies of a page, oldest first. Version 0.1 kept them among a trail's other entries."""
        wanted = page_key(url)
        saved = [
            (use.session, message)
            for use in self._library.sessions_using(url)
            if use.session.source == TRAIL_SOURCE
            for message in self._library.transcript(use.session)
            if message.tool == "page" and message.detail and page_key(message.detail["url"]) == wanted
        ]
        return sorted(saved, key=lambda pair: pair[1].time_ms)

    def _current(self, title: str) -> Session:
        if not (self.session and self._goes_on(self.session)):
            self.session = self._library.create_trail(_shortened(title))
        self._last_step = time.time()
        return self.session

    def _goes_on(self, trail: Session) -> bool:
        try:
            self._library.session(trail)
        except NotFoundError:  # forgotten meanwhile
            return False
        return time.time() - self._last_step < _PAUSE_SECONDS


def _shortened(title: str) -> str:
    title = " ".join(title.split())
    return title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1] + "…"
