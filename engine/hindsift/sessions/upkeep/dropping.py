"""Erasing stored text that is certain to be in an agent's file right now, and so can be read again."""

import os
from contextlib import suppress

from hindsift.sessions.records import Progress
from hindsift.sessions.store.database import Database, write_note
from hindsift.sessions.store.erasure import demand_erasure, erase_web_requests
from hindsift.sessions.store.writer import writing_library
from hindsift.sessions.upkeep.monitor import Monitor

_LOGS_AT_ONCE = 200
_READ_TO_THE_END = "NOT imported AND logs.problem IS NULL"
_LASTING_LOGS = f"""
SELECT logs.id, path, size, modified_ns FROM logs JOIN sources ON sources.id = source
WHERE {_READ_TO_THE_END} AND NOT keep
"""
_EXCLUDED_COPIES = f"""
SELECT copies.id, path, size, modified_ns FROM sessions CROSS JOIN copies ON session = number
CROSS JOIN logs ON logs.id = log CROSS JOIN sources ON sources.id = logs.source
WHERE excluded AND (copies.length OR copies.step_count) AND {_READ_TO_THE_END}
"""


def drop_lasting_logs(database: Database, monitor: Monitor) -> None:
    """The sessions of a source that keeps copies stay, since their logs may expire before they are read again."""
    logs = _unchanged(database, _LASTING_LOGS)
    for start in range(0, len(logs), _LOGS_AT_ONCE):
        monitor.report(Progress("deleting", start, len(logs)))
        with writing_library(database) as writer:
            for log in logs[start : start + _LOGS_AT_ONCE]:
                for (copy,) in writer.connection.execute("SELECT id FROM copies WHERE log = ?", (log,)).fetchall():
                    writer.drop(copy)
                writer.connection.execute("DELETE FROM logs WHERE id = ?", (log,))
            write_note(writer.connection, "imported", False)
            writer.settle()
            demand_erasure(writer.connection)
    with database.writing() as connection:
        demand_erasure(connection)  # also for sessions that left earlier


def drop_excluded_text(database: Database) -> None:
    """An excluded session keeps its name and folders, by which it is still refused and can be forgotten."""
    if not (copies := _unchanged(database, _EXCLUDED_COPIES)):
        return
    with writing_library(database) as writer:
        execute = writer.connection.execute
        sessions = {execute("SELECT session FROM copies WHERE id = ?", (copy,)).fetchone()[0] for copy in copies}
        erase_web_requests(writer.connection, database.home, sessions)
        for copy in copies:
            execute(
                "UPDATE logs SET cursor = NULL, skipped = 1 WHERE id = (SELECT log FROM copies WHERE id = ?)", (copy,)
            )
            writer.empty(copy)
        writer.settle()
        demand_erasure(writer.connection)


def _unchanged(database: Database, query: str) -> list[int]:
    """The ids of those rows whose files are just as they were read."""
    with database.connection() as connection:
        rows = connection.execute(query).fetchall()
    found = []
    for number, path, size, modified_ns in rows:
        with suppress(OSError):
            status = os.stat(path)
            if (status.st_size, status.st_mtime_ns) == (size, modified_ns) and os.access(path, os.R_OK):
                found.append(number)
    return found
