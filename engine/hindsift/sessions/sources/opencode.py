"""OpenCode: every session in one SQLite file, whose account and credential tables are never queried."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from hindsift.i18n import tr
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Chunk, EventKind, Format, Log, ReadRules, Row, SessionFacts, UnreadableLog
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, as_text, milliseconds
from hindsift.sessions.sources.databases import journal_of, read_only
from hindsift.sessions.sources.files import log_at

# Rows change in place, and a session's own time can lag its parts.
_SESSIONS = """
SELECT id, title, directory, time_created, parent_id, time_archived, max(time_updated, coalesce(changed, 0)), stamp
FROM session LEFT JOIN (
    SELECT session_id, max(time_updated) AS changed, count(*) || ':' || total(time_updated % 1000000007) AS stamp
    FROM part WHERE ?1 IS NULL OR session_id = ?1 GROUP BY session_id
) ON session_id = id
WHERE ?1 IS NULL OR id = ?1 ORDER BY 7 DESC
"""
_PARTS = """
SELECT message.id, message.time_created, CAST(message.data AS BLOB), CAST(part.data AS BLOB)
FROM message JOIN part ON part.message_id = message.id
WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id
"""


class OpenCode(Format):
    name = "opencode"
    label = "OpenCode"

    def default_roots(self, environment: Mapping[str, str], user_home: Path) -> list[Path]:
        return [Path(environment.get("XDG_DATA_HOME") or user_home / ".local" / "share") / "opencode"]

    def is_import(self, root: Path) -> bool:
        return False

    def recognises(self, path: Path) -> bool:
        with suppress(sqlite3.Error), read_only(path) as database:
            database.execute(_PARTS, [""])
            return True
        return False

    def logs(self, root: Path) -> Iterator[Log]:
        for path in [root] if root.is_file() else [path for path in root.iterdir() if path.name == "opencode.db"]:
            log = log_at(path)
            with suppress(FileNotFoundError):
                journal = log_at(journal_of(path))
                log = Log(str(path), log.size + journal.size, max(log.modified_ns, journal.modified_ns))
            yield log

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        known = json.loads(cursor) if cursor else {}
        try:
            with read_only(path) as database:
                database.execute("BEGIN")  # one snapshot, while OpenCode goes on writing
                sessions = database.execute(_SESSIONS, [only]).fetchall()
                stamps = json.dumps({session[0]: session[-1] for session in sessions})
                for at, (session_id, title, cwd, created, parent, archived, updated, stamp) in enumerate(sessions, 1):
                    found = Collector(rules)
                    found.facts = SessionFacts(
                        str(session_id), title, cwd, milliseconds(created), milliseconds(updated), parent
                    )
                    found.facts.subagent, found.facts.archived = bool(parent), bool(archived)
                    changed = known.get(session_id, "") != stamp
                    if changed:
                        _read_session(found, database)
                    yield found.take(changed, stamps if at == len(sessions) and not only else None)
        except sqlite3.Error as error:
            raise UnreadableLog(tr("It cannot be read as an OpenCode database ({reason}).", reason=error)) from error

    def resume_command(self, session_id: str) -> list[str]:
        return ["opencode", "--session", session_id]


def _read_session(found: Collector, database: sqlite3.Connection) -> None:
    messages = groupby(database.execute(_PARTS, [found.facts.id]), key=lambda row: row[:3])
    for seq, ((_, created, message), rows) in enumerate(messages):
        try:
            # A fork copies messages under new ids, with their times and in their order.
            found.begin(seq, created, f"{created}/{seq}")
            _read_message(found, lines.decode(message), [lines.decode(row[3]) for row in rows])
        except MISSHAPEN:
            found.bad_lines += 1


def _read_message(found: Collector, message: Row, parts: list[Row]) -> None:
    def text(kind: str, synthetic: bool = False) -> str:
        chosen = [part for part in parts if part["type"] == kind and bool(part.get("synthetic")) == synthetic]
        return "\n\n".join(part["text"] for part in chosen)

    found.add(EventKind.INJECTED, text("text", synthetic=True))
    found.add(EventKind.REASONING, text("reasoning"))
    if message["role"] == "user":
        found.add_prompt(text("text"), prefixes=("<system-reminder>",))
    else:
        found.add(EventKind.SUMMARY if message.get("summary") is True else EventKind.ASSISTANT, text("text"))
    for part in parts:
        if part["type"] == "tool":
            state = part["state"]
            found.add_call(part.get("callID"), part.get("tool"), state.get("input"))
            found.add_result(part.get("callID"), as_text(state.get("output") or state.get("error") or ""))
