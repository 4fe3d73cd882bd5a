"""One session as a reader may see it: its messages by position, and the steps between them."""

import heapq
import json
import os
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, overload

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import cite, parse_citation
from hindsift.sessions.event_rows import AFTER_STEPS, EventRows, Selection
from hindsift.sessions.records import Link, Message, Prompt, Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.excluding import follow_exclusions
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import first_line, text_of, unpack
from hindsift.settings.store import Settings

Order = tuple[int, int]  # an event's position, then its number among the steps

_FIRST_PAGE, _LARGEST_PAGE = 16, 512  # events fetched at once: few for a glance, many for a whole session
_ENTRIES = "FROM entries CROSS JOIN messages ON messages.id = entries.message"
# A fetched page is filed under the message before the call, which may have been made in another folder.
_VISIBLE_LINK = """
{visible} AND NOT (fetched AND EXISTS (
    SELECT 1 FROM steps WHERE steps.copy = :copy AND NOT {visible}
    AND steps.position IN (links.position + 1, iif(links.position, NULL, 0))
))
"""
_SHOWN_STEPS = frozenset(role.label for role in (Role.TOOL_CALL, Role.TOOL_RESULT, Role.REASONING))


class Transcript(Sequence[Message]):
    """Events are fetched as they are asked for. The length is fixed: get a new one when the library changes."""

    def __init__(self, database: Database, settings: Settings, scope: Scope, session: Session) -> None:
        self.session = session
        self._database, self._settings, self._scope = database, settings, scope
        self._event_rows = EventRows(session, scope)

    @property
    def masks(self) -> bool:
        return self._scope.mask is not None

    def masked(self, text: str) -> str:
        """As the events' text is."""
        return self._scope.masked(text)

    def __len__(self) -> int:
        return self.session.length

    @overload
    def __getitem__(self, index: int) -> Message: ...
    @overload
    def __getitem__(self, index: slice) -> list[Message]: ...
    def __getitem__(self, index: int | slice) -> Message | list[Message]:
        positions = range(len(self))[index]
        if isinstance(positions, int):
            if messages := self[positions : positions + 1]:
                return messages[0]
            raise NotFoundError(tr("This message is gone: the session's log was rewritten."))
        if not positions:
            return []
        first, last = sorted((positions[0], positions[-1]))
        with self._reading() as (connection, copy):
            return self._event_rows.messages_between(connection, copy, first, last + 1)[:: positions.step]

    def __iter__(self) -> Iterator[Message]:
        for start in range(0, len(self), _LARGEST_PAGE):
            yield from self[start : start + _LARGEST_PAGE]

    def events(self, kinds: Collection[str] | None = None, only: Selection | None = None) -> Iterator[Message]:
        """Messages and steps in order: those of the given kinds, and in the selection if there is one."""
        return self._events_from((0, -1), kinds, only)

    def events_after(self, event: Message, kinds: Collection[str] | None = None) -> Iterator[Message]:
        return self._events_from(_order(event), kinds)

    def events_before(self, event: Message, kinds: Collection[str] | None = None) -> Iterator[Message]:
        """Nearest first."""
        return self._events_from(_order(event), kinds, backwards=True)

    def last_events(self, kinds: Collection[str] | None = None, only: Selection | None = None) -> Iterator[Message]:
        """As `events`, but from the end."""
        return self._events_from((len(self), AFTER_STEPS), kinds, only, backwards=True)

    def steps_before(self, position: int, kinds: Collection[str] = _SHOWN_STEPS) -> list[Message]:
        """The steps since the message before. The transcript's length stands for its end."""
        return list(self.events(kinds, Selection(steps="position = :at", messages="0", values={"at": position})))

    @property
    def trailing_steps(self) -> int:
        """How many tool calls and pieces of reasoning follow the last message."""
        query = "SELECT count(*) FROM steps WHERE copy = :copy AND position = :stop AND role IN (:call, :reasoning)"
        return int(self._rows(query, stop=len(self), call=Role.TOOL_CALL, reasoning=Role.REASONING)[0][0])

    def event_with_key(self, key: int) -> Message | None:
        steps = "number IN (SELECT number FROM steps INDEXED BY steps_by_key WHERE key = :key AND copy = :copy)"
        messages = "message IN (SELECT id FROM messages WHERE key = :key)"
        return next(self.events(only=Selection(steps, messages, {"key": key})), None)

    def event_with_seq(self, seq: int) -> Message | None:
        """Where several events share the number, a message wins."""
        events = self.events(only=Selection("seq = :seq", "seq = :seq", {"seq": seq}))
        return min(events, key=lambda event: event.step is not None, default=None)

    def image(self, event: Message) -> bytes:
        """The bytes of an event of the kind `image`."""
        query = """
            SELECT content FROM steps CROSS JOIN blobs ON blobs.id = image
            WHERE copy = :copy AND position = :position AND number = :step
        """
        if rows := self._rows(query, position=event.position, step=event.step):
            return unpack(rows[0][0])
        raise NotFoundError(tr("This message is gone: the session's log was rewritten."))

    @property
    def log_path(self) -> Path | None:
        """None for a kept copy or a trail."""
        query = """
            SELECT path FROM copies JOIN logs ON logs.id = log WHERE session = :session
            ORDER BY copies.id = :copy DESC, modified_ns DESC LIMIT 1
        """
        rows = self._rows(query, session=self.session.number)
        return Path(os.fsdecode(rows[0][0])) if rows else None

    def outline(self) -> list[Prompt]:
        query = f"""
            SELECT position, text, time_ms {_ENTRIES}
            WHERE copy = :copy AND position < :stop AND role = :role AND {{visible}} ORDER BY position
        """
        return [
            Prompt(position, first_line(self._scope.masked(text_of(text))), time_ms)
            for position, text, time_ms in self._rows(query, stop=len(self), role=Role.USER)
        ]

    def position_of(self, citation: str) -> int | None:
        """None unless it cites a message that this transcript holds, under whichever fork."""
        _, key = parse_citation(citation) or (0, -1)
        query = (
            "SELECT position FROM messages CROSS JOIN entries INDEXED BY entries_by_message ON message = id"
            " WHERE key = :key AND copy = :copy AND position < :stop AND {visible}"
        )
        return next((row[0] for row in self._rows(query, key=key, stop=len(self))), None)

    def links(self) -> list[Link]:
        """One a page, in order of first use."""
        query = f"""
            SELECT url, fetched, position, key, page FROM links CROSS JOIN entries USING (copy, position)
            CROSS JOIN messages ON messages.id = message WHERE copy = :copy AND {_VISIBLE_LINK}
            ORDER BY position, fetched, url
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
            SELECT url FROM links CROSS JOIN entries USING (copy, position)
            WHERE copy = :copy AND fetched AND {_VISIBLE_LINK} AND position < :stop AND position >= coalesce((
                SELECT position {_ENTRIES} WHERE copy = :copy AND position <= :stop AND role = :role
                ORDER BY position DESC LIMIT 1
            ), 0) GROUP BY page ORDER BY min(position), url
        """
        return [self._scope.masked(url) for (url,) in self._rows(query, stop=position, role=Role.USER)]

    def _events_from(
        self, start: Order, kinds: Collection[str] | None, only: Selection | None = None, backwards: bool = False
    ) -> Iterator[Message]:
        """The events beyond `start`, a page at a time. No transaction stays open between pages."""
        roles = json.dumps([role for role in Role if kinds is None or role.label in kinds])
        size = _FIRST_PAGE
        while True:
            with self._reading() as (connection, copy):
                messages, steps = self._event_rows.page(connection, copy, start, backwards, size, roles, only)
                page = list(islice(heapq.merge(messages, steps, key=_order, reverse=backwards), size))
            yield from page
            if len(page) < size:
                return
            start, size = _order(page[-1]), min(size * 4, _LARGEST_PAGE)

    def _rows(self, query: str, **values: int | None) -> list[Any]:
        """`{visible}` in the query stands for the condition that an entry is within the scope."""
        with self._reading() as (connection, copy):
            query = query.format(visible=self._event_rows.visible(connection))
            return connection.execute(query, values | {"copy": copy}).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        """Each read asks again whether the session may be read, and which copy is shown."""
        follow_exclusions(self._database, self._settings)
        with self._database.reading() as connection:
            shown = connection.execute(
                "SELECT copy FROM sessions WHERE number = ? AND NOT excluded", (self.session.number,)
            ).fetchone()
            if not shown:
                raise NotFoundError(tr("This session has been deleted, forgotten or excluded."))
            yield connection, shown[0]


def _order(event: Message) -> Order:
    return event.position, AFTER_STEPS if event.step is None else event.step
