"""CodeBuddy Code and WorkBuddy: Claude Code's folders and tools, in rows shaped like OpenAI's items."""

import re
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from hindsift.sessions.sources import rewinds
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import UUID, Collector, text_in
from hindsift.sessions.sources.outcomes import outcome_of

_TITLES = {"topic": (1, "topic"), "ai-title": (2, "aiTitle"), "custom-title": (3, "customTitle")}
_WITHOUT_TEXT = ("file-history-snapshot", "session-meta", "turn-metrics", "resend-fork-notice")
_SUMMARY_FLAGS = ("isCompacted", "isSummary")
_NOT_TYPED_FLAGS = ("skipRun", "isMeta", "isCompactInternal", "teammateMessage")
_INJECTED = ("<system-reminder", "<command-name>", "<local-command-stdout>", "<teammate-message", "<task-notification")
_QUERY = re.compile(r"<user_query>\s*(.*?)\s*</user_query>", re.DOTALL)


class CodeBuddy(AppendedFormat):
    folders = ("projects",)
    depth = 3

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(".jsonl")]

    def opens_with(self, rows: list[Row]) -> bool:
        return any(row.get("type") == "message" and {"role", "content", "timestamp"} <= row.keys() for row in rows)

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        return None if log and ".workbuddy" in str(log) else ["codebuddy", "-r", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        kind, facts = row["type"], found.facts
        if kind in _TITLES:
            rank, field = _TITLES[kind]
            if rank >= found.state.get("title_rank", 0):
                facts.title, found.state["title_rank"] = row[field], rank
            return
        if not facts.id and kind == "message":
            facts.subagent = name.parent.name == "subagents"
            facts.parent_id = name.parent.parent.name if facts.subagent else None
            facts.id = (
                name.stem if facts.subagent or UUID.fullmatch(name.stem) else str(row.get("sessionId") or name.stem)
            )
        found.note_place(row.get("cwd"))
        found.begin(line, row.get("timestamp"), found.unique(row.get("id")))
        if kind == "resend-fork-notice":
            rewinds.go_back_to(found, row.get("parentId"))
        _read_item(found, row, row.get("providerData") or {})


def _read_item(found: Collector, row: Row, details: Row) -> None:
    match row["type"]:
        case "message" if row["role"] == "user":
            _read_prompt(found, row, row | details)
        case "message":
            is_summary = details.get("agent") == "compact" or any(map(details.get, _SUMMARY_FLAGS))
            found.add(EventKind.SUMMARY if is_summary else EventKind.ASSISTANT, text_in(row["content"], "output_text"))
        case "reasoning":
            found.add(
                EventKind.REASONING,
                text_in(row.get("rawContent") or row.get("content"), "reasoning_text", "input_text"),
            )
        case "function_call":
            found.add_call(row["callId"], row["name"], row.get("arguments"))
        case "function_call_result":
            _read_result(found, row, details.get("toolResult") or {})
        case "summary":
            if details.get("source") != "initial-user-message":
                found.add(EventKind.SUMMARY, row["summary"])
        case other if other not in _WITHOUT_TEXT:
            found.note_unknown(other)


def _read_prompt(found: Collector, row: Row, flags: Row) -> None:
    content = row["content"]
    texts = [content] if isinstance(content, str) else [text_in([block], "input_text") for block in content]
    if any(map(flags.get, _SUMMARY_FLAGS)):
        found.add(EventKind.SUMMARY, "\n\n".join(texts))
        return
    typed: list[str] = []
    injected: list[str] = []
    is_machine = flags.get("agent") == "compact" or any(map(flags.get, _NOT_TYPED_FLAGS))
    for text in filter(None, texts):
        if not is_machine and text.lstrip().startswith("<") and (query := _QUERY.search(text)):
            injected.append(text.replace(query[0], "", 1))
            text = query[1]
        (typed if not is_machine and found.is_human(text, None, _INJECTED) else injected).append(text)
    found.add(EventKind.INJECTED, "\n\n".join(injected))
    found.add(EventKind.USER, "\n\n".join(typed))
    if typed:
        rewinds.note_prompt(found, row.get("parentId"))


def _read_result(found: Collector, row: Row, details: Row) -> None:
    given = row.get("output")
    output = text_in([given] if isinstance(given, dict) else given, "text", "input_text")
    failed = row.get("status") == "incomplete" or bool(details.get("error"))
    outcome = outcome_of(found.tool_of(row["callId"]), output, failed or None)
    subagent = str((details.get("subAgent") or {}).get("sessionId") or "")
    refused = output.startswith("Error: Permission to use")
    found.add_result(row["callId"], output, replace(outcome, refused=refused, subagent_id=subagent))
