"""Forgetting a session, and with it what the web's request log and cache hold of its searches."""

from hindsift.sessions.library import Library
from hindsift.sessions.records import Forgotten, OnProgress, SessionRef
from hindsift.web.search.request_log import ErasedSession, erase_requests


def forget(library: Library, ref: SessionRef, progress: OnProgress | None = None) -> Forgotten:
    """Blocks."""
    before = library.sessions(all=True)
    forgotten = library.forget(ref, progress)
    left = {session.ref for session in library.sessions(all=True)}
    gone = [forgotten.session, *(session for session in before if session.subagent and session.ref not in left)]
    erase_requests(library.home, [ErasedSession(one.ref, one.created_ms, one.updated_ms) for one in gone])
    return forgotten
