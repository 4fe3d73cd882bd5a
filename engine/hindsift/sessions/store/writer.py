"""Every change to sessions and their text, so that what is derived from them is always brought along."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from hindsift.sessions.citations import session_tag
from hindsift.sessions.sources.base import Annotation, SessionFacts
from hindsift.sessions.store.database import Database, advance_revision
from hindsift.sessions.store.exclusions import Exclusions
from hindsift.sessions.store.families import is_forgotten, stored_family
from hindsift.sessions.store.owners import settle_owners
from hindsift.sessions.store.prepared_rows import PreparedMessage, PreparedRows
from hindsift.sessions.store.schema import Role

# Best first: a shorter copy never takes the place of a longer one. Among equals a live log wins, then the later export.
_COPIES = """
SELECT copies.id, source, log, coalesce(noted_title, title), opening, cwd, created_ms, updated_ms, parent_id, subagent,
    archived OR noted_archived, length, spoken
FROM copies LEFT JOIN sources ON sources.id = source WHERE session = ?
ORDER BY spoken DESC, imported OR log IS NULL, updated_ms DESC, CASE WHEN imported THEN -source END, log IS NULL,
    length DESC, source, copies.id DESC
"""
_FOLLOWING = (
    "copy, subagent, created_ms, excluded, title, titled, cwd, updated_ms, parent_id, archived, kept, length, shown"
)
_DECIDING_OWNERS = 4  # how many of those columns do
_KNOWN = """
SELECT messages.key, messages.id, max(entries.copy = :copy), max(copies.session = :session),
    max(copies.session != :session AND NOT inherited), max(sessions.id IS :parent)
FROM json_each(:keys) CROSS JOIN messages ON messages.key = value
CROSS JOIN entries ON message = messages.id
CROSS JOIN copies ON copies.id = entries.copy
CROSS JOIN sessions ON number = copies.session
GROUP BY messages.id
"""
_EARLIER = """
SELECT earlier.id, earlier.length, earlier.spoken, earlier.opening
FROM copies JOIN copies AS earlier USING (session, source)
WHERE copies.id = ? AND earlier.spoken AND earlier.updated_ms < ? ORDER BY earlier.spoken DESC LIMIT 1
"""
_SHARED = """
SELECT 1 FROM entries AS own CROSS JOIN entries AS other USING (message) CROSS JOIN copies ON copies.id = other.copy
WHERE own.copy = ? AND own.position = ? AND session != ?
"""


class _Copy(NamedTuple):
    id: int
    source: int | None
    log: int | None
    title: str | None
    opening: str | None
    cwd: str | None
    created_ms: int
    updated_ms: int
    parent_id: str | None
    subagent: int
    archived: int
    length: int
    spoken: int

    def replaces(self, lesser: "_Copy") -> bool:
        """A log that began after the other had ended cannot give its messages again."""
        return self.source == lesser.source and self.created_ms <= lesser.updated_ms


class _Known(NamedTuple):
    """A stored message with the same key as a new one."""

    id: int
    in_this_copy: int
    in_this_session: int
    own_to_another: int
    in_parent: int


@contextmanager
def writing_library(database: Database, durable: bool = False) -> Iterator["LibraryWriter"]:
    with database.writing(durable) as connection:
        writer = LibraryWriter(connection)
        yield writer
        writer.settle()


class LibraryWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._exclusions = Exclusions.applied(connection)
        self._changed_sessions: set[int] = set()
        self._unsettled_messages: set[int] = set()

    def note_delegation(self, source: str, facts: SessionFacts) -> bool:
        """True if this is a subagent that was not known as one."""
        if not (facts.subagent and facts.parent_id):
            return False
        tags = session_tag(source, facts.id), session_tag(source, facts.parent_id)
        if not self.connection.execute("INSERT OR IGNORE INTO delegations VALUES (?, ?)", tags).rowcount:
            return False
        self._changed_sessions.update(stored_family(self.connection, tags[0]).values())
        return True

    def refuses(self, source: str, facts: SessionFacts) -> bool:
        tag = session_tag(source, facts.id)
        return is_forgotten(self.connection, tag) or self._exclusions.cover(self.connection, source, tag, facts.cwd)

    def exclude(self, exclusions: Exclusions) -> None:
        self._exclusions = exclusions
        exclusions.note(self.connection)
        self.reread_skipped()
        query = "SELECT number, excluded, source, tag, cwd FROM sessions"
        for number, excluded, *facts in self.connection.execute(query).fetchall():
            if exclusions.cover(self.connection, *facts) != excluded:
                self._changed_sessions.add(number)

    def reread_skipped(self) -> None:
        self.connection.execute("UPDATE logs SET stale = 1, cursor = NULL, skipped = 0 WHERE skipped")

    def new_copy(self, source: str, session_id: str, source_id: int | None = None, log: int | None = None) -> int:
        execute, tag = self.connection.execute, session_tag(source, session_id)
        known = execute("SELECT number FROM sessions WHERE tag = ?", (tag,)).fetchone()
        if known:
            number = known[0]
        else:
            number = execute(
                "INSERT INTO sessions (tag, source, id) VALUES (?, ?, ?)", (tag, source, session_id)
            ).lastrowid
        copy = execute("INSERT INTO copies (session, source, log) VALUES (?, ?, ?)", (number, source_id, log)).lastrowid
        assert copy
        if not known:
            execute("UPDATE sessions SET copy = ? WHERE number = ?", (copy, number))
        self._changed_sessions.add(number)
        return copy

    def describe(self, copy: int, facts: SessionFacts) -> None:
        self.update(
            copy,
            title=facts.title,
            cwd=facts.cwd,
            created_ms=facts.created_ms,
            updated_ms=facts.updated_ms,
            parent_id=facts.parent_id,
            subagent=facts.subagent,
            archived=facts.archived,
        )

    def annotate(self, copy: int, annotation: Annotation) -> None:
        self.update(copy, noted_title=annotation.title, noted_archived=annotation.archived)

    def detach(self, copy: int) -> None:
        """Keep the copy although its file is gone."""
        self.update(copy, log=None)

    def go_on_from_earlier(self, copy: int, begun_ms: int) -> None:
        """Open a new, empty copy with the messages of one that had ended by then. That one stays, as their source."""
        execute = self.connection.execute
        if found := execute(_EARLIER, (copy, begun_ms)).fetchone():
            earlier, length, spoken, opening = found
            execute(
                "INSERT INTO entries SELECT ?, position, message, seq, inherited, 0 FROM entries WHERE copy = ?",
                (copy, earlier),
            )
            execute(
                "INSERT INTO links SELECT ?, position, page, fetched, url FROM links WHERE copy = ?", (copy, earlier)
            )
            self.update(copy, length=length, spoken=spoken, opening=opening)
            self.detach(earlier)

    def append(self, copy: int, drafts: PreparedRows, marks_copies: bool = False) -> int:
        """Returns how many messages were new to the library. For `marks_copies`, see Format."""
        execute, executemany = self.connection.execute, self.connection.executemany
        session, parent, length, steps, owner = execute(
            "SELECT session, copies.parent_id, copies.length, steps, CASE WHEN copy = copies.id AND NOT excluded"
            " THEN number END FROM copies JOIN sessions ON number = session WHERE copies.id = ?",
            (copy,),
        ).fetchone()
        if drafts.messages and execute(_SHARED, (copy, length - 1, session)).fetchone():
            self._unsettle(copy)  # where two sessions part can decide which is the fork
        known: dict[int, list[_Known]] = {}
        keys = json.dumps([draft.key for draft in drafts.messages])
        for key, *row in execute(_KNOWN, {"keys": keys, "copy": copy, "session": session, "parent": parent}):
            known.setdefault(key, []).append(_Known(*row))
        (last_id,) = execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'messages'").fetchone()

        messages, details, entries, appended = [], [], [], set()
        positions, spoken = [max(length - 1, 0)], 0
        for draft in drafts.messages:
            steps += draft.steps
            twin = _twin(draft, known[draft.key], marks_copies) if draft.key in known else None
            if draft.key not in appended and not (twin and twin.in_this_copy):
                appended.add(draft.key)
                if twin:
                    message = twin.id
                    self._unsettled_messages.add(message)
                else:
                    message = last_id = last_id + 1
                    messages.append((message, owner, *draft[:5]))
                    if draft.tool:
                        details.append((message, draft.tool, draft.detail))
                entries.append((copy, length, message, draft.seq, draft.inherited, steps))
                length, steps = length + 1, 0
                spoken += draft.role <= Role.ASSISTANT
            positions.append(length - 1)

        executemany(
            "INSERT INTO messages (id, session, key, role, time_ms, size, text) VALUES (?, ?, ?, ?, ?, ?, ?)", messages
        )
        executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", entries)
        executemany("INSERT INTO details VALUES (?, ?, ?)", details)
        executemany(
            "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?)",
            [(copy, positions[link.after], *link[1:]) for link in drafts.links],
        )
        execute(
            "UPDATE copies SET length = ?, steps = ?, spoken = spoken + ?, opening = coalesce(opening, ?) WHERE id = ?",
            (length, steps + drafts.steps, spoken, drafts.opening, copy),
        )
        if drafts.messages or drafts.steps:
            self._changed_sessions.add(session)
        return len(messages)

    def drop(self, copy: int) -> None:
        execute = self.connection.execute
        self._changed_sessions.update(row[0] for row in execute("SELECT session FROM copies WHERE id = ?", (copy,)))
        self._unsettle(copy)
        execute("DELETE FROM entries WHERE copy = ?", (copy,))
        execute("DELETE FROM links WHERE copy = ?", (copy,))
        execute("DELETE FROM copies WHERE id = ?", (copy,))

    def settle(self) -> None:
        if not self._changed_sessions:
            return
        for number in sorted(self._changed_sessions):
            self._elect(number)
        settle_owners(self.connection, self._unsettled_messages)
        self._changed_sessions.clear()
        self._unsettled_messages.clear()
        advance_revision(self.connection)

    def update(self, copy: int, **values: object) -> None:
        """Set columns of `copies`."""
        columns = ", ".join(values)
        session, *before = self.connection.execute(
            f"SELECT session, {columns} FROM copies WHERE id = ?", (copy,)
        ).fetchone()
        if before != list(values.values()):
            self.connection.execute(
                f"UPDATE copies SET ({columns}) = ({_blanks(len(values))}) WHERE id = ?", (*values.values(), copy)
            )
            self._changed_sessions.add(session)

    def _unsettle(self, copy: int) -> None:
        rows = self.connection.execute("SELECT message FROM entries WHERE copy = ?", (copy,))
        self._unsettled_messages.update(row[0] for row in rows)

    def _elect(self, number: int) -> None:
        """Show the session's best copy, or delete the session if it has none left."""
        execute = self.connection.execute
        copies = [_Copy(*row) for row in execute(_COPIES, (number,))]
        if not copies:
            execute("DELETE FROM sessions WHERE number = ?", (number,))
            return
        for rank, copy in enumerate(copies):
            if copy.log is None and any(better.replaces(copy) for better in copies[:rank]):
                self.drop(copy.id)
        best = copies[0]
        source, tag, was_shown, *before = execute(
            f"SELECT source, tag, length > 0, {_FOLLOWING} FROM sessions WHERE number = ?", (number,)
        ).fetchone()
        excluded = self._exclusions.cover(self.connection, source, tag, best.cwd)
        kept = best.source is not None and all(copy.log is None for copy in copies)
        after = [
            *(best.id, best.subagent, best.created_ms, excluded, best.title or best.opening or "", bool(best.title)),
            *(best.cwd, best.updated_ms, best.parent_id, best.archived, kept, best.length),
            best.spoken > 0 and not excluded,
        ]
        if after == before:
            return
        execute(f"UPDATE sessions SET ({_FOLLOWING}) = ({_blanks(len(after))}) WHERE number = ?", (*after, number))
        # The first messages of a new session were stored under it already.
        if after[:_DECIDING_OWNERS] != before[:_DECIDING_OWNERS] and (was_shown or excluded or before[0] != best.id):
            self._unsettle(before[0])
            self._unsettle(best.id)


def _twin(draft: PreparedMessage, candidates: list[_Known], marks_copies: bool) -> _Known | None:
    """The stored message that the draft is a copy of."""
    if marks_copies and not draft.inherited:
        candidates = [known for known in candidates if known.in_this_session or not known.own_to_another]
    return max(candidates, key=lambda known: (known.in_this_copy, known.in_this_session, known.in_parent), default=None)


def _blanks(count: int) -> str:
    return ", ".join("?" * count)
