"""Deep search on six mock providers, on the window's event loop: latency, pacing, and growth over many searches.

python -m tests.benchmarks.deep_search [SEARCHES]
"""

import asyncio
import gc
import multiprocessing
import os
import runpy
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import qasync
from PySide6.QtCore import QCoreApplication

from hindsift.settings.store import Settings
from hindsift.web import PROVIDERS, Web, options
from tests.support.isolation import CHILD_SITE, point_services_at, scratch_environment
from tests.support.loopback import Loopback
from tests.support.providers import MOCK_DELAYS, MOCK_QUERIES, serve_mock_providers, unpaced

ROUNDS = 20


def _serve(pipe, delays):
    with Loopback() as server:
        due = serve_mock_providers(server, delays)
        pipe.send(server.url)
        while pipe.recv():
            pipe.send(due)
            for times in (*due.values(), server.requests):
                times.clear()


@contextmanager
def providers_in_a_process(delays):
    """Settings that use the mock providers, and a function that gives the times of their replies since its last call.

    In a process of their own they share no interpreter lock, sockets or memory with what is measured.
    """
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs, delays), daemon=True)
    process.start()

    def reply_times():
        ours.send(True)
        return ours.recv()

    with tempfile.TemporaryDirectory() as home:
        point_services_at(home, ours.recv())
        settings = Settings(home)
        settings.set(options.DEEP_PROVIDERS, list(delays))
        unpaced(settings, *delays)
        try:
            yield settings, reply_times
        finally:
            ours.send(False)
            process.join()


def queries(turn):
    return [f"{query} {turn}" for query in MOCK_QUERIES]


async def search_until_only_the_hanging_one_is_left(web, turn):
    """When the first result and the list fused from every reply were handed over, and how long cancelling took."""
    times, complete = {}, asyncio.Event()

    def on_update(fused):
        if fused.results:
            times.setdefault("first", time.time())
        if len(fused.outcomes) == len(MOCK_DELAYS) - 1:
            times.setdefault("last", time.time())
            complete.set()

    search = asyncio.create_task(web.search(queries(turn), deep=True, on_update=on_update))
    await complete.wait()
    cancelled = time.time()
    search.cancel()
    with suppress(asyncio.CancelledError):
        await search
    return times["first"], times["last"], time.time() - cancelled


async def latency():
    rows = []
    with providers_in_a_process(MOCK_DELAYS) as (settings, reply_times):
        async with Web(settings) as web:
            for turn in range(ROUNDS + 1):
                started = time.time()
                first, last, cancelling = await search_until_only_the_hanging_one_is_left(web, turn)
                replies = [at for times in reply_times().values() for at in times if at < last + 60]
                sent = min(replies) - min(MOCK_DELAYS.values())
                rows.append((sent - started, first - min(replies), last - max(replies), cancelling))
    labels = ("search to first request", "first reply to first result", "last reply to fused list", "cancelling")
    for label, (cold, *warm) in zip(labels, zip(*rows, strict=True), strict=True):
        figures = f"median {statistics.median(warm) * 1000:.1f} ms, worst {max(warm) * 1000:.1f} ms"
        print(f"{label:32}{figures}; first search {cold * 1000:.0f} ms")


async def pacing(per_second=10, burst=4):
    """Three clients on one state folder, which is all that separate processes share."""
    with providers_in_a_process(dict.fromkeys(MOCK_DELAYS, 0)) as (settings, reply_times):
        for name in MOCK_DELAYS:
            settings.set(PROVIDERS[name].per_minute, per_second * 60.0)
            settings.set(PROVIDERS[name].burst_size, burst)
        async with Web(settings) as one, Web(settings) as two, Web(settings) as three:
            started = time.time()
            await asyncio.gather(
                *(web.search(queries(turn), deep=True) for turn, web in enumerate([one, two, three] * 2))
            )
        arrivals = [sorted(times) for times in reply_times().values()]
    excess = sum(n > burst + (at - started) * per_second for times in arrivals for n, at in enumerate(times, 1))
    rate = max((len(times) - burst) / (times[-1] - started) for times in arrivals)
    total = sum(map(len, arrivals))
    print(f"{'pacing':32}{excess} of {total} requests early; {rate:.1f} a second against a limit of {per_second}")


async def growth(searches):
    def usage():
        gc.collect()
        process = psutil.Process()
        return len(process.net_connections()), process.memory_info().rss / 1e6, process.num_threads()

    # The hanging provider's replies come too late to be read, but in time for its server to free its threads.
    delays = {name: 0 if delay < 60 else 5 for name, delay in MOCK_DELAYS.items()}
    with providers_in_a_process(delays) as (settings, reply_times):
        async with Web(settings) as web:
            readings, spent = [], time.process_time()
            for turn in range(1, searches + 1):
                await search_until_only_the_hanging_one_is_left(web, turn)
                reply_times()
                if turn in (searches // 10, searches // 2, searches):
                    readings.append(usage())
            spent = time.process_time() - spent
    for label, values in zip(("sockets", "memory, MB", "threads"), zip(*readings, strict=True), strict=True):
        print(
            f"{label:32}{' → '.join(f'{value:.4g}' for value in values)} after 10%, 50% and all of {searches} searches"
        )
    print(
        f"{'processor time':32}{spent / searches * 1000:.0f} ms a search of {len(MOCK_QUERIES) * len(delays)} requests"
    )


async def main(searches):
    await latency()
    await pacing()
    await growth(searches)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        environment = scratch_environment(os.environ, Path(scratch))
        os.environ.clear()
        os.environ.update(environment)
        runpy.run_path(str(CHILD_SITE / "sitecustomize.py"))
        with qasync.QEventLoop(QCoreApplication([])) as loop:
            loop.run_until_complete(main(int(sys.argv[1]) if sys.argv[1:] else 1000))
