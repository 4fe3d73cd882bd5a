"""One read of one log, and what it does to the copies of the sessions in it."""

import os
from dataclasses import dataclass, field

from hindsift.i18n import pack_message
from hindsift.sessions.citations import session_tag
from hindsift.sessions.sources.base import Annotation, Chunk, Log
from hindsift.sessions.store.erasure import forget_family
from hindsift.sessions.store.families import is_forgotten
from hindsift.sessions.store.prepared_rows import PreparedRows
from hindsift.sessions.store.roots import REMOVED_WITH_COPIES
from hindsift.sessions.store.writer import LibraryWriter
from hindsift.sessions.upkeep.scan import Gone, Root


@dataclass(slots=True)
class LogImport:
    """A session read from its start goes into a new copy, so the old one serves until the new one is whole."""

    root: Root
    log: Log
    resumed: bool
    problem: str | None = None
    retry: bool = False
    _log_id: int = 0
    _seen: set[int] = field(default_factory=set)  # tags of sessions
    _made: set[int] = field(default_factory=set)  # copies
    _wanted: bool = False  # whether any of them is stored
    _astray: bool = False  # a chunk went on from text that the library does not hold

    @property
    def refused(self) -> bool:
        """Whether nothing stored so far, the cursor included, will spare a later read."""
        return not self._wanted or self._astray

    def store(self, writer: LibraryWriter, chunk: Chunk, drafts: PreparedRows) -> int:
        """Returns how many messages were new."""
        execute, format_, facts = writer.connection.execute, self.root.format, chunk.session
        log, tag, added = self._row(writer), session_tag(format_.name, facts.id), 0
        afresh = chunk.restart and not self._seen
        self._seen.add(tag)
        if writer.note_delegation(format_.name, facts) and is_forgotten(writer.connection, tag):
            forget_family(writer, tag)  # its own subagents may have been read before it
        refused = writer.refuses(format_.name, facts)
        if not refused:
            facts.updated_ms = facts.updated_ms or self.log.modified_ns // 1_000_000
            if chunk.restart:
                self._made.add(made := writer.new_copy(format_.name, facts.id, self.root.id, log))
                if facts.sequel and self.root.keep:
                    writer.go_on_from_earlier(made, facts.created_ms)
            copy = self._copy(writer, tag)
            if copy:
                writer.describe(copy, facts)
                writer.annotate(copy, self.root.annotations.get(facts.id, Annotation()))
                added = writer.append(copy, drafts, format_.marks_copies)
            self._wanted = True
            self._astray |= not copy
        # A cursor can quote its session's title, so none is kept for a refused one.
        cursor = None if self.refused else chunk.cursor
        execute(
            "UPDATE logs SET cursor = ?, stale = 1, bad_lines = bad_lines * ? + ?, skipped = skipped OR ? WHERE id = ?",
            (cursor, not afresh, chunk.bad_lines, refused, log),
        )
        return added

    def finish(self, writer: LibraryWriter) -> None:
        execute, log = writer.connection.execute, self._row(writer)
        stamp = self.log.size, self.log.modified_ns
        if not self.problem and not self._astray:
            *before, bad_lines = execute(
                "SELECT size, modified_ns, bad_lines FROM logs WHERE id = ?", (log,)
            ).fetchone()
            # An export saved under the same name may be an older one, and damage is no edit.
            doubtful = tuple(before) != stamp and (self.root.imported or (self.root.keep and bad_lines > 0))
            self._retire_earlier_copies(writer, doubtful)
        execute(
            "UPDATE logs SET size = ?, modified_ns = ?, stale = ?, problem = ?, retry = ? WHERE id = ?",
            (*stamp, self._astray and self.resumed, self.problem and pack_message(self.problem), self.retry, log),
        )

    def _retire_earlier_copies(self, writer: LibraryWriter, only_if_shorter: bool) -> None:
        current = set()
        for copy, tag in writer.connection.execute(
            "SELECT copies.id, tag FROM copies JOIN sessions ON number = session WHERE log = ? ORDER BY copies.id DESC",
            (self._log_id,),
        ).fetchall():
            if tag not in self._seen:
                _lose_file(writer, self.root, copy)
            elif tag not in current:
                current.add(tag)
            elif only_if_shorter or copy in self._made:  # an archive can hold a session twice
                writer.detach(copy)
            else:
                writer.drop(copy)

    def _copy(self, writer: LibraryWriter, tag: int) -> int | None:
        copy: int | None = writer.connection.execute(
            "SELECT max(copies.id) FROM sessions CROSS JOIN copies ON session = number WHERE tag = ? AND +log = ?",
            (tag, self._log_id),
        ).fetchone()[0]
        return copy

    def _row(self, writer: LibraryWriter) -> int:
        if not self._log_id:
            execute, place = writer.connection.execute, (self.root.id, os.fsencode(self.log.location))
            execute("INSERT OR IGNORE INTO logs (source, path) VALUES (?, ?)", place)
            (self._log_id,) = execute("SELECT id FROM logs WHERE source = ? AND path = ?", place).fetchone()
        return self._log_id


def retire_log(writer: LibraryWriter, gone: Gone) -> None:
    """Call it after reading what is new, so that a log that only moved is known under its new name."""
    root, still_there = gone.root, os.path.exists(gone.path)
    for (copy,) in writer.connection.execute("SELECT id FROM copies WHERE log = ?", (gone.log_id,)).fetchall():
        if root.removed == REMOVED_WITH_COPIES or (root.removed and still_there):
            writer.drop(copy)
        elif still_there:
            writer.detach(copy)  # superseded, by a file that may not be whole yet
        else:
            _lose_file(writer, root, copy)
    writer.connection.execute("DELETE FROM logs WHERE id = ?", (gone.log_id,))


def _lose_file(writer: LibraryWriter, root: Root, copy: int) -> None:
    siblings = writer.connection.execute(
        "SELECT id, log FROM copies WHERE source = ? AND session = (SELECT session FROM copies WHERE id = ?)",
        (root.id, copy),
    ).fetchall()
    if root.keep or any(log is not None and sibling != copy for sibling, log in siblings):
        writer.detach(copy)
    else:
        for sibling, _ in siblings:
            writer.drop(sibling)
