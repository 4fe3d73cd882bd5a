"""What every transcript format gives to the library."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from hindsift.errors import InputError
from hindsift.sessions.actions import Action, Outcome
from hindsift.sessions.sources.catalog import Listing


class UnreadableLog(InputError):
    """The file cannot be read as its format. Chunks that came before the error are good."""


class EventKind(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"
    REASONING = "reasoning"
    TOOL_CALL = "tool_call"
    TOOL_RESULT = "tool_result"
    INJECTED = "injected"
    SUMMARY = "summary"
    IMAGE = "image"


SPOKEN = frozenset({EventKind.USER, EventKind.ASSISTANT})
TOOLS = frozenset({EventKind.TOOL_CALL, EventKind.TOOL_RESULT})


@dataclass(slots=True)
class Event:
    seq: int  # the agent's number today (dsh seq, else line or position); several events may share one
    kind: EventKind
    text: str  # always encodable as UTF-8; blank only in an image, and in a result that has an outcome
    time_ms: int
    # 63 bits, the same in every copy of this event (fork, export, migrated file) and different for any other
    # event of the format. An edit of the text changes it.
    key: int
    tool: str = ""  # the tool's name, on calls and results
    inherited: bool = False  # the file itself says that this is a copy from the parent
    action: Action | None = None
    outcome: Outcome | None = None
    call_id: str = ""  # the same on a call and on its result
    cwd: str | None = None
    branch: str | None = None
    withdrawn: bool = False  # the user rewound past it, or the answer was generated again
    image: bytes = b""
    arguments: object = field(default=None, compare=False)  # of a call, as the agent sent them; never stored


@dataclass(slots=True)
class SessionFacts:
    id: str
    title: str | None = None  # only a title that the agent stored
    cwd: str | None = None
    created_ms: int = 0  # of this session: a fork is younger than its parent
    updated_ms: int = 0
    parent_id: str | None = None
    subagent: bool = False
    archived: bool = False
    sequel: bool = False  # the log opens in mid-conversation, as when it expired while the session was open
    unattended: bool = False  # started by a script, as `codex exec` is, and not by a person at the agent's prompt
    former_id: str | None = None  # what version 1 of the reader called this session, if that was something else


@dataclass(slots=True)
class Chunk:
    """The next few megabytes of one session. A log may hold many sessions, one after another."""

    session: SessionFacts  # all that is known so far
    events: list[Event]  # in reading order
    restart: bool  # the events begin at the session's start and take the place of those read before
    cursor: str | None = None  # once this chunk is stored, `read` can go on from here; None: read the file again
    bad_lines: int = 0
    withdrawals: list[tuple[int, int]] = field(default_factory=list)  # first and last seq, in this chunk or earlier
    unknown_records: dict[str, int] = field(default_factory=dict)  # how many of each kind that the reader does not know
    unchanged: Collection[str] = ()  # ids of other sessions that the log still holds, just as they were last read


class Log(NamedTuple):
    """A file to read. It has changed when its path, size or time has."""

    location: str  # making a Path for each of thousands of logs would be most of a listing's time
    size: int
    modified_ns: int

    @property
    def path(self) -> Path:
        return Path(self.location)


@dataclass(frozen=True, slots=True)
class Annotation:
    """What an agent keeps about a session outside its log. It overrides the log's facts."""

    title: str | None = None
    archived: bool = False


@dataclass(frozen=True, slots=True)
class ReadRules:
    kinds: frozenset[EventKind] = frozenset(EventKind)  # events of other kinds are not built
    human_kinds: tuple[str, ...] = ("user",)  # provenance that counts as human; empty allows all
    injected_prefixes: tuple[str, ...] = ()  # the user's additions to each format's own
    injected_patterns: tuple[re.Pattern[str], ...] = ()


class Format(ABC):
    version = 1  # raise it when the reader finds more or differently: its logs are then read again
    expires = False  # the agent deletes its own old logs
    rewinds_in_place = False  # the agent deletes from its log the turns that the user rewinds past
    imported = False  # always an export, which the user may well throw away after adding it
    marks_copies = False  # an event that is not marked `inherited` is always the session's own
    folders: tuple[str, ...] = ()  # the parts of the agent's home that hold logs
    variant_of: tuple[str, ...] = ()  # formats whose logs look just like its own, so only their place tells them apart
    place_marks: tuple[str, ...] = ()  # of a variant: one is in the path of each of its logs, in lower case
    spill_cues: tuple[str, ...] = ()  # one is in any result that names a file with the rest of its text

    def __init__(self, listing: Listing) -> None:
        self.listing, self.name, self.label = listing, listing.name, listing.label

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        return self.listing.default_roots(environment, user_home)

    def log_folders(self, root: Path) -> list[Path]:
        """Nothing else in an agent's home is listed. Any other folder is taken whole."""
        return [root / name for name in self.folders if (root / name).exists()] or [root]

    def watched(self, root: Path) -> list[Path]:
        """Where a change matters, whether or not it exists yet."""
        return [root] if self.log_folders(root) == [root] else [root / name for name in self.folders]

    def is_import(self, root: Path) -> bool:
        """Whether a source that is being added is a one-off export rather than an agent's live history."""
        return self.imported or root.is_file()

    def claims(self, path: Path) -> bool:
        """Whether the file is of this format and, for a variant, in its place."""
        is_in_place = not self.place_marks or any(mark in path.as_posix().lower() for mark in self.place_marks)
        return is_in_place and self.recognises(path)

    @abstractmethod
    def recognises(self, path: Path) -> bool:
        """Whether the content of this file, whatever its name, is of this format."""

    @abstractmethod
    def logs(self, root: Path) -> Iterator[Log]:
        """The logs of this format in a folder or file, superseded ones left out.

        Raises OSError when a folder cannot be listed, so that absence from a finished listing means deletion.
        """

    @abstractmethod
    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        """Read on from `cursor`, or from the start if the file was rewritten since.

        `only` names the one session wanted from a log that holds many. Without it, such a log names every session
        that it still holds on every read, in a chunk of its own or as `unchanged`. Raises UnreadableLog or OSError.
        """

    def has_only_grown(self, path: Path, cursor: str) -> bool:
        """Whether the file is known to hold still all that any version of the reader had read up to this cursor."""
        return False

    def annotations(self, root: Path) -> dict[str, Annotation]:
        """By session id. Cheap enough to ask on every sync."""
        return {}

    def resume_command(self, session_id: str) -> list[str] | None:
        """To be run in the session's directory."""
        return None

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        """As `resume_command`, for a format whose command depends on where the session is logged."""
        return self.resume_command(session_id)

    def web_address(self, session_id: str) -> str | None:
        return None


Row = dict[str, Any]
