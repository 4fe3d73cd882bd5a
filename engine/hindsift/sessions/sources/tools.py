"""From a tool's name and arguments to the action that it stands for. Agents share most of their tools' shapes."""

from collections.abc import Callable
from typing import Any

from hindsift.sessions.actions import (
    Action,
    Command,
    Edit,
    Fetch,
    FileChange,
    Read,
    Search,
    Subagent,
    TaskItem,
    TaskList,
    Write,
)

Arguments = dict[str, Any]


def action_of(tool: str, arguments: object) -> Action | None:
    """None for a tool that is not known, or whose arguments are not of the known shape."""
    read = _READERS.get(tool.lower())
    try:
        return read(arguments) if read and isinstance(arguments, dict) else None
    except (AttributeError, KeyError, TypeError):
        return None


def _text(arguments: Arguments, name: str) -> str:
    if not isinstance(value := arguments[name], str):
        raise TypeError(name)
    return value


def _replacement(path: str, edit: Arguments) -> FileChange:
    old, new = _text(edit, "old_string"), _text(edit, "new_string")
    return FileChange(path, old, new, "replace_all" if edit.get("replace_all") else "replace")


def _edit(arguments: Arguments) -> Edit:
    path = _text(arguments, "file_path")
    return Edit(tuple(_replacement(path, edit) for edit in arguments.get("edits") or [arguments]))


def _task(task: Arguments) -> TaskItem:
    match task.get("status"):
        case "completed":
            return TaskItem(_text(task, "content"), "done")
        case "in_progress":
            return TaskItem(_text(task, "content"), "in_progress")
    return TaskItem(_text(task, "content"))


_READERS: dict[str, Callable[[Arguments], Action]] = {
    "bash": lambda given: Command(_text(given, "command"), str(given.get("description") or "")),
    "read": lambda given: Read(_text(given, "file_path")),
    "write": lambda given: Write(_text(given, "file_path"), _text(given, "content")),
    "todowrite": lambda given: TaskList(tuple(map(_task, given["todos"]))),
    "webfetch": lambda given: Fetch(_text(given, "url")),
    "websearch": lambda given: Search(_text(given, "query"), web=True),
    **dict.fromkeys(["edit", "multiedit"], _edit),
    **dict.fromkeys(["grep", "glob"], lambda given: Search(_text(given, "pattern"), str(given.get("path") or ""))),
    **dict.fromkeys(["task", "agent"], lambda given: Subagent(_text(given, "description"), _text(given, "prompt"))),
}
