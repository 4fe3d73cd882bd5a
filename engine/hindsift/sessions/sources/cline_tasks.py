"""The tasks of Cline's older extension, and of its forks Roo Code and Kilo Code: what the panel showed, as one list."""

import re
from codecs import BOM_UTF8
from contextlib import suppress
from pathlib import Path

from hindsift.sessions.actions import Action, Command, Edit, Fetch, FileChange, Outcome, Read, Search, Subagent, Write
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import EventKind, Row
from hindsift.sessions.sources.collector import Collector, as_text, parsed
from hindsift.sessions.sources.files import head
from hindsift.sessions.sources.patches import block_changes, diff_changes, patch_changes
from hindsift.sessions.sources.rewritten import RewrittenFormat
from hindsift.sessions.sources.sidecars import fields_in, read_sidecar

_OPENING = re.compile(rb'\[\s*\{(?=.*?"ts"\s*:\s*\d).*?"type"\s*:\s*"(?:say|ask)"', re.DOTALL)
_FOLDER = re.compile(rb"# Current (?:Working|Workspace) Directory \((.{1,1000}?)\) Files")
_ANSWERS = ("text", "completion_result", "followup", "plan_mode_respond")
_LINEAGE = ("cwdOnTaskInitialization", "workspace", "parentTaskId")


class Tasks(RewrittenFormat):
    folders = ("tasks",)
    depth = 2

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "ui_messages.json"]

    def recognises(self, path: Path) -> bool:
        with path.open("rb") as file:
            return bool(_OPENING.match(head(file, 1 << 16).removeprefix(BOM_UTF8).lstrip()))

    def load(self, found: Collector, path: Path) -> Row | None:
        with path.open("rb") as file:
            content = file.read(lines.LONGEST_LINE).removeprefix(BOM_UTF8)
        return {"entries": list(lines.decode(content))} if content.strip() else None

    def read_document(self, found: Collector, document: Row, path: Path) -> None:
        facts, task = found.facts, _task(path.parent)
        facts.id, facts.parent_id = path.parent.name, task.get("parentTaskId")
        facts.subagent = bool(facts.parent_id)
        found.note_place(task.get("cwdOnTaskInitialization") or task.get("workspace") or _told_folder(path.parent))
        for seq, entry in enumerate(document["entries"]):
            with found.record():
                found.begin(seq, entry["ts"], None)
                if not entry.get("partial"):
                    _read_entry(found, entry, is_first=seq == 0)


class Roo(Tasks):
    rewinds_in_place = True
    variant_of = ("cline",)
    place_marks = ("roo-cline", "roo-code")


def _task(folder: Path) -> Row:
    """What the extension's list of tasks says of this one."""
    for index in (folder.parent / "_index.json", folder.parent.parent / "state" / "taskHistory.json"):
        if task := (read_sidecar(index, _tasks_by_id) or {}).get(folder.name):
            return task
    return fields_in(folder / "history_item.json")


def _tasks_by_id(content: bytes) -> dict[str, Row]:
    index = lines.decode(content)
    tasks = index["entries"] if isinstance(index, dict) else index
    return {str(task["id"]): {name: task.get(name) for name in _LINEAGE} for task in tasks}


def _told_folder(folder: Path) -> str | None:
    """As the model was told it. Kilo's list of tasks is in the editor's database, beside credentials."""
    with suppress(OSError, ValueError), (folder / "api_conversation_history.json").open("rb") as file:
        if told := _FOLDER.search(file.read(1 << 20)):
            return str(lines.decode(b'"' + told[1] + b'"'))
    return None


def _read_entry(found: Collector, entry: Row, is_first: bool) -> None:
    kind, text = entry.get("say") or entry.get("ask"), entry.get("text") or ""
    if is_first or kind in ("task", "user_feedback"):
        found.add_prompt(text)
        for image in entry.get("images") or ():
            found.add_encoded_image(None, image)
    elif kind in _ANSWERS:
        asked = parsed(text) if kind in ("followup", "plan_mode_respond") else text
        said = (asked.get("question") or asked.get("response") or "") if isinstance(asked, dict) else text
        found.add(EventKind.ASSISTANT, said.removesuffix("HAS_CHANGES"))
    elif kind == "reasoning":
        found.add(EventKind.REASONING, text)
    elif kind == "command":
        command = text.removesuffix("REQ_APP")
        found.state["call"] = found.identity
        found.add_call(found.identity, "execute_command", {"command": command}, Command(command))
    elif kind == "use_mcp_server" and isinstance(given := parsed(text), dict):
        found.state["call"] = found.identity
        found.add_call(
            found.identity, f"mcp__{given.get('serverName')}__{given.get('toolName')}", given.get("arguments")
        )
    elif kind in ("command_output", "mcp_server_response"):
        found.add_result(found.state.get("call"), text, Outcome() if text.strip() else None)
    elif kind == "tool" and isinstance(given := parsed(text), dict):
        found.add_call(found.identity, given["tool"], given, _action(given))
    elif kind == "condense_context":
        found.add(EventKind.SUMMARY, (entry.get("contextCondense") or {}).get("summary") or text)


def _action(given: Row) -> Action | None:
    path, content, diff = (as_text(given.get(name) or "") for name in ("path", "content", "diff"))
    match given["tool"]:
        case "readFile":
            return Read(path)
        case "searchFiles":
            return Search(as_text(given.get("regex") or ""), path)
        case "webFetch":
            return Fetch(path)
        case "newTask":
            return Subagent(as_text(given.get("mode") or ""), content)
        case "newFileCreated" | "editedExistingFile" | "appliedDiff":
            patch = diff or content
            changes = block_changes(path, patch) or patch_changes(patch) or diff_changes(path, patch)
            if changes or given["tool"] == "appliedDiff":
                return Edit(tuple(changes) or (FileChange(path),))
            return Write(path, content)
    return None
