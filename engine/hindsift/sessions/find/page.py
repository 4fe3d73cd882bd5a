"""From ranked session numbers to hits."""

import json
import sqlite3
from collections.abc import Mapping

from hindsift.folding import find_spans
from hindsift.sessions.citations import cite
from hindsift.sessions.find.evidence import Exhibit
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.find.request import Request
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import text_of

_ROLES = {role.value: role.label for role in Role}
_PAGE = """
SELECT number, sessions.id, source, title, cwd, updated_ms, archived, kept, subagent, forks, tag,
    messages.key, role, text
FROM json_each(:pairs) AS pair
CROSS JOIN sessions ON number = pair.key + 0
LEFT JOIN messages ON messages.id = ifnull(pair.value, (
    SELECT message FROM entries WHERE entries.copy = sessions.copy AND position = iif(:last, length - 1, 0)
))
ORDER BY pair.id
"""


def read_page(
    db: sqlite3.Connection,
    request: Request,
    matches: dict[int, int],
    best_messages: Mapping[int, tuple[int, int]],
    exhibits: Mapping[int, Exhibit],
    snippet_length: int,
) -> list[Hit]:
    """A hit for each session in `matches`, in that order. An exhibit is shown if it beats the best message."""
    terms, masked = request.query.terms, request.scope.masked
    pairs = {number: best_messages[number][0] if number in best_messages else None for number in matches}
    hits = []
    for row in db.execute(_PAGE, {"pairs": json.dumps(pairs), "last": not terms}):
        number, session_id, source, title, cwd, updated_ms, archived, kept, subagent, forks, tag, key, role, text = row
        shown = exhibits.get(number)
        if not shown or (number in best_messages and best_messages[number][1] >= shown.terms):
            if text is None:
                shown = Exhibit("", "", "")
            else:
                line = snippet(masked(text_of(text)), terms if number in best_messages else (), snippet_length)
                shown = Exhibit(_ROLES[role], line, cite(tag, key))
        title = masked(title)
        hits.append(
            Hit(
                session_id,
                source,
                title,
                cwd,
                matches[number],
                shown.role,
                shown.snippet,
                shown.citation,
                marks=find_spans(shown.snippet, terms),
                title_marks=find_spans(title, terms),
                time_ms=updated_ms,
                archived=bool(archived),
                kept=bool(kept),
                subagent=bool(subagent),
                forks=forks,
                session=number,
            )
        )
    return hits
