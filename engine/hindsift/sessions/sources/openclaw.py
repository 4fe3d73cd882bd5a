"""OpenClaw: Pi's rows, in a database for each agent, or in files before that and once archived."""

import re
import sqlite3
from contextlib import suppress
from pathlib import Path, PurePosixPath

from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import Annotation, EventKind, Row, SessionFacts
from hindsift.sessions.sources.collector import Collector, as_text, clean, milliseconds
from hindsift.sessions.sources.combined import CombinedFormat
from hindsift.sessions.sources.databases import DatabaseFormat, Described, read_only, rows_of
from hindsift.sessions.sources.pi import Pi, read_entry
from hindsift.sessions.sources.sidecars import read_sidecar

_LOG_NAME = re.compile(r"(?!.*\.(?:checkpoint|trajectory)\.).+\.jsonl(?:\.(?:reset|deleted)\..+)?")
_INJECTED = (
    "[cron:", "[OpenClaw heartbeat", "Read HEARTBEAT.md", "Follow the heartbeat monitor", "[Subagent Context]",
    "A new session was started via", "Pre-compaction memory flush", "[Inter-session message]",
)  # fmt: skip
# What a channel or the runtime puts around the user's words.
_WRAPPING = re.compile(
    r"^[^\n]{0,80}(?:⟦openclaw:ctx⟧|\(untrusted[^\n)]{0,40}\):)\n```json\n(?s:.*?)\n```\s*"
    r"|^(?:<<<BEGIN_|\[\[)OPENCLAW_INTERNAL_CONTEXT(?s:.*?)(?:<<<END_\w+>>>|\[\[\w+_END\]\]|\Z)\s*",
    re.MULTILINE,
)
_TIME_PREFIX = re.compile(r"\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]{0,40}\] *")
_UNATTENDED_KEY = re.compile(r"(?:^|:)(?:cron|hook):")
_LATEST_OF_KEY = "SELECT session_id FROM session_windows WHERE session_key = ? ORDER BY created_at DESC LIMIT 1"


class _Files(Pi):
    folders = ("agents",)

    def pick(self, names: list[str]) -> list[str]:
        return list(filter(_LOG_NAME.fullmatch, names))

    def annotations(self, root: Path) -> dict[str, Annotation]:
        indexes = [read_sidecar(path, _index) or {} for path in root.glob("agents/*/sessions/sessions.json")]
        return {name: Annotation(title) for index in indexes for name, (_, title) in index.items() if title}

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        index = (log and read_sidecar(log.with_name("sessions.json"), _index)) or {}
        return _resume(index[session_id][0]) if session_id in index else None

    def read_row(self, found: Collector, row: Row, line: int, name: PurePosixPath) -> None:
        found.facts.archived = not name.name.endswith(".jsonl")
        read_entry(found, row, line, _read_prompt)


class _Database(DatabaseFormat):
    tables = ("session_windows", "transcript_events")
    folders = ("agents",)
    depth = 2

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "openclaw-agent.sqlite"]

    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        database.execute("SELECT session_key FROM session_windows, transcript_events LIMIT 0")
        return True

    def list_sessions(self, database: sqlite3.Connection) -> list[tuple[str, object]]:
        return database.execute("SELECT session_id, updated_at FROM session_windows").fetchall()

    def message_table(self, database: sqlite3.Connection) -> tuple[str, str]:
        return "transcript_events", "session_id"

    def describe(self, database: sqlite3.Connection, session_id: str) -> Described:
        [row] = rows_of(database, "SELECT * FROM session_windows WHERE session_id = ?", session_id)
        facts, key = SessionFacts(session_id, row.get("display_name")), str(row["session_key"])
        facts.created_ms = milliseconds(row["created_at"])
        facts.subagent, facts.unattended = ":subagent:" in key, bool(_UNATTENDED_KEY.search(key))
        for (facts.parent_id,) in database.execute(_LATEST_OF_KEY, [row.get("spawned_by")]).fetchall():
            facts.subagent = True
        query = "SELECT count(*), max(seq) FROM transcript_events WHERE session_id = ?"
        return Described(facts, (database.execute(query, [session_id]).fetchall(), row.get("transcript_updated_at")))

    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        for row in rows_of(
            database, "SELECT * FROM transcript_events WHERE session_id = ? ORDER BY seq", found.facts.id
        ):
            with found.record():
                # From 1, as the lines of the file that it is archived to.
                read_entry(found, lines.decode(_event_json(row)), row["seq"] + 1, _read_prompt)

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        """A key opens its latest session, so an earlier one has no command."""
        if log:
            with suppress(OSError, sqlite3.Error), read_only(log, self.tables) as database:
                for row in rows_of(database, "SELECT * FROM session_windows WHERE session_id = ?", session_id):
                    if database.execute(_LATEST_OF_KEY, [row["session_key"]]).fetchall() == [(session_id,)]:
                        return _resume(row["session_key"])
        return None


class OpenClaw(CombinedFormat):
    expires = True
    variant_of = ("pi",)
    place_marks = ("openclaw",)
    stores = (_Database, _Files)


def _resume(key: str) -> list[str]:
    return ["openclaw", "chat", "--session", key]


def _index(content: bytes) -> dict[str, tuple[str, str]]:
    """The key and the title, by session id."""
    entries = lines.decode(content).items()
    return {str(entry.get("sessionId")): (key, clean(entry.get("displayName") or "")) for key, entry in entries}


def _event_json(row: Row) -> bytes:
    if not row.get("event_zstd"):
        return as_text(row["event_json"]).encode()
    import zstandard

    try:
        return zstandard.ZstdDecompressor().stream_reader(row["event_zstd"]).read(lines.LONGEST_LINE)
    except zstandard.ZstdError as error:
        raise ValueError("damaged") from error


def _read_prompt(found: Collector, text: str, message: Row) -> None:
    found.add(EventKind.INJECTED, "".join(_WRAPPING.findall(text)))
    typed = _WRAPPING.sub("", text)
    typed = typed[time.end() :] if (time := _TIME_PREFIX.match(typed)) else typed
    origin = (message.get("provenance") or {}).get("kind")
    found.add_prompt(typed, None if origin in (None, "external_user") else str(origin), _INJECTED)
