"""From a tool's name and arguments to the action that it stands for. Agents share most of their tools' shapes."""

import re
import shlex
from collections.abc import Callable
from typing import Any, Literal

from hindsift.sessions.actions import (
    Action,
    Command,
    Edit,
    Fetch,
    FileChange,
    Plan,
    Read,
    Search,
    Subagent,
    TaskItem,
    TaskList,
    Write,
)
from hindsift.sessions.sources.patches import patch_changes

Arguments = dict[str, Any]
_MISFITS = (AttributeError, IndexError, KeyError, TypeError)
_HEADING = re.compile(r"^#{1,3} +(.+)", re.MULTILINE)
_ADDRESS = re.compile(r"https?://[^\s<>\"']*[^\s<>\"'.,;)]")
_PATH = (
    "file_path", "filePath", "path", "absolute_path", "notebook_path", "target_file", "targetFile", "TargetFile",
    "AbsolutePath", "relativeWorkspacePath",
)  # fmt: skip
_OLD = ("old_string", "oldString", "old_str", "oldText", "old_text", "TargetContent")
_NEW = ("new_string", "newString", "new_str", "newText", "new_text", "ReplacementContent")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple", "AllowMultiple")
_SHELLS = (
    "bash", "exec", "execcommand", "localshell", "powershell", "pwsh", "runcommand", "runcommands", "runinterminal",
    "runshellcommand", "runterminalcmd", "runterminalcommandv2", "shell", "shellcommand", "terminal",
)  # fmt: skip
_TASK_TEXT = ("content", "step", "title", "description")
_STATUSES: dict[str, Literal["in_progress", "done", "dropped"]] = {
    "in_progress": "in_progress",
    "in-progress": "in_progress",
    "completed": "done",
    "done": "done",
    "cancelled": "dropped",
    "deleted": "dropped",
}


def action_of(tool: str, arguments: object) -> Action | None:
    """None for a tool that is not known, or whose arguments are not of the known shape."""
    read = _READERS.get(_plain(tool))
    given = {"input": arguments} if isinstance(arguments, str) else arguments
    try:
        return read(given) if read and isinstance(given, dict) else None
    except _MISFITS:
        return None


def answer_in(tool: str, arguments: object) -> tuple[str, Plan | None] | None:
    """The text, if all that this call does is show it to the user, and what kind of document it is."""
    read = _ANSWERS.get(_plain(tool))
    try:
        answer = read(arguments) if read and isinstance(arguments, dict) else None
    except _MISFITS:
        return None
    return answer if answer and answer[0].strip() else None


def is_shell(tool: str) -> bool:
    return _plain(tool) in _SHELLS


def heading_of(document: str) -> str:
    heading = _HEADING.search(document)
    return heading[1].strip().encode(errors="replace").decode() if heading else ""


def command_line(command: str | list[str]) -> str:
    """Of a command that may be recorded as a shell and its arguments."""
    if isinstance(command, str):
        return command
    wrapped = len(command) >= 3 and command[-2] in ("-c", "-lc", "-Command", "/c") and "sh" in command[0].lower()
    return str(command[-1]) if wrapped else shlex.join(command)


def _plain(tool: str) -> str:
    return tool.lower().replace("_", "")


def _text(arguments: Arguments, *names: str) -> str:
    """The first of these fields that is text."""
    for name in names:
        if isinstance(value := arguments.get(name), str):
            return value
    raise KeyError(names[0])


def _optional(arguments: Arguments, *names: str) -> str:
    return _text(arguments | {"": ""}, *names, "")


def _command(arguments: Arguments) -> Command | Edit:
    if "commands" in arguments:
        return Command("\n".join(map(_listed_command, arguments["commands"])))
    given = arguments.get("command") or arguments.get("CommandLine") or arguments["cmd"]
    line = command_line(given)
    if line.startswith("apply_patch") and (changes := patch_changes(line if isinstance(given, str) else given[-1])):
        return Edit(changes)
    return Command(line, _optional(arguments, "description"))


def _listed_command(command: str | Arguments) -> str:
    return command if isinstance(command, str) else " ".join([command["command"], *command.get("args", ())])


def _read(arguments: Arguments) -> Read:
    """Of several files, the first."""
    file = (arguments.get("files") or [arguments])[0]
    return Read(file if isinstance(file, str) else _text(file, *_PATH))


def _write(arguments: Arguments) -> Write:
    return Write(_text(arguments, *_PATH), _text(arguments, "content", "contents", "file_text", "CodeContent"))


def _replacement(path: str, edit: Arguments) -> FileChange:
    old, new = _text(edit, *_OLD), _text(edit, *_NEW)
    everywhere = any(map(edit.get, _EVERYWHERE))
    if not old:
        return FileChange(path, new=new, how="write")
    return FileChange(
        path, old, new, "replace_all" if everywhere or edit.get("expected_replacements", 1) > 1 else "replace"
    )


def _edit(arguments: Arguments) -> Edit:
    edits = arguments.get("edits") or arguments.get("replacements") or arguments.get("ReplacementChunks")
    return Edit(tuple(_replacement(_text(arguments | edit, *_PATH), edit) for edit in edits or [arguments]))


def _text_edit(arguments: Arguments) -> Edit:
    """Without the old text it inserts at a line, or else writes the file."""
    change = FileChange(_text(arguments, "path"), _optional(arguments, "old_text"), _text(arguments, "new_text"))
    return Edit((change,)) if "insert_line" in arguments else _edit(arguments | {"old_text": change.old})


def _sketched_edit(arguments: Arguments) -> Edit:
    """The call has only the new lines, and another model finds their place."""
    return Edit((FileChange(_text(arguments, *_PATH), new=_text(arguments, "code_edit", "code")),))


def _editor(arguments: Arguments) -> Action:
    path = _text(arguments, "path")
    match arguments["command"]:
        case "view":
            return Read(path)
        case "create":
            return Write(path, _text(arguments, "file_text"))
    return Edit((FileChange(path, _optional(arguments, "old_str"), _optional(arguments, "new_str")),))


def _notebook_edit(arguments: Arguments) -> Edit:
    """The call names a cell, and not the text that was in it."""
    return Edit((FileChange(_text(arguments, *_PATH), new=_optional(arguments, "new_source")),))


def _patch(arguments: Arguments) -> Edit | None:
    if "old_string" in arguments and arguments.get("mode") != "patch":
        return _edit(arguments)
    changes = patch_changes(_text(arguments, "input", "patch", "patchText"))
    return Edit(changes) if changes else None


def _tasks(arguments: Arguments) -> TaskList:
    tasks = arguments["todos"] if "todos" in arguments else arguments["plan"]
    return TaskList(tuple(TaskItem(_text(task, *_TASK_TEXT), _status(task)) for task in tasks))


def _task_change(arguments: Arguments) -> TaskList | None:
    if "subject" not in arguments and "status" not in arguments:
        return None
    task = TaskItem(_optional(arguments, "subject"), _status(arguments), str(arguments.get("taskId") or ""))
    return TaskList((task,), whole=False)


def _status(task: Arguments) -> Literal["pending", "in_progress", "done", "dropped"]:
    return _STATUSES.get(task.get("status", "")) or "pending"


def _fetch(arguments: Arguments) -> Fetch:
    request = (arguments.get("requests") or [arguments])[0]
    return Fetch(_optional(request, "url", "Url") or _ADDRESS.findall(_text(arguments, "prompt"))[0])


def _web_search(arguments: Arguments) -> Search | Fetch:
    if "url" in arguments:
        return _fetch(arguments)
    return Search(
        _optional(arguments, "query", "search_term", "searchTerm") or "; ".join(arguments["queries"]), web=True
    )


def _file_search(arguments: Arguments) -> Search:
    sought = _optional(arguments, "pattern", "query", "Query", "globPattern", "glob_pattern")
    return Search(sought or "; ".join(arguments["queries"]), _optional(arguments, "path", "dir_path", "SearchPath"))


def _subagent(arguments: Arguments) -> Subagent:
    description = _optional(arguments, "description", "task_name", "agent_name", "agent_type")
    return Subagent(description, _text(arguments, "prompt", "message", "task", "goal"))


def _plan(arguments: Arguments) -> tuple[str, Plan]:
    return _text(arguments, "plan"), Plan(heading_of(arguments["plan"]))


def _artifact(arguments: Arguments) -> tuple[str, Plan]:
    return _text(arguments, "content", "new_str"), Plan(_optional(arguments, "title", "id"), "artifact")


def _canvas(arguments: Arguments) -> tuple[str, Plan]:
    text = _optional(arguments, "content") or "\n\n".join(update["replacement"] for update in arguments["updates"])
    return text, Plan(_optional(arguments, "name"), "canvas")


# By name in lower case, without underscores.
_READERS: dict[str, Callable[[Arguments], Action | None]] = {
    "applypatch": _patch,
    "notebookedit": _notebook_edit,
    "patch": _patch,
    "editor": _text_edit,
    "deletefile": lambda given: Edit((FileChange(_text(given, *_PATH), how="delete"),)),
    **dict.fromkeys(["webfetch", "fetchurl", "fetchwebcontent", "readurlcontent"], _fetch),
    **dict.fromkeys(_SHELLS, _command),
    **dict.fromkeys(["read", "readfile", "readfiles", "readfilev2", "view", "viewfile"], _read),
    **dict.fromkeys(["readimage", "viewimage", "readmediafile"], _read),
    **dict.fromkeys(["write", "writefile", "writetofile", "create", "createfile"], _write),
    **dict.fromkeys(["edit", "multiedit", "replace", "strreplace", "searchreplace"], _edit),
    **dict.fromkeys(["replacestringinfile", "multireplacestringinfile"], _edit),
    **dict.fromkeys(["replacefilecontent", "multireplacefilecontent"], _edit),
    **dict.fromkeys(["editfile", "inserteditintofile"], _sketched_edit),
    **dict.fromkeys(["strreplaceeditor", "strreplacebasededittool"], _editor),
    **dict.fromkeys(["todowrite", "writetodos", "updateplan", "todo", "todolist"], _tasks),
    **dict.fromkeys(["taskcreate", "taskupdate"], _task_change),
    **dict.fromkeys(["websearch", "googlewebsearch", "searchweb"], _web_search),
    **dict.fromkeys(["grep", "glob", "grepsearch", "searchfilecontent", "searchfiles"], _file_search),
    **dict.fromkeys(["ripgreprawsearch", "globfilesearch", "codebasesearch", "searchcodebase"], _file_search),
    **dict.fromkeys(["taskv2", "delegatetask", "sessionsspawn"], _subagent),
    **dict.fromkeys(["task", "agent", "subagent", "subagentfork", "spawnagent", "invokeagent"], _subagent),
}
_ANSWERS: dict[str, Callable[[Arguments], tuple[str, Plan | None]]] = {
    "artifacts": _artifact,
    "createplan": _plan,
    "exitplanmode": _plan,
    "sendmessagetouserasync": lambda given: (_text(given, "message"), None),
    **dict.fromkeys(["canmore.createtextdoc", "canmore.updatetextdoc"], _canvas),
}
