"""Narrowing a search by agent, project, file, marks, time and speaker, whether chosen as chips or typed."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from hindsift.sessions.machines import THIS_MACHINE, split_folder
from hindsift.sessions.marks.records import Marks
from hindsift.sessions.scope import folder_parts, is_within
from hindsift.sessions.sources import is_named
from hindsift.text.folding import fold

_THIS_MACHINE_NAMES = ("here", "local", "本机")
_SPEAKERS = {
    **dict.fromkeys(("user", "me", "you", "human", "我", "用户"), "user"),
    **dict.fromkeys(("assistant", "agent", "ai", "助手"), "assistant"),
}
_MARKS = {
    **dict.fromkeys(("starred", "star", "星标"), "star"),
    **dict.fromkeys(("note", "notes", "备注"), "note"),
    **dict.fromkeys(("bookmark", "bookmarks", "bookmarked", "书签"), "bookmark"),
    **dict.fromkeys(("tag", "tags", "tagged", "标签"), "tag"),
}
_DAYS_AGO = {"today": 0, "今天": 0, "yesterday": 1, "昨天": 1}
_HOURS = {"h": 1, "d": 24, "w": 24 * 7, "m": 24 * 30, "y": 24 * 365}
_AGE = re.compile(r"(\d{1,4})([hdwmy])")
_DATE = re.compile(r"(\d{4})(?:[-/.年](?:(\d\d?)(?:[-/.月](?:(\d\d?)[日号]?)?)?)?)?")
_FOLDER = re.compile(r"[/\\~]|[A-Za-z]:[/\\]")


@dataclass(frozen=True, slots=True)
class Filters:
    """A session passes with any one agent, project and machine. Time and speaker pick messages."""

    agents: tuple[str, ...] = ()  # names of sources, or their beginnings
    projects: tuple[str, ...] = ()  # a folder with all below it, or a name
    after_ms: int | None = None  # inclusive
    before_ms: int | None = None  # exclusive
    speaker: str | None = None  # "user" or "assistant"
    files: tuple[str, ...] = ()  # each was changed: a name, a run of a path's components, or a pattern
    tags: tuple[str, ...] = ()  # it has each
    marks: tuple[str, ...] = ()  # it has each: "star", "note", "bookmark" or "tag"
    machines: tuple[str, ...] = ()  # the beginnings of their names, or "here"

    def __post_init__(self) -> None:
        # Filters are cache keys, and callers may well pass lists.
        for name in ("agents", "projects", "files", "tags", "marks", "machines"):
            object.__setattr__(self, name, tuple(getattr(self, name)))

    @property
    def picks_messages(self) -> bool:
        return self.after_ms is not None or self.before_ms is not None or self.speaker is not None

    @property
    def picks_places(self) -> bool:
        return bool(self.agents or self.projects or self.machines)

    def allows_session(self, source: str, cwd: str | None, project: str = "", machine: str = THIS_MACHINE) -> bool:
        """`project` is the name that the window shows."""
        passes = (
            [is_named(source, agent) for agent in self.agents],
            [fold(each) == fold(project) or _is_project(cwd, each) for each in self.projects],
            [_is_machine(machine, each) for each in self.machines],
        )
        return all(any(choices) for choices in passes if choices)

    def allows_marks(self, marks: Marks) -> bool:
        held = {"star": marks.starred, "note": marks.note, "bookmark": marks.bookmarks, "tag": marks.tags}
        return all(map(held.get, self.marks)) and {*map(fold, self.tags)} <= {*map(fold, marks.tags)}

    def allows_time(self, time_ms: int) -> bool:
        return (self.after_ms is None or time_ms >= self.after_ms) and (
            self.before_ms is None or time_ms < self.before_ms
        )


def parse_mark(typed: str) -> str | None:
    return _MARKS.get(fold(typed))


def parse_speaker(typed: str) -> str | None:
    return _SPEAKERS.get(fold(typed))


def parse_moment(typed: str, now: datetime) -> int | None:
    """The start of a local day, month or year, an ISO time, or an age such as `7d`; in milliseconds."""
    text = fold(typed)
    try:
        if text in _DAYS_AGO:
            moment = datetime.combine(now.date() - timedelta(days=_DAYS_AGO[text]), time())
        elif age := _AGE.fullmatch(text):
            moment = now - timedelta(hours=int(age[1]) * _HOURS[age[2]])
        elif date := _DATE.fullmatch(text):
            moment = datetime(int(date[1]), int(date[2] or 1), int(date[3] or 1))
        else:
            moment = datetime.fromisoformat(text.upper())
        return int(moment.timestamp() * 1000)
    except (ValueError, OverflowError, OSError):
        return None


def _is_machine(machine: str, typed: str) -> bool:
    name = fold(typed)
    return name in _THIS_MACHINE_NAMES if machine == THIS_MACHINE else fold(machine).startswith(name)


def _is_project(cwd: str | None, project: str) -> bool:
    if not cwd:
        return False
    machine, folder = split_folder(cwd)
    if machine and is_within(cwd, project):  # written as `laptop:/code/app`
        return True
    cwd = folder
    if _FOLDER.match(project):
        return is_within(cwd, project)
    path, name = fold("/".join(folder_parts(cwd))), fold(project).replace("\\", "/").strip("/")
    return name in path.rpartition("/")[2] or f"/{name}/" in f"/{path}/"
