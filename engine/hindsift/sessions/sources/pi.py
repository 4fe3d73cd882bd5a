"""Pi and oh-my-pi: one log a session, whose rows form a tree."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath, PureWindowsPath

from hindsift.sessions.actions import Command
from hindsift.sessions.sources import rewinds
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector, text_in
from hindsift.sessions.sources.outcomes import outcome_of

_WITHOUT_TEXT = frozenset({
    "context_edit", "custom", "label", "leaf", "mode_change", "model_change", "reset", "session", "session_init",
    "thinking_level_change", "usage",
})  # fmt: skip
PromptReader = Callable[[Collector, str, Row], None]


class Pi(AppendedFormat):
    folders = ("sessions",)
    depth = 2

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(".jsonl")]

    def opens_with(self, rows: list[Row]) -> bool:
        # oh-my-pi may put a title first.
        return any(row.get("type") == "session" and {"id", "timestamp"} <= row.keys() for row in rows[:2])

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        return ["omp", "--resume", session_id] if log and ".omp" in log.parts else ["pi", "--session", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        read_entry(found, row, line, lambda found, text, _: found.add_prompt(text))


def read_entry(found: Collector, row: Row, seq: int, read_prompt: PromptReader) -> None:
    kind = row["type"]
    if kind in ("title", "title_change", "session_info"):
        found.facts.title = row.get("name") or row.get("title") or found.facts.title
        return
    if not found.facts.id:
        _read_header(found, row)
    # A fork copies rows with their short ids and their times.
    found.begin(seq, row.get("timestamp"), row.get("id") and f"{row['id']}@{row.get('timestamp')}")
    if "parentId" in row:
        rewinds.go_back_to(found, row["targetId"] if kind == "leaf" else row["parentId"])
    if kind == "message":
        _read_message(found, row["message"], read_prompt)
        if row["message"]["role"] == "user" and row.get("parentId"):
            rewinds.note_prompt(found, row["parentId"])
    elif kind in ("compaction", "branch_summary"):
        found.add(EventKind.SUMMARY, row["summary"])
    elif kind == "custom_message":
        found.add(EventKind.INJECTED, text_in(row["content"], "text"))
    elif kind == "session":
        found.note_place(row.get("cwd"))
    elif kind not in _WITHOUT_TEXT:
        found.note_unknown(kind)


def _read_header(found: Collector, row: Row) -> None:
    if row["type"] != "session":
        raise ValueError("no header")
    if parent := row.get("parentSession"):
        found.facts.parent_id = PureWindowsPath(parent).stem.rpartition("_")[2]  # a path of either system
    found.facts.id, found.facts.title = str(row["id"]), row.get("title") or found.facts.title


def _read_message(found: Collector, message: Row, read_prompt: PromptReader) -> None:
    content, call_id = message.get("content"), message.get("toolCallId")
    blocks, text = content if isinstance(content, list) else [], text_in(content, "text")
    match message["role"]:
        case "user":
            read_prompt(found, text, message)
        case "assistant":
            found.add(EventKind.REASONING, text_in(blocks, "thinking", field="thinking"))
            found.add(EventKind.ASSISTANT, text)
            for call in [block for block in blocks if block["type"] == "toolCall"]:
                found.add_call(call["id"], call["name"], call.get("arguments"))
        case "toolResult":
            status = (message.get("details") or {}).get("exitCode")
            tool, failed = found.tool_of(call_id), bool(message.get("isError"))
            found.add_result(call_id, text, outcome_of(tool, text, failed, status, message.get("durationMs")))
        case "bashExecution":
            found.add(EventKind.USER, "!" + message["command"], action=Command(message["command"]))
            found.add_result(None, message["output"], outcome_of("", "", None, message.get("exitCode")))
        case _:
            found.add(EventKind.INJECTED, text)
    for image in [block for block in blocks if block.get("type") == "image"]:
        found.add_encoded_image(image.get("mimeType"), image.get("data"), call_id)
