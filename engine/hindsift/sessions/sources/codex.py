"""Codex CLI rollouts: legacy and paginated, plain, compressed or archived."""

import sqlite3
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hindsift.sessions.sources import lines
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.collector import UUID, Collector, as_text, clean, text_in
from hindsift.sessions.sources.databases import read_only

_INJECTED = (
    "# AGENTS.md",
    "<environment_context>",
    "<INSTRUCTIONS>",
    "<user_instructions>",
    "<skill>",
    "<turn_aborted>",
    "<subagent_notification>",
    "<goal_context>",
    "<codex_internal_context",
    "<user_shell_command>",
    "<user_action>",
    "<recommended_plugins>",
    "<image",
    "</image>",
)
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")


class Codex(AppendedFormat):
    name = "codex"
    label = "Codex"
    folders = ("sessions", "archived_sessions")
    depth = 4

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        return [Path(environment.get("CODEX_HOME") or user_home / ".codex").expanduser()]

    def pick(self, names: list[str]) -> list[str]:
        rollouts = {name for name in names if name.startswith("rollout-") and name.endswith((".jsonl", ".jsonl.zst"))}
        return [name for name in rollouts if not name.endswith(".zst") or name.removesuffix(".zst") not in rollouts]

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].get("type") == "session_meta"

    def annotations(self, root: Path) -> dict[str, Annotation]:
        names: dict[object, object] = {}
        with suppress(OSError):
            rows = map(lines.row_of, (root / "session_index.jsonl").read_bytes().split(b"\n"))
            names = {str(row.get("id")): row.get("thread_name") for row in rows if row}
        for state in sorted(root.glob("state_*.sqlite"), key=lambda path: (len(path.name), path.name))[-1:]:
            with suppress(OSError, sqlite3.Error), read_only(state) as database:
                names.update(database.execute("SELECT id, name FROM threads WHERE name <> ''"))
        return {
            str(thread): Annotation(clean(name)) for thread, name in names.items() if name and isinstance(name, str)
        }

    def resume_command(self, session_id: str) -> list[str]:
        return ["codex", "resume", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        payload, state = row["payload"], found.state
        found.facts.archived = name.parent.name == "archived_sessions"
        if row["type"] == "session_meta":
            if not found.facts.id:
                _read_header(found, payload, row)
            # A copied history opens with its origin's header.
            state.update(turn=str(payload["id"]), items=0, origin=str(payload.get("forked_from_id") or payload["id"]))
        elif not found.facts.id:
            raise ValueError("no header")
        elif payload.get("turn_id") and (row["type"] == "turn_context" or payload.get("type") == "task_started"):
            # A turn that is merely numbered has a namesake in every other conversation.
            turn = str(payload["turn_id"])
            turn = turn if UUID.fullmatch(turn) else f"{state['origin']}/{turn}"
            if turn != state["turn"]:
                state.update(turn=turn, items=0)
        elif row["type"] == "response_item":
            # Copies get new times and old files have no item ids, but a turn keeps its id and its order.
            state["items"] += 1
            found.begin(line, row.get("timestamp"), f"{state['turn']}/{state['items']}")
            _read_item(found, payload, row)
        elif row["type"] == "compacted":
            found.begin(line, row.get("timestamp"), f"{state['turn']}/compacted")
            found.add(EventKind.SUMMARY, payload.get("message") or "")


def _read_header(found: Collector, payload: Row, row: Row) -> None:
    facts, source = found.facts, payload.get("source")
    spawn = source.get("subagent") if isinstance(source, dict) else None
    facts.subagent = spawn is not None or payload.get("thread_source") == "subagent"
    spawner = spawn.get("thread_spawn", {}).get("parent_thread_id") if isinstance(spawn, dict) else None
    facts.parent_id = payload.get("forked_from_id") or payload.get("parent_thread_id") or spawner
    facts.id, facts.cwd = str(payload["id"]), payload.get("cwd")
    found.note_time(payload.get("timestamp") or row.get("timestamp"))


def _read_item(found: Collector, item: Row, row: Row) -> None:
    kind = item["type"]
    if kind == "message" and item["role"] == "assistant":
        summary = (row.get("metadata") or {}).get("compaction_output")
        found.add(
            EventKind.SUMMARY if summary else EventKind.ASSISTANT, text_in(item["content"], "output_text", "text")
        )
    elif kind == "message":
        labels = (item.get("internal_chat_message_metadata_passthrough") or {}).get("content_item_kinds") or []
        typed: list[str] = []
        injected: list[str] = []
        for at, block in enumerate(item["content"]):
            label = labels[at] if len(labels) == len(item["content"]) and labels[at] != "unknown" else None
            if text := text_in([block], "input_text", "text"):
                human = item["role"] == "user" and found.is_human(
                    text, {"user.text": "user"}.get(label or "", label), _INJECTED
                )
                (typed if human else injected).append(text)
        found.add(EventKind.INJECTED, "\n\n".join(injected))
        found.add(EventKind.USER, "\n\n".join(typed))
    elif kind == "reasoning":
        found.add(EventKind.REASONING, text_in(item.get("summary"), "summary_text"))
    elif kind in _CALLS:
        arguments = item.get("arguments") or item.get("input") or item.get("action")
        tool = item.get("name") or kind.removesuffix("_call")
        if namespace := item.get("namespace"):
            tool = f"{namespace.rstrip('_')}__{tool}"
        found.add_call(item.get("call_id"), tool, arguments)
    elif kind.endswith("_call_output"):
        output = item.get("output")
        text = text_in(output, "input_text", "text") if isinstance(output, list) else as_text(output or "")
        found.add_result(item.get("call_id"), text)
