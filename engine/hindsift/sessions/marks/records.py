"""A session's marks, and how they are read from the table `marks`."""

import json
from dataclasses import dataclass
from enum import StrEnum

from hindsift.sessions.citations import cite


class MarkKind(StrEnum):
    STAR = "star"
    TITLE = "title"
    NOTE = "note"
    TAG = "tag"  # named by its folded text
    BOOKMARK = "bookmark"  # named by the event's key


@dataclass(frozen=True, slots=True)
class Marks:
    starred: bool = False
    title: str = ""  # empty unless the session was renamed
    tags: tuple[str, ...] = ()
    note: str = ""
    bookmarks: tuple[str, ...] = ()  # citations, oldest bookmark first

    @property
    def text(self) -> str:
        """All that the user wrote, for searching."""
        return "\n".join(filter(None, [self.title, *self.tags, self.note]))


NO_MARKS = Marks()


def marks_from(column: str, tag: int) -> Marks:
    """From `lookup.MARKS_COLUMN` and the session's tag."""
    if column == "[]":
        return NO_MARKS
    rows = sorted(json.loads(column))
    values = {kind: value for _, kind, _, value in rows}
    return Marks(
        starred=MarkKind.STAR in values,
        title=values.get(MarkKind.TITLE, ""),
        tags=tuple(value for _, kind, _, value in rows if kind == MarkKind.TAG),
        note=values.get(MarkKind.NOTE, ""),
        bookmarks=tuple(cite(tag, int(name)) for _, kind, name, _ in rows if kind == MarkKind.BOOKMARK),
    )
