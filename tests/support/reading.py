"""Read sources without a library."""

from pathlib import Path

from hindsift.sessions.sources import detect
from hindsift.sessions.sources.base import SPOKEN, ReadRules

FIXTURES = Path(__file__).parents[1] / "fixtures"


def gather(chunks, sessions=None):
    """Session id to (facts, events)."""
    sessions = {} if sessions is None else sessions
    for chunk in chunks:
        earlier = [] if chunk.restart else sessions[chunk.session.id][1]
        sessions[chunk.session.id] = (chunk.session, earlier + chunk.events)
        for first, last in chunk.withdrawals:
            for event in sessions[chunk.session.id][1]:
                event.withdrawn |= first <= event.seq <= last
    return sessions


def sessions_in(path, rules=None):
    return gather(
        chunk
        for format_, root in detect(path)
        for log in format_.logs(root)
        for chunk in format_.read(log.path, rules or ReadRules())
    )


def spoken(path, rules=None):
    """What was said in the only session there, and not withdrawn."""
    [(_, events)] = sessions_in(path, rules).values()
    return [event.text for event in events if event.kind in SPOKEN and not event.withdrawn]
