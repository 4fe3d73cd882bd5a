"""One session's messages, from the library, and the events between them, from the agent's file."""

import json
import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, overload

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import cite, key_salt, parse_citation
from hindsift.sessions.read_rules import read_rules, stored_kinds
from hindsift.sessions.records import Link, Message, Prompt, Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import TOOLS, Event, EventKind, UnreadableLog
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import first_line, text_of
from hindsift.settings.store import Settings

_PAGE = 500
_ENTRIES = "FROM entries CROSS JOIN messages ON messages.id = entries.message"
_MESSAGES = f"""
SELECT position, role, text, seq, time_ms, key, inherited OR session IS NOT :session, steps, tool, json
{_ENTRIES} LEFT JOIN details ON details.message = messages.id
WHERE copy = :copy AND position >= :start AND position < :stop ORDER BY position
"""


class Transcript(Sequence[Message]):
    """Messages are fetched as they are asked for. The length is fixed: get a new one when the library changes."""

    def __init__(self, database: Database, settings: Settings, scope: Scope, session: Session) -> None:
        self.session = session
        self._database, self._settings, self._scope = database, settings, scope

    def __len__(self) -> int:
        return self.session.length

    @overload
    def __getitem__(self, index: int) -> Message: ...
    @overload
    def __getitem__(self, index: slice) -> list[Message]: ...
    def __getitem__(self, index: int | slice) -> Message | list[Message]:
        positions = range(len(self))[index]
        if isinstance(positions, int):
            if messages := self._messages(positions, positions + 1):
                return messages[0]
            raise NotFoundError(tr("This message is gone: the session's log was rewritten."))
        if not positions:
            return []
        first, last = sorted((positions[0], positions[-1]))
        return self._messages(first, last + 1)[:: positions.step]

    def __iter__(self) -> Iterator[Message]:
        for start in range(0, len(self), _PAGE):
            yield from self[start : start + _PAGE]

    @property
    def trailing_steps(self) -> int:
        """Tool calls and reasoning after the last message."""
        return int(self._rows("SELECT steps FROM copies WHERE id = :copy")[0][0])

    @property
    def log_path(self) -> Path | None:
        """None for a kept copy or a trail."""
        rows = self._rows("SELECT path FROM copies JOIN logs ON logs.id = log WHERE copies.id = :copy")
        return Path(os.fsdecode(rows[0][0])) if rows else None

    def outline(self) -> list[Prompt]:
        query = f"SELECT position, text, time_ms {_ENTRIES} WHERE copy = :copy AND position < :stop AND role = :role"
        return [
            Prompt(position, first_line(self._scope.masked(text_of(text))), time_ms)
            for position, text, time_ms in self._rows(f"{query} ORDER BY position", stop=len(self), role=Role.USER)
        ]

    def position_of(self, citation: str) -> int | None:
        """None unless it cites a message that this transcript holds, under whichever fork."""
        _, key = parse_citation(citation) or (0, -1)
        query = (
            "SELECT position FROM messages CROSS JOIN entries INDEXED BY entries_by_message ON message = id"
            " WHERE key = :key AND copy = :copy AND position < :stop"
        )
        return next((row[0] for row in self._rows(query, key=key, stop=len(self))), None)

    def position_of_seq(self, seq: int) -> int | None:
        query = "SELECT position FROM entries WHERE copy = :copy AND seq = :seq AND position < :stop LIMIT 1"
        return next((row[0] for row in self._rows(query, seq=seq, stop=len(self))), None)

    def links(self) -> list[Link]:
        """One a page, in order of first use."""
        query = """
            SELECT url, fetched, links.position, key, page FROM links
            CROSS JOIN entries ON entries.copy = links.copy AND entries.position = links.position
            CROSS JOIN messages ON messages.id = message WHERE links.copy = :copy ORDER BY links.position, fetched, url
        """
        rows, session = self._rows(query), self.session
        fetched = {page for _, was_fetched, _, _, page in rows if was_fetched}
        links: dict[int, Link] = {}
        for url, _, position, key, page in rows:
            if page not in links:
                links[page] = Link(self._scope.masked(url), page in fetched, session, position, cite(session.tag, key))
        return list(links.values())

    def fetched_in_turn(self, position: int) -> list[str]:
        """What the agent fetched between the last prompt and the message at this position."""
        query = f"""
            SELECT url FROM links WHERE copy = :copy AND fetched AND position < :stop AND position >= coalesce((
                SELECT position {_ENTRIES} WHERE copy = :copy AND position <= :stop AND role = :role
                ORDER BY position DESC LIMIT 1
            ), 0) GROUP BY page ORDER BY min(position), url
        """
        return [self._scope.masked(url) for (url,) in self._rows(query, stop=position, role=Role.USER)]

    def steps_before(self, position: int) -> list[Message]:
        """Tool calls, results and reasoning since the message before. Empty when the agent's file is gone."""
        steps = []
        for event in self.events(TOOLS | {EventKind.REASONING}):
            if event.position > position:
                break
            if event.position == position and not event.stored:
                steps.append(event)
        return steps

    def events(self, kinds: Collection[str] | None = None) -> Iterator[Message]:
        """Every event in order. Where the file is gone or cut short, the stored messages stand in for it."""
        wanted = frozenset(EventKind) if kinds is None else frozenset(kind for kind in EventKind if kind in kinds)
        query = f"SELECT key, position {_ENTRIES} WHERE copy = :copy AND position < :stop"
        positions: dict[int, int] = dict(self._rows(query, stop=len(self)))
        tag, salt, following = self.session.tag, key_salt(self.session.source), 0
        for event in self._read_file(wanted | stored_kinds(self._settings)):
            position = positions.get(event.key ^ salt)
            if position is not None:
                if position < following:
                    continue
                if position > following:
                    yield from (message for message in self[following:position] if message.kind in wanted)
                following = position + 1
            if event.kind in wanted:
                yield Message(
                    event.kind.value,
                    self._scope.masked(event.text),
                    event.seq,
                    event.time_ms,
                    cite(tag, event.key ^ salt),
                    position=following if position is None else position,
                    stored=position is not None,
                    inherited=event.inherited,
                    tool=event.tool,
                    action=event.action,
                    outcome=event.outcome,
                    call_id=event.call_id,
                    cwd=event.cwd,
                    branch=event.branch,
                )
        for start in range(following, len(self), _PAGE):
            yield from (message for message in self[start : start + _PAGE] if message.kind in wanted)

    def _read_file(self, kinds: frozenset[EventKind]) -> Iterator[Event]:
        if not (path := self.log_path):
            return
        session_id, rules = self.session.session_id, read_rules(self._settings, kinds)
        try:
            for chunk in FORMATS[self.session.source].read(path, rules, only=session_id):
                if chunk.session.id == session_id:
                    yield from chunk.events
        except (OSError, UnreadableLog):
            return

    def _messages(self, start: int, stop: int) -> list[Message]:
        tag, masked = self.session.tag, self._scope.masked
        return [
            Message(
                Role(role).label,
                masked(text_of(text)),
                seq,
                time_ms,
                cite(tag, key),
                position,
                inherited=bool(inherited),
                steps=steps,
                tool=tool or "",
                detail=json.loads(detail, object_hook=self._masked_values) if detail else None,
            )
            for position, role, text, seq, time_ms, key, inherited, steps, tool, detail in self._rows(
                _MESSAGES, start=start, stop=stop, session=self.session.number
            )
        ]

    def _masked_values(self, values: dict[str, Any]) -> dict[str, Any]:
        def masked(value: object) -> object:
            if isinstance(value, list):
                return list(map(masked, value))
            return self._scope.masked(value) if isinstance(value, str) else value

        return {name: masked(value) for name, value in values.items()}

    def _rows(self, query: str, **values: int) -> list[Any]:
        """Each query asks again whether the session may be read, and which copy is shown."""
        follow_exclusions(self._database, self._settings)
        with self._database.reading() as connection:
            shown = connection.execute(
                "SELECT copy FROM sessions WHERE number = ? AND NOT excluded", (self.session.number,)
            ).fetchone()
            if not shown:
                raise NotFoundError(tr("This session has been deleted, forgotten or excluded."))
            return connection.execute(query, values | {"copy": shown[0]}).fetchall()
