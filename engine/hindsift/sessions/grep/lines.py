"""Line by line through everything that sessions hold: tool calls, their output and spill files too."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from hindsift.sessions.event_rows import Selection
from hindsift.sessions.grep.matcher import Matcher
from hindsift.sessions.grep.spills import SpillLine, spill_blocks, spills_named_in
from hindsift.sessions.index.signatures import squeezed
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.records import Message, Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.lookup import select_sessions
from hindsift.sessions.transcript import Transcript
from hindsift.settings.store import Settings
from hindsift.text.folding import Span
from hindsift.text.masking import MASK

_SHOWN_AROUND = 160  # characters on each side of a match in a long line
_SHOWN_MATCH = 600
_MESSAGES_BY_SESSION = """
SELECT number, json_group_array(message) FROM json_each(?) CROSS JOIN entries ON message = value
CROSS JOIN copies ON copies.id = entries.copy
CROSS JOIN sessions ON number = copies.session AND sessions.copy = copies.id GROUP BY number
"""
_SPILLING_SESSIONS = "SELECT session FROM copies WHERE id IN (SELECT copy FROM steps WHERE spilled)"


@dataclass(frozen=True, slots=True)
class Found:
    session: Session
    kind: str  # the event's, or "spill"
    seq: int
    citation: str
    text: str  # the line
    mark: Span
    time_ms: int


class Candidates(NamedTuple):
    """What the index says may match."""

    blocks: dict[int, list[int]]  # of steps, by session
    messages: list[int]


class Grep:
    """One search. The index narrows it to the sessions and events that may match, and only those are read."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        scope: Scope,
        candidates: Candidates,
        matches: Matcher,
        only: Session | None,
    ) -> None:
        self._database, self._settings, self._scope, self._matches = database, settings, scope, matches
        self._is_everywhere = only is None
        self._needles = [list(map(squeezed, terms)) for terms in matches.required]
        self._blocks = candidates.blocks
        messages = json.dumps(candidates.messages)
        with database.reading() as connection:
            self._messages: dict[int, str] = dict(connection.execute(_MESSAGES_BY_SESSION, (messages,)))
            among = f"shown AND (number IN (SELECT value FROM json_each(?)) OR number IN ({_SPILLING_SESSIONS}))"
            numbers = json.dumps([*self._blocks, *self._messages])
            # Those that may hold a match, newest first.
            self.sessions = [only] if only else list(select_sessions(connection, scope, among, [numbers]))

    def __iter__(self) -> Iterator[Found]:
        for session in self.sessions:
            yield from self.lines_of(session)

    def lines_of(self, session: Session) -> Iterator[Found]:
        """In order. Across all sessions, what a fork inherited is listed under its parent alone."""
        skips_inherited = self._is_everywhere and self._has_parent(session)
        candidates = Selection(
            steps="spilled OR block IN (SELECT value FROM json_each(:blocks))",
            messages="message IN (SELECT value FROM json_each(:messages))",
            values={
                "blocks": json.dumps(self._blocks.get(session.number, [])),
                "messages": self._messages.get(session.number, "[]"),
            },
        )
        # Masking is slow, so it is left until an event is known to hold what every match needs.
        unmasked = replace(self._scope, mask=None)
        for event in Transcript(self._database, self._settings, unmasked, session).events(only=candidates):
            if not is_own_tool(event.tool) and not (skips_inherited and event.inherited):
                yield from self._lines_of_event(session, event)

    def _lines_of_event(self, session: Session, event: Message) -> Iterator[Found]:
        text = squeezed(event.text)
        if any(all(needle in text for needle in needles) for needles in self._needles):
            for _, line, mark in _lines(self._scope.masked(event.text), self._matches):
                yield Found(session, event.kind, event.seq, event.citation, line, mark, event.time_ms)
        for path in spills_named_in(session, event):
            for number, block in spill_blocks(self._scope, path):
                for lines_before, line, mark in _lines(block, self._matches):
                    citation = SpillLine(path, number + lines_before, line).citation
                    yield Found(session, "spill", event.seq, citation, line, mark, event.time_ms)

    def _has_parent(self, session: Session) -> bool:
        with self._database.reading() as connection:
            condition, values = "shown AND source = ? AND id = ?", [session.source, session.parent_id]
            return bool(list(select_sessions(connection, self._scope, condition, values)))


def _lines(text: str, matches: Matcher) -> Iterator[tuple[int, str, Span]]:
    """For each matching line: how many come before it, what is shown of it, and the match in that."""
    shown_to = counted_to = lines_before = 0
    for start, end in matches.spans(text.replace(MASK, "\ufffc" * len(MASK))):
        if start < shown_to:
            continue
        end = min(end, start + _SHOWN_MATCH)
        floor = max(0, start - _SHOWN_AROUND)
        first = text.rfind("\n", floor, start) + 1 or floor
        line_end = text.find("\n", end, end + _SHOWN_AROUND)
        shown_to = line_end if line_end >= 0 else min(len(text), end + _SHOWN_AROUND)
        counted_to, lines_before = start, lines_before + text.count("\n", counted_to, start)
        yield lines_before, text[first:shown_to], (start - first, end - first)
