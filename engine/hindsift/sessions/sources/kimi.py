"""Kimi Code: a folder a session, with its state and a log for the main agent and for each subagent."""

import html
import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from hindsift.sessions.actions import Command, SlashCommand
from hindsift.sessions.sources import rewinds
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.collector import Collector, clean, text_in
from hindsift.sessions.sources.outcomes import outcome_of
from hindsift.sessions.sources.sidecars import fields_in

_SHELL_TAGS = re.compile(r"</?bash-input>")
_SUBAGENT = re.compile(r"agent_id: (\S+)\n")


class Kimi(AppendedFormat):
    folders = ("sessions",)
    depth = 4

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "wire.jsonl"]

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].get("type") == "metadata" and {"protocol_version", "created_at"} <= rows[0].keys()

    def annotations(self, root: Path) -> dict[str, Annotation]:
        states = {path.parent.name: fields_in(path) for path in self.log_folders(root)[0].glob("*/*/state.json")}
        return {name: Annotation(_title(state), bool(state.get("archived"))) for name, state in states.items()}

    def resume_command(self, session_id: str) -> list[str]:
        return ["kimi", "--session", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        """Prompts are also in `turn.prompt` rows. Only `context` rows are what the conversation holds."""
        if not found.facts.id:
            _identify(found, row, name)
        body = row.get("message") or row.get("event") or {}
        if not row["type"].startswith("context."):
            return
        # A fork copies rows with their ids and their times.
        record_id = body.get("id") or body.get("uuid") or body.get("toolCallId") or line
        found.begin(line, row.get("time"), row.get("time") and f"{record_id}@{row['time']}")
        match row["type"]:
            case "context.append_message":
                _read_message(found, body)
            case "context.append_loop_event":
                _read_event(found, body)
            case "context.undo":
                rewinds.undo(found, row["count"])
            case "context.apply_compaction":
                found.add(EventKind.SUMMARY, row["summary"])


def _title(state: Row) -> str | None:
    title = state.get("title")
    return clean(title) if isinstance(title, str) and title != "New Session" else None


def _identify(found: Collector, header: Row, log: PurePosixPath) -> None:
    if header["type"] != "metadata":
        raise ValueError("no header")
    facts = found.facts
    found.note_time(header.get("created_at"))
    if log.parts[-3:-2] != ("agents",) or not log.parents[2].name:  # it was taken out of its folder
        facts.id = f"session_{facts.created_ms}"
        return
    session, state = log.parents[2].name, fields_in(Path(log.parents[2], "state.json"))
    found.note_place(state.get("cwd") or state.get("workDir"))
    if log.parent.name == "main":
        facts.id, facts.parent_id, facts.title = session, state.get("forkedFrom"), _title(state)
        if facts.parent_id:
            facts.created_ms = 0  # the header is its parent's
            found.note_time(state.get("createdAt"))
    else:
        facts.id, facts.parent_id, facts.subagent = f"{log.parent.name}@{session}", session, True


def _read_message(found: Collector, message: Row) -> None:
    origin, text = message.get("origin") or {}, text_in(message["content"], "text")
    kind = "user" if origin.get("name") == "subagent" else origin.get("kind", "user")
    if message["role"] != "user":
        found.add(EventKind.ASSISTANT if message["role"] == "assistant" else EventKind.INJECTED, text)
        return
    if kind == "shell_command" and origin.get("phase") == "input":
        command = html.unescape(_SHELL_TAGS.sub("", text).strip())
        found.add(EventKind.USER, f"!{command}", action=Command(command))
        return
    is_slash = kind == "skill_activation" and origin.get("trigger") == "user-slash"
    if is_slash and origin.get("skillArgs"):
        found.add(
            EventKind.USER,
            f"/{origin['skillName']} {origin['skillArgs']}",
            action=SlashCommand(str(origin["skillName"])),
        )
    found.add_prompt(text, str(kind))
    _read_images(found, message["content"])
    if kind == "user" or is_slash:
        rewinds.note_prompt(found, None)


def _read_event(found: Collector, event: Row) -> None:
    call_id = event.get("toolCallId")
    match event["type"]:
        case "content.part":
            found.add(EventKind.REASONING, text_in([event["part"]], "think", field="think"))
            found.add(EventKind.ASSISTANT, text_in([event["part"]], "text"))
        case "tool.call":
            found.add_call(call_id, event["name"], event.get("args"))
        case "tool.result":
            result, tool = event["result"], found.tool_of(call_id)
            output = text_in(result["output"], "text")
            outcome = outcome_of(tool, output, bool(result.get("isError")), duration_ms=result.get("durationMs"))
            if tool == "Agent" and (agent := _SUBAGENT.match(output)):
                outcome = replace(outcome, subagent_id=f"{agent[1]}@{found.facts.id.rpartition('@')[2]}")
            found.add_result(call_id, output, outcome)
            _read_images(found, result["output"], call_id)


def _read_images(found: Collector, content: object, call_id: object = None) -> None:
    for part in content if isinstance(content, list) else ():
        if part.get("type") == "image_url":
            found.add_encoded_image(None, (part.get("imageUrl") or {}).get("url"), call_id)
