"""Turns what a format finds in a log into clean events and facts."""

import json
import re
import zlib
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any, TypeVar

import msgspec

from hindsift.sessions.actions import Action, Image, Outcome, Response
from hindsift.sessions.citations import content_digest
from hindsift.sessions.sources.attachments import ImageFinder, no_images
from hindsift.sessions.sources.base import TOOLS, Chunk, Event, EventKind, ReadRules, SessionFacts
from hindsift.sessions.sources.tools import action_of, answer_in

# What a record of an unexpected shape raises when it is read as the expected one.
MISSHAPEN = (AttributeError, IndexError, KeyError, OverflowError, RecursionError, TypeError, ValueError)
_LAST_MS = 253_402_128_000_000  # just short of the year 10000
_REMEMBERED_CALLS = 200
_DATA_ADDRESS = re.compile(r"data:(image/[\w.+-]+);base64,")
_Record = TypeVar("_Record")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Collector:
    def __init__(self, rules: ReadRules, images: ImageFinder = no_images) -> None:
        self.rules = rules
        self._images = images
        self.facts = SessionFacts("")
        self.events: list[Event] = []
        self.state: dict[str, Any] = {}  # what the format must remember between reads, as JSON
        self.bad_lines = 0
        self.seq = 0
        self.time_ms = 0
        self.identity = ""  # of the current record: the same in all its copies
        self.inherited = False
        self.withdrawn = False
        self.repeated = False  # the record repeats an earlier one: its events are kept for their keys, as injected text
        self.recovered = False  # the record was found inside a damaged line
        self._place = 0
        self._withdrawals: list[tuple[int, int]] = []
        self._unknown_records: dict[str, int] = {}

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

    def note_place(self, cwd: object = None, branch: object = None) -> None:
        """The folder and the branch of the events from here on. The first folder is the session's."""
        if cwd and cwd != self.state.get("cwd"):
            self.state["cwd"] = _label(cwd)
            self.facts.cwd = self.facts.cwd or _label(cwd)
        if branch and branch != self.state.get("branch"):
            self.state["branch"] = _label(branch)

    def note_unknown(self, record_kind: object) -> None:
        """Count a record that the reader neither reads nor knows to be of no interest. `doctor` reports these."""
        name = clean(str(record_kind)[:60])
        self._unknown_records[name] = self._unknown_records.get(name, 0) + 1

    def withdraw(self, first_seq: int, last_seq: int) -> None:
        """Label events that were found earlier, even in an earlier read, as withdrawn. They stay searchable."""
        self._withdrawals.append((first_seq, last_seq))

    def add(
        self,
        kind: EventKind,
        text: str,
        tool: str = "",
        *,
        action: Action | None = None,
        keyed_as: str | None = None,
        was: EventKind | None = None,
    ) -> Event | None:
        """Add an event to the current record, unless its text is blank.

        Citations hang on the event's key. A reader that comes to word or class an event differently passes the text
        that it used to give as `keyed_as`, and the kind as `was`, so that they still resolve.
        """
        if not text or str.isspace(text):
            return None
        was = was or kind
        # Tool events are told apart by position, the others by their text.
        self._place += was in TOOLS
        if self.repeated:
            kind, action = EventKind.INJECTED, None
        if kind not in self.rules.kinds:
            return None
        text = clean(text)
        name = f"{was!s}{self._place if was in TOOLS else 0}\0{text if keyed_as is None else clean(keyed_as)}"
        return self._append(kind, text, name, tool, action and _storable(action))

    def _append(self, kind: EventKind, text: str, name: str, tool: str = "", action: Action | None = None) -> Event:
        """`name` tells the event from the others of its record."""
        digest = blake2b(f"{self.identity}\0{name}".encode(errors="replace"), digest_size=8)
        key = int.from_bytes(digest.digest()) >> 1
        event = Event(self.seq, kind, text, self.time_ms, key, tool and clean(tool), self.inherited, action)
        event.cwd, event.branch = self.state.get("cwd") or _label(self.facts.cwd), self.state.get("branch")
        event.withdrawn = self.withdrawn
        self.events.append(event)
        return event

    def add_prompt(self, text: str, provenance: str | None = None, prefixes: tuple[str, ...] = ()) -> None:
        self.add(EventKind.USER if self.is_human(text, provenance, prefixes) else EventKind.INJECTED, text)

    def add_response(self, text: object, response: Response) -> None:
        """What the user typed into a refusal, a question or the queue."""
        if isinstance(text, str) and self.is_human(text, None, ()):
            response = Response(response.to, clean(response.about))
            self.add(EventKind.USER, text, action=response, keyed_as=f"{response.about}\n{text}")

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

    def add_call(self, call_id: object, tool: object, arguments: object, action: Action | None = None) -> None:
        """Without an `action`, the tool's name and arguments decide what the call does.

        A call that only shows the user something, such as a plan, is an answer.
        """
        name = str(tool or "")
        calls: dict[str, str] = self.state.setdefault("calls", {})
        calls[str(call_id)] = name
        if len(calls) > _REMEMBERED_CALLS:
            del calls[next(iter(calls))]
        recorded, given = as_text(arguments), parsed(arguments)
        if answer := answer_in(name, given):
            kind, (text, action) = EventKind.ASSISTANT, answer
        else:
            kind, text = EventKind.TOOL_CALL, _readable(given) or recorded
            action = action or action_of(name, given)
        if event := self.add(kind, text, name, action=action, keyed_as=recorded, was=EventKind.TOOL_CALL):
            event.call_id, event.arguments = clean(str(call_id or "")), given

    def tool_of(self, call_id: object) -> str:
        """The name of the tool, until the call's result has been added."""
        return str(self.state.get("calls", {}).get(str(call_id), ""))

    def add_result(
        self, call_id: object, output: str, outcome: Outcome | None = None, keyed_as: str | None = None
    ) -> None:
        """A result without output is kept only for its `outcome`."""
        tool = self.state.get("calls", {}).pop(str(call_id), "")
        wanted = EventKind.TOOL_RESULT in self.rules.kinds and not self.repeated
        event = self.add(EventKind.TOOL_RESULT, output if output.strip() else keyed_as or "", tool, keyed_as=keyed_as)
        if event and wanted and not output.strip():
            event.text, outcome = "", outcome or Outcome()
        if not event and outcome and wanted:
            event = self._append(EventKind.TOOL_RESULT, "", f"outcome\0{call_id}", tool)
        if event and wanted:
            event.call_id, event.outcome = clean(str(call_id or "")), _storable(outcome)

    def first_original(self, path: object, content: object) -> str | None:
        """For `Outcome.original`. Every edit's record may repeat the whole file, and only the first is news."""
        edited, mark = self.state.setdefault("edited", []), zlib.crc32(str(path).encode(errors="replace"))
        if mark in edited:
            return None
        edited.append(mark)
        return content if isinstance(content, str) else None

    def add_exported_image(self, name: str, call_id: object = None) -> None:
        """One that the export holds as a file, by its id or digest."""
        if EventKind.IMAGE in self.rules.kinds:
            self.add_image(*self._images(name), call_id)

    def add_encoded_image(self, media_type: object, encoded: object, call_id: object = None) -> None:
        """From base64 or a `data:` address. Anything else, such as a link, is passed over."""
        if not isinstance(encoded, str) or EventKind.IMAGE not in self.rules.kinds:
            return
        if inline := _DATA_ADDRESS.match(encoded):
            media_type, encoded = inline[1], encoded[inline.end() :]
        with suppress(ValueError):
            self.add_image(str(media_type or "image/png"), b64decode(encoded, validate=True), call_id)

    def add_image(self, media_type: str, content: bytes, call_id: object = None) -> None:
        """An image that the user attached or, with `call_id`, that a tool returned."""
        if content and EventKind.IMAGE in self.rules.kinds and not self.repeated:
            image = Image(clean(media_type), content_digest(content).hex(), len(content))
            if self.events and (self.events[-1].seq, self.events[-1].action) == (self.seq, image):
                return
            event = self._append(EventKind.IMAGE, "", f"image\0{image.digest}", action=image)
            event.call_id, event.image = clean(str(call_id or "")), content

    def drop_first(self, count: int) -> None:
        """Leave out events that an earlier read has given, and the problems that it has counted."""
        self.events, self.bad_lines, self._unknown_records = self.events[count:], 0, {}

    @contextmanager
    def record(self) -> Iterator[None]:
        """One of an unexpected shape is counted, and the next is read."""
        try:
            yield
        except MISSHAPEN:
            self.bad_lines += 1

    def take(self, restart: bool, cursor: str | None = None) -> Chunk:
        facts = self.facts
        facts = replace(
            facts,
            id=clean(facts.id),
            title=_label(facts.title),
            cwd=_label(facts.cwd),
            parent_id=_label(facts.parent_id),
            former_id=_label(facts.former_id),
        )
        chunk = Chunk(facts, self.events, restart, cursor, self.bad_lines, self._withdrawals, self._unknown_records)
        self.events, self.bad_lines, self._withdrawals, self._unknown_records = [], 0, [], {}
        return chunk


def clean(text: str) -> str:
    """Without NULs, which end a string in SQLite, and without halves of emoji, which UTF-8 cannot hold."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", "\ufffd")


def _storable(record: _Record) -> _Record:
    """An action or outcome without halves of emoji."""
    try:
        msgspec.msgpack.encode(record)
    except UnicodeEncodeError:
        whole = clean(json.dumps(msgspec.to_builtins(record), ensure_ascii=False))
        return msgspec.json.decode(whole, type=type(record))
    return record


def count_in(value: object) -> int | None:
    """A number of lines or milliseconds, or an exit status. None for anything else."""
    return round(value) if isinstance(value, int | float) and abs(value) < 1 << 48 else None


def _label(value: object) -> str | None:
    return clean(value) if isinstance(value, str) and value.strip() else None


def milliseconds(moment: object) -> int:
    """From epoch milliseconds or an ISO time; 0 if it is neither."""
    if isinstance(moment, str):
        try:
            time = datetime.fromisoformat(moment)
        except ValueError:
            return 0
        moment = round((time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp() * 1000)
    return int(moment) if isinstance(moment, int | float) and 0 < moment < _LAST_MS else 0


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=float)


def parsed(arguments: object) -> Any:
    """Some agents record a call's arguments as JSON in a string."""
    if isinstance(arguments, str) and arguments.startswith("{"):
        with suppress(ValueError):
            return json.loads(arguments)
    return arguments


def _readable(value: object) -> str:
    """Arguments as `name: value` lines with nothing escaped, so that code reads and is searched as it was written."""
    if isinstance(value, dict):
        return "\n".join(f"{name}: {_readable(each)}" for name, each in value.items())
    if isinstance(value, list):
        return (" " if all(isinstance(each, str) for each in value) else "\n").join(map(_readable, value))
    return as_text(value)


def text_in(content: Any, *types: str, field: str = "text") -> str:
    """The text of content that is a string, or a list of blocks of which those of the given types count."""
    if isinstance(content, str):
        return content
    return "\n\n".join([block[field] for block in content or () if block.get("type") in types and block.get(field)])
