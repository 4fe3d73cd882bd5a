"""Changing marks. They hang on a session's tag, so they outlast its rows, and go only when it is forgotten."""

import time
from collections.abc import Iterable, Mapping

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.sessions.citations import parse_citation
from hindsift.sessions.marks.records import MarkKind, Marks
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import SessionRef
from hindsift.sessions.store.database import advance_revision
from hindsift.sessions.store.lookup import find_session

LONGEST_TAG, LONGEST_TITLE, LONGEST_NOTE = 60, 300, 100_000

_SET = """
INSERT INTO marks VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = excluded.value, time_ms = excluded.time_ms
WHERE value != excluded.value
"""
_TAG_COUNTS = """
SELECT min(value), count(*) FROM marks JOIN sessions USING (tag) WHERE kind = ? AND shown GROUP BY name
ORDER BY count(*) DESC, name
"""


class MarkingReader(Reader):
    """Each change is on the disk when its method returns, and gives the session's marks as they then are."""

    def star(self, ref: SessionRef, on: bool = True) -> Marks:
        return self._set_marks(ref, MarkKind.STAR, {"": "" if on else None})

    def rename(self, ref: SessionRef, title: str) -> Marks:
        """An empty title brings back the session's own."""
        title = _checked(" ".join(title.split()), LONGEST_TITLE)
        return self._set_marks(ref, MarkKind.TITLE, {"": title or None})

    def note(self, ref: SessionRef, text: str) -> Marks:
        """Replace the session's note. An empty text removes it."""
        return self._set_marks(ref, MarkKind.NOTE, {"": _checked(text.strip(), LONGEST_NOTE) or None})

    def tag(self, ref: SessionRef, add: Iterable[str] | str = (), remove: Iterable[str] | str = ()) -> Marks:
        """Tags that differ only in case are one tag."""
        removed = {tag.casefold(): None for tag in _tags(remove)}
        return self._set_marks(ref, MarkKind.TAG, removed | {tag.casefold(): tag for tag in _tags(add)})

    def bookmark(self, citation: str, on: bool = True) -> Marks:
        """Mark a message or a step. A bookmark can be removed even when its text is gone."""
        if on or not parse_citation(citation):
            citation = self.resolve(citation).message.citation
        _, key = parse_citation(citation) or (0, 0)
        return self._set_marks(self.cited_session(citation), MarkKind.BOOKMARK, {str(key): "" if on else None})

    def tags(self) -> dict[str, int]:
        """How many sessions have each tag, commonest first."""
        with self._reading() as connection:
            return dict(connection.execute(_TAG_COUNTS, (MarkKind.TAG,)))

    def _set_marks(self, ref: SessionRef, kind: MarkKind, values: Mapping[str, str | None]) -> Marks:
        """`values` are by name. None removes a mark."""
        session, now_ms = self.session(ref), time.time_ns() // 1_000_000
        with self._database.writing(durable=True) as connection:
            tag = find_session(connection, self.scope, session).tag  # it may have been forgotten meanwhile
            for name, value in values.items():
                if value is None:
                    connection.execute("DELETE FROM marks WHERE (tag, kind, name) = (?, ?, ?)", (tag, kind, name))
                else:
                    connection.execute(_SET, (tag, kind, name, value, now_ms))
            advance_revision(connection)
            return find_session(connection, self.scope, session).marks


def _tags(typed: Iterable[str] | str) -> list[str]:
    tags = [" ".join(tag.strip().removeprefix("#").split()) for tag in ([typed] if isinstance(typed, str) else typed)]
    if not all(tags):
        raise InputError(tr("A tag cannot be empty."))
    return [_checked(tag, LONGEST_TAG) for tag in tags]


def _checked(text: str, longest: int) -> str:
    from hindsift.sessions.sources.collector import clean

    if len(text) > longest:
        raise LimitError(tr("This text can have at most {most} characters.", most=longest))
    return clean(text)
