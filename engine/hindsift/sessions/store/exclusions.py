"""Sessions that the user wants neither read nor shown."""

import sqlite3
from dataclasses import dataclass

from hindsift.sessions.citations import session_tag
from hindsift.sessions.options import EXCLUDED_PROJECTS, EXCLUDED_SESSIONS
from hindsift.sessions.scope import folder_parts, is_within
from hindsift.sessions.store.database import Database, read_note, write_note
from hindsift.settings import Settings

_DEEPEST_SUBAGENT = 20


@dataclass(frozen=True, slots=True)
class Exclusions:
    sessions: list[str]
    projects: list[str]

    @classmethod
    def chosen(cls, settings: Settings) -> "Exclusions":
        return cls(settings.get(EXCLUDED_SESSIONS), settings.get(EXCLUDED_PROJECTS))

    @classmethod
    def applied(cls, connection: sqlite3.Connection) -> "Exclusions":
        return cls(*read_note(connection, "exclusions", ([], [])))

    def note(self, connection: sqlite3.Connection) -> None:
        write_note(connection, "exclusions", [self.sessions, self.projects])

    def cover(
        self, connection: sqlite3.Connection, source: str, session_id: str, cwd: str | None, delegator: str | None
    ) -> bool:
        """`delegator` is a subagent's parent, whose exclusion it shares."""
        if any(_is_in_project(cwd, project) for project in self.projects) or self._name(source, session_id):
            return True
        for _ in range(_DEEPEST_SUBAGENT):
            if not (delegator and self.sessions):
                break
            if self._name(source, delegator):
                return True
            (delegator,) = connection.execute(
                "SELECT max(parent_id) FROM sessions WHERE tag = ? AND subagent", (session_tag(source, delegator),)
            ).fetchone()
        return False

    def _name(self, source: str, session_id: str) -> bool:
        return session_id in self.sessions or f"{source}:{session_id}" in self.sessions


def follow_exclusions(database: Database, settings: Settings) -> None:
    """Every reader calls this first, so that an exclusion holds from the moment that it is set."""
    chosen = Exclusions.chosen(settings)
    with database.connection() as connection:
        if Exclusions.applied(connection) == chosen:
            return
    from hindsift.sessions.store.editor import editing

    with editing(database) as editor:
        editor.exclude(Exclusions.chosen(settings))


def _is_in_project(cwd: str | None, project: str) -> bool:
    if any(sign in project for sign in "/\\") or project == "~":
        return is_within(cwd, project)
    return project.casefold() in (part.casefold() for part in folder_parts(cwd or ""))
