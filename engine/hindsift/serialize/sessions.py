"""Sessions, hits and events as JSON."""

from datetime import UTC, datetime
from typing import TYPE_CHECKING

from hindsift.serialize import Json

if TYPE_CHECKING:
    from hindsift.sessions.grep.lines import Found
    from hindsift.sessions.grep.spills import SpillLine
    from hindsift.sessions.records import Message, Session


def moment(time_ms: int) -> str | None:
    return datetime.fromtimestamp(time_ms // 1000, UTC).isoformat() if time_ms else None


def of_session(session: "Session") -> Json:
    return {"session_id": session.session_id, "source": session.source, "title": session.title, "cwd": session.cwd}


def of_event(event: "Message") -> Json:
    shape = {
        "seq": event.seq,
        "type": event.kind,
        "text": event.text,
        "time": moment(event.time_ms),
        "citation": event.citation,
    }
    return shape | ({"tool": event.tool} if event.tool else {})


def of_spill_line(line: "SpillLine") -> Json:
    return {"line": line.number, "type": "spill", "text": line.text, "citation": line.citation}


def of_found(found: "Found") -> Json:
    return {
        "text": found.text,
        "citation": found.citation,
        "session_id": found.session.session_id,
        "seq": found.seq,
        "type": found.kind,
    }
