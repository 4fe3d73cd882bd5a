"""The projects that a library's sessions belong to."""

import sqlite3

from hindsift.sessions.scope import Scope
from hindsift.sessions.store.lookup import PROJECT_COLUMN
from hindsift.sessions.work.projects import project_name
from hindsift.sessions.work.records import Project

_FOLDERS = f"""
SELECT source, cwd, {PROJECT_COLUMN}, count(*) FROM sessions WHERE shown AND NOT subagent AND cwd NOT NULL
GROUP BY source, cwd ORDER BY max(updated_ms) DESC
"""


def list_projects(connection: sqlite3.Connection, scope: Scope) -> list[Project]:
    counts: dict[str, dict[str, int]] = {}  # by project, then by folder
    for source, cwd, project, count in connection.execute(_FOLDERS):
        if scope.allows(source, cwd):
            folders = counts.setdefault(project_name(project, cwd), {})
            folders[cwd] = folders.get(cwd, 0) + count
    return [Project(name, tuple(folders), sum(folders.values())) for name, folders in counts.items()]
