"""The sessions' titles, places and times, as arrays indexed by session number."""

import sqlite3
from collections.abc import Callable, Hashable

import numpy as np
from stringzilla import contains

from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.scope import Scope, is_within
from hindsift.sessions.store.lookup import folders_of
from hindsift.text.folding import fold

Folders = tuple[str | None, ...]
FolderTest = Callable[[str, str | None], bool]  # takes an agent and a folder

_REMEMBERED_TESTS = 64


def _in_first_folder(test: FolderTest, source: str, folders: Folders) -> bool:
    return test(source, folders[0])


def _in_any_folder(test: FolderTest, source: str, folders: Folders) -> bool:
    return any(test(source, folder) for folder in folders)


def _in_every_folder(test: FolderTest, source: str, folders: Folders) -> bool:
    return all(test(source, folder) for folder in folders)


class SessionTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._last_change = 0
        self._facts = np.zeros(0, [("place", np.int64), ("updated", np.int64), ("subagent", bool), ("shown", bool)])
        self._titles: list[str] = []
        self._folded_titles: list[bytes] = []
        self._title_text: _TitleText | None = None
        self._masked_titles: dict[Callable[[str], str], dict[int, str]] = {}
        self._places: dict[tuple[str, Folders], int] = {("", (None,)): 0}  # an agent, and a session's folders
        self._tested: dict[Hashable, list[bool]] = {}
        self._recency: tuple[str | None, Numbers] | None = None

    @property
    def size(self) -> int:
        return len(self._facts)

    def follow(self) -> None:
        """Take in the sessions that changed since the last call. A title made from the first prompt is not searched."""
        rows = self._db.execute(
            "SELECT stamp, session, ifnull(source, ''), cwd, later_folders, iif(titled, title, ''),"
            " ifnull(updated_ms, 0), subagent IS TRUE, shown IS TRUE"
            " FROM session_changes LEFT JOIN sessions ON number = session WHERE stamp > ? ORDER BY stamp",
            (self._last_change,),
        ).fetchall()
        if not rows:
            return
        stamps, numbers, sources, cwds, later_folders, titles, updated, subagent, shown = zip(*rows, strict=True)
        folders = map(folders_of, cwds, later_folders)
        if (missing := max(numbers) + 1 - self.size) > 0:
            self._facts = np.concatenate([self._facts, np.zeros(missing, self._facts.dtype)])
            self._titles += [""] * missing
            self._folded_titles += [b""] * missing
            self._title_text = None
        places = [self._places.setdefault(place, len(self._places)) for place in zip(sources, folders, strict=True)]
        self._facts[np.array(numbers)] = list(zip(places, updated, subagent, shown, strict=True))
        for number, title in zip(numbers, titles, strict=True):
            if title != self._titles[number]:
                self._titles[number], self._folded_titles[number] = title, fold(title).encode()
                self._title_text = None
                for masked in self._masked_titles.values():
                    masked.pop(number, None)
        self._last_change, self._recency = stamps[-1], None

    def visible(self, request: SearchRequest) -> Flags:
        visible = self._facts["shown"].copy()
        if not request.subagents:
            visible &= ~self._facts["subagent"]
        scope = request.scope
        if scope.sources is not None or scope.projects is not None:
            visible &= self._passing(scope, scope.allows, _in_any_folder)
        for filters in request.filters:
            if filters.agents or filters.projects:
                visible &= self._passing((filters.agents, filters.projects), filters.allows_session)
        return visible

    def partly_visible(self, scope: Scope) -> list[int]:
        """The sessions that worked both in folders that the scope allows and in others."""
        if scope.projects is None:
            return []
        some, every = (self._passing(scope, scope.allows, where) for where in (_in_any_folder, _in_every_folder))
        sessions: list[int] = (some & ~every).nonzero()[0].tolist()
        return sessions

    def titled(self, term: str, scope: Scope, among: Flags) -> Flags:
        """Whose title holds the term, as the scope shows it."""
        mask = scope.mask
        if scope.projects is not None:
            among = among & self._passing(scope, scope.allows)
        self._title_text = self._title_text or _TitleText(self._folded_titles)
        titled = self._title_text.holding(term.encode()) & among
        if mask:
            masked = self._masked_titles.setdefault(mask, {})
            for number in titled.nonzero()[0].tolist():
                if number not in masked:
                    masked[number] = matchable(mask(self._titles[number]))
                titled[number] = term in masked[number]
        return titled

    def recency(self, workspace: str | None) -> Numbers:
        """A different number for each session: higher if it was active later, and then if it is in the workspace."""
        if self._recency is None or self._recency[0] != workspace:
            here = self._passing(workspace, lambda _, cwd: is_within(cwd, workspace or ""))
            ranks = np.empty(self.size, np.int64)
            ranks[(self._facts["updated"] * 2 + here).argsort(kind="stable")] = np.arange(self.size)
            self._recency = (workspace, ranks)
        return self._recency[1]

    def _passing(
        self, name: Hashable, test: FolderTest, where: Callable[[FolderTest, str, Folders], bool] = _in_first_folder
    ) -> Flags:
        """There are far fewer places than sessions, and a test's answers for them never change."""
        if len(self._tested) > _REMEMBERED_TESTS:
            self._tested.clear()
        answers = self._tested.setdefault((name, where), [])
        answers += [where(test, *place) for place in list(self._places)[len(answers) :]]
        return np.array(answers, bool).take(self._facts["place"])


class _TitleText:
    """All folded titles in one array, which is many times quicker to search than each by itself."""

    def __init__(self, titles: list[bytes]) -> None:
        self._bytes = b"\n".join(titles)
        self._starts = np.cumsum([0, *map(len, titles)]) + np.arange(len(titles) + 1)

    def holding(self, term: bytes) -> Flags:
        if not contains(self._bytes, term):
            return np.zeros(len(self._starts) - 1, bool)
        text, last = np.frombuffer(self._bytes, np.uint8), len(term) - 1
        places = ((text[: len(text) - last] == term[0]) & (text[last:] == term[last])).nonzero()[0]
        for step in range(1, last):
            places = places.compress(text[step:].take(places) == term[step])
        earlier = places.searchsorted(self._starts)
        held: Flags = earlier[1:] > earlier[:-1]
        return held
