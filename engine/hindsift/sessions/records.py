"""What the library gives to its callers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from hindsift.sessions.actions import Action, Outcome, event_type
from hindsift.sessions.marks.records import NO_MARKS, Marks


@dataclass(frozen=True, slots=True)
class Session:
    number: int  # its row in this library
    session_id: str  # the agent's own
    source: str
    title: str  # the user's, else the agent's, else one made from its prompts
    cwd: str | None
    created_ms: int
    updated_ms: int
    parent_id: str | None
    subagent: bool
    archived: bool
    kept: bool  # its file is gone
    length: int  # messages in its transcript
    tag: int
    branch: str | None = None  # the last one that it was on
    step_count: int = 0
    project: str = ""  # the same for all worktrees and clones of a repository
    marks: Marks = NO_MARKS  # agents are given none
    machine: str = ""  # empty for this one

    @property
    def ref(self) -> str:
        """Names it alone, even where two agents use the same id."""
        return f"{self.source}:{self.session_id}"


class NamesSession(Protocol):
    @property
    def session_id(self) -> str: ...
    @property
    def source(self) -> str: ...


# A session or a hit; or as text an id, a unique start of one, `source:id`, or a citation.
SessionRef = str | NamesSession


# Why an event is no part of the conversation as the agent has it now: the user rewound past it, the log no longer
# holds it, or only another copy of the log does.
Aside = Literal["", "withdrawn", "removed", "diverged"]


@dataclass(frozen=True, slots=True)
class Message:
    """A message of a transcript, or any other event of a session."""

    kind: str  # user, assistant, reasoning, tool_call, tool_result, injected, summary or image
    text: str
    seq: int  # in the agent's numbering today
    time_ms: int
    citation: str
    position: int  # a message's index in the transcript; for a step, that of the next message
    step: int | None = None  # a step's number in its session; None for a message
    inherited: bool = False  # it came from the session that this one was forked from
    steps: int = 0  # tool calls and reasoning just before it
    tool: str = ""  # the tool's name, or the kind of a trail's entry
    detail: dict[str, Any] | None = None  # of a trail's entry
    action: Action | None = None
    outcome: Outcome | None = None  # of a result
    call_id: str = ""  # the same on a call and on its result
    cwd: str | None = None
    branch: str | None = None
    aside: Aside = ""
    failed: bool = False  # of a call and of its result

    @property
    def type(self) -> str:
        return event_type(self.kind, self.action)

    @property
    def key(self) -> int:
        """The same in every session that holds the event."""
        return int(self.citation.rpartition("-")[2], 16)

    @property
    def role(self) -> str:
        return self.kind


@dataclass(frozen=True, slots=True)
class Prompt:
    """A line of a transcript's outline."""

    position: int
    text: str
    time_ms: int


@dataclass(frozen=True, slots=True)
class Cited:
    session: Session
    message: Message


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    fetched: bool  # the agent fetched it; otherwise a message holds it
    session: Session
    position: int  # of that message, or of the last one before the fetch
    citation: str


@dataclass(frozen=True, slots=True)
class TrailEntry:
    kind: str  # such as search, page, brief or check
    text: str  # the searchable snapshot, in Markdown
    detail: dict[str, Any] | None = None
    role: str = "assistant"  # "user" for what the user typed
    time_ms: int | None = None  # now, unless given


@dataclass(frozen=True, slots=True)
class Forgotten:
    session: Session
    subagents: int  # threads erased with it
    still_in: list[Session]  # forks and trails that hold some of its text


@dataclass(frozen=True, slots=True)
class Source:
    id: int
    format: str
    label: str
    path: Path
    keep: bool  # sessions stay as kept copies when their files go
    sessions: int
    problem: str | None  # why it cannot be listed, such as a missing folder
    talk_only: bool = False  # its steps are not stored
    machine: str = ""  # empty for this one


@dataclass(frozen=True, slots=True)
class Progress:
    stage: str  # "reading" and "indexing" count bytes; "deleting" counts logs
    done: int
    total: int


OnProgress = Callable[[Progress], object]


class Cancel(Protocol):
    """Such as a `threading.Event`."""

    def is_set(self) -> bool: ...


@dataclass(slots=True)
class SyncCounts:
    files: int = 0
    read: int = 0
    unreadable: int = 0
    messages_added: int = 0
    sessions_removed: int = 0
    seconds: float = 0.0
    finished_ms: int = 0


@dataclass(frozen=True, slots=True)
class Unreadable:
    path: Path
    reason: str


@dataclass(frozen=True, slots=True)
class Status:
    location: Path
    index_folder: Path
    sessions: int
    subagents: int  # among them, as are the kept copies and trails
    kept: int
    trails: int
    messages: int
    unindexed: int  # messages that are still searched by scanning
    text_bytes: int
    library_bytes: int
    index_bytes: int
    index_damaged: bool
    bad_lines: int
    paused: bool
    progress: Progress | None  # of the work under way in any process
    last_sync: SyncCounts | None
    last_error: str | None
    sources: list[Source] = field(default_factory=list)
    unreadable: list[Unreadable] = field(default_factory=list)
    unknown_records: dict[str, dict[str, int]] = field(default_factory=dict)  # by format, then by the record's kind
