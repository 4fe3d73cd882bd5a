"""Sessions by name, as one scope may see them. Whatever is not visible does not exist."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from typing import Any

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.citations import parse_citation, session_tag, unwrapped
from hindsift.sessions.marks.records import NO_MARKS, marks_from
from hindsift.sessions.records import Session, SessionRef
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.store.schema import TRAIL_SOURCE, Role
from hindsift.sessions.store.texts import text_of
from hindsift.sessions.work.projects import project_name

# Expressions on `sessions`, for `marks_from` and `project_name`.
MARKS_COLUMN = "(SELECT json_group_array(json_array(time_ms, kind, name, value)) FROM marks WHERE tag = sessions.tag)"
PROJECT_COLUMN = "(SELECT project FROM folders WHERE path = sessions.cwd)"

_COLUMNS = f"""
number, id, source, title, cwd, later_folders, created_ms, updated_ms, parent_id, subagent, archived, kept, length, tag,
branch, step_count, machine, {MARKS_COLUMN}, {PROJECT_COLUMN}
"""
_SHORTEST_PREFIX = 4
_SHORTEST_ABBREVIATED_ID = 20  # "s-1" is another session than "s-10", not short for it
_NAMED_CANDIDATES = 5


def select_sessions(
    connection: sqlite3.Connection, scope: Scope, condition: str, values: Sequence[Any] | dict[str, Any] = ()
) -> Iterator[Session]:
    """Latest activity first."""
    query = f"SELECT {_COLUMNS} FROM sessions WHERE {condition} ORDER BY updated_ms DESC, number DESC"
    for number, id_, source, title, cwd, later_folders, *columns in connection.execute(query, values):
        created, updated, parent, subagent, archived, kept, length, tag, *columns = columns
        branch, step_count, machine, marked, project = columns
        marks = marks_from(marked, tag)
        folders = folders_of(cwd, later_folders)
        if heading := scope.heading(source, marks.title or title, folders):
            is_all_visible = all(scope.allows_turn(source, cwd, each) for each in folders)
            title, folder = heading
            if title and not (is_all_visible or marks.title):
                title = _title_within(connection, scope, number)
            yield Session(
                *(number, id_, source, title, scope.masked_name(folder), created, updated, parent),
                *(bool(subagent), bool(archived), bool(kept), length, tag),
                branch=scope.masked_name(branch) if is_all_visible else None,
                step_count=step_count,
                project=scope.masked_name(project_name(project if folder == cwd else None, folder)),
                marks=marks if scope.is_user else NO_MARKS,
                machine=machine,
            )


def _title_within(connection: sqlite3.Connection, scope: Scope, session: int) -> str:
    """The stored title may tell of turns in another project."""
    from hindsift.sessions.work.titles import title_from

    query = """
        SELECT text FROM sessions CROSS JOIN entries USING (copy) CROSS JOIN messages ON messages.id = message
        WHERE number = ? AND role = ? AND coalesce(place, 0) NOT IN (SELECT value FROM json_each(?)) ORDER BY position
    """
    prompts = connection.execute(query, (session, Role.USER, json.dumps(hidden_places(connection, scope, session))))
    with closing(prompts):
        return title_from(scope.masked(text_of(text)) for (text,) in prompts) or ""


def folders_of(cwd: str | None, later_folders: str | None) -> tuple[str | None, ...]:
    """From those columns of `sessions`: every folder in which the session worked, the first one first."""
    return (cwd, *json.loads(later_folders)) if later_folders else (cwd,)


def hidden_places(connection: sqlite3.Connection, scope: Scope, session: int) -> list[int]:
    """The session's places that lie outside the scope. 0 stands for events that record no place."""
    if scope.projects is None:
        return []
    query = """
        SELECT 0, source, cwd, cwd FROM sessions WHERE number = :session UNION ALL
        SELECT places.id, sessions.source, sessions.cwd, coalesce(places.cwd, sessions.cwd) FROM sessions
        CROSS JOIN copies ON session = number CROSS JOIN places ON places.copy = copies.id WHERE number = :session
    """
    places = connection.execute(query, {"session": session})
    return [place for place, *turn in places if not scope.allows_turn(*turn)]


def hidden_messages(connection: sqlite3.Connection, scope: Scope, sessions: Iterable[int]) -> list[int]:
    """The ids of these sessions' messages that were said in a folder outside the scope."""
    query = """
        SELECT message FROM sessions CROSS JOIN entries USING (copy)
        WHERE number = ? AND coalesce(place, 0) IN (SELECT value FROM json_each(?))
    """
    return [
        message
        for session in sessions
        if (places := hidden_places(connection, scope, session))
        for (message,) in connection.execute(query, (session, json.dumps(places)))
    ]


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
