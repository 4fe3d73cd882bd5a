"""Each feature through each interface, on tiny, usual and tenfold inputs, in milliseconds of processor time.

python -m tests.benchmarks.width [SIZE...]

A command's figure is its whole process. The others are warm calls. It fails if a job grows faster than its input.
"""

import argparse
import asyncio
import json
import sys
from pathlib import Path

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from tests.benchmarks import histories
from tests.benchmarks.stress import doors, site
from tests.benchmarks.stress.capped import run_capped
from tests.benchmarks.stress.scratch import run_in_window, scratch_user
from tests.support.logs import write_claude

STEEPEST = 15  # times the cost, for ten times the input
NOISE_MS = 10


def long_session(exchanges):
    said = [text for _, text in doors.talk(exchanges * 2)]
    turns = []
    for asked, answered in zip(said[::2], said[1::2], strict=True):
        turns += [("user", asked), ("tool_call", "cat notes"), ("tool_result", answered * 5), ("assistant", answered)]
    return [*turns, ("user", doors.LANDMARK)]


def measure(name):
    """Milliseconds by interface and feature."""
    size = doors.SIZES[name]
    history = histories.build(size.megabytes)
    with scratch_user() as (folder, server):
        write_claude(folder / "long", doors.LONG, long_session(size.exchanges))
        with Library.open() as library:
            for source in (history, folder / "long"):
                library.add_source(source)
            library.sync()
        library.settings.set(SHARED_PROJECTS["claude-code"], ["*"])
        site.serve_site(server, library.settings, dict.fromkeys(site.PROVIDER_DELAYS, 0), size.results, size.paragraphs)
        inputs = doors.Inputs(size, server.url, folder)
        window = run_capped([sys.executable, "-m", "tests.benchmarks.width", name, "--window-on", server.url])
        assert window.out, window.err
        return {
            "window": json.loads(window.out),
            "Python": doors.in_python(inputs),
            "MCP": asyncio.run(doors.over_mcp(inputs)),
            "command": doors.on_the_command_line(inputs),
        }


def main(names):
    figures = {name: measure(name) for name in names}
    interfaces, steep = ("Python", "MCP", "command", "window"), []
    features = dict.fromkeys(feature for door in reversed(figures[names[0]].values()) for feature in door)
    print(f"{' / '.join(names):<24}" + "".join(f"{interface:>21}" for interface in interfaces))
    for feature in features:
        cells = []
        for interface in interfaces:
            costs = {name: figures[name][interface][feature] for name in names if feature in figures[name][interface]}
            cells.append(" / ".join(f"{cost:.0f}" for cost in costs.values()))
            if costs.get("tenfold", 0) > STEEPEST * max(costs.get("usual", float("inf")), NOISE_MS):
                steep.append(f"{feature} ({interface})")
        print(f"{feature:<24}" + "".join(f"{cell:>21}" for cell in cells))
    sys.exit(f"Grows faster than its input: {', '.join(steep)}" if steep else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", metavar="SIZE", help=", ".join(doors.SIZES))
    parser.add_argument("--window-on", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.window_on:
        given = doors.Inputs(doors.SIZES[options.sizes[0]], options.window_on, Path.home())
        run_in_window(lambda window: doors.in_the_window(window, given))
    else:
        main(options.sizes or list(doors.SIZES))
