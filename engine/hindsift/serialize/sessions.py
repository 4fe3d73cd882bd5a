"""Sessions, hits and events as JSON."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from msgspec import to_builtins

from hindsift.serialize import Json
from hindsift.sessions.actions import changes_of

if TYPE_CHECKING:
    from hindsift.sessions.grep.lines import Found
    from hindsift.sessions.grep.spills import SpillLine
    from hindsift.sessions.records import Message, Session

_BRIEF_FIELDS = frozenset({"path", "to", "form", "name", "media_type", "web"})
_BRIEF_PATHS = 10


def moment(time_ms: int) -> str | None:
    return datetime.fromtimestamp(time_ms // 1000, UTC).isoformat() if time_ms else None


def of_session(session: "Session") -> Json:
    shape = {"session_id": session.session_id, "source": session.source, "title": session.title, "cwd": session.cwd}
    return shape | _given(project=session.project, branch=session.branch, machine=session.machine)


def of_event(event: "Message", brief: bool = False) -> Json:
    """`type` is its kind, and `event_type` what it does. `brief` leaves out fields that repeat its text or place."""
    shape = {
        "seq": event.seq,
        "type": event.kind,
        "text": event.text,
        "time": moment(event.time_ms),
        "citation": event.citation,
        "event_type": event.type,
    }
    action, outcome = to_builtins(event.action) or {}, to_builtins(event.outcome) or {}
    outcome.pop("original", None)  # a whole file, which `recover` gives
    if brief:
        paths = list({change.path: None for change in changes_of(event.action)})
        action = {name: value for name, value in action.items() if name in _BRIEF_FIELDS} | _given(
            paths=paths[:_BRIEF_PATHS]
        )
    else:
        shape |= _given(call_id=event.call_id, cwd=event.cwd, branch=event.branch)
    labels = _given(failed=event.failed, aside=event.aside, inherited=event.inherited)
    return shape | _given(tool=event.tool, action=action, outcome=outcome) | labels


def of_spill_line(line: "SpillLine") -> Json:
    return {"line": line.number, "type": "spill", "text": line.text, "citation": line.citation}


def of_found(found: "Found") -> Json:
    return {
        "text": found.text,
        "citation": found.citation,
        "session_id": found.session.session_id,
        "seq": found.seq,
        "type": found.kind,
        "time": moment(found.time_ms),
    }


def _given(**fields: object) -> Json:
    return {name: value for name, value in fields.items() if value}
