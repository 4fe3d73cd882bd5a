"""One read of one log, and what it does to the copies of the sessions in it."""

import json
import os
from collections import Counter
from dataclasses import dataclass, field

from hindsift.i18n import pack_message
from hindsift.sessions.citations import session_tag
from hindsift.sessions.sources.base import Annotation, Chunk, Log
from hindsift.sessions.store.copies import covers, lacks_a_prompt
from hindsift.sessions.store.erasure import forget_family
from hindsift.sessions.store.families import is_forgotten
from hindsift.sessions.store.prepared_rows import PreparedMessage, PreparedRows, PreparedStep
from hindsift.sessions.store.renamed import drop_renamed_copies
from hindsift.sessions.store.roots import REMOVED_WITH_COPIES
from hindsift.sessions.store.schema import CopyState
from hindsift.sessions.store.writer import LibraryWriter
from hindsift.sessions.upkeep.scan import STALE_WHEN_QUIET, Gone, Root, quiet_since_ns

_COPIES_OF_LOG = """
SELECT copies.id, tag, state FROM copies JOIN sessions ON number = session WHERE log = ? ORDER BY copies.id DESC
"""


@dataclass(slots=True)
class LogImport:
    """A session read from its start goes into a new copy, so the old one serves until the new one is whole."""

    root: Root
    log: Log
    resumed: bool
    problem: str | None = None
    retry: bool = False
    has_only_grown: bool = False  # since an older reader read it
    repeats_excluded: bool = False  # so it is read again when an exclusion is lifted
    excluded_keys: dict[int, list[int]] = field(default_factory=dict)  # of events that were left out, by tag
    _log_id: int = 0
    _has_shrunk: bool = False
    _is_intact: bool = False  # it still holds all that was read of it before
    _renamed: set[int] = field(default_factory=set)  # tags that an older reader gave to its sessions
    _seen: set[int] = field(default_factory=set)  # tags of sessions
    _made: set[int] = field(default_factory=set)  # copies
    _wanted: bool = False  # whether any of them is stored
    _astray: bool = False  # a chunk went on from text that the library does not hold

    @property
    def refused(self) -> bool:
        """Whether nothing stored so far, the cursor included, will spare a later read."""
        return not self._wanted or self._astray

    def store(self, writer: LibraryWriter, chunk: Chunk, rows: PreparedRows) -> int:
        """Returns how many messages were new."""
        format_, facts = self.root.format, chunk.session
        log, tag, added = self._open(writer), session_tag(format_.name, facts.id), 0
        is_from_the_start = chunk.restart and not self._seen
        self._seen.add(tag)
        self._seen.update(session_tag(format_.name, other) for other in chunk.unchanged)
        self._wanted |= bool(chunk.unchanged)
        if facts.former_id:
            self._renamed.add(session_tag(format_.name, facts.former_id))
        if writer.note_delegation(format_.name, facts) and is_forgotten(writer.connection, tag):
            forget_family(writer, tag)  # its own subagents may have been read before it
        refused = writer.refuses(format_.name, facts)
        if not refused:
            facts.updated_ms = facts.updated_ms or self.log.modified_ns // 1_000_000
            if chunk.restart:
                self._made.add(writer.new_copy(format_.name, facts.id, self.root.id, log))
            if copy := self._latest_copy(writer, tag):
                writer.describe(copy, facts)
                writer.annotate(copy, self.root.annotations.get(facts.id, Annotation()))
                added = writer.append(copy, rows, format_.marks_copies)
                for first_seq, last_seq in chunk.withdrawals:
                    writer.withdraw(copy, first_seq, last_seq)
            self._wanted = True
            self._astray |= not copy
        else:
            if writer.excludes_by_name(format_.name, tag):
                events: list[PreparedMessage | PreparedStep] = [
                    *rows.messages,
                    *(step for block in rows.blocks for step in block.steps),
                ]
                self.excluded_keys.setdefault(tag, []).extend(event.key for event in events if not event.inherited)
            if self._has_shrunk or (chunk.restart and self.resumed):
                self._detach_hidden_copy(writer, tag)
        if is_from_the_start:
            writer.connection.execute("UPDATE logs SET bad_lines = 0, unknown_records = NULL WHERE id = ?", (log,))
        self._count_unknown_records(writer, chunk.unknown_records)
        # A cursor can quote its session's title, so none is kept for a refused one.
        writer.connection.execute(
            "UPDATE logs SET cursor = ?, stale = 1, bad_lines = bad_lines + ?, skipped = skipped OR ? WHERE id = ?",
            (None if self.refused else chunk.cursor, chunk.bad_lines, refused or self.repeats_excluded, log),
        )
        return added

    def finish(self, writer: LibraryWriter) -> None:
        log = self._open(writer)
        self._retire_earlier_copies(writer)
        for tag in self._renamed:
            drop_renamed_copies(writer, tag)
        problem = self.problem and pack_message(self.problem)
        writer.connection.execute(
            "UPDATE logs SET size = ?, modified_ns = ?, stale = ?, problem = ?, retry = ? WHERE id = ?",
            (self.log.size, self.log.modified_ns, self._staleness(), problem, self.retry, log),
        )

    def _staleness(self) -> int:
        if self._astray and self.resumed:
            return 1
        return STALE_WHEN_QUIET if self.root.format.expires and self.log.modified_ns > quiet_since_ns() else 0

    def _retire_earlier_copies(self, writer: LibraryWriter) -> None:
        """Leave each session with one copy from this log: the one that was read last."""
        was_read_whole = not (self.problem or self._astray)
        # An emptied log is a cut one, not a deleted one.
        was_emptied = self._has_shrunk and not self._seen and not self.root.keep
        latest: dict[int, int] = {}  # by tag
        for copy, tag, state in writer.connection.execute(_COPIES_OF_LOG, (self._log_id,)).fetchall():
            if tag in self._renamed and was_read_whole and self._was_read_again(state):
                writer.drop(copy)
            elif tag not in self._seen:
                if was_read_whole and not was_emptied:
                    _lose_file(writer, self.root, copy)
            elif tag not in latest:
                latest[tag] = copy
                if state == CopyState.UNFINISHED:
                    writer.update(copy, state=CopyState.WHOLE)
            elif was_read_whole and self._replaces(writer, latest[tag], copy, state):
                writer.drop(copy)
            else:
                writer.detach(copy)

    def _replaces(self, writer: LibraryWriter, new: int, earlier: int, state: CopyState) -> bool:
        """Whether the earlier copy goes even if it holds something that the new one does not."""
        if self._was_read_again(state):
            return True
        if self.root.keep or self.root.imported or earlier in self._made:  # an archive can hold a session twice
            return False
        if self.root.format.rewinds_in_place and lacks_a_prompt(writer.connection, new, earlier):
            return False
        # Where sessions leave with their files, an edit of the file is followed too. A cut is not an edit.
        return not (self._has_shrunk and covers(writer.connection, earlier, new))

    def _was_read_again(self, state: CopyState) -> bool:
        """Of an earlier copy. A reading that made no copy has finished one that was begun while the log was intact."""
        return state == CopyState.OUTDATED and (self._is_intact or (self.resumed and not self._made))

    def _detach_hidden_copy(self, writer: LibraryWriter, tag: int) -> None:
        """The log of an excluded session was cut or rewritten, so what is stored of it cannot be read again."""
        query = "SELECT 1 FROM copies WHERE id = ? AND length"
        if (copy := self._latest_copy(writer, tag)) and writer.connection.execute(query, (copy,)).fetchone():
            writer.detach(copy)

    def _latest_copy(self, writer: LibraryWriter, tag: int) -> int | None:
        copy: int | None = writer.connection.execute(
            "SELECT max(copies.id) FROM sessions CROSS JOIN copies ON session = number WHERE tag = ? AND +log = ?",
            (tag, self._log_id),
        ).fetchone()[0]
        return copy

    def _count_unknown_records(self, writer: LibraryWriter, counts: dict[str, int]) -> None:
        if counts:
            execute = writer.connection.execute
            (earlier,) = execute("SELECT unknown_records FROM logs WHERE id = ?", (self._log_id,)).fetchone()
            total = Counter(json.loads(earlier or "{}")) + Counter(counts)
            execute("UPDATE logs SET unknown_records = ? WHERE id = ?", (json.dumps(total), self._log_id))

    def _open(self, writer: LibraryWriter) -> int:
        """The log's row. The first call compares the log with what was read of it before."""
        if self._log_id:
            return self._log_id
        execute, place = writer.connection.execute, (self.root.id, os.fsencode(self.log.location))
        execute("INSERT OR IGNORE INTO logs (source, path) VALUES (?, ?)", place)
        query = "SELECT id, coalesce(size, 0), modified_ns, reader FROM logs WHERE source = ? AND path = ?"
        log_id, earlier_size, modified_ns, reader = execute(query, place).fetchone()
        self._log_id = int(log_id)
        self._has_shrunk = self.log.size < earlier_size
        self._is_intact = self.has_only_grown or (self.log.size, self.log.modified_ns) == (earlier_size, modified_ns)
        if reader < self.root.format.version:
            execute("UPDATE logs SET reader = ?, cursor = NULL WHERE id = ?", (self.root.format.version, self._log_id))
            if self._is_intact:
                execute("UPDATE copies SET state = ? WHERE log = ?", (CopyState.OUTDATED, self._log_id))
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
    if siblings and (root.keep or any(log is not None and sibling != copy for sibling, log in siblings)):
        writer.detach(copy)
    else:
        for sibling, _ in siblings:
            writer.drop(sibling)
