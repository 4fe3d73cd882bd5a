"""Gemini CLI: a log of edits that must be replayed, or in older releases one JSON object."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, EventKind, Format, Log, ReadRules, Row, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, as_text
from hindsift.sessions.sources.files import head, log_at, walk

_INJECTED = ("<session_context>", "<state_snapshot>", "This is the Gemini CLI. We are setting up the context")


class Gemini(Format):
    name = "gemini"
    label = "Gemini CLI"
    expires = True
    folders = ("tmp",)

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        return [user_home / ".gemini"]

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as file:
            start = head(file, 600)
        return b'"sessionId"' in start and b'"startTime"' in start

    def logs(self, root: Path) -> Iterator[Log]:
        return iter([log_at(root)]) if root.is_file() else walk(self.log_folders(root), _pick, depth=3)

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        found, replay = Collector(rules), _Replay()
        for text in _records(path):
            try:
                replay.apply(lines.decode(text))
            except MISSHAPEN:
                found.bad_lines += 1
        session = replay.metadata
        if not isinstance(session.get("sessionId"), str) or not session["sessionId"]:
            if found.bad_lines or session or replay.messages:
                raise UnreadableLog(tr("It is not a {agent} log: no session was found in it.", agent=self.label))
            return
        found.facts.id, found.facts.title = session["sessionId"], session.get("summary")
        found.facts.subagent, found.facts.cwd = session.get("kind") == "subagent", _project_root(path)
        found.note_time(session.get("startTime"))
        for seq, message in enumerate(replay.messages.values()):
            try:
                found.begin(seq, message.get("timestamp"), found.unique(message["id"]))
                _read_message(found, message)
            except MISSHAPEN:
                found.bad_lines += 1
        yield found.take(restart=True)

    def resume_command(self, session_id: str) -> list[str]:
        return ["gemini", "--resume", session_id]


def _pick(names: list[str]) -> list[str]:
    chats = {name for name in names if name.startswith("session-") and name.endswith((".json", ".jsonl"))}
    return [name for name in chats if name + "l" not in chats]


def _project_root(path: Path) -> str | None:
    for folder in path.parents[1:3]:
        with suppress(OSError, ValueError):
            return (folder / ".project_root").read_text("utf-8-sig").strip()
    return None


def _records(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        if not lines.row_of(file.readline(lines.LONGEST_LINE).removeprefix(BOM_UTF8)):
            file.seek(0)
            whole = file.read(lines.LONGEST_LINE).removeprefix(BOM_UTF8)
            if lines.row_of(whole):
                yield whole
                return
        file.seek(0)
        for content, _ in lines.blocks(file):
            yield from (line for line in content.split(b"\n") if line.strip())


class _Replay:
    def __init__(self) -> None:
        self.metadata: Row = {}
        self.messages: dict[str, Row] = {}

    def apply(self, row: Row) -> None:
        if "$rewindTo" in row:
            if row["$rewindTo"] in self.messages:
                while self.messages.popitem()[0] != row["$rewindTo"]:
                    pass
        elif "$patch" in row:
            self._patch(row["$patch"])
        elif "id" in row:
            self.messages[row["id"]] = row
        else:
            changes = dict(row.get("$set", row))
            if "messages" in changes:
                self.messages = {message["id"]: message for message in changes.pop("messages")}
            self.metadata.update(changes)

    def _patch(self, patch: Row) -> None:
        for update in patch.get("updates", ()):
            self.messages.get(update["id"], {}).update(update)
        for message_id in patch.get("removeIds", ()):
            self.messages.pop(message_id, None)
        if order := patch.get("orderIds"):
            self.messages = {key: self.messages[key] for key in order if key in self.messages} | self.messages


def _read_message(found: Collector, message: Row) -> None:
    content: Any = message.get("content") or []
    parts = [
        {"text": part} if isinstance(part, str) else part
        for part in (content if isinstance(content, list) else [content])
    ]
    text = "".join(part["text"] for part in parts if "text" in part and not part.get("thought"))
    if message["type"] == "user":
        # Files named with @ follow the prompt in the same message.
        prompt, marker, files = text.partition("--- Content from referenced files ---")
        found.add_prompt(prompt, prefixes=_INJECTED)
        found.add(EventKind.INJECTED, marker + files)
    elif message["type"] == "gemini":
        # A resume repeats `thoughts` and `toolCalls` as parts.
        thoughts = [f"**{note.get('subject')}** {note.get('description')}" for note in message.get("thoughts") or ()]
        found.add(EventKind.REASONING, "\n\n".join(thoughts or [part["text"] for part in parts if part.get("thought")]))
        found.add(EventKind.ASSISTANT, text)
        for call in message.get("toolCalls") or [part["functionCall"] for part in parts if "functionCall" in part]:
            found.add_call(call.get("id"), call.get("name"), call.get("args"))
            _read_results(found, call.get("result") if isinstance(call.get("result"), list) else [])
    else:
        found.add(EventKind.INJECTED, text)
    _read_results(found, parts)


def _read_results(found: Collector, parts: list[Row]) -> None:
    for answer in [part["functionResponse"] for part in parts if "functionResponse" in part]:
        if str(answer.get("id")) in found.state.get("calls", ()):  # each result is stored twice
            response = answer.get("response") or {}
            found.add_result(answer.get("id"), as_text(response.get("output", response)))
