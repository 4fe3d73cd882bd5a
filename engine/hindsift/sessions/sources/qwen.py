"""Qwen Code: rows shaped like Claude Code's, around messages shaped like Gemini's."""

from pathlib import PurePosixPath

from msgspec.structs import replace

from hindsift.sessions.actions import SlashCommand
from hindsift.sessions.sources import rewinds
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector, as_text
from hindsift.sessions.sources.gemini_replay import parts_of, read_images, text_of
from hindsift.sessions.sources.outcomes import outcome_of

_TYPED_SUBTYPES = (None, "mid_turn_user_message")
_INJECTED = ("<system-reminder>", "<task-notification>", "This is the Qwen Code. We are setting up the context")


class Qwen(AppendedFormat):
    folders = ("projects",)
    depth = 3

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(".jsonl") and name.count(".") == 1]

    def opens_with(self, rows: list[Row]) -> bool:
        messages = [row.get("message") for row in rows if "sessionId" in row]
        return any(isinstance(message, dict) and "parts" in message for message in messages)

    def resume_command(self, session_id: str) -> list[str]:
        return ["qwen", "--resume", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        if not found.facts.id:
            _identify(found, row)
        found.note_place(row.get("cwd"), row.get("gitBranch"))
        found.begin(line, row.get("timestamp"), found.unique(row.get("uuid")))
        found.inherited = bool(row.get("forkedFrom"))
        parts = parts_of((row.get("message") or {}).get("parts"))
        match row["type"]:
            case "user":
                _read_prompt(found, row, parts)
            case "assistant":
                found.add(EventKind.REASONING, "".join(part.get("text", "") for part in parts if part.get("thought")))
                found.add(EventKind.ASSISTANT, text_of(parts))
                for call in [part["functionCall"] for part in parts if "functionCall" in part]:
                    found.add_call(call.get("id"), call.get("name"), call.get("args"))
            case "tool_result":
                for answer in [part["functionResponse"] for part in parts if "functionResponse" in part]:
                    _read_result(found, answer, row.get("toolCallResult") or {})
            case "system":
                _read_notice(found, row, row.get("systemPayload") or {})
            case other:
                found.note_unknown(other)


def _identify(found: Collector, row: Row) -> None:
    facts, session_id = found.facts, str(row["sessionId"])
    if row.get("isSidechain") and row.get("agentId"):
        facts.id, facts.parent_id, facts.subagent = _subagent_id(row["agentId"], session_id), session_id, True
    else:
        facts.id, facts.parent_id = session_id, (row.get("forkedFrom") or {}).get("sessionId")


def _subagent_id(agent: object, parent_id: str) -> str:
    return f"agent-{agent}@{parent_id}"


def _read_prompt(found: Collector, row: Row, parts: list[Row]) -> None:
    sent, provenance = text_of(parts), row.get("provenance")
    if provenance is None and row.get("subtype") not in _TYPED_SUBTYPES:
        provenance = row["subtype"]
    typed = (row.get("systemPayload") or {}).get("displayText") or sent
    if typed != sent:
        found.add(EventKind.INJECTED, sent.replace(typed, "", 1))
    found.add_prompt(typed, provenance and ("user" if provenance == "real_user" else str(provenance)), _INJECTED)
    read_images(found, parts)
    rewinds.note_prompt(found, row.get("parentUuid"))


def _read_result(found: Collector, answer: Row, details: Row) -> None:
    call_id, response, shown = answer.get("id"), answer.get("response") or {}, details.get("resultDisplay")
    shown = shown if isinstance(shown, dict) else {}
    output = as_text(response.get("output") or response.get("error") or "")
    refused = details.get("status") == "cancelled"
    failed = refused or details.get("status") == "error" or "error" in response
    outcome = outcome_of(found.tool_of(call_id), output, failed or None, shown.get("exitCode"))
    if "originalContent" in shown and not failed:
        path = shown.get("filePath") or shown.get("fileName")
        outcome = replace(outcome, original=found.first_original(path, shown["originalContent"]))
    elif shown.get("type") == "task_execution":
        parent = found.facts.parent_id if found.facts.subagent else found.facts.id
        outcome = replace(outcome, subagent_id=_subagent_id(f"{shown.get('subagentName')}-{call_id}", parent or ""))
    found.add_result(call_id, output, replace(outcome, refused=refused))
    read_images(found, answer.get("parts") or [], call_id)


def _read_notice(found: Collector, row: Row, payload: Row) -> None:
    """The many other subtypes are bookkeeping."""
    match row.get("subtype"):
        case "custom_title":
            found.facts.title = payload["customTitle"]
        case "rewind":
            rewinds.go_back_to(found, row["parentUuid"])
        case "chat_compression":
            found.add(EventKind.SUMMARY, text_of(payload["compressedHistory"][0]["parts"]))
        case "parent_session":
            found.facts.parent_id, found.facts.subagent = payload.get("parentSessionId"), True
        case "slash_command" if payload.get("phase") == "invocation":
            name, _, arguments = payload["rawCommand"].partition(" ")
            if arguments.strip() and not payload.get("sentToModel"):
                found.add(EventKind.USER, payload["rawCommand"], action=SlashCommand(name.removeprefix("/")))
