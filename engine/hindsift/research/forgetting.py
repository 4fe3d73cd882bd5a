"""Forgetting a session, and with it what the web's request log and cache hold of its searches."""

from hindsift.errors import NotFoundError
from hindsift.sessions.library import Library
from hindsift.sessions.records import Forgotten, OnProgress, SessionRef
from hindsift.web.search.request_log import ErasedSession, erase_requests


def forget(library: Library, ref: SessionRef, progress: OnProgress | None = None) -> Forgotten:
    """Blocks."""
    began_ms = _began_ms(library, ref)
    before = library.sessions(all=True)
    forgotten = library.forget(ref, progress)
    left = {session.ref for session in library.sessions(all=True)}
    gone = [forgotten.session, *(session for session in before if session.subagent and session.ref not in left)]
    erase_requests(
        library.home,
        [ErasedSession(one.ref, min(one.created_ms, began_ms or one.created_ms), one.updated_ms) for one in gone],
    )
    return forgotten


def _began_ms(library: Library, ref: SessionRef) -> int | None:
    """A trail is created only once its first search has ended."""
    try:
        return next((message.time_ms for message in library.transcript(ref)), None)
    except NotFoundError:  # an excluded session cannot be read, but can be forgotten
        return None
