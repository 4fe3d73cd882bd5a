"""The MCP server as an agent meets it: python -m tests.benchmarks.serving [MEGABYTES...]"""

import asyncio
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from tests.benchmarks.histories import build
from tests.benchmarks.queries import query_mix
from tests.support.commands import mcp_tools
from tests.support.isolation import point_services_at, scratch_environment
from tests.support.loopback import Loopback


async def timed(work):
    start = time.perf_counter()
    await work
    return (time.perf_counter() - start) * 1000


def row(name, times):
    times = sorted(times)
    print(f"  {name:<44} median {statistics.median(times):7.1f} ms   p95 {times[int(len(times) * 0.95)]:7.1f} ms")


async def measure(folder, settings):
    settings.set(SHARED_PROJECTS["claude-code"], ["/home/dev/project-00"])
    starts, firsts = [], []
    for _ in range(5):
        start = time.perf_counter()
        async with mcp_tools(folder, "--agent", "claude-code") as call:
            await call.client.list_tools()
            starts.append((time.perf_counter() - start) * 1000)
            await asyncio.sleep(2)  # a model's turn
            firsts.append(await timed(call("session_search", query="connection pool")))
    row("process start to tools listed", starts)
    row("first session_search, 2 s later", firsts)
    queries = [query for group in query_mix().values() for query in group]
    for reach, projects in (("one project", ["/home/dev/project-00"]), ("all projects shared", ["*"])):
        settings.set(SHARED_PROJECTS["claude-code"], projects)
        async with mcp_tools(folder, "--agent", "claude-code") as call:
            hits = (await call("session_search", query=""))["hits"]
            row(f"session_search, {reach}", [await timed(call("session_search", query=query)) for query in queries])
            if projects != ["*"]:
                row("context_slice", [await timed(call("context_slice", citation=hit["citation"])) for hit in hits])
                row("context_query", [await timed(call("context_query", session=hit["citation"])) for hit in hits])
            row(
                f"context_grep, absent text, {reach}",
                [await timed(call("context_grep", pattern="zqxjk", all_sessions=True))],
            )


def main():
    for megabytes in map(int, sys.argv[1:] or ["100"]):
        history = build(megabytes)
        with tempfile.TemporaryDirectory() as folder, Loopback() as server:
            environment = scratch_environment(os.environ, Path(folder))
            os.environ.clear()
            os.environ.update(environment)
            point_services_at(environment["HINDSIFT_HOME"], server.url)
            with Library.open() as library:
                library.add_source(history)
                library.sync()
            print(f"{megabytes} MB of message text")
            asyncio.run(measure(folder, library.settings))


if __name__ == "__main__":
    main()
