"""OpenCode: every session in one SQLite file, in the tables of release 1 or of release 2."""

import re
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from hindsift.sessions.actions import Command, Outcome
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, EventKind, Log, ReadRules, Row, SessionFacts
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, as_text, count_in, milliseconds
from hindsift.sessions.sources.databases import DatabaseFormat, has_table
from hindsift.sessions.sources.opencode_files import is_session_file, read_session_file, session_files
from hindsift.sessions.sources.opencode_messages import read_message

_DATABASE = re.compile(r"opencode(?:-[\w.-]+)?\.db")  # each release channel has its own
# Rows change in place, and a session's own time can lag its parts.
_SESSIONS = """
SELECT id, title, directory, time_created, max(time_updated, coalesce(changed, 0)), parent_id, {fork}, time_archived,
    '{sessions}:' || coalesce(stamp, '')
FROM {sessions} LEFT JOIN (
    SELECT session_id, max(time_updated) AS changed, count(*) || ':' || total(time_updated % 1000000007) AS stamp
    FROM {parts} WHERE ?1 IS NULL OR session_id = ?1 GROUP BY session_id
) ON session_id = id
WHERE ?1 IS NULL OR id = ?1
"""
# Release 2 copies the earlier sessions under the same ids and leaves the old tables behind, so it comes last.
_RELEASES = (("session", "part", "NULL"), ("session_v2", "session_message", "fork_session_id"))
_PARTS = """
SELECT message.id, message.time_created, CAST(message.data AS BLOB), CAST(part.data AS BLOB)
FROM message JOIN part ON part.message_id = message.id
WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""
_MESSAGES = "SELECT type, time_created, CAST(data AS BLOB) FROM session_message WHERE session_id = ? ORDER BY seq"
_WITHOUT_TEXT = ("idle", "agent-switched", "model-switched", "location-switched")


class OpenCode(DatabaseFormat):
    version = 2
    tables = ("session", "message", "part", "session_v2", "session_message")

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if _DATABASE.fullmatch(name)]

    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        database.execute(_MESSAGES if has_table(database, "session_v2") else _PARTS, [""])
        return True

    def recognises(self, path: Path) -> bool:
        return b'"projectID"' in path.read_bytes() if is_session_file(path) else super().recognises(path)

    def logs(self, root: Path) -> Iterator[Log]:
        # The first release with a database moved the files' sessions into it.
        return iter(list(super().logs(root)) or session_files(root))

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        if is_session_file(path):
            yield read_session_file(path, rules)
        else:
            yield from super().read(path, rules, cursor, only)

    def sessions(self, database: sqlite3.Connection, only: str | None) -> list[tuple[SessionFacts, str]]:
        found: dict[str, tuple[SessionFacts, str]] = {}
        # With neither release's tables, the error names the one that is missing.
        for sessions, parts, fork in [each for each in _RELEASES if has_table(database, each[0])] or _RELEASES:
            rows = database.execute(_SESSIONS.format(sessions=sessions, parts=parts, fork=fork), [only]).fetchall()
            for session_id, title, cwd, created, updated, parent, forked_from, archived, stamp in rows:
                times = milliseconds(created), milliseconds(updated)
                facts = SessionFacts(str(session_id), title, cwd, *times, parent or forked_from)
                facts.subagent, facts.archived = bool(parent), bool(archived)
                found[facts.id] = facts, stamp
        return sorted(found.values(), key=lambda session: -session[0].updated_ms)

    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        session = [found.facts.id]
        rows = database.execute(_MESSAGES, session).fetchall() if has_table(database, "session_v2") else []
        if rows or not has_table(database, "part"):
            _read_release_2(found, rows)
        else:
            _read_release_1(found, database.execute(_PARTS, session).fetchall())

    def resume_command(self, session_id: str) -> list[str]:
        return ["opencode", "--session", session_id]


def _read_release_1(found: Collector, parts: list[tuple[str, int, bytes, bytes]]) -> None:
    for seq, ((_, created, message), rows) in enumerate(groupby(parts, key=lambda row: row[:3])):
        try:
            # A fork copies messages under new ids, with their times and in their order.
            found.begin(seq, created, f"{created}/{seq}")
            read_message(found, lines.decode(message), [lines.decode(row[3]) for row in rows])
        except MISSHAPEN:
            found.bad_lines += 1


def _read_release_2(found: Collector, rows: list[tuple[str, int, bytes]]) -> None:
    for seq, (kind, created, data) in enumerate(row for row in rows if row[0] not in _WITHOUT_TEXT):
        try:
            found.begin(seq, created, f"{created}/{seq}")
            _read_row(found, kind, lines.decode(data))
        except MISSHAPEN:
            found.bad_lines += 1


def _read_row(found: Collector, kind: str, data: Row) -> None:
    match kind:
        case "user":
            files = [file | {"type": "file"} for file in data.get("files") or ()]
            read_message(found, {"role": kind}, [{"type": "text", "text": data["text"]}, *files])
        case "assistant":
            read_message(found, {"role": kind}, data["content"])
        case "compaction":
            found.add(EventKind.SUMMARY, data.get("summary") or "")
        case "synthetic" | "system" | "skill":
            found.add(EventKind.INJECTED, data.get("text") or "")
        case "shell":
            output, status = data.get("output") or "", count_in(data.get("exit"))
            found.add(EventKind.USER, "!" + data["command"], action=Command(data["command"]))
            output = as_text(output.get("output", output) if isinstance(output, dict) else output)
            found.add_result(None, output, Outcome(bool(status), exit_status=status))
        case _:
            found.note_unknown(kind)
