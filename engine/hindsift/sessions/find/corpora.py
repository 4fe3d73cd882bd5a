"""From the indexes of words to the corpus of one search."""

import json
import sqlite3
from collections.abc import Collection

import numpy as np

from hindsift.sessions.find.corpus import PassageSet, VisibleSet
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.index.arrays import Flags, Numbers
from hindsift.sessions.index.passages import PassageKind
from hindsift.sessions.index.view import TalkWords
from hindsift.sessions.index.word_index import WordIndex
from hindsift.sessions.index.work_view import WorkView
from hindsift.sessions.store.lookup import hidden_places

TALK = frozenset({PassageKind.PROMPT, PassageKind.ANSWER})
WORK = frozenset(PassageKind) - TALK

_SLOT_BITS = 32
_HIDDEN_STEPS = f"""
SELECT block << {_SLOT_BITS} | slot FROM sessions CROSS JOIN steps USING (copy)
WHERE sessions.number = ? AND coalesce(place, 0) IN (SELECT value FROM json_each(?))
"""


class Corpora:
    """Keeps each index's passages for as long as the index, and the sessions that they belong to, stay the same."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._talk: dict[WordIndex, tuple[Numbers, PassageSet]] = {}
        self._work: dict[WordIndex, tuple[Numbers, PassageSet]] = {}

    def talk(self, indexes: list[TalkWords], lookups: list[Lookup], visible: Flags) -> list[VisibleSet]:
        earlier, self._talk, sets = self._talk, {}, []
        lookup_of = {lookup.batch: lookup for lookup in lookups}
        for words, batches, positions in indexes:
            if words in earlier and earlier[words][0] is positions:
                passages = earlier[words][1]
            else:
                sessions, ids = (np.concatenate([batch.rows[name] for batch in batches]) for name in ("session", "id"))
                passages = PassageSet(words, sessions.take(positions), ids.take(positions))
            self._talk[words] = positions, passages
            picked = np.concatenate([lookup_of[batch].rankable() for batch in batches])
            sets.append(_visible_set(passages, visible, [] if picked.all() else [picked.take(positions)]))
        return sets

    def work(
        self, view: WorkView, request: SearchRequest, kinds: Collection[int], visible: Flags, partly_visible: list[int]
    ) -> list[VisibleSet]:
        earlier, self._work, sets = self._work, {}, []
        hidden = self._hidden_steps(request, partly_visible)
        for words in view.indexes:
            blocks = words.column("owner")
            if words in earlier and earlier[words][0] is view.owners:
                passages = earlier[words][1]
            else:
                passages = PassageSet(
                    words, view.owners.take(blocks, mode="clip") * (blocks < len(view.owners)), blocks
                )
            self._work[words] = view.owners, passages
            tests = [] if kinds == WORK else [np.isin(words.column("kind"), list(kinds))]
            if hidden:
                tests.append(~np.isin(blocks << _SLOT_BITS | words.column("slot"), hidden))
            for filters in request.filters:
                if filters.after_ms is not None:
                    tests.append(words.column("time_ms") >= filters.after_ms)
                if filters.before_ms is not None:
                    tests.append(words.column("time_ms") < filters.before_ms)
            sets.append(_visible_set(passages, visible, tests))
        return sets

    def _hidden_steps(self, request: SearchRequest, sessions: list[int]) -> list[int]:
        """Block and slot, joined, of these sessions' steps in folders outside the scope."""
        return [
            step
            for session in sessions
            for (step,) in self._db.execute(
                _HIDDEN_STEPS, (session, json.dumps(hidden_places(self._db, request.scope, session)))
            )
        ]


def _visible_set(passages: PassageSet, visible: Flags, tests: list[Flags]) -> VisibleSet:
    if not visible[passages.session_passages.nonzero()].all():
        tests = [*tests, visible.take(passages.sessions)]
    return VisibleSet(passages, np.logical_and.reduce(tests) if tests else None)
