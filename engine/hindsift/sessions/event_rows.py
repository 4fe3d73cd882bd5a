"""From the rows of a session's entries and steps to events, with only what one scope may see of them."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec

from hindsift.i18n import tr
from hindsift.sessions.citations import cite
from hindsift.sessions.records import Message, Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.blocks import StepContent, read_block, unpack_action
from hindsift.sessions.store.lookup import hidden_places
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import DamagedText, text_of

T = TypeVar("T")

AFTER_STEPS = 1 << 62  # stands for a message's number: it comes after the steps at its position

_ALL_VISIBLE = "TRUE"
_LABELS = {role.value: role.label for role in Role}
_MESSAGES = f"""
SELECT position, role, text, seq, time_ms, key, inherited OR session IS NOT :session, aside, cwd, branch,
    coalesce(tool, ''), json, action, {{visible}}, (
        SELECT count(*) FROM steps WHERE steps.copy = entries.copy AND steps.position = entries.position
        AND steps.role IN ({Role.TOOL_CALL:d}, {Role.REASONING:d})
    )
FROM entries CROSS JOIN messages ON messages.id = entries.message
LEFT JOIN details USING (message) LEFT JOIN places ON places.id = place
WHERE entries.copy = :copy AND position < :stop AND {{wanted}} ORDER BY position {{direction}} LIMIT :size
"""
_STEPS = """
SELECT position, number, role, seq, time_ms, key, inherited, aside, cwd, branch, failed, block, slot
FROM steps LEFT JOIN places ON places.id = place
WHERE steps.copy = :copy AND position <= :stop AND {wanted} ORDER BY position {direction}, number {direction}
LIMIT :size
"""


class Selection(NamedTuple):
    """Some of a session's events, as SQL conditions on `steps` and on `entries` joined with `messages`."""

    steps: str
    messages: str
    values: Mapping[str, object]


class EventRows:
    def __init__(self, session: Session, scope: Scope) -> None:
        self._session, self._scope = session, scope
        self._last_block: tuple[int, list[StepContent]] = (0, [])

    def visible(self, connection: sqlite3.Connection) -> str:
        """The SQL condition that an entry or a step happened in a folder that the scope allows."""
        hidden = hidden_places(connection, self._scope, self._session.number)
        return f"coalesce(place, 0) NOT IN ({', '.join(map(str, hidden))})" if hidden else _ALL_VISIBLE

    def messages_between(self, connection: sqlite3.Connection, copy: int, start: int, stop: int) -> list[Message]:
        """One for each position. A message outside the scope is a note that says so."""
        query = _MESSAGES.format(visible=self.visible(connection), wanted="position >= :start", direction="ASC")
        values = {"copy": copy, "session": self._session.number, "start": start, "stop": stop, "size": -1}
        return list(map(self._message, connection.execute(query, values)))

    def page(
        self,
        connection: sqlite3.Connection,
        copy: int,
        start: tuple[int, int],
        backwards: bool,
        size: int,
        roles: str,
        only: Selection | None,
    ) -> tuple[Iterator[Message], Iterator[Message]]:
        """Up to `size` messages, and as many steps, beyond `start`. `roles` is a JSON list."""
        beyond, direction = ("<", "DESC") if backwards else (">", "ASC")
        only, visible = only or Selection("1", "1", {}), self.visible(connection)
        common = f"role IN (SELECT value FROM json_each(:roles)) AND {visible}"
        values = {"copy": copy, "session": self._session.number, "stop": self._session.length, "size": size}
        given = {**values, **only.values, "roles": roles, "position": start[0], "number": start[1]}
        wanted = f"position {beyond}= :position AND (position, {AFTER_STEPS}) {beyond} (:position, :number)"
        query = _MESSAGES.format(visible=1, wanted=f"{wanted} AND {common} AND ({only.messages})", direction=direction)
        messages = connection.execute(query, given).fetchall()
        wanted = f"(position, number) {beyond} (:position, :number) AND {common} AND ({only.steps})"
        if visible != _ALL_VISIBLE:
            wanted += f" AND role != {Role.SUMMARY:d}"  # it retells the turns in other projects too
        steps = connection.execute(_STEPS.format(wanted=wanted, direction=direction), given).fetchall()
        return map(self._message, messages), (self._step(connection, row) for row in steps)

    def _message(self, row: Any) -> Message:
        position, role, text, seq, time_ms, key, inherited, aside, cwd, branch, *rest = row
        tool, detail, action, is_visible, steps = rest
        citation = cite(self._session.tag, key)
        if not is_visible:
            return Message(_LABELS[role], tr("[In a project that is not shared]"), seq, time_ms, citation, position)
        return Message(
            _LABELS[role],
            self._scope.masked(text_of(text)),
            seq,
            time_ms,
            citation,
            position,
            inherited=bool(inherited),
            steps=steps,
            tool=tool,
            detail=self._masked(json.loads(detail)) if detail else None,
            action=self._masked(unpack_action(action)) if action else None,
            cwd=self._scope.masked_name(cwd),
            branch=self._scope.masked_name(branch),
            aside=aside,
        )

    def _step(self, connection: sqlite3.Connection, row: Any) -> Message:
        position, number, role, seq, time_ms, key, inherited, aside, cwd, branch, failed, block, slot = row
        last_block = self._last_block  # read once, since threads share a transcript
        if last_block[0] != block:
            last_block = self._last_block = block, read_block(connection, block)
        if slot >= len(last_block[1]):
            raise DamagedText
        content = last_block[1][slot]
        return Message(
            _LABELS[role],
            self._scope.masked(content.text),
            seq,
            time_ms,
            cite(self._session.tag, key),
            position,
            step=number,
            inherited=bool(inherited),
            tool=content.tool,
            action=self._masked(content.action),
            outcome=self._masked(content.outcome),
            call_id=content.call_id,
            failed=bool(failed),
            cwd=self._scope.masked_name(cwd),
            branch=self._scope.masked_name(branch),
            aside=aside,
        )

    def _masked(self, value: T) -> T:
        """The same value, with the secrets masked in every text that it holds."""
        if not self._scope.mask:
            return value
        masked: Any = value
        match value:
            case str():
                masked = self._scope.mask(value)
            case list() | tuple():
                masked = type(value)(map(self._masked, value))
            case dict():
                masked = {name: self._masked(each) for name, each in value.items()}
            case msgspec.Struct():
                masked = type(value)(*map(self._masked, msgspec.structs.astuple(value)))
        return masked  # type: ignore[no-any-return]
