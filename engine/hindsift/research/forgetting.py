"""Forgetting a session, and with it what the web's request log and cache hold of its searches."""

from itertools import pairwise

from hindsift.errors import NotFoundError
from hindsift.sessions.library import Library
from hindsift.sessions.records import Forgotten, OnProgress, SessionRef
from hindsift.web.search.request_log import erase_searches

_ASKING = ("user", "tool_call")
_AGENT_TOOLS = ("web_search", "deep_search", "web_summarize")
_TRAIL_ENTRIES = ("search", "results")


def forget(library: Library, ref: SessionRef, progress: OnProgress | None = None) -> Forgotten:
    """Blocks. A provider rewords a query, so a search's requests are known by when they were sent."""
    periods = _searching_periods(library, ref)
    if periods:
        erase_searches(library.home, periods)
    return library.forget(ref, progress)


def _searching_periods(library: Library, ref: SessionRef) -> list[tuple[float, float]]:
    try:
        steps = [
            (event.kind in _ASKING, event.time_ms)
            for event in library.events(ref)
            if event.tool in _TRAIL_ENTRIES or event.tool.endswith(_AGENT_TOOLS)
        ]
    except NotFoundError:  # an excluded session cannot be read, but can be forgotten
        return []
    return [(start / 1000, (end + 1) / 1000) for (_, start), (asks, end) in pairwise(steps) if not asks]
