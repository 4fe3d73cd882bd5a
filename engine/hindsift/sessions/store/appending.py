"""Adding prepared rows to the end of a copy. An event that the copy holds already is not added again."""

import json
import sqlite3
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.sessions.store.blocks import BLOCK_BYTES, Blob, block_blob, read_block, store_blob, unpack_block
from hindsift.sessions.store.prepared_rows import Place, PreparedBlock, PreparedMessage, PreparedRows
from hindsift.sessions.work.projects import note_folders
from hindsift.sessions.work.titles import note_opening

FURTHEST_CALL = 20  # messages between a call and its result
_END_OF_COPY = """
SELECT session, copies.parent_id, copies.length, copies.step_count,
    CASE WHEN copy = copies.id AND NOT excluded THEN number END
FROM copies JOIN sessions ON number = session WHERE copies.id = ?
"""
_SAME_KEYS = """
SELECT messages.key, messages.id, max(entries.copy = :copy), max(copies.session = :session),
    max(copies.session != :session AND NOT inherited), max(sessions.id IS :parent)
FROM json_each(:keys) CROSS JOIN messages ON messages.key = value
CROSS JOIN entries ON message = messages.id
CROSS JOIN copies ON copies.id = entries.copy
CROSS JOIN sessions ON number = copies.session
GROUP BY messages.id
"""
_STEPS_HELD = """
SELECT steps.key FROM json_each(?) CROSS JOIN steps INDEXED BY steps_by_key ON steps.key = value AND copy = ?
"""
_LAST_BLOCK = """
SELECT block, size FROM steps CROSS JOIN blobs ON blobs.id = block WHERE copy = ? ORDER BY position DESC, number DESC
LIMIT 1
"""


class _StoredMessage(NamedTuple):
    """A stored message with the same key as a new one."""

    id: int
    in_this_copy: int
    in_this_session: int
    own_to_another: int
    in_parent: int


@dataclass(slots=True)
class Appended:
    new_messages: int = 0
    shared_messages: set[int] = field(default_factory=set)  # stored before: their owner may change
    replaced_blobs: set[int] = field(default_factory=set)  # perhaps no longer used


class Appender:
    """For one use, within a transaction."""

    def __init__(self, connection: sqlite3.Connection, copy: int) -> None:
        self._connection, self._copy = connection, copy
        # The owner is None unless readers see this copy.
        self.session, self._parent_id, self.length, self.step_count, self._owner = connection.execute(
            _END_OF_COPY, (copy,)
        ).fetchone()
        self._appended = Appended()
        self._places: dict[Place, int | None] = {}

    def append(self, rows: PreparedRows, marks_copies: bool) -> Appended:
        """For `marks_copies`, see Format."""
        self._store_places(rows.places)
        lengths = self._append_messages(rows.messages, marks_copies)
        self._append_steps(rows.blocks, lengths)
        self._connection.executemany(
            "INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?)",
            [(self._copy, max(lengths[link.after] - 1, 0), link.page, link.fetched, link.url) for link in rows.links],
        )
        self._connection.execute(
            "UPDATE copies SET length = ?, step_count = ? WHERE id = ?",
            (self.length, self.step_count, self._copy),
        )
        note_opening(self._connection, self._copy, rows.opening)
        note_folders(self._connection, rows.folders)
        return self._appended

    def _store_places(self, places: list[Place]) -> None:
        execute = self._connection.execute
        known = execute("SELECT id, cwd, branch FROM places WHERE copy = ?", (self._copy,))
        self._places = {(None, None): None} | {(cwd, branch): number for number, cwd, branch in known}
        for place in places:
            if place not in self._places:
                added = execute("INSERT INTO places (copy, cwd, branch) VALUES (?, ?, ?)", (self._copy, *place))
                self._places[place] = added.lastrowid

    def _append_messages(self, messages: list[PreparedMessage], marks_copies: bool) -> list[int]:
        """Returns the copy's length before the first message and after each."""
        execute, executemany = self._connection.execute, self._connection.executemany
        same_keys = self._with_same_keys(messages)
        (last_id,) = execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'messages'").fetchone()
        new, details, entries, seen, lengths = [], [], [], set(), [self.length]
        for each in messages:
            twin = _twin(each, same_keys[each.key], marks_copies) if each.key in same_keys else None
            if each.key not in seen and not (twin and twin.in_this_copy):
                seen.add(each.key)
                if twin:
                    message = twin.id
                    self._appended.shared_messages.add(message)
                else:
                    message = last_id = last_id + 1
                    new.append((message, each.key, self._owner, each.role, each.time_ms, each.size, each.text))
                if each.tool or each.action:
                    details.append((message, each.tool, each.detail, each.action))
                place = self._places[each.place]
                entries.append((self._copy, self.length, message, each.seq, each.inherited, each.aside, place))
                self.length += 1
            lengths.append(self.length)
        executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?, ?)", new)
        executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", entries)
        executemany("INSERT OR REPLACE INTO details VALUES (?, ?, ?, ?)", details)
        self._appended.new_messages = len(new)
        return lengths

    def _with_same_keys(self, messages: list[PreparedMessage]) -> dict[int, list[_StoredMessage]]:
        keys = json.dumps([each.key for each in messages])
        values = {"keys": keys, "copy": self._copy, "session": self.session, "parent": self._parent_id}
        found: dict[int, list[_StoredMessage]] = {}
        for key, *row in self._connection.execute(_SAME_KEYS, values):
            found.setdefault(key, []).append(_StoredMessage(*row))
        return found

    def _append_steps(self, blocks: list[PreparedBlock], lengths: list[int]) -> None:
        connection, copy = self._connection, self._copy
        seen: set[int] = set()
        if self.step_count:
            keys = json.dumps([step.key for block in blocks for step in block.steps])
            seen.update(key for (key,) in connection.execute(_STEPS_HELD, (keys, copy)))
        rows, failures = [], []
        for index, block in enumerate(blocks):
            if all(step.key in seen for step in block.steps):
                continue
            joined = self._join_last_block(block.blob) if index == 0 else None
            blob, first_slot = joined or (store_blob(connection, block.blob), 0)
            for slot, step in enumerate(block.steps, first_slot):
                if step.key in seen:
                    continue
                seen.add(step.key)
                position, image = lengths[step.after], step.image and store_blob(connection, step.image)
                order = copy, position, self.step_count
                identity = step.key, step.role, step.type, step.seq, step.time_ms
                standing = step.inherited, step.aside, self._places[step.place], step.call, step.failed, step.spilled
                rows.append((*order, *identity, *standing, blob, slot, image))
                self.step_count += 1
                if step.failed:
                    failures.append((copy, position - FURTHEST_CALL, position, step.call))
        connection.executemany(f"INSERT INTO steps VALUES ({', '.join('?' * 17)})", rows)
        connection.executemany(
            "UPDATE steps SET failed = 1 WHERE copy = ? AND position BETWEEN ? AND ? AND call = ?", failures
        )

    def _join_last_block(self, block: Blob) -> tuple[int, int] | None:
        """A live log arrives a step at a time, so new steps go into the copy's last block while it has room.

        Returns the joined block and the slot of its first new step.
        """
        last, size = self._connection.execute(_LAST_BLOCK, (self._copy,)).fetchone() or (0, BLOCK_BYTES)
        if size + block.size > BLOCK_BYTES:
            return None
        earlier = read_block(self._connection, last)
        joined = store_blob(self._connection, block_blob(earlier + unpack_block(block.content)))
        self._connection.execute(
            "UPDATE steps INDEXED BY steps_by_block SET block = ? WHERE block = ? AND copy = ?",
            (joined, last, self._copy),
        )
        self._appended.replaced_blobs.add(last)
        return joined, len(earlier)


def _twin(message: PreparedMessage, candidates: list[_StoredMessage], marks_copies: bool) -> _StoredMessage | None:
    """The stored message that the new one is a copy of."""
    if marks_copies and not message.inherited:
        candidates = [known for known in candidates if known.in_this_session or not known.own_to_another]
    return max(candidates, key=lambda known: (known.in_this_copy, known.in_this_session, known.in_parent), default=None)
