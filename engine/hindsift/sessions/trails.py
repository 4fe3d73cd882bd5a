"""Research trails: sessions that Hindsift itself writes. The library is their only home."""

import json
import os
import time
from collections.abc import Iterable

from hindsift.errors import InputError
from hindsift.messages import tr
from hindsift.sessions.records import Session, SessionRef, TrailEntry
from hindsift.sessions.scope import EVERYTHING
from hindsift.sessions.sources.base import SPOKEN, Event, Kind, SessionFacts
from hindsift.sessions.sources.collector import clean
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.drafts import draft_events
from hindsift.sessions.store.editor import Editor, editing
from hindsift.sessions.store.lookup import find_session
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.sessions.store.texts import TextPacker


def create_trail(database: Database, title: str, cwd: str | None) -> Session:
    now = _now_ms()
    facts = SessionFacts(f"trail-{os.urandom(8).hex()}", _title(title), cwd and clean(cwd), now, now)
    with editing(database, durable=True) as editor:
        editor.describe(editor.new_copy(TRAIL_SOURCE, facts.id), facts)
        editor.settle()
        return find_session(editor.connection, EVERYTHING, facts.id, hidden_too=True)


def append_to_trail(database: Database, ref: SessionRef, entries: Iterable[TrailEntry]) -> range:
    """Returns the entries' positions."""
    entries, now = list(entries), _now_ms()
    if not all(entry.text.strip() and entry.kind and entry.role in SPOKEN for entry in entries):
        raise InputError(tr("An entry of a trail needs a kind, some text, and the role user or assistant."))
    events = [
        Event(0, Kind(entry.role), clean(entry.text), entry.time_ms or now, _new_key(), entry.kind) for entry in entries
    ]
    drafts = draft_events(events, TRAIL_SOURCE, SPOKEN, TextPacker())
    with editing(database, durable=True) as editor:
        trail, copy = _open(editor, ref)
        positions = range(trail.length, trail.length + len(entries))
        drafts.messages = [
            draft._replace(seq=position, detail=None if entry.detail is None else json.dumps(entry.detail))
            for draft, entry, position in zip(drafts.messages, entries, positions, strict=True)
        ]
        editor.append(copy, drafts)
        editor.update(copy, updated_ms=max([trail.updated_ms, *(event.time_ms for event in events)]))
    return positions


def rename_trail(database: Database, ref: SessionRef, title: str) -> None:
    with editing(database, durable=True) as editor:
        editor.update(_open(editor, ref)[1], title=_title(title))


def _open(editor: Editor, ref: SessionRef) -> tuple[Session, int]:
    trail = find_session(editor.connection, EVERYTHING, ref, hidden_too=True)
    if trail.source != TRAIL_SOURCE:
        raise InputError(tr("“{title}” is an agent's session. Only research trails can be changed.", title=trail.title))
    return trail, editor.connection.execute("SELECT copy FROM sessions WHERE number = ?", (trail.number,)).fetchone()[0]


def _title(text: str) -> str:
    if not text.strip():
        raise InputError(tr("A trail needs a title."))
    return " ".join(clean(text).split())


def _new_key() -> int:
    return int.from_bytes(os.urandom(8)) >> 1


def _now_ms() -> int:
    return time.time_ns() // 1_000_000
