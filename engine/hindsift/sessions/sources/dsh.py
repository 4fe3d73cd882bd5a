"""DeepSeek Harness: formats 0 to 4, plain or compressed, and its export zips."""

import json
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, milliseconds, text_in

_LOG_NAME = re.compile(r"session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?")
_WITH_TEXT = {"user/message", "assistant/message", "command/run", "tool/call", "tool/result", "compaction/summary"}
_INJECTED = ("<system-reminder>", "Current runtime context", "<environment_context>", "<INSTRUCTIONS>", "# AGENTS.md")


class Dsh(AppendedFormat):
    name = "dsh"
    label = "DeepSeek Harness"
    marks_copies = True
    folders = ("sessions",)
    depth = 3

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        return [Path(environment.get("DSH_HOME") or user_home / ".dsh").expanduser()]

    def watched(self, root: Path) -> list[Path]:
        folders = super().watched(root)
        return folders if folders == [root] else [*folders, root / "storages"]

    def pick(self, names: list[str]) -> list[str]:
        # An upgrade leaves the older generation behind.
        generations = [(int(match[1] or 0), name) for name in names if (match := _LOG_NAME.fullmatch(name))]
        return [max(generations)[1]] if generations else []

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].get("type") == "session" and "id" in rows[0]

    def annotations(self, root: Path) -> dict[str, Annotation]:
        home = root.parent if root.name == "sessions" else root
        try:
            archived = json.loads((home / "storages" / "workspace.json").read_bytes())["global"]["archivedSessionIds"]
            return dict.fromkeys(map(str, archived), Annotation(archived=True))
        except (OSError, *MISSHAPEN):
            return {}

    def resume_command(self, session_id: str) -> list[str]:
        # No interactive profile opens a given session; this one takes the next prompt as a last argument.
        return ["dsh", "--profile", "headless", "--session-id", session_id]

    def is_settled(self, found: Collector) -> bool:
        return not found.state.get("seeding")

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        if not found.facts.id:
            _read_header(found, row)
        elif "seq0" not in row:  # format 0 also has packed token rows
            _read_event(found, row, row.get("seq", line - 2))


def _read_header(found: Collector, row: Row) -> None:
    if row["type"] != "session" or not isinstance(row["id"], str):
        raise ValueError("not a header")
    found.state["own_from"] = int(row.get("seedLength") or 0)
    if row.get("isSeeded"):
        found.state.update(own_from=None, seeding=True)
    facts = found.facts
    facts.id, facts.cwd, facts.parent_id = row["id"], row.get("cwd"), row.get("parentSession")
    facts.subagent = row.get("origin") == "subagent"
    found.note_time(row.get("createdAt"))


def _identity(found: Collector, row: Row, event_id: object) -> str:
    """Migration renumbers events, but keeps their ids, their times and their order."""
    moment = row.get("time")
    if not event_id and row["type"] in _WITH_TEXT:
        last, count = found.state.get(row["type"], (None, 0))
        event_id = count + 1 if last == moment else 1
        found.state[row["type"]] = moment, event_id
    return f"{event_id}@{moment}"


def _read_event(found: Collector, row: Row, seq: int) -> None:
    data, own_from = row.get("data") or {}, found.state["own_from"]
    message: Row = data["message"] if isinstance(data.get("message"), dict) else data
    event_id = message.get("id") or data.get("callId") or data.get("commandId") or data.get("compactionId")
    found.begin(seq, row.get("time"), _identity(found, row, event_id))
    found.inherited = own_from is None or seq < own_from
    match row["type"]:
        case "user/message" if isinstance(row.get("surfaceOp"), dict) and row["surfaceOp"].get("op") == "replace":
            found.add(EventKind.SUMMARY, text_in(data["content"], "text"))
        case "user/message":
            found.add_prompt(text_in(data["content"], "text"), _provenance(data), _INJECTED)
        case "command/run" if data.get("args"):
            found.add_prompt(f"/{data['name']} {data['args']}", _provenance(data))
        case "assistant/message":
            if not isinstance(message["content"], str):
                found.add(EventKind.REASONING, text_in(message["content"], "reasoning"))
            found.add(EventKind.ASSISTANT, text_in(message["content"], "text"))
        case "tool/call":
            found.add_call(data.get("callId"), data.get("name"), data.get("arguments"))
        case "tool/result":
            # Formats 0 and 3 nest the text once more.
            nested = [block["content"] for block in message["content"] if block.get("type") == "tool-result"]
            output = "\n\n".join(text_in(content, "text") for content in nested or [message["content"]])
            found.add_result(message.get("toolCallId") or message.get("source", {}).get("callId"), output)
        case "compaction/summary":
            found.add(EventKind.SUMMARY, text_in(data["summary"], "text"))
        case "session/title":
            found.facts.title = data["title"]
        case "session/end-seed" if data.get("inherited") is True:
            # A fork of a fork holds its parent's cut too, dated before this session began.
            for event in found.events:
                event.inherited = True
            found.state.update(own_from=seq, seeding=milliseconds(row.get("time")) < found.facts.created_ms)


def _provenance(data: Row) -> str | None:
    kind = (data.get("source") or {}).get("kind")
    return None if kind is None else str(kind)
