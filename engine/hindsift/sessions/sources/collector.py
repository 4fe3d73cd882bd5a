"""Turns what a format finds in a log into clean events and facts."""

import json
import re
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from hindsift.sessions.sources.base import TOOLS, Chunk, Event, EventKind, ReadRules, SessionFacts

# What a record of an unexpected shape raises when it is read as the expected one.
MISSHAPEN = (AttributeError, IndexError, KeyError, OverflowError, RecursionError, TypeError, ValueError)
_LAST_MS = 253_402_128_000_000  # just short of the year 10000
_REMEMBERED_CALLS = 200
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Collector:
    def __init__(self, rules: ReadRules) -> None:
        self.rules = rules
        self.facts = SessionFacts("")
        self.events: list[Event] = []
        self.state: dict[str, Any] = {}  # what the format must remember between reads, as JSON
        self.bad_lines = 0
        self.seq = 0
        self.time_ms = 0
        self.identity = ""  # of the current record: the same in all its copies
        self.inherited = False
        self._place = 0

    def begin(self, seq: int, moment: object, identity: object) -> None:
        """Start a record. One without a time takes that of the record before."""
        if not 0 <= seq < 1 << 48:
            raise ValueError("seq out of range")
        self.seq, self._place = int(seq), 0
        self.time_ms = self.note_time(moment) or self.facts.updated_ms
        self.identity = str(identity or f"{self.facts.id}:{seq}")

    def unique(self, record_id: object) -> str | None:
        """An identity from a record's id. Only a UUID means the same record in another session."""
        if not record_id:
            return None
        return str(record_id) if UUID.fullmatch(str(record_id)) else f"{self.facts.id}/{record_id}"

    def note_time(self, moment: object) -> int:
        time_ms = milliseconds(moment)
        self.facts.created_ms = self.facts.created_ms or time_ms
        self.facts.updated_ms = max(self.facts.updated_ms, time_ms)
        return time_ms

    def add(self, kind: EventKind, text: str, tool: str = "") -> None:
        if not text or str.isspace(text):
            return
        # Tool events are told apart by position; a record has one text of each other kind.
        place = 0
        if kind in TOOLS:
            place = self._place = self._place + 1
        if kind in self.rules.kinds:
            text = clean(text)
            digest = blake2b(f"{self.identity}\0{kind!s}{place}\0{text}".encode(errors="replace"), digest_size=8)
            key = int.from_bytes(digest.digest()) >> 1
            self.events.append(Event(self.seq, kind, text, self.time_ms, key, tool and clean(tool), self.inherited))

    def add_prompt(self, text: str, provenance: str | None = None, prefixes: tuple[str, ...] = ()) -> None:
        self.add(EventKind.USER if self.is_human(text, provenance, prefixes) else EventKind.INJECTED, text)

    def is_human(self, text: str, provenance: str | None, prefixes: tuple[str, ...]) -> bool:
        """Provenance decides where the log has it, the format's known `prefixes` where it has not."""
        rules, opening = self.rules, text.lstrip()
        if opening.startswith(rules.injected_prefixes):
            return False
        if rules.injected_patterns and any(mark.search(clean(text)) for mark in rules.injected_patterns):
            return False
        if provenance is None:
            return not opening.startswith(prefixes)
        return not rules.human_kinds or provenance in rules.human_kinds

    def add_call(self, call_id: object, tool: object, arguments: object) -> None:
        name = str(tool or "")
        calls: dict[str, str] = self.state.setdefault("calls", {})
        calls[str(call_id)] = name
        if len(calls) > _REMEMBERED_CALLS:
            del calls[next(iter(calls))]
        self.add(EventKind.TOOL_CALL, as_text(arguments) if EventKind.TOOL_CALL in self.rules.kinds else "…", name)

    def add_result(self, call_id: object, output: str) -> None:
        self.add(EventKind.TOOL_RESULT, output, self.state.get("calls", {}).pop(str(call_id), ""))

    def take(self, restart: bool, cursor: str | None = None) -> Chunk:
        facts = self.facts
        facts = replace(
            facts,
            id=clean(facts.id),
            title=_label(facts.title),
            cwd=_label(facts.cwd),
            parent_id=_label(facts.parent_id),
        )
        chunk = Chunk(facts, self.events, restart, cursor, self.bad_lines)
        self.events, self.bad_lines = [], 0
        return chunk


def clean(text: str) -> str:
    """Without NULs, which end a string in SQLite, and without halves of emoji, which UTF-8 cannot hold."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def _label(value: object) -> str | None:
    return clean(value) if isinstance(value, str) and value.strip() else None


def milliseconds(moment: object) -> int:
    """From epoch milliseconds or an ISO time; 0 if it is neither."""
    if isinstance(moment, str):
        try:
            parsed = datetime.fromisoformat(moment)
        except ValueError:
            return 0
        moment = round((parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp() * 1000)
    return int(moment) if isinstance(moment, int | float) and 0 < moment < _LAST_MS else 0


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=float)


def text_in(content: Any, *types: str, field: str = "text") -> str:
    """The text of content that is a string, or a list of blocks of which those of the given types count."""
    if isinstance(content, str):
        return content
    return "\n\n".join([block[field] for block in content or () if block.get("type") in types and block.get(field)])
