"""A copy taken out of its library, so that it can be saved elsewhere or appended to another library.

Text stays compressed and keeps its checksums until it is needed. Steps and images, which can be gigabytes, are fetched
one blob at a time, so a copy can be used only while its library or file stays open.
"""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import Struct, structs

from hindsift.sessions.citations import key_salt, session_tag
from hindsift.sessions.machines import THIS_MACHINE, moved
from hindsift.sessions.sources.base import Event, EventKind, SessionFacts
from hindsift.sessions.store.blocks import StepContent, unpack_action, unpack_block
from hindsift.sessions.store.prepared_rows import PreparedLink, PreparedRows, prepare_rows
from hindsift.sessions.store.schema import CopyState, Role
from hindsift.sessions.store.texts import DamagedText, text_of, unpack

EventFilter = Callable[[list[Event], str], list[Event]]  # takes events and the name of their format
Fetch = Callable[[str, tuple[int, ...]], list[Any]]  # runs a query and returns its rows

# A union is made again from the other copies.
WORTH_KEEPING = f"copies.state != {CopyState.UNION:d} AND (copies.length OR copies.step_count)"

_EVENTS_AT_ONCE, _BYTES_AT_ONCE = 2000, 8 << 20
_HEAD = """
SELECT sessions.source, copies.source, log, copies.length, copies.step_count, noted_title, noted_archived,
    sessions.id, copies.title, copies.cwd, copies.created_ms, copies.updated_ms, copies.parent_id, copies.subagent,
    copies.archived, sequel, copies.unattended
FROM copies CROSS JOIN sessions ON number = session WHERE copies.id = ?
"""
_SOURCE = "SELECT format, root, imported, keep, talk_only, removed, machine FROM sources WHERE id = ?"
_RANGE = "copy = ? AND position BETWEEN ? AND ?"
_ENTRIES = f"""
SELECT position, key, role, seq, time_ms, inherited, aside, cwd, branch, text, coalesce(tool, ''), action, json
FROM entries CROSS JOIN messages ON messages.id = entries.message
LEFT JOIN details USING (message) LEFT JOIN places ON places.id = place
WHERE entries.{_RANGE} ORDER BY position
"""
_STEPS = f"""
SELECT position, key, role, seq, time_ms, inherited, aside, cwd, branch, block, slot, image
FROM steps LEFT JOIN places ON places.id = place WHERE steps.{_RANGE} ORDER BY position, number
"""
_LINKS = f"SELECT position, page, fetched, url FROM links WHERE {_RANGE}"
_POSITION, _KEY, _FOLDER = 0, 1, 7  # in the rows of entries and steps


class StoredSource(NamedTuple):
    format: str
    root: bytes
    imported: int
    keep: int
    talk_only: int
    removed: int
    machine: str = THIS_MACHINE


class LazyBlobs(Mapping[int, bytes]):
    """`load` raises LookupError for a blob that is gone."""

    def __init__(self, ids: Collection[int], load: Callable[[int], bytes]) -> None:
        self._ids, self._load = ids, load

    def __getitem__(self, blob: int) -> bytes:
        return self._load(blob)

    def __iter__(self) -> Iterator[int]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)


class StoredCopy(Struct):
    """The safety copy stores this as it is, so fields and the columns of rows can be added but not changed."""

    format: str
    facts: SessionFacts
    source: StoredSource | None  # None for a trail
    log: tuple[bytes, int | None] | None  # the path and size of the file that it was read from
    noted_title: str | None
    noted_archived: int
    entries: list[Any]  # rows of _ENTRIES
    steps: list[Any]  # rows of _STEPS
    links: list[Any]  # rows of _LINKS
    blobs: Mapping[int, bytes]
    missing: int  # events that the library counts and no longer holds
    omitted_steps: int = 0  # when only its talk was asked for

    @property
    def tag(self) -> int:
        return session_tag(self.format, self.facts.id)

    def event_keys(self) -> set[int]:
        return {row[_KEY] for rows in (self.entries, self.steps) for row in rows}

    def from_machine(self, machine: str) -> "StoredCopy":
        """As a copy from the library of that machine, under a source that names no folder here."""
        if self.source is None:
            return self

        def placed(rows: list[Any]) -> list[Any]:
            return [(*row[:_FOLDER], moved(row[_FOLDER], THIS_MACHINE, machine), *row[_FOLDER + 1 :]) for row in rows]

        holder = self.source.machine or machine
        root = f"{holder}:".encode() + self.source.root.removeprefix(f"{holder}:".encode())
        source = self.source._replace(root=root, imported=True, keep=True, talk_only=False, machine=holder)
        facts = replace(self.facts, cwd=moved(self.facts.cwd, THIS_MACHINE, machine))
        return structs.replace(self, facts=facts, source=source, entries=placed(self.entries), steps=placed(self.steps))

    def without_blobs(self) -> "StoredCopy":
        """Fit to be encoded."""
        return structs.replace(self, blobs={})

    def is_whole(self) -> bool:
        """Checks all its text."""
        try:
            for *_, text, _, _, _ in self.entries:
                unpack(text)
            for content in self.blobs.values():
                unpack(content)
        except (DamagedText, LookupError):
            return False
        return not self.missing


def read_copy(connection: sqlite3.Connection, copy: int, with_steps: bool = True) -> StoredCopy:
    return fetch_copy(lambda query, values: connection.execute(query, values).fetchall(), copy, with_steps)


def fetch_copy(fetch: Fetch, copy: int, with_steps: bool = True) -> StoredCopy:
    """Queries with three values take a copy and a range of positions. Raises ValueError if there is no such copy."""
    [(format_, source, log, length, step_count, noted_title, noted_archived, *described)] = fetch(_HEAD, (copy,))
    *named, subagent, archived, sequel, unattended = described
    facts = SessionFacts(*named)
    facts.subagent, facts.archived = bool(subagent), bool(archived)
    facts.sequel, facts.unattended = bool(sequel), bool(unattended)
    everything = copy, 0, length
    entries, steps = fetch(_ENTRIES, everything), fetch(_STEPS, everything) if with_steps else []
    wanted = {blob for *_, block, _, image in steps for blob in (block, image) if blob}
    blobs = LazyBlobs(wanted, lambda blob: fetch("SELECT content FROM blobs WHERE id = ?", (blob,))[0][0])
    return StoredCopy(
        format_,
        facts,
        next(map(StoredSource._make, fetch(_SOURCE, (source,))), None),
        next(iter(fetch("SELECT path, size FROM logs WHERE id = ?", (log,))), None),
        noted_title,
        noted_archived,
        entries,
        steps,
        fetch(_LINKS, everything),
        blobs,
        missing=length - len(entries) + (step_count - len(steps)) * with_steps,
        omitted_steps=0 if with_steps else step_count,
    )


def rows_of_copy(copy: StoredCopy, allowed: EventFilter, talk_only: bool = False) -> Iterator[PreparedRows]:
    """In batches, with only the `allowed` events. Those whose text is damaged are left out."""
    salt = key_salt(copy.format)
    links: dict[int, list[Any]] = {}
    for position, *link in copy.links:
        links.setdefault(position, []).append(link)
    entries = {row[_KEY]: row for row in copy.entries}
    for batch in _batches(_events(copy, salt)):
        rows = prepare_rows(allowed(batch, copy.format), copy.format, talk_only)
        rows.messages = [message._replace(detail=entries[message.key][-1]) for message in rows.messages]
        # The stored links include pages fetched by calls that were never stored.
        rows.links = [
            PreparedLink(count, *link)
            for count, message in enumerate(rows.messages, 1)
            for link in links.get(entries[message.key][_POSITION], ())
        ]
        yield rows


def _batches(events: Iterator[Event]) -> Iterator[list[Event]]:
    batch, size = [], 0
    for event in events:
        batch.append(event)
        size += len(event.text) + len(event.image)
        if len(batch) >= _EVENTS_AT_ONCE or size >= _BYTES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _events(copy: StoredCopy, salt: int) -> Iterator[Event]:
    """In reading order."""

    @lru_cache(maxsize=2)
    def block_at(blob: int) -> list[StepContent]:
        return unpack_block(copy.blobs[blob])

    def step(row: Any) -> Event:
        _, *columns, block, slot, image = row
        content = block_at(block)[slot]
        event = _event(content.text, content.tool, salt, *columns)
        event.action, event.outcome, event.call_id = content.action, content.outcome, content.call_id
        event.image = unpack(copy.blobs[image]) if image else b""
        return event

    def message(row: Any) -> Event:
        _, *columns, text, tool, action, _ = row
        event = _event(text_of(text), tool, salt, *columns)
        event.action = unpack_action(action) if action else None
        return event

    rows = [(row, step) for row in copy.steps] + [(row, message) for row in copy.entries]
    rows.sort(key=lambda pair: pair[0][_POSITION])  # stable, so steps stay before the message at their position
    for row, make_event in rows:
        with suppress(DamagedText, LookupError, TypeError, ValueError):
            yield make_event(row)


def _event(
    text: str,
    tool: str,
    salt: int,
    key: int,
    role: int,
    seq: int,
    time_ms: int,
    inherited: int,
    aside: str,
    cwd: str | None,
    branch: str | None,
) -> Event:
    kind, withdrawn = EventKind(Role(role).label), aside == "withdrawn"
    return Event(
        seq, kind, text, time_ms, key ^ salt, tool, bool(inherited), cwd=cwd, branch=branch, withdrawn=withdrawn
    )
