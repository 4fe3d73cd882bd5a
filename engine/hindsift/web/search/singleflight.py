"""Identical work that is asked for twice at once is done once."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

T = TypeVar("T")


async def cancel_all(tasks: Iterable["asyncio.Task[Any]"]) -> None:
    """Cancel, and wait until they have closed what they opened."""
    abandoned = list(tasks)
    for task in abandoned:
        # Nobody is left to hear of a failure, even one that has already come, so asyncio must not report it.
        task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        if not task.cancelling():  # a second cancel would cut its tidying short
            task.cancel()
    if running := [task for task in abandoned if not task.done()]:
        await asyncio.wait(running)


@dataclass
class _SharedCall(Generic[T]):
    task: asyncio.Task[T]
    callers: int = 0


class SingleFlight(Generic[T]):
    """The work is cancelled when its last caller is."""

    def __init__(self) -> None:
        self._in_flight: dict[Hashable, _SharedCall[T]] = {}
        self._unfinished: set[asyncio.Task[T]] = set()  # with those that are cancelled and still tidying up

    async def share(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        shared = self._in_flight.get(key)
        if shared is None or shared.task.done():
            shared = self._in_flight[key] = _SharedCall(asyncio.create_task(work()))
            self._unfinished.add(shared.task)
            shared.task.add_done_callback(self._unfinished.discard)
        shared.callers += 1
        try:
            await asyncio.wait([shared.task])
            return shared.task.result()
        finally:
            shared.callers -= 1
            if not shared.callers:
                if self._in_flight.get(key) is shared:
                    del self._in_flight[key]
                await cancel_all([shared.task])

    async def aclose(self) -> None:
        await cancel_all(self._unfinished)
