"""From ranked session numbers to hits."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from hindsift.sessions.citations import cite
from hindsift.sessions.find.extra_matches import ExtraMatch
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.find.query import match_spans
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot
from hindsift.sessions.find.snippets import passage_snippet, snippet
from hindsift.sessions.records import Link, Session
from hindsift.sessions.store.lookup import hidden_messages, select_sessions
from hindsift.sessions.store.schema import TRAIL_SOURCE, Role
from hindsift.sessions.store.texts import text_of
from hindsift.text.folding import Span, fold

_ROLES = {role.value: role.label for role in Role}
# For each session: the id of the message to show, or else its position, which counts from the end when negative.
_PAGE = f"""
SELECT number, forks,
    CASE source WHEN '{TRAIL_SOURCE}' THEN (
        SELECT count(*) FROM entries CROSS JOIN details USING (message)
        WHERE entries.copy = sessions.copy AND tool = 'page'
    ) ELSE 0 END,
    messages.id, messages.key, role, text, (
        SELECT aside FROM entries INDEXED BY entries_by_message
        WHERE message = messages.id AND entries.copy = sessions.copy
    )
FROM json_each(?) AS choice
CROSS JOIN sessions ON number = json_extract(choice.value, '$[0]')
LEFT JOIN messages ON messages.id = ifnull(json_extract(choice.value, '$[1]'), (
    SELECT message FROM entries
    WHERE entries.copy = sessions.copy AND position = (json_extract(choice.value, '$[2]') + length) % length
))
"""


class HitChoice(NamedTuple):
    """What a session's hit is to show: the first of these that is given, or else its note or a message at its edge."""

    matches: int
    event: ExtraMatch | None = None
    message: int | None = None
    passage: Span | None = None  # of the message
    link: Link | None = None
    terms: tuple[str, ...] = ()  # to show in the message, if they are not the query's


class _Stored(NamedTuple):
    id: int
    key: int
    role: int
    text: bytes | None
    aside: str | None


def read_page(snapshot: Snapshot, request: SearchRequest, choices: Mapping[int, HitChoice]) -> list[Hit]:
    """A hit for each session in `choices`, in that order."""
    db, query, scope = snapshot.db, request.query, request.scope
    among = "number IN (SELECT value FROM json_each(?))"
    sessions = {each.number: each for each in select_sessions(db, scope, among, [json.dumps(list(choices))])}
    files = snapshot.sessions.changed_files(scope, [each.number for each in sessions.values() if each.step_count])
    edge = 0 if query.has_words else -1
    wanted = [(number, each.message, each.link.position if each.link else edge) for number, each in choices.items()]
    hits = {}
    for number, forks, pages, *columns in db.execute(_PAGE, (json.dumps(wanted),)):
        if not (session := sessions.get(number)):
            continue
        stored, choice = _Stored(*columns), choices[number]
        if stored.id in hidden_messages(db, scope, [number]):
            stored = stored._replace(text=None)
        shown = choice.event or _message_shown(request, session, choice, stored)
        hits[number] = Hit(
            session.session_id,
            session.source,
            session.title,
            session.cwd,
            choice.matches,
            shown.role,
            shown.snippet,
            shown.citation,
            marks=match_spans(shown.snippet, query.for_text(shown.snippet)),
            title_marks=match_spans(session.title, query),
            time_ms=session.updated_ms,
            archived=session.archived,
            kept=session.kept,
            subagent=session.subagent,
            forks=forks,
            session=number,
            pages=pages,
            aside=shown.aside,
            project=session.project,
            branch=session.branch,
            machine=session.machine,
            files=files.get(number, ()),
            starred=session.marks.starred,
            tags=session.marks.tags,
            found_in=shown.found_in,
            failed=shown.failed,
        )
    return [hits[number] for number in choices if number in hits]


def _message_shown(request: SearchRequest, session: Session, choice: HitChoice, stored: _Stored) -> ExtraMatch:
    if stored.text is None:
        return ExtraMatch("", "", cite(session.tag, 0))
    query, length, note = request.query, request.snippet_length, session.marks.note
    shown = ExtraMatch(_ROLES[stored.role], "", cite(session.tag, stored.key), aside=stored.aside or "")
    original = text_of(stored.text)
    text = request.scope.masked(original)
    if choice.passage:
        # Masking moves the text, so then the passage is sought in all of it.
        start, end = choice.passage if text == original else (0, len(text))
        return shown._replace(snippet=passage_snippet(text, (start, end), query, length))
    if choice.message:
        return shown._replace(snippet=snippet(text, choice.terms or query.terms, length))
    if link := choice.link:
        return shown._replace(snippet=snippet(link.url if link.fetched else text, [fold(link.url)], length))
    if match_spans(note, query):
        return shown._replace(snippet=passage_snippet(note, (0, len(note)), query, length), found_in="note")
    return shown._replace(snippet=snippet(text, (), length))
