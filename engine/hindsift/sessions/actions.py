"""What an event does, in the same terms for every agent.

Readers turn their agent's records into these. Search, the window, blame, export and MCP know no agent's own tools.
They are stored as they are declared here: add fields with defaults, and never rename a tag or a field.
"""

from typing import Literal

from msgspec import Struct


class _Record(Struct, frozen=True, omit_defaults=True):
    pass


class Command(_Record, frozen=True, tag="command"):
    command: str
    description: str = ""


class Read(_Record, frozen=True, tag="read"):
    path: str


class FileChange(_Record, frozen=True):
    """`old` becomes `new`. A hunk of a patch is one change, with its context lines on both sides."""

    path: str
    old: str = ""
    new: str = ""
    # "write" makes `new` the whole file; "move" renames it to `new`.
    how: Literal["replace", "replace_all", "write", "delete", "move"] = "replace"


class Edit(_Record, frozen=True, tag="edit"):
    changes: tuple[FileChange, ...]


class Write(_Record, frozen=True, tag="write"):
    path: str
    text: str

    @property
    def changes(self) -> tuple[FileChange, ...]:
        return (FileChange(self.path, new=self.text, how="write"),)


class Search(_Record, frozen=True, tag="search"):
    query: str
    path: str = ""
    web: bool = False


class Plan(_Record, frozen=True, tag="plan"):
    """Marks an answer as a plan, canvas or artifact. The event's text is the document."""

    title: str = ""
    form: Literal["plan", "canvas", "artifact", "report"] = "plan"


class TaskItem(_Record, frozen=True):
    text: str  # empty in an update that changes only the status
    status: Literal["pending", "in_progress", "done", "dropped"] = "pending"
    id: str = ""


class TaskList(_Record, frozen=True, tag="task_list"):
    tasks: tuple[TaskItem, ...]
    whole: bool = True  # otherwise these are added to the earlier list, or update its items by id


class Subagent(_Record, frozen=True, tag="subagent"):
    description: str
    prompt: str = ""


class Fetch(_Record, frozen=True, tag="page"):
    url: str


class Image(_Record, frozen=True, tag="image"):
    media_type: str
    digest: str  # `Transcript.image` gives its bytes
    size: int = 0


class SlashCommand(_Record, frozen=True, tag="slash_command"):
    """Marks a prompt that was typed as `/name arguments`."""

    name: str


class Response(_Record, frozen=True, tag="response"):
    """Marks a prompt that was typed somewhere else than at the agent's prompt."""

    to: Literal["refusal", "question", "queue"]
    about: str = ""  # the tool or file that was refused, or the question that was asked


Action = Command | Read | Edit | Write | Search | Plan | TaskList | Subagent | Fetch | Image | SlashCommand | Response


class Outcome(_Record, frozen=True):
    """How a tool call ended. It is on the result."""

    failed: bool = False
    refused: bool = False  # the user declined it, so it never ran; `failed` is set too
    exit_status: int | None = None
    duration_ms: int | None = None
    subagent_id: str = ""  # the session that the call started
    # Of a read: which lines of the file the result shows, where the log says.
    first_line: int | None = None
    line_count: int | None = None
    total_lines: int | None = None
    original: str | None = None  # the file before its first edit in this session, where the log has it


_TYPE_OF_KIND = {"user": "prompt", "assistant": "answer", "tool_result": "result", "summary": "compaction"}


def event_type(kind: str, action: Action | None) -> str:
    """One of prompt, answer, command, read, edit, write, search, plan, task_list, subagent, page, image, result,
    compaction and other."""
    if action is None or kind == "user":
        return _TYPE_OF_KIND.get(kind, "other")
    return str(action.__struct_config__.tag)


def changes_of(action: Action | None) -> tuple[FileChange, ...]:
    return action.changes if isinstance(action, Edit | Write) else ()
