"""Blocking work for coroutines."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def in_background(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> Future[T]:
    """Run on a daemon thread. An executor's threads are joined at exit, so a stalled call there blocks quitting."""
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work(*args, **kwargs))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="hindsift-background", daemon=True).start()
    return future


async def off_loop(work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Cancelling abandons the work, which runs to its end unobserved."""
    return await asyncio.wrap_future(in_background(work, *args, **kwargs))
