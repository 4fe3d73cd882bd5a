"""The Cursor editor: every chat and each of its messages ("bubbles") as a JSON value in one large table."""

import json
import sqlite3
import time
from bisect import bisect
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from hindsift.sessions.actions import Action, Edit, Outcome, Write
from hindsift.sessions.sources import lines
from hindsift.sessions.sources.base import EventKind, Row, SessionFacts
from hindsift.sessions.sources.collector import MISSHAPEN, Collector, as_text, count_in, milliseconds, parsed
from hindsift.sessions.sources.database_memory import checksum
from hindsift.sessions.sources.databases import DatabaseFormat, Described, has_table, read_only
from hindsift.sessions.sources.patches import changes_between
from hindsift.sessions.sources.rewritten import Mark
from hindsift.sessions.sources.sidecars import path_of_uri, workspace_folder

_HUMAN = 1
_RECHECKED_BUBBLES = 3  # a row that is changed in place keeps its number, and only the last few still change
_WORKSPACES_KEPT_SECONDS = 60
# Ranges of keys are read from the index alone.
_KEYS_UNDER = "SELECT substr(key, length(?1) + 2), rowid FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';'"
_SESSION_OF_KEY = "CASE WHEN key GLOB 'bubbleId:*' THEN substr(key, 10, instr(substr(key, 10), ':') - 1) END"
_WORKSPACE_CHATS = "SELECT value FROM ItemTable WHERE key IN ('composer.composerData', 'composer.composerHeaders')"


class _Bubble(NamedTuple):
    id: str
    row: int
    withdrawn: bool = False


class Editor(DatabaseFormat):
    tables = ("cursorDiskKV", "composerHeaders")  # the account's tokens are in ItemTable
    folders = ("globalStorage",)

    def pick(self, names: list[str]) -> list[str]:
        return [name for name in names if name == "state.vscdb"]

    def holds_sessions(self, database: sqlite3.Connection) -> bool:
        return has_table(database, "cursorDiskKV")

    def list_sessions(self, database: sqlite3.Connection) -> list[tuple[str, object]]:
        return database.execute(_KEYS_UNDER, ["composerData"]).fetchall()

    def message_table(self, database: sqlite3.Connection) -> tuple[str, str]:
        return "cursorDiskKV", _SESSION_OF_KEY

    def describe(self, database: sqlite3.Connection, session_id: str) -> Described | None:
        chat = _decoded(_value(database, f"composerData:{session_id}"))
        bubbles = _bubbles(database, session_id, chat)
        if not (bubbles or chat.get("conversation")):
            return None
        chat = chat | _header(database, session_id)
        parent = (chat.get("subagentInfo") or {}).get("parentComposerId")
        times = milliseconds(chat.get("createdAt")), milliseconds(chat.get("lastUpdatedAt"))
        facts = SessionFacts(session_id, chat.get("name"), _folder(database, session_id, chat), *times, parent)
        facts.subagent, facts.archived = bool(parent), bool(chat.get("isArchived"))
        children = [str(child) for name in ("subComposerIds", "subagentComposerIds") for child in chat.get(name) or ()]
        return Described(facts, (_mark(database, bubbles), checksum(chat.get("conversation"))), children)

    def read_session(self, found: Collector, database: sqlite3.Connection) -> None:
        self.read_changes(found, database, None)

    def read_changes(self, found: Collector, database: sqlite3.Connection, mark: Mark | None) -> tuple[bool, Mark]:
        """Reads only the new bubbles while the earlier ones stand."""
        chat = _decoded(_value(database, f"composerData:{found.facts.id}"))
        bubbles = _bubbles(database, found.facts.id, chat)
        new_mark = _mark(database, bubbles)
        start = mark[0] if mark and mark == _mark(database, bubbles[: mark[0]]) else 0
        for bubble in bubbles[:start][-1:]:  # the session is no older than it was
            with suppress(*MISSHAPEN):
                found.note_time(_time_of(_decoded(_value(database, f"bubbleId:{found.facts.id}:{bubble.id}"))))
        for seq, bubble in enumerate(bubbles[start:], start):
            with found.record():
                found.withdrawn = bubble.withdrawn
                if value := _value(database, f"bubbleId:{found.facts.id}:{bubble.id}"):
                    _read_bubble(found, database, seq, _decoded(value) | {"bubbleId": bubble.id})
        for seq, inline in enumerate(() if bubbles else chat.get("conversation") or ()):  # as older releases have it
            with found.record():
                _read_bubble(found, database, seq, inline)
        return start > 0, new_mark


def _value(database: sqlite3.Connection, key: str) -> bytes:
    rows = database.execute("SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE key = ?", [key]).fetchall()
    return (rows[0][0] if rows else None) or b""


def _decoded(value: bytes) -> Row:
    try:
        return dict(lines.decode(value))
    except ValueError:
        return dict(json.loads(value.decode(errors="replace"), strict=False))  # it may hold raw control characters


def _header(database: sqlite3.Connection, session_id: str) -> Row:
    """Newer releases keep the title, the workspace and the parent in a table of their own."""
    query = "SELECT CAST(value AS BLOB) FROM composerHeaders WHERE composerId = ?"
    with suppress(sqlite3.OperationalError, *MISSHAPEN):
        return _decoded(database.execute(query, [session_id]).fetchall()[0][0])
    return {}


def _bubbles(database: sqlite3.Connection, session_id: str, chat: Row) -> list[_Bubble]:
    """In order. One that the chat does not list was rewound past, unless it is newer than the list."""
    rows = dict(database.execute(_KEYS_UNDER, [f"bubbleId:{session_id}"]).fetchall())
    names = [header.get("bubbleId") for header in chat.get("fullConversationHeadersOnly") or ()]
    listed = [_Bubble(name, rows.pop(name)) for name in names if name in rows]
    if not rows:
        return listed
    [(listed_at,)] = database.execute("SELECT rowid FROM cursorDiskKV WHERE key = ?", [f"composerData:{session_id}"])
    written = list(accumulate((bubble.row for bubble in listed), max))
    others = [_Bubble(name, row, withdrawn=bool(listed) and row < listed_at) for name, row in rows.items()]
    placed = [(at, True, bubble.row, bubble) for at, bubble in enumerate(listed)]
    placed += [(bisect(written, bubble.row), False, bubble.row, bubble) for bubble in others]
    return [bubble for *_, bubble in sorted(placed)]


def _mark(database: sqlite3.Connection, bubbles: list[_Bubble]) -> Mark:
    query = "SELECT CAST(value AS BLOB) FROM cursorDiskKV WHERE rowid = ?"
    last = [row[0] for each in bubbles[-_RECHECKED_BUBBLES:] for row in database.execute(query, [each.row]).fetchall()]
    return [len(bubbles), checksum(list(map(tuple, bubbles))), checksum(b"".join(filter(None, last)))]


def _folder(database: sqlite3.Connection, session_id: str, chat: Row) -> str | None:
    if folder := path_of_uri((chat.get("workspaceIdentifier") or {}).get("uri")):
        return folder
    user = Path(database.execute("PRAGMA database_list").fetchall()[0][2]).parent.parent
    return _folders_by_chat(user, time.monotonic() // _WORKSPACES_KEPT_SECONDS).get(session_id)


@lru_cache(maxsize=4)
def _folders_by_chat(user: Path, _period: float) -> dict[str, str | None]:
    """Older chats are listed only by their workspace's own database."""
    folders: dict[str, str | None] = {}
    for path in user.glob("workspaceStorage/*/state.vscdb"):
        with suppress(OSError, sqlite3.Error, *MISSHAPEN), read_only(path, ["ItemTable"]) as workspace:
            for (value,) in workspace.execute(_WORKSPACE_CHATS).fetchall():
                chats = [chat["composerId"] for chat in json.loads(value).get("allComposers", ())]
                folders |= dict.fromkeys(chats, workspace_folder(path.parent))
    return folders


def _time_of(bubble: Row) -> object:
    return bubble.get("createdAt") or bubble.get("timestamp")


def _read_bubble(found: Collector, database: sqlite3.Connection, seq: int, bubble: Row) -> None:
    found.begin(seq, _time_of(bubble), found.unique(bubble.get("bubbleId")))
    text = bubble.get("text") or bubble.get("rawText") or ""
    if bubble["type"] == _HUMAN:
        found.add_prompt(text, "system" if bubble.get("isSimulatedMsg") else None)
        return
    found.add(EventKind.REASONING, (bubble.get("thinking") or {}).get("text") or "")
    found.add(EventKind.REASONING if bubble.get("isThought") else EventKind.ASSISTANT, text)
    if (call := bubble.get("toolFormerData") or {}).get("name"):
        _read_call(found, database, call)


def _read_call(found: Collector, database: sqlite3.Connection, call: Row) -> None:
    call_id, arguments = (
        call.get("toolCallId") or found.identity,
        parsed(call.get("rawArgs")) or parsed(call.get("params")),
    )
    result, error, status = parsed(call.get("result") or ""), parsed(call.get("error") or ""), call.get("status")
    details = result if isinstance(result, dict) else {}
    found.add_call(call_id, call["name"], arguments or {}, _stored_edit(database, parsed(call.get("params")), details))
    if status in ("loading", "pending", "running"):
        return
    # No one field says whether it went well.
    verdict = (call.get("additionalData") or {}).get("status")
    refused = bool(details.get("rejected")) or verdict == "rejected" or call.get("userDecision") == "rejected"
    exit_status = count_in(details.get("exitCode", details.get("exitCodeV2")))
    failed = refused or bool(exit_status) or verdict == "error" or status in ("error", "cancelled")
    reason = error.get("clientVisibleErrorMessage") if isinstance(error, dict) else error
    shown = "" if "afterContentId" in details else details.get("output", details.get("contents", result))
    found.add_result(call_id, as_text(shown or reason or ""), Outcome(failed, refused, exit_status))


def _stored_edit(database: sqlite3.Connection, parameters: Any, result: Row) -> Action | None:
    """Newer releases record an edit as the file before and the file after."""
    keys = [str(result.get(name)) for name in ("beforeContentId", "afterContentId")]
    if "afterContentId" not in result or not isinstance(parameters, dict):
        return None
    path = as_text(parameters.get("relativeWorkspacePath") or parameters.get("path") or "")
    before, after = (_value(database, key).decode(errors="replace") for key in keys)
    if not (path and after):
        return None
    return Edit(tuple(changes_between(path, before, after))) if before else Write(path, after)
