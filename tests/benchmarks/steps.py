"""Indexing and searching tool output, beside ripgrep and agentsview.

python -m tests.benchmarks.steps [--programs FOLDER] real 1000 4000

`real` is the real sessions of ../shared/data/recall; a number is that many megabytes from heavy_history.py.
"""

import argparse
import asyncio
import os
import random
import re
import resource
import runpy
import statistics
import sys
import tempfile
import time
from itertools import islice, pairwise
from pathlib import Path

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from hindsift.sessions.grep.matcher import matcher
from tests.benchmarks.peers import open_agentsview, open_ripgrep, run, size_of, timed
from tests.support.commands import mcp_tools
from tests.support.isolation import scratch_environment
from tests.support.shared import DATA

QUERIES_OF_A_KIND = 15
MOST_SESSIONS_OF_A_RARE_STRING = 3


def histories(names, scratch):
    for name in names:
        if name == "real":
            for home, _ in runpy.run_path(str(DATA / "recall/score.py"))["libraries"]("coding", scratch):
                yield name, home / ".claude"
        else:
            run(sys.executable, DATA / "heavy_history.py", scratch / name, name)
            yield f"{name} MB", scratch / name / ".claude"


def strings(library, chance):
    """Rare identifiers, and absent ones made of the halves of two others, which are hard for an index."""
    names = set()
    for session in chance.sample(library.sessions(), 40):
        for event in islice(library.events(session, ["tool_result"]), 40):
            names.update(re.findall(r"[A-Za-z]\w{11,30}", event.text[:4000]))
    names = chance.sample(sorted(names), len(names))

    def first(candidates, wanted):
        found = (name for name in candidates if len(library.find(name, 5, tools=True)) in wanted)
        return list(islice(found, QUERIES_OF_A_KIND))

    joined = (one[: len(one) // 2] + other[len(other) // 2 :] for one, other in pairwise(names))
    return first(names, range(1, MOST_SESSIONS_OF_A_RARE_STRING + 1)) + first(joined, [0])


def row(label, seconds):
    print(f"  {label:<38} median {statistics.median(seconds) * 1000:7.1f} ms   slowest {max(seconds) * 1000:7.1f} ms")


async def through_mcp(folder, queries):
    async with mcp_tools(folder, "--agent", "claude-code") as call:
        seconds = []
        for query in ["warming up", *queries]:
            begun = time.perf_counter()
            await call("context_grep", pattern=query, all_sessions=True)
            seconds.append(time.perf_counter() - begun)
    return seconds[1:]


def measure(history, folder, programs):
    chance, logs = random.Random(1), size_of(history)
    with Library.open() as library:
        library.settings.set(SHARED_PROJECTS["claude-code"], ["*"])
        library.add_source(history)
        begun, reports = time.perf_counter(), {}
        library.sync(lambda progress: reports.update({progress.stage: time.perf_counter() - begun}))
        print(f"  searchable after {reports['reading']:.1f} s; indexed after {time.perf_counter() - begun:.1f} s")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"  {logs / 1e6:.0f} MB of logs; state {size_of(library.home) / logs:.0%} of that; peak so far {peak} MB")
        queries = strings(library, chance)
        row("find(tools=True)", [timed(lambda query=query: library.find(query, tools=True)) for query in queries])
        row("grep", [timed(lambda query=query: list(library.grep(matcher(query)))) for query in queries])
        longest = max(library.sessions(), key=lambda session: session.step_count)
        cited = chance.sample([event.citation for event in library.events(longest)], 100)
        row(
            f"an event and 10 neighbours of {longest.step_count}",
            [timed(lambda c=c: library.around(c, 5, 5)) for c in cited],
        )
    row("context_grep, through MCP", asyncio.run(through_mcp(folder, queries)))
    with open_ripgrep(history, folder, programs) as ripgrep:
        for label, search in ripgrep.searches.items():
            search("warming up")
            row(label, [timed(lambda query=query, search=search: search(query)) for query in queries[::3]])
    if programs:
        with open_agentsview(history, folder / "agentsview", programs) as agentsview:
            print(f"  agentsview indexed after {agentsview.index_seconds:.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="+")
    parser.add_argument("--programs", type=Path, help="the folder that holds agentsview")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, history in histories(options.histories, Path(scratch)):
            print(name)
            with tempfile.TemporaryDirectory() as folder:
                environment = scratch_environment(os.environ, Path(folder))
                os.environ.clear()
                os.environ.update(environment)
                measure(history, Path(folder), options.programs)


if __name__ == "__main__":
    main()
