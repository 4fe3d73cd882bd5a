"""The commands, failures and paths that passages of work stand for, as a hit shows them."""

import sqlite3
from collections import OrderedDict
from typing import NamedTuple

from hindsift.sessions.citations import cite
from hindsift.sessions.find.corpus import IndexedPassage
from hindsift.sessions.find.extra_matches import ExtraMatch
from hindsift.sessions.find.hits import FoundIn
from hindsift.sessions.find.query import match_spans
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snippets import passage_snippet
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.index.work_words import work_text
from hindsift.sessions.scope import is_within
from hindsift.sessions.store.blocks import StepContent, read_block
from hindsift.sessions.store.schema import Role

_REMEMBERED_CHARACTERS = 4 << 20
_FOUND_IN: dict[PassageKind, FoundIn] = {
    PassageKind.COMMAND: "command",
    PassageKind.FAILURE: "output",
    PassageKind.FILE: "file",
}
_STEP = """
SELECT tag, key, role, aside, failed, source, sessions.cwd, coalesce(places.cwd, sessions.cwd) FROM sessions
CROSS JOIN steps INDEXED BY steps_by_block ON block = ? AND slot = ? AND steps.copy = sessions.copy
LEFT JOIN places ON places.id = place WHERE sessions.number = ?
"""


class _StepKey(NamedTuple):
    block: int
    slot: int


class WorkTexts:
    """For one thread at a time, inside the caller's read transaction. A block never changes, so texts are kept."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._texts: OrderedDict[_StepKey, str] = OrderedDict()
        self._size = 0
        self._last_block: tuple[int, list[StepContent]] = (0, [])

    def text(self, passage: IndexedPassage) -> str:
        """Of the whole step, and not masked."""
        key = _StepKey(passage.owner, passage.slot)
        if key not in self._texts:
            if self._last_block[0] != key.block:
                self._last_block = key.block, read_block(self._db, key.block)
            steps = self._last_block[1]
            self._texts[key] = work_text(steps[key.slot], passage.kind) if steps else ""
            self._size += len(self._texts[key])
        self._texts.move_to_end(key)
        text = self._texts[key]
        while self._size > _REMEMBERED_CHARACTERS:
            self._size -= len(self._texts.popitem(last=False)[1])
        return text

    def shown(self, request: SearchRequest, session: int, passage: IndexedPassage) -> ExtraMatch | None:
        """None if the session does not hold the step where the request may see it."""
        for tag, key, role, aside, failed, *place in self._db.execute(_STEP, (passage.owner, passage.slot, session)):
            if request.scope.allows_turn(*place):
                original = self.text(passage)
                text = request.scope.masked(original)
                span = (passage.start, passage.end) if text == original else (0, len(text))
                quoted = passage_snippet(text, span, request.query, request.snippet_length)
                if passage.kind is PassageKind.FILE:
                    quoted = _from_folder(text, place[-1], request) or quoted
                found_in = _FOUND_IN[passage.kind]
                return ExtraMatch(Role(role).label, quoted, cite(tag, key), aside, found_in, bool(failed))
        return None


def _from_folder(paths: str, folder: str | None, request: SearchRequest) -> str:
    """The first path that still matches without the step's folder in front of it, or nothing."""
    inside = (path[len(folder) :].lstrip("/\\") for path in paths.split("\n") if folder and is_within(path, folder))
    return next((path[-request.snippet_length :] for path in inside if match_spans(path, request.query)), "")
