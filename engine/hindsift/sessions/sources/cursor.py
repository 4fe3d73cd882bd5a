"""Cursor: the editor's database, and the transcripts of its command-line agent."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from pathlib import Path, PurePosixPath

from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Chunk, EventKind, Log, ReadRules, Row
from hindsift.sessions.sources.collector import Collector, text_in
from hindsift.sessions.sources.combined import CombinedFormat
from hindsift.sessions.sources.cursor_editor import Editor
from hindsift.sessions.sources.databases import read_only
from hindsift.sessions.sources.homes import Home
from hindsift.sessions.sources.sidecars import fields_in

_FOLDER = "agent-transcripts"
_QUERY = re.compile(r"<user_query>\s*(.*?)\s*</user_query>", re.DOTALL)
_TIME = re.compile(r"<timestamp>\w+, (\w{3}) (\d+), (\d{4}), (\d+):(\d\d)\s([AP])M \(UTC(?:([+-]\d+)(?::(\d\d))?)?\)")
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"


class _Transcripts(AppendedFormat):
    folders = ("projects",)
    depth = 4

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name.endswith(".jsonl")]

    def logs(self, root: Path) -> Iterator[Log]:
        return (log for log in super().logs(root) if _FOLDER in log.location or log.path == root)

    def opens_with(self, rows: list[Row]) -> bool:
        return bool(rows) and rows[0].keys() == {"role", "message"}

    def resume_command(self, session_id: str) -> list[str]:
        return ["cursor-agent", "--resume", session_id]

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        """The editor writes transcripts too, with less in them than its database has."""
        return iter(()) if _is_in_editor(path) else super().read(path, rules, cursor, only)

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        if "role" not in row:  # such as the end of a turn
            return
        content = row["message"]["content"]
        text = text_in(content, "text").replace("[REDACTED]", "").strip()
        if not found.facts.id:
            _identify(found, Path(name))
        found.begin(line, _time_in(text) if row["role"] == "user" else None, None)
        if row["role"] != "user":
            found.add(EventKind.ASSISTANT, text)
        elif query := _QUERY.search(text):
            found.add(EventKind.INJECTED, text.replace(query[0], "", 1))
            found.add_prompt(query[1])
        else:
            found.add_prompt(text, prefixes=("<user_info>", "<system_", "<timestamp>"))
        for at, block in enumerate(content if isinstance(content, list) else ()):
            if block["type"] == "tool_use":
                found.add_call(block.get("id") or f"{line}/{at}", block["name"], block.get("input"))


class Cursor(CombinedFormat):
    rewinds_in_place = True
    stores = (Editor, _Transcripts)


def _project_of(log: Path) -> Path | None:
    return next((folder.parent for folder in log.parents if folder.name == _FOLDER), None)


def _identify(found: Collector, log: Path) -> None:
    facts = found.facts
    facts.id, facts.subagent = log.stem, log.parent.name == "subagents"
    facts.parent_id = log.parent.parent.name if facts.subagent else None
    if project := _project_of(log):
        # The project's own name has lost the path's dots, spaces and slashes.
        chats = (
            folder / (facts.parent_id or facts.id) / "meta.json" for folder in project.parent.parent.glob("chats/*")
        )
        about = next(filter(None, map(fields_in, chats)), {})
        found.note_place(about.get("cwd") or fields_in(project / ".workspace-trusted").get("workspacePath"))
        found.note_time(about.get("createdAtMs"))
        facts.title = None if facts.subagent else about.get("title") or about.get("name")


def _is_in_editor(log: Path) -> bool:
    if not (project := _project_of(log)):
        return False
    user_home = project.parent.parent.parent
    homes = [Home({}, user_home), *([Home(os.environ, user_home)] if user_home == Path.home().resolve() else [])]
    for path in {path for home in homes for path in home.app_data("Cursor/User/globalStorage/state.vscdb")}:
        with suppress(OSError, sqlite3.Error), read_only(path, Editor.tables) as database:
            query = "SELECT 1 FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';' LIMIT 1"
            if database.execute(query, [f"bubbleId:{log.stem}"]).fetchall():
                return True
    return False


def _time_in(prompt: str) -> str | None:
    if not (told := _TIME.search(prompt)):
        return None
    month, day, year, hour, minute, half, hours, minutes = told.groups("0")
    offset = timedelta(hours=int(hours), minutes=int(minutes) * (-1 if hours.startswith("-") else 1))
    clock = int(hour) % 12 + (12 if half == "P" else 0), int(minute)
    with suppress(ValueError):
        return datetime(int(year), _MONTHS.index(month) // 3 + 1, int(day), *clock, tzinfo=timezone(offset)).isoformat()
    return None
