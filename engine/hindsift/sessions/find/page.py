"""From ranked session numbers to hits."""

import json
import sqlite3
from collections.abc import Mapping

from hindsift.sessions.citations import cite
from hindsift.sessions.find.extra_matches import ExtraMatch, ExtraMatches
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snippets import snippet
from hindsift.sessions.store.lookup import folders_of, hidden_messages
from hindsift.sessions.store.schema import TRAIL_SOURCE, Role
from hindsift.sessions.store.texts import text_of
from hindsift.text.folding import find_spans, fold

_ROLES = {role.value: role.label for role in Role}
# For each session: the id of the message to show, or else its position, which counts from the end when negative.
_PAGE = f"""
SELECT number, sessions.id, source, title, cwd, later_folders, updated_ms, archived, kept, subagent, forks,
    CASE source WHEN '{TRAIL_SOURCE}' THEN (
        SELECT count(*) FROM entries CROSS JOIN details USING (message)
        WHERE entries.copy = sessions.copy AND tool = 'page'
    ) ELSE 0 END,
    tag, messages.id, messages.key, role, text, (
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


def read_page(
    db: sqlite3.Connection,
    request: SearchRequest,
    matches: dict[int, int],
    best_messages: Mapping[int, tuple[int, int]],
    extras: ExtraMatches,
) -> list[Hit]:
    """A hit for each session in `matches`, in that order."""
    terms, masked, length = request.query.terms, request.scope.masked, extras.snippet_length

    def choice(number: int) -> tuple[int, int | None, int]:
        if number in best_messages:
            return number, best_messages[number][0], 0
        if number in extras.links:
            return number, None, extras.links[number].position
        return number, None, 0 if terms else -1

    def match_to_show(
        number: int, tag: int, message: int, key: int, role: int, stored: bytes | None, aside: str
    ) -> ExtraMatch:
        best, link, event = best_messages.get(number), extras.links.get(number), extras.shown(number)
        if event and (not best or event.terms > best[1]):
            return event
        if stored is None or message in hidden_messages(db, request.scope, [number]):
            return ExtraMatch("", "", cite(tag, 0))
        text, sought = masked(text_of(stored)), terms if best else ()
        if link and not best:
            text, sought = link.url if link.fetched else text, (fold(link.url),)
        return ExtraMatch(_ROLES[role], snippet(text, sought, length), cite(tag, key), aside=aside)

    hits = {}
    for row in db.execute(_PAGE, (json.dumps(list(map(choice, matches))),)):
        number, session_id, source, title, cwd, later_folders, updated_ms, *rest = row
        archived, kept, subagent, forks, pages, *message = rest
        title, cwd = request.scope.heading(source, title, folders_of(cwd, later_folders)) or ("", None)
        shown = match_to_show(number, *message)
        hits[number] = Hit(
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
            pages=pages,
            aside=shown.aside,
        )
    return [hits[number] for number in matches if number in hits]
