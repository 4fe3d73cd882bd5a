"""Every change to sessions and their text, so that what is derived from them is always brought along.

Changes go to copies. `settle` then works out what readers see: each changed session's row, the owner of each shared
message, and which messages and blobs are no longer held by any copy.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager

from hindsift.sessions.citations import session_tag
from hindsift.sessions.machines import moved
from hindsift.sessions.sources.base import Annotation, SessionFacts
from hindsift.sessions.store.appending import Appender
from hindsift.sessions.store.blocks import delete_unused_blobs
from hindsift.sessions.store.copies import Copy, copies_of
from hindsift.sessions.store.database import Database, advance_revision, write_note
from hindsift.sessions.store.election import Election, SessionRow, elect, session_row
from hindsift.sessions.store.exclusions import Exclusions
from hindsift.sessions.store.families import is_forgotten, stored_family
from hindsift.sessions.store.lookup import folders_of
from hindsift.sessions.store.owners import settle_owners
from hindsift.sessions.store.prepared_rows import PreparedRows
from hindsift.sessions.store.refused_events import follow_lifted_exclusions, refuse_excluded
from hindsift.sessions.store.safety_schema import note_unsaved
from hindsift.sessions.store.schema import ERASURE_DUE, CopyState
from hindsift.sessions.store.union import build_union, extend_union
from hindsift.sessions.work.checkouts import checkout_of
from hindsift.sessions.work.projects import FolderFacts, note_folders

_SESSION_COLUMNS = ", ".join(SessionRow._fields)
_LABEL_COLUMNS = {"title", "noted_title", "updated_ms", "archived", "noted_archived"}  # no union depends on these
_IS_SHARED = """
SELECT 1 FROM entries AS own CROSS JOIN entries AS other USING (message) CROSS JOIN copies ON copies.id = other.copy
WHERE own.copy = ? AND own.position = ? AND session != ?
"""


@contextmanager
def writing_library(database: Database, durable: bool = False) -> Iterator["LibraryWriter"]:
    with database.writing(durable) as connection:
        writer = LibraryWriter(connection)
        yield writer
        writer.settle()


class LibraryWriter:
    """For one transaction."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._exclusions = Exclusions.applied(connection)
        self._changed_sessions: set[int] = set()
        self._rearranged_sessions: set[int] = set()  # changed by more than appending
        self._former_ends: dict[int, tuple[int, int]] = {}  # by copy: its entries and steps before appending
        self._unsettled_messages: set[int] = set()
        self._released_blobs: set[int] = set()

    def note_delegation(self, source: str, facts: SessionFacts) -> bool:
        """Record whose subagent a session is. True if it is one, and was not known as one."""
        if not (facts.subagent and facts.parent_id):
            return False
        tags = session_tag(source, facts.id), session_tag(source, facts.parent_id)
        if not self.connection.execute("INSERT OR IGNORE INTO delegations VALUES (?, ?)", tags).rowcount:
            return False
        self._changed_sessions.update(stored_family(self.connection, tags[0]).values())
        return True

    def refuses(self, source: str, facts: SessionFacts) -> bool:
        """Whether the session is forgotten or excluded, and so must not be stored."""
        return any(self._refuses(source, name, facts.cwd) for name in (facts.id, facts.former_id) if name)

    def _refuses(self, source: str, session_id: str, cwd: str | None) -> bool:
        connection, tag = self.connection, session_tag(source, session_id)
        known = connection.execute("SELECT cwd, later_folders FROM sessions WHERE tag = ? AND excluded", (tag,))
        folders = [cwd, *(folder for row in known for folder in folders_of(*row))]
        return is_forgotten(connection, tag) or self._exclusions.cover(connection, source, tag, folders)

    def excludes_by_name(self, source: str, tag: int) -> bool:
        return self._exclusions.name(self.connection, source, tag)

    def exclude(self, exclusions: Exclusions) -> None:
        """Hide the sessions that these exclusions cover, and show those that they no longer do."""
        self._exclusions = exclusions
        exclusions.note(self.connection)
        follow_lifted_exclusions(self.connection, exclusions)
        self.reread_skipped()
        query = "SELECT number, excluded, source, tag, cwd, later_folders FROM sessions"
        for number, excluded, source, tag, cwd, later_folders in self.connection.execute(query).fetchall():
            if exclusions.cover(self.connection, source, tag, folders_of(cwd, later_folders)) != excluded:
                self._changed_sessions.add(number)

    def reread_skipped(self) -> None:
        self.connection.execute("UPDATE logs SET stale = 1, cursor = NULL, skipped = 0 WHERE skipped")

    def new_copy(self, source: str, session_id: str, source_id: int | None = None, log: int | None = None) -> int:
        """An empty copy, of a new session if need be. One that has a log is unfinished until its state is updated."""
        execute, tag = self.connection.execute, session_tag(source, session_id)
        known = execute("SELECT number FROM sessions WHERE tag = ?", (tag,)).fetchone()
        if known:
            number = known[0]
        else:
            number = execute(
                "INSERT INTO sessions (tag, source, id) VALUES (?, ?, ?)", (tag, source, session_id)
            ).lastrowid
        copy = execute(
            "INSERT INTO copies (session, source, log, state) VALUES (?, ?, ?, ?)",
            (number, source_id, log, CopyState.UNFINISHED if log else CopyState.WHOLE),
        ).lastrowid
        assert copy
        if not known:
            execute("UPDATE sessions SET copy = ? WHERE number = ?", (copy, number))
        self._note_change(copy)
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
            sequel=facts.sequel,
            unattended=facts.unattended,
        )

    def annotate(self, copy: int, annotation: Annotation) -> None:
        self.update(copy, noted_title=annotation.title, noted_archived=annotation.archived)

    def move(self, copy: int, before: str, after: str) -> None:
        """Follow a change in the name of its source's machine."""
        execute = self.connection.execute
        for place, folder, branch in execute("SELECT id, cwd, branch FROM places WHERE copy = ?", (copy,)).fetchall():
            if (renamed := moved(folder, before, after)) and renamed != folder:
                # Deleted and not updated, so that a folder which nothing names any more is forgotten.
                execute("DELETE FROM places WHERE id = ?", (place,))
                execute(
                    "INSERT INTO places (id, copy, cwd, branch) VALUES (?, ?, ?, ?)", (place, copy, renamed, branch)
                )
                note_folders(self.connection, {renamed: FolderFacts(checkout_of(renamed))})
        (folder,) = execute("SELECT cwd FROM copies WHERE id = ?", (copy,)).fetchone()
        self.update(copy, cwd=moved(folder, before, after))
        self._note_change(copy)

    def detach(self, copy: int) -> None:
        """Keep the copy although its file is gone or no longer holds it, unless another copy holds all that it does."""
        self.update(copy, log=None, state=CopyState.WHOLE)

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
            if {name for name, old in zip(values, before, strict=True) if values[name] != old} - _LABEL_COLUMNS:
                self._rearranged_sessions.add(session)

    def append(self, copy: int, rows: PreparedRows, marks_copies: bool = False) -> int:
        """Returns how many messages were new to the library. For `marks_copies`, see Format."""
        if not (rows.messages or rows.blocks or rows.links):
            return 0
        appender = Appender(self.connection, copy)
        self._former_ends.setdefault(copy, (appender.length, appender.step_count))
        last_entry = copy, appender.length - 1, appender.session
        if rows.messages and self.connection.execute(_IS_SHARED, last_entry).fetchone():
            self._unsettle(copy)  # where two sessions part can decide which is the fork
        appended = appender.append(rows, marks_copies)
        self._unsettled_messages |= appended.shared_messages
        self._released_blobs |= appended.replaced_blobs
        self._changed_sessions.add(appender.session)
        return appended.new_messages

    def withdraw(self, copy: int, first_seq: int, last_seq: int) -> None:
        for table in ("entries", "steps"):
            self.connection.execute(
                f"UPDATE {table} SET aside = 'withdrawn' WHERE copy = ? AND seq BETWEEN ? AND ?",
                (copy, first_seq, last_seq),
            )
        self._note_change(copy)

    def drop_steps(self, copy: int) -> None:
        execute = self.connection.execute
        for blobs in execute("SELECT DISTINCT block, image FROM steps WHERE copy = ?", (copy,)):
            self._released_blobs.update(filter(None, blobs))
        execute("DELETE FROM steps WHERE copy = ?", (copy,))
        execute("UPDATE copies SET step_count = 0 WHERE id = ?", (copy,))
        self._note_change(copy)

    def empty(self, copy: int) -> None:
        """Delete all its text. Its folders stay until its log is read again."""
        self._drop_events(copy)
        self.update(copy, state=CopyState.OUTDATED, length=0, title=None, opening=None, noted_title=None)

    def drop(self, copy: int) -> None:
        self._drop_events(copy)
        self.connection.execute("DELETE FROM places WHERE copy = ?", (copy,))
        self.connection.execute("DELETE FROM copies WHERE id = ?", (copy,))

    def _drop_events(self, copy: int) -> None:
        self._unsettle(copy)
        self.drop_steps(copy)
        for table in ("entries", "links"):
            self.connection.execute(f"DELETE FROM {table} WHERE copy = ?", (copy,))

    def settle(self) -> None:
        """Bring all that is derived in line with the copies."""
        if not self._changed_sessions:
            return
        for number in sorted(self._changed_sessions):
            note_unsaved(self.connection, number)
            self._settle_session(number)
        settle_owners(self.connection, self._unsettled_messages)
        delete_unused_blobs(self.connection, self._released_blobs)
        for pending in (
            self._changed_sessions,
            self._rearranged_sessions,
            self._unsettled_messages,
            self._released_blobs,
        ):
            pending.clear()
        self._former_ends.clear()
        advance_revision(self.connection)

    def _settle_session(self, number: int) -> None:
        """Show all that the session's copies hold, or delete the session if it has none left."""
        stored = copies_of(self.connection, number)
        copies = [copy for copy in stored if copy.state != CopyState.UNION]
        union = next((copy for copy in stored if copy.state == CopyState.UNION), None)
        if not copies:
            if union:
                self.drop(union.id)
            self.connection.execute("DELETE FROM sessions WHERE number = ?", (number,))
            return
        election = elect(self.connection, copies)
        for copy in election.redundant:
            self.drop(copy.id)
        row = session_row(self.connection, election, has_log=any(copy.log for copy in copies))
        shown = union and self._extended(number, union, election, copies)
        if union and not shown:
            self.drop(union.id)
        if election.others:
            copy_id, length, step_count = shown or build_union(self.connection, number, election.base, election.others)
            row = row._replace(copy=copy_id, length=length, step_count=step_count)
        self._show(number, row)

    def _extended(
        self, number: int, union: Copy, election: Election, copies: list[Copy]
    ) -> tuple[int, int, int] | None:
        """A live log only grows, and making a long union anew for each of its lines would be slow."""
        base = election.base
        live = [copy for copy in copies if copy.log is not None and copy.source == union.source]
        grown = {copy.id for copy in copies} & self._former_ends.keys()
        if number in self._rearranged_sessions or not election.others or live != [base] or grown - {base.id}:
            return None
        length, step_count = self._former_ends.get(base.id, (base.length, base.step_count))
        if extended := extend_union(self.connection, union, election, length, step_count):
            self._unsettle(base.id, length)
        return extended

    def _show(self, number: int, row: SessionRow) -> None:
        execute = self.connection.execute
        query = f"SELECT source, tag, {_SESSION_COLUMNS} FROM sessions WHERE number = ?"
        source, tag, *columns = execute(query, (number,)).fetchone()
        before = SessionRow(*columns)
        excluded = self._exclusions.cover(self.connection, source, tag, row.folders)
        row = row._replace(excluded=excluded, shown=row.length > 0 and not excluded)
        if row == before:
            return
        execute(f"UPDATE sessions SET ({_SESSION_COLUMNS}) = ({_blanks(len(row))}) WHERE number = ?", (*row, number))
        if excluded and not before.excluded:
            write_note(self.connection, ERASURE_DUE, time.time_ns())  # of what can be read again
            if self.excludes_by_name(source, tag):
                refuse_excluded(self.connection, tag, number)
        # A new session's first messages were stored under it as they came, so they need no second look.
        is_settled_already = before.length == 0 and before.copy == row.copy and not excluded
        if row.claim_to_messages != before.claim_to_messages and not is_settled_already:
            self._unsettle(before.copy)
            self._unsettle(row.copy)

    def _note_change(self, copy: int) -> None:
        for (session,) in self.connection.execute("SELECT session FROM copies WHERE id = ?", (copy,)):
            self._changed_sessions.add(session)
            self._rearranged_sessions.add(session)

    def _unsettle(self, copy: int, start: int = 0) -> None:
        """Have the owners of the copy's messages decided again."""
        rows = self.connection.execute("SELECT message FROM entries WHERE copy = ? AND position >= ?", (copy, start))
        self._unsettled_messages.update(message for (message,) in rows)


def _blanks(count: int) -> str:
    return ", ".join("?" * count)
