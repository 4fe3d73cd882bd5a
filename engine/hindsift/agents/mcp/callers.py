"""Which session is calling. No agent says, but each logs a tool call before making it."""

import json
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hindsift.errors import HindsiftError
from hindsift.sessions.library import Library
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.records import Session
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import TOOLS, Event, EventKind, ReadRules

ACTIVE_MS = 10 * 60_000
LATEST_SESSIONS = 200  # among which the caller is looked for
_CLOCK_SLACK_MS = 2 * 60_000
_WATCHED_SESSIONS = 16
_RULES = ReadRules(kinds=TOOLS | {EventKind.USER})
_TIMEOUT_SECONDS = 5.0


class LoggedCall(NamedTuple):
    """As the agent sent it, and so as its log has it."""

    tool: str
    arguments: Mapping[str, object]


CALL: ContextVar[LoggedCall] = ContextVar("call")  # the one being answered


@dataclass
class _Tail:
    stamp: object = None
    cursor: str | None = None
    unanswered: list[Event] = field(default_factory=list)


class Callers:
    def __init__(self, library: Library, agent: str) -> None:
        self._library, self._agent = library, agent
        self._own = library.scoped(Scope(frozenset({agent})))
        self._lock = threading.Lock()
        self._tails: dict[Path, _Tail] = {}
        self._recent: tuple[int, list[tuple[Session, Path]]] = (-1, [])
        self._looked_in_vain = -_TIMEOUT_SECONDS

    def waiting_for(self, call: LoggedCall, insist: bool) -> list[Session]:
        """The recent sessions that are waiting for this very call. Usually there is just one."""
        with self._lock:
            waiting = self._waiting(call)
            # A session's first call can come before the library has met the session.
            if not waiting and insist and time.monotonic() - self._looked_in_vain > _TIMEOUT_SECONDS:
                self._library.discover()
                self._library.catch_up(2)
                if not (waiting := self._waiting(call)):
                    self._looked_in_vain = time.monotonic()
        return waiting

    def active(self) -> list[Session]:
        """Those that could be calling, in whichever project."""
        return list(filter(is_active, self._own.sessions(all=True, limit=LATEST_SESSIONS)))

    def _waiting(self, call: LoggedCall) -> list[Session]:
        if self._recent[0] != (revision := self._library.revision()):
            # One that is dated in the future may be calling too, but must not crowd out the others.
            recent = (each for each in self._own.sessions(all=True, limit=LATEST_SESSIONS) if age_ms(each) < ACTIVE_MS)
            sessions = sorted(recent, key=lambda session: abs(age_ms(session)))[:_WATCHED_SESSIONS]
            logs = [(session, path) for session in sessions if (path := self._own.log_path(session))]
            self._recent = (revision, logs)
            self._tails = {path: self._tails.get(path, _Tail()) for _, path in logs}
        return [
            session
            for session, path in self._recent[1]
            if any(_is_call(event, *call) for event in self._unanswered(session, path))
        ]

    def _unanswered(self, session: Session, path: Path) -> list[Event]:
        tail = self._tails[path]
        with suppress(OSError, HindsiftError):
            # A database's changes are in its journal, which its format knows to look at.
            if (stamp := (session.session_id, *FORMATS[self._agent].logs(path))) != tail.stamp:
                tail.stamp = stamp
                for chunk in FORMATS[self._agent].read(path, _RULES, tail.cursor, only=session.session_id):
                    tail.cursor = chunk.cursor
                    tail.unanswered = _still_open([] if chunk.restart else tail.unanswered, chunk.events)
        return tail.unanswered


def age_ms(session: Session) -> float:
    return time.time() * 1000 - session.updated_ms


def is_active(session: Session) -> bool:
    return not is_in_future(session) and age_ms(session) < ACTIVE_MS


def is_in_future(session: Session) -> bool:
    """A wrong clock dated it, so nothing is known of when it was active."""
    return age_ms(session) < -_CLOCK_SLACK_MS


def _still_open(calls: list[Event], events: list[Event]) -> list[Event]:
    for event in events:
        if event.kind == EventKind.USER:
            calls = []
        elif event.kind == EventKind.TOOL_CALL:
            calls = [*calls[-31:], event]
        else:
            calls = [call for call in calls if call.call_id != event.call_id]
    return calls


def _is_call(event: Event, tool: str, arguments: Mapping[str, object]) -> bool:
    logged = event.arguments
    if isinstance(logged, str):
        return is_own_tool(event.tool) and _script_calls(logged, tool, arguments)
    if not isinstance(logged, dict) or (event.tool != tool and not event.tool.endswith((f"_{tool}", f".{tool}"))):
        return False
    # dsh's own web_search logs a list of queries, and asks for each alone.
    if event.tool == tool == "web_search" and isinstance(logged.get("queries"), list):
        return arguments.get("query") in logged["queries"]
    return logged == arguments


def _script_calls(script: str, tool: str, arguments: Mapping[str, object]) -> bool:
    """Codex logs only the script before its calls are made. It must name the tool and spell out each text."""
    texts = [value for value in arguments.values() if isinstance(value, str)]
    spelled = all(text in script or json.dumps(text, ensure_ascii=False) in script for text in texts)
    return spelled and f"__{tool}(" in script
