"""OpenCode: every session in one SQLite file, in the tables of release 1 or of release 2."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from hindsift.sessions.actions import Command, Outcome
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, EventKind, Log, ReadRules, Row, SessionFacts
from hindsift.sessions.sources.collector import Collector, as_text, count_in, milliseconds, parsed
from hindsift.sessions.sources.databases import DatabaseFormat, Described, has_table, rows_of
from hindsift.sessions.sources.homes import is_database_of
from hindsift.sessions.sources.opencode_files import is_session_file, read_session_file, session_files
from hindsift.sessions.sources.opencode_messages import read_message

# Release 2 copies the earlier sessions under the same ids and leaves the old tables behind, so it comes first.
_RELEASES = (("session_v2", "session_message"), ("session", "part"))
# Rows change in place, and a session's own time can lag its parts.
_STAMP = "SELECT max(time_updated), count(*), total(time_updated % 1000000007) FROM {parts} WHERE session_id = ?"
_IMAGES = """
SELECT message_id, mime, data FROM blob_ref JOIN blob USING (hash) WHERE session_id = ? AND mime LIKE 'image/%'
"""
_PARTS = """
SELECT message.id, message.time_created, CAST(message.data AS BLOB), CAST(part.data AS BLOB)
FROM message JOIN part ON part.message_id = message.id
WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""
_MESSAGES = "SELECT id, type, time_created, CAST(data AS BLOB) FROM session_message WHERE session_id = ? ORDER BY seq"
_PLACEHOLDER_TITLE = re.compile(r"New session - [\dT:.-]+Z")
_WITHOUT_TEXT = ("idle", "agent-switched", "model-switched", "location-switched")


class OpenCode(DatabaseFormat):
    version = 3
    rewinds_in_place = True
    tables = ("session", "message", "part", "session_v2", "session_message", "blob_ref", "blob")
    program = "opencode"

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if is_database_of(self.program, name)]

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

    def list_sessions(self, database: sqlite3.Connection) -> list[tuple[str, object]]:
        return [
            (name, hint)
            for sessions, _ in reversed(_releases(database))
            for name, *hint in database.execute(f"SELECT id, time_updated, title FROM {sessions}").fetchall()
        ]

    def message_table(self, database: sqlite3.Connection) -> tuple[str, str]:
        return _releases(database)[0][1], "session_id"

    def describe(self, database: sqlite3.Connection, session_id: str) -> Described | None:
        for sessions, parts in _releases(database):
            for row in rows_of(database, f"SELECT * FROM {sessions} WHERE id = ?", session_id):
                [stamp] = database.execute(_STAMP.format(parts=parts), [session_id]).fetchall()
                times = milliseconds(row["time_created"]), max(map(milliseconds, (row["time_updated"], stamp[0])))
                title = None if _PLACEHOLDER_TITLE.fullmatch(str(row["title"])) else row["title"]
                facts = SessionFacts(session_id, title, row["directory"], *times)
                facts.parent_id, facts.subagent = row["parent_id"] or row.get("fork_session_id"), bool(row["parent_id"])
                facts.archived = bool(row["time_archived"])
                return Described(facts, (stamp, row.get("revert")))
        return None

    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        session, reverted = [found.facts.id], _first_reverted(database, found.facts.id)
        rows = database.execute(_MESSAGES, session).fetchall() if has_table(database, "session_v2") else []
        if rows or not has_table(database, "part"):
            images = database.execute(_IMAGES, session).fetchall() if has_table(database, "blob_ref") else []
            _read_release_2(found, rows, images, reverted)
        else:
            _read_release_1(found, database.execute(_PARTS, session).fetchall(), reverted)

    def resume_command(self, session_id: str) -> list[str]:
        return [self.program, "--session", session_id]


def _releases(database: sqlite3.Connection) -> Sequence[tuple[str, str]]:
    """With neither release's tables, the first query's error names one that is missing."""
    return [each for each in _RELEASES if has_table(database, each[0])] or _RELEASES


def _first_reverted(database: sqlite3.Connection, session_id: str) -> object:
    """An undo leaves its messages in place until the next prompt."""
    for sessions, _ in _releases(database):
        for row in rows_of(database, f"SELECT * FROM {sessions} WHERE id = ?", session_id):
            revert = parsed(row.get("revert"))
            return revert.get("messageID") if isinstance(revert, dict) else None
    return None


def _read_release_1(found: Collector, parts: list[tuple[str, int, bytes, bytes]], reverted: object) -> None:
    for seq, ((name, created, message), rows) in enumerate(groupby(parts, key=lambda row: row[:3])):
        with found.record():
            found.withdrawn |= name == reverted
            # A fork copies messages under new ids, with their times and in their order.
            found.begin(seq, created, f"{created}/{seq}")
            read_message(found, lines.decode(message), [lines.decode(row[3]) for row in rows])


def _read_release_2(
    found: Collector, rows: list[tuple[str, str, int, bytes]], images: list[tuple[str, str, bytes]], reverted: object
) -> None:
    by_message: dict[str, list[tuple[str, bytes]]] = {}
    for name, media_type, content in images:
        by_message.setdefault(name, []).append((media_type, content))
    for seq, (name, kind, created, data) in enumerate(row for row in rows if row[1] not in _WITHOUT_TEXT):
        with found.record():
            found.withdrawn |= name == reverted
            found.begin(seq, created, f"{created}/{seq}")
            _read_row(found, kind, lines.decode(data))
            for image in by_message.get(name, ()):
                found.add_image(*image)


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
