"""Hermes Agent: every session of a profile in one SQLite file."""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from hindsift.sessions.sources.base import EventKind, Row, SessionFacts
from hindsift.sessions.sources.catalog import HERMES_DATABASES
from hindsift.sessions.sources.collector import Collector, as_text, milliseconds, parsed, text_in
from hindsift.sessions.sources.databases import DatabaseFormat, Described, journal_of, rows_of
from hindsift.sessions.sources.outcomes import outcome_of

_SUMMARY = "[CONTEXT COMPACTION"
_INJECTED = ("[SYSTEM:", "[System:", "[IMPORTANT:", "[Your active task list")
_JSON_CONTENT = "\0json:"
_SAME_BATCH_MS = 1


class Hermes(DatabaseFormat):
    expires = True
    tables = ("sessions", "messages")

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "state.db"]

    def log_folders(self, root: Path) -> list[Path]:
        return [root, *root.glob("profiles/*/")]

    def watched(self, root: Path) -> list[Path]:
        """Not its whole home, which holds the program and its packages too."""
        databases = [root] if root.is_file() else [path for pattern in HERMES_DATABASES for path in root.glob(pattern)]
        return [*databases, *map(journal_of, databases)]

    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        database.execute("SELECT started_at, source, tool_calls, tool_name FROM sessions, messages LIMIT 0")
        return True

    def list_sessions(self, database: sqlite3.Connection) -> list[tuple[str, object]]:
        return database.execute("SELECT id, title FROM sessions").fetchall()

    def message_table(self, database: sqlite3.Connection) -> tuple[str, str]:
        return "messages", "session_id"

    def describe(self, database: sqlite3.Connection, session_id: str) -> Described:
        [row] = rows_of(database, "SELECT * FROM sessions WHERE id = ?", session_id)
        facts = SessionFacts(session_id, row["title"], row.get("cwd"), _milliseconds(row["started_at"]))
        facts.parent_id, facts.archived = row.get("parent_session_id"), bool(row.get("archived"))
        facts.subagent = row["source"] == "subagent" or '"_delegate_from"' in str(row.get("model_config"))
        facts.unattended = row["source"] == "cron"
        query = "SELECT count(*), max(id), max(timestamp) FROM messages WHERE session_id = ?"
        [stamp] = database.execute(query, [session_id]).fetchall()
        facts.updated_ms = _milliseconds(stamp[2])
        return Described(facts, (stamp, row.get("rewind_count"), row.get("message_count")))

    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        [session] = rows_of(database, "SELECT * FROM sessions WHERE id = ?", found.facts.id)
        found.note_place(session.get("cwd"), session.get("git_branch"))
        rows = rows_of(database, "SELECT * FROM messages WHERE session_id = ? ORDER BY id", found.facts.id)
        for seq, row in _without_copies(rows):
            with found.record():
                found.begin(seq, _milliseconds(row["timestamp"]), None)
                found.withdrawn = row.get("active") == 0 and not row.get("compacted")
                _read_message(found, row)

    def resume_command(self, session_id: str) -> list[str]:
        return ["hermes", "--resume", session_id]


def _milliseconds(seconds: object) -> int:
    return milliseconds(seconds * 1000) if isinstance(seconds, int | float) else 0


def _without_copies(rows: list[Row]) -> Iterator[tuple[int, Row]]:
    """A compaction inserts the messages that it keeps once more: with their own times, or all in one instant."""
    compacted: dict[object, object] = {}
    times = [_milliseconds(row["timestamp"]) for row in rows]
    for at, row in enumerate(rows):
        likeness = row["role"], row["tool_call_id"] or row["content"], row["tool_calls"]
        neighbours = [*times[max(0, at - 1) : at], *times[at + 1 : at + 2]]
        is_in_batch = any(abs(times[at] - other) <= _SAME_BATCH_MS for other in neighbours)
        if likeness in compacted and (is_in_batch or compacted[likeness] == times[at]):
            continue
        if row.get("compacted"):
            compacted.setdefault(likeness, times[at])
        yield at, row


def _read_message(found: Collector, row: Row) -> None:
    text = row["content"] or ""
    blocks = json.loads(text.removeprefix(_JSON_CONTENT)) if text.startswith(_JSON_CONTENT) else []
    text = text_in(blocks, "text") if blocks else text
    if row["role"] == "tool":
        _read_result(found, row["tool_call_id"], text)
    elif text.startswith((_SUMMARY, "[PRIOR CONTEXT")):
        found.add(EventKind.SUMMARY, text)
        return  # it may stand in the copy of a kept message, with that one's calls
    elif row["role"] == "user":
        found.add_prompt(text, prefixes=_INJECTED)
    elif row["role"] == "assistant":
        items = [] if text else json.loads(row.get("codex_message_items") or "[]")
        found.add(EventKind.REASONING, row.get("reasoning") or row.get("reasoning_content") or "")
        found.add(EventKind.ASSISTANT, text or "\n\n".join(text_in(item["content"], "output_text") for item in items))
    else:
        found.add(EventKind.INJECTED, text)
    for call in json.loads(row["tool_calls"] or "[]"):
        function = call.get("function") or call
        found.add_call(call.get("id"), function["name"], function.get("arguments"))
    for block in blocks:
        found.add_encoded_image(None, (block.get("image_url") or {}).get("url"), row["tool_call_id"])


def _read_result(found: Collector, call_id: object, recorded: str) -> None:
    given = parsed(recorded)
    given = given if isinstance(given, dict) else {}
    output = as_text(given.get("output") or given.get("content") or given.get("diff") or given.get("error") or recorded)
    failed = bool(given.get("error")) or given.get("success") is False
    found.add_result(call_id, output, outcome_of(found.tool_of(call_id), output, failed, given.get("exit_code")))
