"""Whatever SQLite can still read of a damaged library. Nothing here writes to it or fails because of the damage."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hindsift.sessions.store.choices import Choices, Rows, gather_choices, named_rows
from hindsift.sessions.store.copy_events import WORTH_KEEPING, StoredCopy, fetch_copy
from hindsift.sessions.store.integrity import GARBAGE_ERRORS
from hindsift.sessions.store.schema import ERASURE_DUE, TRAIL_SOURCE

_BUSY_SECONDS = 60
_MOST_POSITIONS = 1_000_000  # a copy that claims more has a damaged length


class FormerSession(NamedTuple):
    number: int
    tag: int
    source: str
    id: str
    events: int


class Salvage:
    """It keeps other writers out of the library until it is closed, as far as SQLite still can."""

    def __init__(self, path: Path) -> None:
        location = path if path.exists() else ":memory:"
        self._connection = sqlite3.connect(location, timeout=_BUSY_SECONDS, isolation_level=None)
        self._connection.text_factory = lambda stored: stored.decode(errors="replace")
        self._rows("PRAGMA writable_schema = ON")  # SQLite then reads on despite a cut file or a broken definition
        self._rows("PRAGMA cell_size_check = ON")
        self._rows("BEGIN IMMEDIATE")

    def close(self) -> None:
        self._connection.close()

    def version(self) -> int | None:
        return next((int(version) for (version,) in self._rows("PRAGMA user_version")), None)

    def choices(self) -> Choices:
        def rows_of(query: str) -> Rows:
            try:
                return named_rows(self._connection, query)
            except GARBAGE_ERRORS:
                return []

        return gather_choices(rows_of)

    def sessions(self) -> list[FormerSession]:
        query = """
            SELECT number, tag, source, id, min(length + step_count, (
                SELECT length + step_count FROM copies WHERE copies.id = copy  -- one of the two may be damaged
            )) FROM sessions WHERE NOT excluded ORDER BY number
        """
        rows = map(FormerSession._make, self._from_both_ends(query))
        return [row for row in rows if isinstance(row.events, int)]

    def unsaved_tags(self) -> set[int]:
        return {tag for (tag,) in self._rows("SELECT tag FROM unsaved")}

    def was_erasing(self) -> bool:
        return bool(self._rows(f"SELECT 1 FROM notes WHERE name = '{ERASURE_DUE}' AND value != 'null'"))

    def log_paths(self) -> set[bytes]:
        return {path for (path,) in self._from_both_ends("SELECT path FROM logs ORDER BY id")}

    def copies(self, except_tags: set[int]) -> Iterator[StoredCopy]:
        query = f"SELECT id, (SELECT tag FROM sessions WHERE number = session) FROM copies WHERE {WORTH_KEEPING}"
        for number, tag in self._from_both_ends(f"{query} ORDER BY id"):
            if tag in except_tags:
                continue
            with suppress(*GARBAGE_ERRORS):
                fetched = fetch_copy(self._fetch, number)
                # Converting checks the types of its fields.
                copy = msgspec.msgpack.decode(msgspec.msgpack.encode(fetched.without_blobs()), type=StoredCopy)
                copy.blobs = fetched.blobs
                if copy.tag not in except_tags and (copy.source or copy.format == TRAIL_SOURCE):
                    yield copy

    def _fetch(self, query: str, values: tuple[int, ...]) -> list[Any]:
        """A range of positions that cannot be read is halved, until only the damaged rows are left out."""
        try:
            return self._connection.execute(query, values).fetchall()
        except GARBAGE_ERRORS:
            match values:
                case (copy, first, last) if 0 < last - first < _MOST_POSITIONS:
                    middle = (first + last) // 2
                    return self._fetch(query, (copy, first, middle)) + self._fetch(query, (copy, middle + 1, last))
            return []

    def _from_both_ends(self, ordered_query: str) -> list[Any]:
        return list(dict.fromkeys(self._rows(ordered_query) + self._rows(f"{ordered_query} DESC")[::-1]))

    def _rows(self, query: str) -> list[Any]:
        """Up to the first that cannot be read."""
        rows: list[Any] = []
        with suppress(*GARBAGE_ERRORS):
            rows.extend(self._connection.execute(query))
        return rows
