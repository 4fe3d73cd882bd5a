"""Research trails: sessions that Hindsift itself writes. The library is their only home."""

import json
import os
import time
from collections.abc import Iterable

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.sessions.records import Session, SessionRef, TrailEntry
from hindsift.sessions.scope import EVERYTHING
from hindsift.sessions.sources.base import SPOKEN, Event, EventKind, SessionFacts
from hindsift.sessions.sources.collector import clean
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.lookup import find_session
from hindsift.sessions.store.prepared_rows import prepare_rows
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.sessions.store.writer import LibraryWriter, writing_library


def create_trail(database: Database, title: str, cwd: str | None) -> Session:
    now = _now_ms()
    facts = SessionFacts(f"trail-{os.urandom(8).hex()}", _title(title), cwd and clean(cwd), now, now)
    with writing_library(database, durable=True) as writer:
        writer.describe(writer.new_copy(TRAIL_SOURCE, facts.id), facts)
        writer.settle()
        return find_session(writer.connection, EVERYTHING, facts.id, hidden_too=True)


def append_to_trail(database: Database, ref: SessionRef, entries: Iterable[TrailEntry]) -> range:
    """Returns the entries' positions."""
    entries, now = list(entries), _now_ms()
    if not all(entry.text.strip() and entry.kind and entry.role in SPOKEN for entry in entries):
        raise InputError(tr("An entry of a trail needs a kind, some text, and the role user or assistant."))
    events = [
        Event(0, EventKind(entry.role), clean(entry.text), entry.time_ms or now, _new_key(), entry.kind)
        for entry in entries
    ]
    rows = prepare_rows(events, TRAIL_SOURCE)
    with writing_library(database, durable=True) as writer:
        trail, copy = _open(writer, ref)
        positions = range(trail.length, trail.length + len(entries))
        rows.messages = [
            message._replace(seq=position, detail=None if entry.detail is None else json.dumps(entry.detail))
            for message, entry, position in zip(rows.messages, entries, positions, strict=True)
        ]
        writer.append(copy, rows)
        writer.update(copy, updated_ms=max([trail.updated_ms, *(event.time_ms for event in events)]))
    return positions


def _open(writer: LibraryWriter, ref: SessionRef) -> tuple[Session, int]:
    trail = find_session(writer.connection, EVERYTHING, ref, hidden_too=True)
    if trail.source != TRAIL_SOURCE:
        raise InputError(tr("“{title}” is an agent's session. Only research trails can be changed.", title=trail.title))
    return trail, writer.connection.execute("SELECT copy FROM sessions WHERE number = ?", (trail.number,)).fetchone()[0]


def _title(text: str) -> str:
    if not text.strip():
        raise InputError(tr("A trail needs a title."))
    return " ".join(clean(text).split())


def _new_key() -> int:
    return int.from_bytes(os.urandom(8)) >> 1


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
