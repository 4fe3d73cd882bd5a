"""Cline: a document of messages for each session and subagent, and the tasks of its older extension."""

import re
from pathlib import Path

from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.cline_tasks import Tasks
from hindsift.sessions.sources.collector import Collector, as_text, clean, parsed, text_in
from hindsift.sessions.sources.combined import CombinedFormat
from hindsift.sessions.sources.files import head
from hindsift.sessions.sources.outcomes import outcome_of
from hindsift.sessions.sources.rewritten import RewrittenFormat
from hindsift.sessions.sources.sidecars import fields_in, read_sidecar

_SUFFIX = ".messages.json"
_AGENT = re.compile(rb'"agent"\s*:\s*"(?:lead|subagent|teammate)"')
_TYPED = re.compile(r"<(user_input|user_command)\b[^<>]*>(.*)</\1>", re.DOTALL)
_ADDED = re.compile(r"<(mode_notice|file_content)\b[^<>]*>.*?</\1>\s*", re.DOTALL)


class _Sessions(RewrittenFormat):
    folders = ("sessions",)
    depth = 2

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(_SUFFIX)]

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as file:
            start = head(file, 1 << 16)
        return bool(_AGENT.search(start)) and b'"messages"' in start

    def annotations(self, root: Path) -> dict[str, Annotation]:
        folders = self.log_folders(root)[0].glob("*")
        titles = {folder.name: read_sidecar(_manifest(folder), _title) for folder in folders}
        return {name: Annotation(title) for name, title in titles.items() if title}

    def read_document(self, found: Collector, document: Row, path: Path) -> None:
        facts, manifest = found.facts, fields_in(_manifest(path.parent))
        facts.id = str(document.get("sessionId") or path.name.removesuffix(_SUFFIX))
        facts.subagent = document.get("agent", "lead") != "lead"
        facts.parent_id = (document.get("origin") or {}).get("parentThreadId")
        found.note_place(manifest.get("cwd") or manifest.get("workspace_root"))
        if not facts.subagent:
            found.note_time(manifest.get("started_at"))
        compaction = path.with_name(path.name.removesuffix(_SUFFIX) + ".compaction.json")
        summarised, summary = read_sidecar(compaction, _summary) or (0, "")
        for seq, message in enumerate(document["messages"]):
            with found.record():
                found.begin(seq, message.get("ts"), found.unique(message.get("id")))
                _read_message(found, message)
                if seq + 1 == summarised:
                    found.add(EventKind.SUMMARY, summary)


class Cline(CombinedFormat):
    rewinds_in_place = True
    stores = (_Sessions, Tasks)

    def resume_command(self, session_id: str) -> list[str] | None:
        """The older extension's tasks, whose ids are plain times, open only in the editor."""
        return None if session_id.isdecimal() else ["cline", "--id", session_id]

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        return self.resume_command(session_id)


def _manifest(folder: Path) -> Path:
    return folder / f"{folder.name}.json"


def _title(manifest: bytes) -> str:
    return clean(lines.decode(manifest)["metadata"]["title"])


def _is_summary(message: Row) -> bool:
    return (message.get("metadata") or {}).get("kind") == "compaction_summary"


def _summary(compaction: bytes) -> tuple[int, str]:
    """Of the latest compaction, which leaves the messages as they are: how many there were, and its text."""
    state = lines.decode(compaction)
    summaries = list(filter(_is_summary, state["messages"]))
    return state["source_message_count"], text_in(summaries[-1]["content"], "text")


def _read_message(found: Collector, message: Row) -> None:
    content = message["content"]
    blocks, text = [] if isinstance(content, str) else content, text_in(content, "text")
    if message["role"] == "assistant":
        found.add(EventKind.REASONING, text_in(blocks, "thinking", field="thinking"))
        found.add(EventKind.ASSISTANT, text)
    elif _is_summary(message):
        found.add(EventKind.SUMMARY, text)
    else:
        found.add(EventKind.INJECTED, "".join(added[0] for added in _ADDED.finditer(text)))
        rest = _ADDED.sub("", text)
        found.add_prompt(typed[2] if (typed := _TYPED.search(rest)) else rest, prefixes=("[SYSTEM]", "<system"))
    for block in blocks:
        match block["type"]:
            case "tool_use":
                found.add_call(block["id"], block["name"], block.get("input"))
            case "tool_result":
                _read_result(found, block)
            case "image":
                found.add_encoded_image(block.get("mediaType"), block.get("data"))


def _read_result(found: Collector, block: Row) -> None:
    """A tool answers each of its queries with an object of its own."""
    content, call_id = parsed(block.get("content") or ""), block["tool_use_id"]
    answers = [
        each if isinstance(each, dict) else {"result": each}
        for each in (content if isinstance(content, list) else [content])
    ]
    output = "\n".join(as_text(each.get("result") or each.get("error") or each.get("text") or "") for each in answers)
    failed = bool(block.get("is_error")) or any(each.get("success") is False for each in answers)
    found.add_result(call_id, output, outcome_of(found.tool_of(call_id), output, failed))
