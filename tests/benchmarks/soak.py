"""Mixed actions on the real window while logs change, with commands and an MCP server beside it.

xvfb-run -a python -m tests.benchmarks.soak [ACTIONS] [--seed N] [--service]

It fails on any error, Qt warning or wrong result, and if memory, threads or handles grow after the warm-up.
"""

import argparse
import asyncio
import gc
import json
import random
import re
import sys
import time
from contextlib import nullcontext, suppress
from pathlib import Path

import psutil

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from tests.benchmarks import histories
from tests.benchmarks.stress import site
from tests.benchmarks.stress.scratch import run_in_window, scratch_user
from tests.support.commands import hindsift, mcp_tools
from tests.support.services import services_allowed

HISTORY_MEGABYTES, SAMPLES, ACTIONS_TO_A_CALL = 10, 10, 100
# How far the end of the run may be above its middle: a share of the figure, and an amount.
SLACK = {"MB": (0.08, 8), "threads": (0, 4), "handles": (0, 12), "Qt objects": (0.1, 0), "k objects": (0.1, 0)}
# Chromium's and the platform's remarks about a machine without a GPU, a bus or a window manager.
NOT_OURS = re.compile(r"^\[\d+:\d+:|plugin does not support|[Vv]ulkan|libEGL|GPU|GLX|^Sandboxing|^$")


async def use_window(window, options):
    from PySide6.QtCore import QObject

    from tests.benchmarks.stress.user import User

    user = User(window, Path(options.folder), options.site, options.seed)
    await user.begin()
    for done in range(1, options.actions + 1):
        await user.act()
        report = {"done": done}
        if done % (options.actions // SAMPLES) == 0:
            await user.search_web()  # every sample is of a like moment
            await user.read_page()
            await user.find_and_land()
            await asyncio.sleep(0.5)
            report |= {"Qt objects": len(window.findChildren(QObject)), "k objects": len(gc.get_objects()) // 1000}
        print(json.dumps(report), flush=True)
    await asyncio.to_thread(sys.stdin.readline)  # until the last sample is taken


async def use_other_doors(call, server, chance):
    number = chance.randrange(300)
    needle, page = histories.needle(number), number % site.PAGES
    claim, url = site.fact(page), site.page_url(server.url, page)
    (hit,) = (await call("session_search", query=needle))["hits"]
    assert needle in (await call("context_slice", citation=hit["citation"], before=0, after=0))["events"][0]["text"]
    assert len((await call("web_search", query=f"marina {number}"))["results"]) == 6
    assert (await call("deep_verify", claims=[{"claim": claim, "url": url}]))["verdicts"][0]["status"] == "supported"
    if chance.random() < 0.3:
        command = chance.choice([("find", needle), ("show", hit["citation"]), ("status",), ("web", needle)])
        ran = await asyncio.to_thread(hindsift, *command, "--json")
        assert ran.status == 0 and (command == ("status",) or needle in ran.out), ran
    call.replies.clear()
    server.requests.clear()


def footprints(window):
    """What each part holds now. Memory leaves out mapped files, whose share changes as other programs come and go."""
    figures = {}
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            line = " ".join(process.cmdline())
            signs = {"indexer": "worker", "service": "service run", "web engine": "QtWebEngine", "MCP": "hindsift mcp"}
            part = "window" if process.pid == window else next((p for p, sign in signs.items() if sign in line), None)
            handles = process.num_handles() if sys.platform == "win32" else process.num_fds()
            memory = process.memory_info()
            megabytes = (memory.rss - getattr(memory, "shared", 0)) >> 20
            held = {"MB": megabytes, "threads": process.num_threads(), "handles": handles}
            for unit, amount in held.items() if part else ():
                figures[part, unit] = figures.get((part, unit), 0) + amount
    return figures


def growth(samples):
    """The least of the last three samples against the most of three in the middle, so that a peak is not a leak."""
    for key in samples[-1]:
        middle, end = ([sample[key] for sample in some if key in sample] for some in (samples[3:6], samples[-3:]))
        share, amount = SLACK[key[1]]
        if middle and min(end) > max(middle) * (1 + share) + amount:
            yield f"{' '.join(key)} grew from {max(middle)} to {min(end)}"


async def soak(options, folder, server):
    command = ["-m", "tests.benchmarks.soak", options.actions, "--seed", options.seed]
    command += ["--folder", folder, "--site", server.url]
    pipe, chance, samples, calls = asyncio.subprocess.PIPE, random.Random(options.seed), {}, []
    window = await asyncio.create_subprocess_exec(
        sys.executable, *map(str, command), stdin=pipe, stdout=pipe, stderr=pipe
    )
    complaints = asyncio.ensure_future(window.stderr.read())
    try:
        async with mcp_tools(folder, "--agent", "claude-code") as call:
            async for line in window.stdout:
                report = json.loads(line)
                done = report.pop("done")
                if report:
                    samples[done] = footprints(window.pid) | {("window", unit): n for unit, n in report.items()}
                    print(f"{done} actions", end="\r", file=sys.stderr)
                if done == options.actions:
                    window.stdin.close()
                if done % ACTIONS_TO_A_CALL == 1 and all(each.done() for each in calls):
                    calls.append(asyncio.ensure_future(use_other_doors(call, server, chance)))
            outcomes = await asyncio.gather(*calls, return_exceptions=True)
        await window.wait()
    finally:
        if window.returncode is None:
            window.kill()
    print(f"{'actions':<22}" + "".join(f"{done:>6}" for done in samples))
    for key in sorted({key for sample in samples.values() for key in sample}):
        print(f"{' '.join(key):<22}" + "".join(f"{sample.get(key, '-'):>6}" for sample in samples.values()))
    print(f"{len(calls)} rounds of MCP calls and commands beside the window")
    faults = [line for line in (await complaints).decode().splitlines() if not NOT_OURS.search(line)]
    faults += [repr(outcome) for outcome in outcomes if outcome]
    if window.returncode or len(samples) < SAMPLES:
        return [*faults, f"the window stopped early, with status {window.returncode}"]
    return faults + list(growth(list(samples.values())))


def main(options):
    history, begun = histories.build(HISTORY_MEGABYTES), time.monotonic()
    with scratch_user() as (folder, server), services_allowed() if options.service else nullcontext():
        with Library.open() as library:
            library.add_source(history)
            library.sync()
        library.settings.set(SHARED_PROJECTS["claude-code"], ["*"])
        site.serve_site(server, library.settings)
        faults = asyncio.run(soak(options, folder, server))
    print(*faults, f"{'FAILED' if faults else 'No fault'} in {time.monotonic() - begun:.0f} s", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actions", nargs="?", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--service", action="store_true", help="search through the background service")
    for name in ("--folder", "--site"):
        parser.add_argument(name, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.folder:
        run_in_window(lambda window: use_window(window, arguments))
    else:
        main(arguments)
