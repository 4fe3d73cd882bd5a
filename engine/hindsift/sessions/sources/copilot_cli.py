"""GitHub Copilot CLI: one log of events a session. A rewind cuts it short."""

import json
import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.collector import Collector, clean
from hindsift.sessions.sources.outcomes import outcome_of
from hindsift.sessions.sources.sidecars import read_sidecar

_NAME = re.compile(r"^(?:name|summary): (?:[|>][-+]?\s+)?(.+?)\s*$", re.MULTILINE)
# By the part of their type before the dot.
_WITHOUT_TEXT = frozenset({
    "abort", "assistant", "command", "hook", "model", "permission", "session", "skill", "subagent", "system", "tool",
})  # fmt: skip


class CopilotCli(AppendedFormat):
    rewinds_in_place = True
    folders = ("session-state",)
    depth = 1

    def pick(self, names: list[str]) -> list[str]:
        """Older releases kept one flat file a session."""
        return ["events.jsonl"] if "events.jsonl" in names else [name for name in names if name.endswith(".jsonl")]

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].get("type") == "session.start"

    def annotations(self, root: Path) -> dict[str, Annotation]:
        files = self.log_folders(root)[0].glob("*/workspace.yaml")
        return {path.parent.name: Annotation(title) for path in files if (title := read_sidecar(path, _title))}

    def resume_command(self, session_id: str) -> list[str]:
        return ["copilot", "--resume", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        kind, data = row["type"], row.get("data") or {}
        found.facts.id = found.facts.id or str(data["sessionId"])
        found.begin(line, row.get("timestamp"), found.unique(row.get("id")))
        # A subagent's rows are among its parent's. Its work counts, and its talk is no part of the conversation.
        delegated = bool(row.get("agentId") or data.get("parentToolCallId"))
        match kind:
            case "session.start" | "session.resume" | "session.context_changed":
                context = data.get("context") or data
                found.note_place(context.get("cwd"), context.get("branch"))
            case "user.message":
                is_foreign = delegated or str(data.get("source")).startswith(("skill-", "agent-", "system"))
                found.add_prompt(data["content"], "system" if is_foreign else None, ("<skill-context", "<system_"))
            case "assistant.message":
                found.add(EventKind.REASONING, data.get("reasoningText") or "")
                found.add(EventKind.INJECTED if delegated else EventKind.ASSISTANT, data.get("content") or "")
                for call in data.get("toolRequests") or ():
                    found.add_call(call["toolCallId"], call["name"], call.get("arguments"))
            case "tool.execution_start" if not found.tool_of(data["toolCallId"]):
                found.add_call(data["toolCallId"], data["toolName"], data.get("arguments"))
            case "tool.execution_complete":
                _read_result(found, data)
            case "session.compaction_complete":
                found.add(EventKind.SUMMARY, data.get("summaryContent") or "")
            case _ if kind.partition(".")[0] not in _WITHOUT_TEXT:
                found.note_unknown(kind)


def _read_result(found: Collector, data: Row) -> None:
    call_id, error = data["toolCallId"], data.get("error") or {}
    output = (data.get("result") or {}).get("content") or error.get("message") or ""
    status = (data.get("shellExecution") or {}).get("exitCode")
    outcome = outcome_of(found.tool_of(call_id), output, data.get("success") is False or None, status)
    found.add_result(call_id, output, replace(outcome, refused=error.get("code") in ("rejected", "denied")))


def _title(workspace: bytes) -> str | None:
    """From YAML with one plain field a line."""
    if not (name := _NAME.search(workspace.decode(errors="replace"))):
        return None
    if name[1].startswith("'"):
        return clean(name[1][1:-1].replace("''", "'"))
    return clean(json.loads(name[1]) if name[1].startswith('"') else name[1])
