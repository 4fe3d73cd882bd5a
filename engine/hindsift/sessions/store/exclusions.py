"""Sessions that the user wants neither read nor shown."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from hindsift.sessions.citations import session_tag
from hindsift.sessions.machines import split_folder
from hindsift.sessions.scope import folder_parts, is_within
from hindsift.sessions.store.database import read_note, write_note
from hindsift.sessions.store.families import lineage


@dataclass(frozen=True, slots=True)
class Exclusions:
    sessions: tuple[str, ...]
    projects: tuple[str, ...]

    @classmethod
    def applied(cls, connection: sqlite3.Connection) -> "Exclusions":
        return cls(*map(tuple, read_note(connection, "exclusions", ([], []))))

    def note(self, connection: sqlite3.Connection) -> None:
        write_note(connection, "exclusions", [self.sessions, self.projects])

    def cover(self, connection: sqlite3.Connection, source: str, tag: int, folders: Sequence[str | None]) -> bool:
        """Whether the session is named, was started by one that is, or worked in an excluded project at any time."""
        if any(_is_in_project(folder, project) for project in self.projects for folder in folders):
            return True
        return self.name(connection, source, tag)

    def name(self, connection: sqlite3.Connection, source: str, tag: int) -> bool:
        """Whether the session is named, or was started by one that is."""
        return bool(self.sessions) and not _tags(source, self.sessions).isdisjoint(lineage(connection, tag))


@lru_cache(maxsize=16)
def _tags(source: str, names: tuple[str, ...]) -> frozenset[int]:
    """A name is an id, with or without `source:` before it."""
    return frozenset(session_tag(source, id_) for name in names for id_ in (name, name.removeprefix(f"{source}:")))


def _is_in_project(cwd: str | None, project: str) -> bool:
    if cwd and not split_folder(project)[0]:
        cwd = split_folder(cwd)[1]  # on every machine, unless it names one
    if any(sign in project for sign in "/\\") or project == "~":
        return is_within(cwd, project)
    return project.casefold() in (part.casefold() for part in folder_parts(cwd or ""))
