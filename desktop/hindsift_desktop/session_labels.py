"""How sessions are described, wherever they are shown."""

from pathlib import Path, PureWindowsPath
from typing import Protocol

from hindsift.i18n import phrase, tr
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift_desktop.widgets.time_labels import number

_ASIDES = {
    "withdrawn": phrase("withdrawn"),
    "removed": phrase("no longer in the agent's log"),
    "diverged": phrase("only in another copy of the log"),
}


class Titled(Protocol):
    """A session, or a hit in one."""

    @property
    def session_id(self) -> str: ...
    @property
    def source(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def archived(self) -> bool: ...
    @property
    def kept(self) -> bool: ...
    @property
    def subagent(self) -> bool: ...


def agent_name(source: str) -> str:
    if source == TRAIL_SOURCE:
        return tr("Your research")
    return FORMATS[source].label if source in FORMATS else source


def project_name(cwd: str | None) -> str:
    # A log may come from any system, and Windows paths know both separators.
    return PureWindowsPath(cwd).name or cwd if cwd else ""


def folder_name(cwd: str | None) -> str:
    if cwd and Path(cwd).is_relative_to(Path.home()):
        return str("~" / Path(cwd).relative_to(Path.home()))
    return cwd or ""


def states_of(session: Titled) -> list[str]:
    states = ((session.subagent, tr("subagent")), (session.archived, tr("archived")), (session.kept, tr("kept copy")))
    return [word for holds, word in states if holds]


def aside_label(aside: str) -> str:
    return tr(_ASIDES[aside])


def count_of_sessions(count: int) -> str:
    return tr("1 session") if count == 1 else tr("{count} sessions", count=number(count))


def count_of_matches(count: int) -> str:
    return tr("1 match") if count == 1 else tr("{count} matches", count=number(count))
