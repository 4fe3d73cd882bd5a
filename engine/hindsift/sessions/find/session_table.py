"""The sessions' titles, marks, places and times, as arrays indexed by session number."""

import json
import sqlite3
from collections.abc import Callable, Hashable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from stringzilla import contains

from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.find.stem_spans import stem_prefix
from hindsift.sessions.index.arrays import Flags, Numbers, Scores, flags_of
from hindsift.sessions.index.word_collector import HAN_RUN, spaced_terms
from hindsift.sessions.marks.records import NO_MARKS, Marks, marks_from
from hindsift.sessions.scope import Scope, is_within
from hindsift.sessions.store.lookup import MARKS_COLUMN, PROJECT_COLUMN, folders_of
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.sessions.work.projects import project_name
from hindsift.text.folding import fold

Folders = tuple[str | None, ...]

_REMEMBERED_TESTS = 64
_UNATTENDED_PRIOR = 0.3


class _Place(NamedTuple):
    source: str
    folders: Folders
    project: str | None  # from PROJECT_COLUMN
    machine: str


_FACTS = np.dtype(
    [
        *((name, np.int64) for name in ("place", "created", "updated")),
        *((name, bool) for name in ("subagent", "shown", "unattended", "trail")),
    ]
)
# A title made from the first prompt is not searched.
_CHANGED = f"""
SELECT stamp, session, ifnull(source, ''), cwd, later_folders, {PROJECT_COLUMN}, ifnull(machine, ''),
    iif(titled, title, ''), iif(tag IN (SELECT tag FROM marks), {MARKS_COLUMN}, '[]'), tag,
    ifnull(created_ms, 0), ifnull(updated_ms, 0),
    subagent IS TRUE, shown IS TRUE, unattended IS TRUE, source IS '{TRAIL_SOURCE}'
FROM session_changes LEFT JOIN sessions ON number = session WHERE stamp > ? ORDER BY stamp
"""
_ASIDE = """
SELECT others.message FROM json_each(?) CROSS JOIN sessions ON number = json_extract(value, '$[0]')
CROSS JOIN entries AS own INDEXED BY entries_by_message
    ON own.message = json_extract(value, '$[1]') AND own.copy = sessions.copy AND own.aside != ''
CROSS JOIN entries AS others ON others.copy = sessions.copy AND others.aside != ''
"""


class SessionTable:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._last_change = 0
        self.facts = np.zeros(0, _FACTS)
        self.marks: dict[int, Marks] = {}  # of the sessions that have any
        self._titles: list[str] = []
        self._folded_titles: list[bytes] = []
        self._title_text: _TitleText | None = None
        self._notes: dict[int, str] = {}  # folded, with the tags
        self._masked_titles: dict[Callable[[str], str], dict[int, str]] = {}
        self._places: dict[_Place, int] = {_Place("", (None,), None, ""): 0}
        self._tested: dict[Hashable, list[bool]] = {}
        self._recency: tuple[str | None, Numbers] | None = None
        self._files: dict[int, tuple[str, ...]] = {}

    @property
    def size(self) -> int:
        return len(self.facts)

    def follow(self) -> None:
        """Take in the sessions that changed since the last call."""
        rows = self._db.execute(_CHANGED, (self._last_change,)).fetchall()
        if not rows:
            return
        stamps, numbers, sources, cwds, later_folders, projects, machines, *columns = zip(*rows, strict=True)
        titles, marks, tags, *facts = columns
        if (missing := max(numbers) + 1 - self.size) > 0:
            self.facts = np.concatenate([self.facts, np.zeros(missing, _FACTS)])
            self._titles += [""] * missing
            self._folded_titles += [b""] * missing
            self._title_text = None
        places = map(_Place, sources, map(folders_of, cwds, later_folders), projects, machines)
        place_numbers = [self._places.setdefault(place, len(self._places)) for place in places]
        self.facts[np.array(numbers)] = list(zip(place_numbers, *facts, strict=True))
        for number, title, own_marks in zip(numbers, titles, map(marks_from, marks, tags), strict=True):
            self._set_marks(number, own_marks)
            self._set_title(number, own_marks.title or title)
            self._files.pop(number, None)
        if self.facts["subagent"][np.array(numbers)].any():  # its changes count for its parent
            self._files.clear()
        self._last_change, self._recency = stamps[-1], None

    def visible(self, request: SearchRequest) -> Flags:
        visible: Flags = self.facts["shown"].copy()
        if not request.subagents:
            visible &= ~self.facts["subagent"]
        scope = request.scope
        if scope.sources is not None or scope.projects is not None:
            visible &= self._partly_shared(scope)
        for filters in request.filters:
            if filters.picks_places:
                visible &= self._in_places(
                    (filters.agents, filters.projects, filters.machines), partial(_is_wanted, filters)
                )
            if filters.tags or filters.marks:
                marked = self.marks if scope.is_user else {}
                visible &= flags_of([each for each, own in marked.items() if filters.allows_marks(own)], self.size)
            for name in filters.files:
                from hindsift.sessions.work.changed_paths import sessions_changing

                visible &= flags_of(sessions_changing(self._db, scope, name), self.size)
        if request.few_trails:
            visible &= ~self._older_trails(visible)
        return visible

    def changed_files(self, scope: Scope, sessions: list[int]) -> dict[int, tuple[str, ...]]:
        """What these sessions changed, most changed first. It is remembered for the library's owner."""
        known = self._files if scope.is_user else {}
        if unknown := [session for session in sessions if session not in known]:
            from hindsift.sessions.work.changed_paths import changed_names

            known |= {session: tuple(names) for session, names in changed_names(self._db, scope, unknown).items()}
        return known

    def messages_aside(self, shown: dict[int, int]) -> list[int]:
        """Of each session whose given message is no longer part of its conversation, the ids of all such messages."""
        return [message for (message,) in self._db.execute(_ASIDE, (json.dumps(list(shown.items())),))]

    def partly_visible(self, scope: Scope) -> list[int]:
        """The sessions that worked both in folders that the scope allows and in others."""
        if scope.projects is None:
            return []
        sessions: list[int] = (self._partly_shared(scope) & ~self._wholly_shared(scope)).nonzero()[0].tolist()
        return sessions

    def titled(self, term: str, scope: Scope, among: Flags) -> Flags:
        """Whose title holds the term, as the scope shows it. For the library's owner, tags and notes count too."""
        mask = scope.mask
        if scope.projects is not None:
            among = among & self._wholly_shared(scope)  # a title may tell of any turn
        self._title_text = self._title_text or _TitleText(self._folded_titles)
        titled = self._title_text.holding(term.encode()) & among
        if scope.is_user and self._notes:
            titled |= flags_of([number for number, note in self._notes.items() if term in note], self.size) & among
        if mask:
            masked = self._masked_titles.setdefault(mask, {})
            for number in titled.nonzero()[0].tolist():
                if number not in masked:
                    masked[number] = matchable(mask(self._titles[number]))
                titled[number] = term in masked[number]
        return titled

    def title_test(self, request: SearchRequest, among: Flags) -> Callable[[str], Flags] | None:
        """The same for terms of the index of words. None if the request names a speaker, since a title has none."""
        return None if request.names_speaker else partial(self._titled_word, request.scope, among)

    def priors(self) -> Scores:
        """What each session's score is multiplied by. People seldom look for a job that a script ran."""
        return np.where(self.facts["unattended"], _UNATTENDED_PRIOR, 1.0)

    def _titled_word(self, scope: Scope, among: Flags, term: str) -> Flags:
        if HAN_RUN.match(term):
            return self.titled(term, scope, among)
        titled = self.titled(stem_prefix(term), scope, among)
        for number in titled.nonzero()[0].tolist():
            notes = self._notes.get(number, "") if scope.is_user else ""
            titled[number] = term in _title_terms(f"{self._titles[number]}\n{notes}", scope.mask)
        return titled

    def recency(self, workspace: str | None) -> Numbers:
        """A different number for each session: higher if it was active later, and then if it is in the workspace."""
        if self._recency is None or self._recency[0] != workspace:
            here = self._in_places(workspace, lambda place: is_within(place.folders[0], workspace or ""))
            ranks = np.empty(self.size, np.int64)
            ranks[(self.facts["updated"] * 2 + here).argsort(kind="stable")] = np.arange(self.size)
            self._recency = (workspace, ranks)
        return self._recency[1]

    def _older_trails(self, among: Flags) -> Flags:
        older: Flags = self.facts["trail"] & among
        if older.any():
            older[(self.facts["updated"] * older).argmax()] = False
            older[[number for number, marks in self.marks.items() if marks.starred]] = False
        return older

    def _set_marks(self, number: int, marks: Marks) -> None:
        if marks is not NO_MARKS:
            self.marks[number], self._notes[number] = marks, "\n".join(map(fold, [*marks.tags, marks.note]))
        elif number in self.marks:
            del self.marks[number], self._notes[number]

    def _set_title(self, number: int, title: str) -> None:
        if title != self._titles[number]:
            self._titles[number], self._folded_titles[number] = title, fold(title).encode()
            self._title_text = None
            for masked in self._masked_titles.values():
                masked.pop(number, None)

    def _partly_shared(self, scope: Scope) -> Flags:
        """The sessions that worked in any folder that the scope allows."""
        return self._in_places(
            ("any", scope), lambda place: any(scope.allows(place.source, each) for each in place.folders)
        )

    def _wholly_shared(self, scope: Scope) -> Flags:
        """The sessions of which the scope allows every turn."""
        return self._in_places(
            ("all", scope),
            lambda place: all(scope.allows_turn(place.source, place.folders[0], each) for each in place.folders),
        )

    def _in_places(self, name: Hashable, test: Callable[[_Place], bool]) -> Flags:
        """There are far fewer places than sessions, and the answers of the test with this name never change."""
        if len(self._tested) > _REMEMBERED_TESTS:
            self._tested.clear()
        answers = self._tested.setdefault(name, [])
        answers += map(test, list(self._places)[len(answers) :])
        return np.array(answers, bool).take(self.facts["place"])


def _is_wanted(filters: Filters, place: _Place) -> bool:
    cwd = place.folders[0]
    return filters.allows_session(place.source, cwd, project_name(place.project, cwd), place.machine)


@lru_cache(maxsize=1 << 14)
def _title_terms(title: str, mask: Callable[[str], str] | None) -> frozenset[str]:
    return frozenset(spaced_terms(HAN_RUN.sub(" ", matchable(mask(title)) if mask else title)))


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
