"""What the library tells about agents' work."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.sessions.actions import TaskItem
from hindsift.sessions.records import Link, Session
from hindsift.system.state_folder import StrPath, write_failure


class DiffLine(NamedTuple):
    sign: Literal["+", "-", " ", "…"]  # the last stands for unchanged lines that are left out
    text: str


@dataclass(frozen=True, slots=True)
class FileDiff:
    path: str  # absolute, where the step's folder is known
    how: Literal["edit", "write", "delete", "move"]
    lines: tuple[DiffLine, ...]
    added: int
    removed: int
    moved_to: str = ""

    @property
    def text(self) -> str:
        return "\n".join("@@" if sign == "…" else sign + text for sign, text in self.lines)


class OutputLine(NamedTuple):
    text: str
    is_error: bool = False
    skipped: int = 0  # lines left out just before it


@dataclass(frozen=True, slots=True)
class CitedText:
    text: str
    citation: str
    position: int
    time_ms: int
    seq: int


@dataclass(frozen=True, slots=True)
class ChangedFile:
    path: str
    name: str  # from the top of its checkout
    added: int  # lines, summed over its changes
    removed: int
    changes: int
    citation: str  # of the last change
    deleted: bool = False

    @property
    def is_gone(self) -> bool:
        return not os.path.lexists(self.path)


@dataclass(frozen=True, slots=True)
class Commit:
    hash: str  # empty where git printed none
    subject: str
    citation: str


@dataclass(frozen=True, slots=True)
class Delegation:
    description: str
    citation: str
    session: Session | None  # None unless the subagent's own log was read


@dataclass(frozen=True, slots=True)
class Overview:
    session: Session
    summary: str  # of all its steps, worded as a fold's
    files: list[ChangedFile]  # its subagents' too, in order of first change
    commits: list[Commit]
    prompts: list[CitedText]
    pages: list[Link]
    subagents: list[Delegation]
    open_tasks: list[TaskItem]
    last_answer: CitedText | None


@dataclass(frozen=True, slots=True)
class Project:
    name: str
    folders: tuple[str, ...]
    sessions: int


@dataclass(frozen=True, slots=True)
class Attribution:
    """A session that wrote a line, or changed a file."""

    session: Session
    citation: str  # of the step, which may be a subagent's
    time_ms: int
    path: str  # as it was then
    prompt: CitedText | None  # the request that led to it
    added: int
    removed: int
    only_moved: bool = False  # it indented or moved the line, and who wrote it is not known
    line: str = ""  # the text that was asked about

    @property
    def session_id(self) -> str:
        return self.session.session_id

    @property
    def source(self) -> str:
        return self.session.source

    @property
    def time(self) -> str | None:
        return datetime.fromtimestamp(self.time_ms // 1000, UTC).isoformat() if self.time_ms else None


@dataclass(frozen=True, slots=True)
class FileRevision:
    session: Session
    citation: str
    time_ms: int
    diff: FileDiff
    prompt: CitedText | None


class Gap(NamedTuple):
    """Why a recovered file may differ from what was on the disk."""

    reason: str
    citation: str


@dataclass(frozen=True, slots=True)
class Recovered:
    path: str
    text: str
    session: Session  # with the last step that the text follows from
    citation: str
    time_ms: int
    gaps: list[Gap]

    def save(self, file: StrPath, overwrite: bool = False) -> Path:
        return save_text(file, self.text, overwrite)


@dataclass(frozen=True, slots=True)
class Handoff:
    markdown: str
    commands: dict[str, str]  # by the agent's label: what starts it on the packet


@dataclass(frozen=True, slots=True)
class Export:
    text: str
    file_name: str


def save_text(file: StrPath, text: str, overwrite: bool) -> Path:
    """Write exactly this text, making folders as needed. Raises InputError rather than replace a file unasked."""
    path = Path(file).expanduser()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb" if overwrite else "xb") as opened:
            opened.write(text.encode())
    except OSError as error:
        if isinstance(error, FileExistsError) and os.path.lexists(path):
            raise InputError(tr("{path} exists already, and was left as it is.", path=path)) from error
        raise write_failure(path, error) from error
    return path
