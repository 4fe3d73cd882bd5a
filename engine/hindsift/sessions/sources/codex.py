"""Codex CLI rollouts: legacy and paginated, plain, compressed or archived."""

import json
import re
import sqlite3
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hindsift.sessions.actions import Command, Outcome, Plan, SlashCommand
from hindsift.sessions.sources import codex_tools, lines, rewinds
from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, EventKind, Row
from hindsift.sessions.sources.codex_history import FOLDERS, earlier_rows, home_of
from hindsift.sessions.sources.collector import MISSHAPEN, UUID, Collector, clean, text_in
from hindsift.sessions.sources.databases import read_only
from hindsift.sessions.sources.tools import action_of, heading_of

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
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_ROWS_WITHOUT_TEXT = ("event_msg", "turn_context", "world_state", "token_usage_record")
_ITEMS_WITHOUT_TEXT = ("compaction", "compaction_summary", "context_compaction", "ghost_snapshot", "additional_tools")
_IDE_CONTEXT = re.compile(
    r"\s*# (?:Context from my IDE|Files mentioned by|Selected text).*?## My request[^\n:]*:\s*", re.DOTALL
)
_SHELL = re.compile(r"\s*<user_shell_command>\s*<command>\s*(.*?)\s*</command>(.*)</user_shell_command>", re.DOTALL)
_MEMORY_CITATION = re.compile(r"\s*<oai-mem-citation>.*?(?:</oai-mem-citation>|\Z)", re.DOTALL)
_PLAN_TAG = re.compile(r"^</?proposed_plan>\n?|\n?</proposed_plan>\s*\Z", re.MULTILINE)
_IMPORTED_TOOL = re.compile(
    r"\[external_agent_tool_(call|result)(?:: ([^\]\n]*))?\]\n?(.*?)\n?\[/external_agent_tool_\1\]", re.DOTALL
)


class Codex(AppendedFormat):
    version = 2
    folders = FOLDERS
    depth = 4

    def pick(self, names: list[str]) -> list[str]:
        rollouts = {name for name in names if name.startswith("rollout-") and name.endswith((".jsonl", ".jsonl.zst"))}
        return [name for name in rollouts if not name.endswith(".zst") or name.removesuffix(".zst") not in rollouts]

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and (rows[0].get("type") == "session_meta" or _is_earliest_header(rows[0]))

    def annotations(self, root: Path) -> dict[str, Annotation]:
        names: dict[object, object] = {}
        with suppress(OSError):
            rows = map(lines.row_of, (root / "session_index.jsonl").read_bytes().split(b"\n"))
            names = {str(row.get("id")): row.get("thread_name") for row in rows if row}
        for state in sorted(root.glob("state_*.sqlite"), key=lambda path: (len(path.name), path.name))[-1:]:
            with suppress(OSError, sqlite3.Error), read_only(state, ["threads"]) as database:
                names.update(database.execute("SELECT id, name FROM threads WHERE name <> ''"))
        return {
            str(thread): Annotation(clean(name)) for thread, name in names.items() if name and isinstance(name, str)
        }

    def resume_command(self, session_id: str) -> list[str]:
        return ["codex", "resume", session_id]

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        if "payload" not in row:  # the earliest releases wrote the header and the items bare
            if "record_type" in row:
                return
            row = {"type": "session_meta" if _is_earliest_header(row) else "response_item", "payload": row}
        if not found.facts.id:
            if row["type"] != "session_meta":
                raise ValueError("no header")
            _read_header(found, row, Path(name))
        found.facts.archived = name.parent.name == "archived_sessions"
        _read_record(found, row, found.state.get("earlier_lines", 0) + line)


def _is_earliest_header(row: Row) -> bool:
    return "type" not in row and {"id", "timestamp", "instructions"} <= row.keys()


def _read_header(found: Collector, row: Row, path: Path) -> None:
    facts, payload = found.facts, row["payload"]
    source = payload.get("source")
    spawn = source.get("subagent") if isinstance(source, dict) else None
    facts.subagent = spawn is not None or payload.get("thread_source") == "subagent"
    spawner = spawn.get("thread_spawn", {}).get("parent_thread_id") if isinstance(spawn, dict) else None
    facts.parent_id = payload.get("forked_from_id") or payload.get("parent_thread_id") or spawner
    facts.id, facts.cwd, facts.unattended = str(payload["id"]), payload.get("cwd"), source == "exec"
    found.note_time(payload.get("timestamp") or row.get("timestamp"))
    if not facts.subagent and _is_imported(path, facts.id):
        facts.subagent = found.state["imported"] = True  # which keeps it out of results until it is continued
    if payload.get("history_base") and path.is_file():
        _read_history(found, payload, path)


def _is_imported(path: Path, thread_id: str) -> bool:
    """Whether Codex copied it from another agent's log that is still there."""
    with suppress(OSError, *MISSHAPEN):
        records = json.loads((home_of(path) / "external_agent_session_imports.json").read_bytes())["records"]
        return any(each["imported_thread_id"] == thread_id and Path(each["source_path"]).is_file() for each in records)
    return False


def _read_history(found: Collector, header: Row, path: Path) -> None:
    """A thread's lines are numbered on through its files. What a fork inherits stands at its header."""
    own_lines = 0
    for earlier in earlier_rows(path, header):
        own_lines += not earlier.inherited
        found.withdrawn, found.inherited = earlier.withdrawn, earlier.inherited
        with suppress(*MISSHAPEN):  # they are counted in their own file
            if own_lines == 1:
                found.facts.created_ms = 0
                found.facts.parent_id = found.facts.parent_id or earlier.row["payload"].get("forked_from_id")
                found.note_time(earlier.row["payload"].get("timestamp") or header.get("timestamp"))
            _read_record(found, earlier.row, max(1, own_lines))
    found.withdrawn = found.inherited = False
    found.state["earlier_lines"] = own_lines


def _read_record(found: Collector, row: Row, line: int) -> None:
    kind, payload, state = row["type"], row["payload"], found.state
    if kind == "session_meta":
        # A copied history opens with its origin's header.
        state.update(turn=str(payload["id"]), items=0, origin=str(payload.get("forked_from_id") or payload["id"]))
        found.note_place(payload.get("cwd"), (payload.get("git") or {}).get("branch"))
    elif payload.get("turn_id") and (kind == "turn_context" or payload.get("type") == "task_started"):
        # A turn that is merely numbered has a namesake in every other conversation.
        turn = str(payload["turn_id"])
        turn = turn if UUID.fullmatch(turn) else f"{state['origin']}/{turn}"
        if turn != state["turn"] and not found.recovered:
            state.update(turn=turn, items=0)
    elif kind == "response_item":
        # Copies get new times and old files have no item ids, but a turn keeps its id and its order. A recovered
        # record takes no place in that order, which would change the keys of those after it.
        state["items"] += not found.recovered
        found.begin(line, row.get("timestamp"), f"{state['turn']}/{state['items']}{'+' * found.recovered}")
        _read_item(found, payload, row)
    elif kind == "compacted":
        found.begin(line, row.get("timestamp"), f"{state['turn']}/compacted")
        repeated = state.pop("summarised", False)
        kind = EventKind.INJECTED if repeated else EventKind.SUMMARY
        found.add(kind, payload.get("message") or "", was=EventKind.SUMMARY)
    elif kind == "event_msg":
        _read_notice(found, payload, line, row.get("timestamp"))
    elif kind not in _ROWS_WITHOUT_TEXT:
        found.note_unknown(kind)
    if kind == "turn_context":
        if state.pop("imported", False):
            found.facts.subagent = False
        found.note_place(payload.get("cwd"))


def _read_notice(found: Collector, notice: Row, line: int, moment: object) -> None:
    state = found.state
    match notice.get("type"):
        case "item_completed" if "script" in state:
            found.begin(line, moment, f"{state['turn']}/{notice['item'].get('id')}")
            codex_tools.read_scripted(found, notice["item"])
        case "thread_goal_updated" if (objective := notice["goal"]["objective"]) != state.get("goal"):
            found.begin(line, moment, f"{state['turn']}/{state['items']}/goal")
            found.add(EventKind.USER, f"/goal {objective}", action=SlashCommand("goal"))
            state["goal"] = objective
        case "thread_rolled_back":
            rewinds.undo(found, notice["num_turns"], line)


def _read_item(found: Collector, item: Row, row: Row) -> None:
    kind = item["type"]
    if kind == "message" and item["role"] == "assistant":
        text = text_in(item["content"], "output_text", "text")
        if (row.get("metadata") or {}).get("compaction_output"):
            found.add(EventKind.SUMMARY, text)
            found.state["summarised"] = bool(text.strip())  # the `compacted` row says it again
        else:
            _read_answer(found, text)
    elif kind == "message":
        _read_prompt(found, item)
    elif kind == "reasoning":
        found.add(EventKind.REASONING, text_in(item.get("summary"), "summary_text"))
    elif kind in _CALLS:
        codex_tools.read_call(found, item)
    elif kind.endswith("_call_output"):
        codex_tools.read_output(found, item)
    elif kind not in (*_ITEMS_WITHOUT_TEXT, "tool_search_output"):
        found.note_unknown(f"response_item/{kind}")


def _read_answer(found: Collector, recorded: str) -> None:
    text, plans = _PLAN_TAG.subn("", _MEMORY_CITATION.sub("", _IMPORTED_TOOL.sub("", recorded)))
    if text.strip():
        found.add(EventKind.ASSISTANT, text, action=Plan(heading_of(text)) if plans else None, keyed_as=recorded)
    else:
        found.add(EventKind.INJECTED, recorded, was=EventKind.ASSISTANT)
    # An imported session holds the other agent's tools as text.
    for part, tool, body in _IMPORTED_TOOL.findall(recorded):
        if part == "call":
            action = action_of(tool, {"command": body.partition("command: ")[2]}) if "command: " in body else None
            found.state["imported_call"] = found.identity
            found.add_call(found.identity, tool, body, action)
        else:
            found.add_result(found.state.get("imported_call"), body, Outcome(failed=tool == "error"))


def _read_prompt(found: Collector, item: Row) -> None:
    labels = (item.get("internal_chat_message_metadata_passthrough") or {}).get("content_item_kinds") or []
    typed: list[str] = []
    injected: list[str] = []
    for at, block in enumerate(item["content"]):
        label = labels[at] if len(labels) == len(item["content"]) and labels[at] != "unknown" else None
        if text := text_in([block], "input_text", "text"):
            provenance = "user" if label == "user.text" else label
            human = item["role"] == "user" and found.is_human(text, provenance, _INJECTED)
            (typed if human else injected).append(text)
    notice, prompt = "\n\n".join(injected), "\n\n".join(typed)
    if shell := _SHELL.match(notice):
        found.add(EventKind.USER, f"!{shell[1]}", action=Command(shell[1]), keyed_as=notice, was=EventKind.INJECTED)
        found.add(EventKind.TOOL_RESULT, re.sub(r"</?result>", "", shell[2]).strip(), "shell")
    else:
        found.add(EventKind.INJECTED, notice)
    if context := _IDE_CONTEXT.match(prompt):
        request = prompt[context.end() :]
        found.add(EventKind.INJECTED, context[0], keyed_as=prompt, was=None if request else EventKind.USER)
        found.add(EventKind.USER, request, keyed_as=prompt)
    else:
        found.add(EventKind.USER, prompt)
    if prompt:
        rewinds.note_prompt(found, None)
    codex_tools.read_images(found, item["content"])
