"""How fast Hindsift indexes and searches a history, beside other tools.

python -m tests.benchmarks.finding                                        # 100 MB, with ripgrep and FTS5
python -m tests.benchmarks.finding --programs PEERS/bin --peers all       # see peers.py; Linux only
python -m tests.benchmarks.finding --megabytes 1000 --peers --parts find
python -m tests.benchmarks.finding --parts one-log --peers                # the indexing peak for one 2 GB log
"""

import argparse
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from hindsift import Library
from hindsift.sessions.scope import Scope
from hindsift.text.masking import mask
from tests.benchmarks import histories
from tests.benchmarks.peers import INSTALLED_APART, PEERS, run, size_of
from tests.benchmarks.queries import query_mix
from tests.support.isolation import scratch_environment

PARTS = ("find", "agent", "command", "newest", "idle", "one-log")
SYNC = """
import sys
from hindsift import Library
with Library.open(sys.argv[1]) as library:
    library.add_source(sys.argv[2])
    library.sync()
"""
IDLE_SECONDS = 20


def row(label, figure):
    print(f"{label:<58}{figure}", flush=True)


def report_searches(label, search, queries, in_process=False):
    """Each query is asked once, so that no cache of answers could help."""
    times, busy, found = {}, [], 0
    for query in queries:
        begun, used = time.perf_counter(), time.thread_time()
        found += bool(search(query))
        times[query] = (time.perf_counter() - begun) * 1000
        busy.append((time.thread_time() - used) * 1000)
    row(label, f"{spread(times.values())}  found {found}/{len(times)}")
    if in_process:
        row("    in CPU time, which other programs disturb less", spread(busy))
    return times


def spread(times):
    ordered = sorted(times)
    p95 = ordered[-(-len(ordered) * 95 // 100) - 1]
    return f"median {statistics.median(ordered):6.1f}  p95 {p95:6.1f}  max {ordered[-1]:6.1f} ms"


def index_apart(home, history):
    """The time and peak memory of a fresh process that reads and indexes the history."""
    begun, peak, busy = time.perf_counter(), 0, 0
    with psutil.Popen([sys.executable, "-c", SYNC, home, history]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
                busy = sum(process.cpu_times()[:4])
            time.sleep(0.02)
    assert process.returncode == 0
    return f"{time.perf_counter() - begun:.1f} s ({busy:.1f} s of CPU); peak {peak / 1e6:.0f} MB"


def measure_find(library, mix):
    queries = list(dict.fromkeys(query for kind in mix.values() for query in kind))
    assert not library.find("").scanning
    times = report_searches(
        f"Library.find, top 50 with snippets, {len(queries)} queries", library.find, queries, in_process=True
    )
    for kind, of_kind in mix.items():
        row(f"    {kind}", spread(times[query] for query in of_kind))

    def until_first_results(query):
        begun, shown = time.perf_counter(), []
        library.find(query, on_partial=lambda _: shown.append(time.perf_counter()))
        return (min(shown, default=time.perf_counter()) - begun) * 1000

    row("first results of the 20 slowest", spread(map(until_first_results, sorted(times, key=times.get)[-20:])))
    row("memory after searching", f"{psutil.Process().memory_info().rss / 1e6:.0f} MB")


def measure_agent(library, queries):
    for label, projects in (("one project", ("/home/dev/project-03",)), ("all projects", None)):
        report_searches(
            f"find with secrets masked, {label}",
            library.scoped(Scope(None, projects, mask)).find,
            queries,
            in_process=True,
        )


def measure_command(home, queries):
    program = Path(sys.executable).with_name("hindsift")
    environment = os.environ | {"HINDSIFT_HOME": str(home), "PYTHONPATH": ""}

    def search(query):
        return not run(program, "find", "--", query, environment=environment, allowed=(0, 1)).returncode

    search("warm")
    report_searches("hindsift find, whole process", search, queries)


def measure_newest(home, history, newest):
    with Library.open(home) as library:
        library.add_source(history)
        begun = time.perf_counter()
        library.watch()
        while not library.find(newest):
            time.sleep(0.02)
        row("newest session searchable after", f"{time.perf_counter() - begun:.2f} s")


def measure_idle(library):
    def used():
        return sum(sum(process.cpu_times()[:2]) for process in psutil.Process().children(recursive=True))

    library.watch()
    time.sleep(5)
    before = used()
    time.sleep(IDLE_SECONDS)
    row("idle CPU of the indexing process", f"{(used() - before) / IDLE_SECONDS:.2%} of a core")


def measure_peer(name, history, folder, options, queries):
    folder.mkdir()
    with PEERS[name](history, folder, options.programs) as peer:
        for label, search in peer.searches.items():
            search("warm")
            report_searches(label, search, queries, in_process=name == "fts5")
    if peer.index_seconds:
        row(
            "    first index; on disk",
            f"{peer.index_seconds:.1f} s; {peer.bytes_on_disk / 1e6 / options.megabytes:.2f} × text",
        )
    shutil.rmtree(folder)


def measure(options, scratch):
    parts, home = set(options.parts), scratch / "library"
    if "one-log" in parts:
        cost = index_apart(scratch / "one-log", histories.build_one_log(options.log_megabytes))
        row(f"first index of one {options.log_megabytes:g} MB log", cost)
        if parts == {"one-log"}:
            return
    history, mix = histories.build(options.megabytes, options.form), query_mix()
    queries = list(dict.fromkeys(query for kind in mix.values() for query in kind))
    sample = queries[:: options.every]
    cost = index_apart(home, history)
    with Library.open(home) as library:
        print(f"{options.megabytes:g} MB of text in {library.count()} {options.form} sessions; {os.cpu_count()} cores")
        disk = size_of(home) / 1e6 / options.megabytes
        row("first index; on disk", f"{cost}; {disk:.2f} × text")
        if "find" in parts:
            measure_find(library, mix)
        if "agent" in parts:
            measure_agent(library, queries)
        if "newest" in parts:
            measure_newest(scratch / "fresh", history, histories.needle(library.count() - 1))
        if "command" in parts or options.peers:
            report_searches(
                f"Library.find, the {len(sample)} queries used below", library.find, sample, in_process=True
            )
        if "command" in parts:
            measure_command(home, sample)
        if "idle" in parts:
            measure_idle(library)
    for name in options.peers:
        measure_peer(name, histories.build(options.megabytes), scratch / name, options, sample)


def leave_the_network():
    """Start again in a network namespace that has only loopback."""
    if [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] != ["lo"]:
        again = [sys.executable, "-m", "tests.benchmarks.finding", *sys.argv[1:]]
        sys.exit(subprocess.call(["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *again]))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=100, help="of message text")
    parser.add_argument("--form", choices=histories.WRITERS, default="claude")
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS[:-1])
    parser.add_argument("--peers", nargs="*", choices=[*PEERS, "all"], default=["ripgrep", "fts5"])
    parser.add_argument("--programs", type=Path, help="the folder that holds agentsview and aise")
    parser.add_argument("--every", type=int, default=6, help="peers and the command get every nth query")
    parser.add_argument("--log-megabytes", type=float, default=2000)
    options = parser.parse_args()
    options.peers = list(PEERS) if "all" in options.peers else options.peers
    if INSTALLED_APART & set(options.peers):
        if not options.programs:
            parser.error("agentsview and aise need --programs")
        leave_the_network()
    with tempfile.TemporaryDirectory(prefix="hindsift-benchmark-") as scratch:
        environment = scratch_environment(os.environ, Path(scratch))
        os.environ.clear()
        os.environ.update(environment)
        measure(options, Path(scratch))


if __name__ == "__main__":
    main()
