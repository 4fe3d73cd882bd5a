"""Sessions by name, as one scope may see them. Whatever is not visible does not exist."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import parse_citation, session_tag, unwrapped
from hindsift.sessions.records import Session, SessionRef
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.store.schema import TRAIL_SOURCE

_COLUMNS = "number, id, source, title, cwd, created_ms, updated_ms, parent_id, subagent, archived, kept, length, tag"
_SHORTEST_PREFIX = 4
_SHORTEST_ABBREVIATED_ID = 20  # "s-1" is another session than "s-10", not short for it
_NAMED_CANDIDATES = 5


def select_sessions(
    connection: sqlite3.Connection, scope: Scope, condition: str, values: Sequence[Any] | dict[str, Any] = ()
) -> Iterator[Session]:
    """Latest activity first."""
    query = f"SELECT {_COLUMNS} FROM sessions WHERE {condition} ORDER BY updated_ms DESC, number DESC"
    for number, id_, source, title, cwd, created, updated, parent, *flags, length, tag in connection.execute(
        query, values
    ):
        if scope.allows(source, cwd):
            subagent, archived, kept = map(bool, flags)
            title = scope.masked(title)
            yield Session(
                number, id_, source, title, cwd, created, updated, parent, subagent, archived, kept, length, tag
            )


def find_session(connection: sqlite3.Connection, scope: Scope, ref: SessionRef, hidden_too: bool = False) -> Session:
    # A trail can be named before its first entry.
    visible = "1" if hidden_too else f"(shown OR (source = '{TRAIL_SOURCE}' AND NOT excluded))"
    name = ref if isinstance(ref, str) else ref.session_id
    for condition, values in _readings(connection, ref):
        found = list(select_sessions(connection, scope, f"{condition} AND {visible}", values))
        if len(found) == 1:
            return found[0]
        if found:
            candidates = ", ".join(session.ref for session in found[:_NAMED_CANDIDATES])
            raise InputError(tr("“{name}” names several sessions: {candidates}.", name=name, candidates=candidates))
    raise NotFoundError(
        tr(
            "There is no session “{name}”. It may have been deleted, forgotten or excluded, or not be shared.",
            name=name,
        )
    )


def _readings(connection: sqlite3.Connection, ref: SessionRef) -> Iterator[tuple[str, list[object]]]:
    """What the reference may mean, most exact first."""
    if not isinstance(ref, str):
        yield "tag = ?", [session_tag(ref.source, ref.session_id)]
        return
    ref = ref.encode(errors="replace").decode()
    for text in dict.fromkeys([ref, unwrapped(ref)]):
        source, _, session_id = text.partition(":")
        yield "id = ?", [text]
        yield "tag = ?", [session_tag(source, session_id)]
    if citation := parse_citation(text):
        yield "tag = ?", [citation[0]]
    if len(text) >= _SHORTEST_PREFIX and not _is_whole_id(connection, text):
        yield "id > ? AND id < ? AND length(id) >= ?", [text, text + "\U0010ffff", _SHORTEST_ABBREVIATED_ID]


def _is_whole_id(connection: sqlite3.Connection, text: str) -> bool:
    """The name of a hidden or forgotten session must not pass to one whose id merely begins with it."""
    tags = json.dumps([session_tag(source, text) for source in FORMATS])
    query = (
        "SELECT 1 FROM sessions WHERE id = ? UNION ALL SELECT 1 FROM json_each(?) CROSS JOIN forgotten ON tag = value"
    )
    return bool(connection.execute(query, (text, tags)).fetchone())
