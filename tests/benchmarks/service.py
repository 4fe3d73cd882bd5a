"""The service: whole commands beside other tools, memory with many clients, and its cost at rest.

python -m tests.benchmarks.service                              # 100 MB; with HINDSIFT_TEST_MODELS, the models too
python -m tests.benchmarks.service --programs PEERS/bin         # with ai-session-search; see peers.py; Linux only
python -m tests.benchmarks.service --home FOLDER --parts rest   # a state folder that is kept between runs
"""

import argparse
import asyncio
import os
import sys
import tempfile
import time
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path

import psutil

from hindsift import Library
from hindsift.agents.options import ALL, SHARED_PROJECTS
from hindsift.service import control
from hindsift.settings.store import Settings
from tests.benchmarks import histories
from tests.benchmarks.finding import row, spread
from tests.benchmarks.peers import PEERS, run
from tests.benchmarks.queries import query_mix
from tests.benchmarks.recall_speed import add_random_vectors
from tests.support.commands import mcp_tools
from tests.support.isolation import scratch_environment
from tests.support.libraries import eventually
from tests.support.models import MODELS_FOLDER, link_models
from tests.support.services import service_of, services_allowed

PARTS = ("rest", "find", "recall", "clients")
QUESTIONS = (
    "how did we make the database queries faster",
    "that time the build failed on windows",
    "advice about sleeping better",
    "a recipe for dinner with few things at home",
    "怎么给老板写请假邮件",
    "which library did we pick for drawing charts",
    "explaining recursion to a child",
    "the trip that we planned for the spring",
)
REST_SECONDS, AGENTS = 30, 5


def command(*words):
    return lambda query: run(Path(sys.executable).with_name("hindsift"), *words, "--", query, allowed=(0, 1))


def race(searches, queries):
    """Each query goes to every tool in turn, so that all meet the same disturbances."""
    times = {label: [] for label in searches}
    for query in ("warm up the tools", *queries):
        for label, search in searches.items():
            begun = time.perf_counter()
            search(query)
            times[label].append((time.perf_counter() - begun) * 1000)
    for label, taken in times.items():
        row(label, spread(taken[1:]))


def megabytes(process):
    """Resident, and with the pages that processes share divided among them."""
    memory = process.memory_full_info()
    return round(memory.rss / 1e6), round(getattr(memory, "pss", memory.uss) / 1e6)


def measure_rest(service):
    time.sleep(8)
    before = sum(service.cpu_times()[:4])
    time.sleep(REST_SECONDS)
    share = (sum(service.cpu_times()[:4]) - before) / REST_SECONDS
    row("the service at rest", f"{share:.2%} of a core, {megabytes(service)[0]} MB resident")


def measure_find(history, scratch, programs):
    searches = {"hindsift find": command("find"), "python -c pass": lambda _: run(sys.executable, "-c", "pass")}
    with ExitStack() as stack:
        for name in ("ripgrep", "aise") if programs else ("ripgrep",):
            (scratch / name).mkdir()
            searches |= stack.enter_context(PEERS[name](history, scratch / name, programs)).searches
        race(searches, list(dict.fromkeys(query for kind in query_mix().values() for query in kind))[::6])


async def measure_clients(home, service):
    Settings(home).set(SHARED_PROJECTS["claude-code"], [ALL])
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    with psutil.Popen([sys.executable, "-m", "hindsift_desktop.main"], env=environment) as window:
        try:
            async with AsyncExitStack() as stack:
                for question in QUESTIONS[:AGENTS]:
                    call = await stack.enter_async_context(mcp_tools(home, "--agent", "claude-code"))
                    hit = (await call("session_search", query=question))["hits"][0]
                    await call("context_slice", citation=hit["citation"])
                    await call("context_grep", pattern="recursion", all_sessions=True, limit=5)
                eventually(lambda: control.status(home).clients == AGENTS + 1)
                agents = [child for child in psutil.Process().children() if "mcp" in child.cmdline()]
                for label, processes in {
                    "the service": [service],
                    "the window": [window],
                    "one agent": agents[:1],
                    f"all, with {len(agents)} agents": [service, window, *agents],
                }.items():
                    resident, divided = map(sum, zip(*map(megabytes, processes), strict=True))
                    row(label, f"{divided} MB with shared pages divided; {resident} MB resident")
        finally:
            window.terminate()


def measure(options, scratch):
    home, history = Path(os.environ["HINDSIFT_HOME"]), histories.build(options.megabytes)
    with Library.open(home) as library:
        library.add_source(history)
        library.sync()
    if MODELS_FOLDER and not (home / "models").exists():
        add_random_vectors(home)
        link_models(home)
    control.keep(Settings(home))
    service = service_of(home)
    if "rest" in options.parts:
        measure_rest(service)
    if "find" in options.parts:
        measure_find(history, scratch, options.programs)
    if "recall" in options.parts:
        race({"hindsift recall": command("recall"), "    --no-meaning": command("recall", "--no-meaning")}, QUESTIONS)
    if "clients" in options.parts:
        asyncio.run(measure_clients(home, service))
    control.stop(home)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=100, help="of message text")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--programs", type=Path, help="the folder that holds aise. Run with loopback only")
    parser.add_argument("--home", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="hindsift-benchmark-") as scratch:
        environment = scratch_environment(os.environ, Path(scratch)) | {"PYTHONPATH": ""}
        os.environ.clear()
        os.environ.update(environment | ({"HINDSIFT_HOME": str(options.home.absolute())} if options.home else {}))
        with services_allowed():
            measure(options, Path(scratch))


if __name__ == "__main__":
    main()
