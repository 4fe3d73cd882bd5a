"""Keeping a library up to date: the first import, live messages, rest, long sessions and one huge log.

python -m tests.benchmarks.upkeep [--megabytes 100] [--log-megabytes 2000]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from hindsift import Library
from tests.benchmarks import histories
from tests.support.libraries import indexers
from tests.support.logs import append_claude, write_claude


def show(name, value, unit):
    print(f"{name:<58}{value:>9.2f} {unit}", flush=True)


def seconds(work):
    begun = time.perf_counter()
    work()
    return time.perf_counter() - begun


def until(condition):
    while not condition():
        time.sleep(0.005)


def cpu_seconds(process):
    return sum(process.cpu_times()[:2])


def watched_import(library, root):
    """Seconds to the first searchable session and to the end, and the indexer's peak memory in MB."""
    library.add_source(root)
    begun, sizes = time.perf_counter(), [0]
    library.watch()
    until(library.count)
    first = time.perf_counter() - begun

    def note_sizes(_):
        with suppress(psutil.Error):
            sizes.extend(indexer.memory_info().rss for indexer in indexers())

    library.sync(note_sizes)
    return first, time.perf_counter() - begun, max(sizes) / 1e6


def live(library, root):
    log = write_claude(root, "live", ["Begin."])
    library.add_source(root)
    until(lambda: library.find("live:1"))
    delays = []
    for number in range(20):
        time.sleep(0.3)
        word = f"live{number}word"
        if number % 2:
            write_claude(root, word, [word], cwd=f"/new/{number}")
        else:
            append_claude(log, [word])
        delays.append(seconds(lambda word=word: until(lambda: library.find(word))))
    show("new message to searchable, median", statistics.median(delays) * 1000, "ms")
    show("new message to searchable, worst of 20", max(delays) * 1000, "ms")


def rest():
    time.sleep(3)
    indexer = psutil.Process()
    before = cpu_seconds(indexer)
    time.sleep(20)
    show("watching, at rest", (cpu_seconds(indexer) - before) / 20 * 100, "% of a core")


def long_session(library, root):
    turns = [turn for turns in histories.sessions(12) for turn in turns][:20_000]
    write_claude(root, "long", turns)
    library.sync()
    show("open 60 of 20,000 messages", seconds(lambda: library.transcript("long")[15_000:15_060]) * 1000, "ms")
    show("outline of 20,000 messages", seconds(library.transcript("long").outline) * 1000, "ms")


def history(folder, megabytes):
    root = shutil.copytree(histories.build(megabytes), folder / "claude")
    with Library.open(folder / "state") as library:
        first, whole, peak = watched_import(library, root)
        status = library.status()
        print(f"{status.sessions} sessions, {status.messages} messages, {status.text_bytes / 1e6:.0f} MB of text")
        show("first sessions searchable, from starting the indexer", first, "s")
        show("complete first import and index", whole, "s")
        show("indexer's peak memory", peak, "MB")
        show("library and index on disk", (status.library_bytes + status.index_bytes) / status.text_bytes, "× text")
        show("catch up, nothing changed", min(seconds(library.catch_up) for _ in range(5)) * 1000, "ms")
        live(library, root)
        rest()
        long_session(library, root)
        show("forget the oldest session", seconds(lambda: library.forget(library.sessions()[-1])), "s")
        show("backup", seconds(lambda: library.backup(folder / "backup.zip")), "s")
        show("close", seconds(library.close) * 1000, "ms")
    with Library.open(folder / "restored") as library:
        show("restore", seconds(lambda: library.restore(folder / "backup.zip")), "s")


def huge_log(folder, megabytes):
    with Library.open(folder / "huge") as library:
        _, whole, peak = watched_import(library, histories.build_one_log(megabytes))
    show(f"one log of {megabytes} MB, import and index", whole, "s")
    show(f"one log of {megabytes} MB, indexer's peak memory", peak, "MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=100, help="of message text; 0 leaves that part out")
    parser.add_argument("--log-megabytes", type=int, default=2000, help="0 leaves that part out")
    options = parser.parse_args()
    print(f"{psutil.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as scratch:
        if options.megabytes:
            history(Path(scratch), options.megabytes)
        if options.log_megabytes:
            huge_log(Path(scratch), options.log_megabytes)
