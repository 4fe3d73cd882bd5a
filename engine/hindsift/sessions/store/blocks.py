"""Blocks: the text and fields of consecutive steps, compressed together as MessagePack.

A block is small enough to unpack for one step, and large enough to compress nearly as well as its whole log.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from hindsift.sessions.actions import Action, Outcome
from hindsift.sessions.citations import content_digest
from hindsift.sessions.sources.collector import clean
from hindsift.sessions.store.texts import DamagedText, pack, unpack
from hindsift.sessions.work.shell import changes_made

BLOCK_BYTES = 1 << 17


class StepContent(Struct, array_like=True, gc=False):
    text: str
    tool: str
    call_id: str
    # Decoded only when asked for, since a search needs the text alone.
    packed_action: Raw
    packed_outcome: Raw

    @property
    def action(self) -> Action | None:
        return unpack_action(self.packed_action)

    @property
    def outcome(self) -> Outcome | None:
        try:
            return _decode_outcome(self.packed_outcome)
        except msgspec.DecodeError:
            return None


class Blob(NamedTuple):
    """A row of `blobs`, with the rows of `changed_paths` that go with it."""

    digest: bytes
    is_block: bool
    size: int
    content: bytes
    changed_paths: Sequence[tuple[int, str]] = ()  # slot and path


_encode = msgspec.msgpack.encode
_decode_block = msgspec.msgpack.Decoder(list[StepContent]).decode
_decode_action = msgspec.msgpack.Decoder(Action | None).decode
_decode_outcome = msgspec.msgpack.Decoder(Outcome | None).decode
_NOTHING = Raw(_encode(None))


def pack_fields(fields: Action | Outcome | None) -> Raw:
    """A log can put anything in a field. What cannot be stored is left out; the step's text stays."""
    if fields is None:
        return _NOTHING
    try:
        try:
            return Raw(_encode(fields))
        except UnicodeEncodeError:  # half of an emoji
            return Raw(_encode(json.loads(clean(json.dumps(msgspec.to_builtins(fields), ensure_ascii=False)))))
    except (OverflowError, TypeError):
        return _NOTHING


def unpack_action(packed: bytes | Raw) -> Action | None:
    try:
        action: Action | None = _decode_action(packed)
    except msgspec.DecodeError:
        return None
    return action


def split_into_blocks(steps: Iterable[StepContent]) -> Iterator[list[StepContent]]:
    block: list[StepContent] = []
    size = 0
    for step in steps:
        step_size = len(step.text) + len(step.packed_action) + len(step.packed_outcome)
        if block and size + step_size > BLOCK_BYTES:
            yield block
            block, size = [], 0
        block.append(step)
        size += step_size
    if block:
        yield block


def block_blob(steps: list[StepContent]) -> Blob:
    content = _encode(steps)
    paths = {
        (slot, path)
        for slot, step in enumerate(steps)
        if len(step.packed_action) > len(_NOTHING)
        for change in changes_made(step.action)
        for path in ((change.path, change.new) if change.how == "move" else (change.path,))
    }
    return Blob(content_digest(content), True, len(content), pack(content), sorted(paths))


def image_blob(content: bytes) -> Blob:
    return Blob(content_digest(content), False, len(content), pack(content))


def unpack_block(stored: bytes) -> list[StepContent]:
    try:
        return _decode_block(unpack(stored))
    except msgspec.DecodeError as error:
        raise DamagedText from error


def read_block(connection: sqlite3.Connection, blob: int) -> list[StepContent]:
    """Empty if the block has been deleted."""
    row = connection.execute("SELECT content FROM blobs WHERE id = ?", (blob,)).fetchone()
    return unpack_block(row[0]) if row else []


def store_blob(connection: sqlite3.Connection, blob: Blob) -> int:
    """Returns its id. Storing what is there already adds nothing, and mends it if it was damaged."""
    query = "SELECT id, content IS ? FROM blobs WHERE digest = ?"
    if known := connection.execute(query, (blob.content, blob.digest)).fetchone():
        number, is_same = known
        if not is_same:
            connection.execute("UPDATE blobs SET content = ? WHERE id = ?", (blob.content, number))
        return int(number)
    number = connection.execute(
        "INSERT INTO blobs (digest, is_block, size, content) VALUES (?, ?, ?, ?)",
        (blob.digest, blob.is_block, blob.size, blob.content),
    ).lastrowid
    assert number
    connection.executemany("INSERT INTO changed_paths VALUES (?, ?, ?)", [(number, *row) for row in blob.changed_paths])
    return int(number)


def delete_unused_blobs(connection: sqlite3.Connection, candidates: Iterable[int]) -> None:
    unused = connection.execute(
        "SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM steps WHERE block = value)"
        " AND NOT EXISTS (SELECT 1 FROM steps WHERE image = value)",
        (json.dumps(list(candidates)),),
    ).fetchall()
    connection.executemany("DELETE FROM blobs WHERE id = ?", unused)
    connection.executemany("DELETE FROM changed_paths WHERE block = ?", unused)
