"""Runs the sidebar's searches off the Qt thread."""

import asyncio
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from hindsift.sessions.find import Filters, Hits, Sort, Within
from hindsift.system.threads import off_loop

if TYPE_CHECKING:
    from hindsift.sessions.library import Library

PAGE = 50


@dataclass(frozen=True, slots=True)
class SidebarQuery:
    text: str
    filters: Filters
    sort: Sort
    subagents: bool
    within: Within
    tools: bool
    workspace: str | None


async def search(
    library: "Library",
    request: SidebarQuery,
    limit: int,
    offset: int = 0,
    meaning: bool = False,
    on_partial: Callable[[Hits], None] | None = None,
) -> Hits:
    """Cancelling it stops the search itself, and no partial result arrives afterwards."""
    loop, over = asyncio.get_running_loop(), threading.Event()

    def deliver(hits: Hits) -> None:
        if on_partial and not over.is_set():
            on_partial(hits)

    def pass_on(hits: Hits) -> None:
        loop.call_soon_threadsafe(deliver, hits)

    try:
        return await off_loop(
            library.recall,
            request.text,
            limit,
            request.subagents,
            offset=offset,
            filters=request.filters,
            sort=request.sort,
            workspace=request.workspace,
            tools=request.tools,
            within=request.within,
            meaning=meaning,
            cancel=over,
            on_partial=pass_on if on_partial else None,
        )
    finally:
        over.set()
