"""How fast the window starts, paints results and lands on a match, and what it costs when idle.

xvfb-run -a python -m tests.benchmarks.window [--megabytes 100]

Each part runs the real program in a process of its own. Without a display, Qt paints off screen.
"""

import argparse
import asyncio
import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LONG_SESSION, LANDINGS, STARTS, IDLE_SECONDS = 20_000, 20, 5, 20


def row(label, figure):
    print(f"{label:<52}{figure}", flush=True)


class Paints:
    """Tells when a widget has finished painting."""

    def __init__(self, kind):
        self._waiting, paint = [], kind.paintEvent

        def paint_and_tell(widget, event):
            paint(widget, event)
            now = time.perf_counter()
            for condition, future in self._waiting:
                if not future.done() and condition():
                    future.set_result(now)

        kind.paintEvent = paint_and_tell

    def when(self, condition):
        self._waiting = [(condition, future := asyncio.get_running_loop().create_future())]
        return future


async def until(condition):
    while not condition():
        await asyncio.sleep(0.005)


async def start(window, lists, panels, transcripts):
    await lists.when(lambda: window.sidebar.list.rows.hits)
    print(time.time())


async def use(window, lists, panels, transcripts):
    import psutil
    from PySide6.QtCore import QEvent, Qt
    from PySide6.QtGui import QKeyEvent
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from tests.benchmarks.finding import spread

    sidebar, view = window.sidebar, window.conversation.view
    sidebar.listed.connect(sidebar.empty.update)  # one empty result after another would paint nothing
    await asyncio.sleep(2)

    async def type_last_key(query):
        """Milliseconds to the first results, and to the final ones, painted."""
        sidebar.box.blockSignals(True)
        sidebar.box.setText(query[:-1])
        sidebar.box.blockSignals(False)
        await asyncio.sleep(0.03)
        begun = time.perf_counter()
        QApplication.sendEvent(
            sidebar.box, QKeyEvent(QEvent.Type.KeyPress, 0, Qt.KeyboardModifier.NoModifier, query[-1])
        )

        async def painted(condition):
            futures = [each.when(condition) for each in (lists, panels)]
            done, _ = await asyncio.wait(futures, return_when=asyncio.FIRST_COMPLETED)
            return (done.pop().result() - begun) * 1000

        first = await painted(lambda: sidebar.shown.text == query)
        return first, await painted(lambda: not sidebar.searching) if sidebar.searching else first

    queries = Path(os.environ["HINDSIFT_HOME"], "queries.txt").read_text(encoding="utf-8").split("\n")
    spent = time.process_time()
    firsts, finals = zip(*[await type_last_key(query) for query in queries], strict=True)
    row(f"keystroke to first painted results ({len(queries)} queries)", spread(firsts))
    row("keystroke to final painted results", spread(finals))
    row("processor time a keystroke", f"mean {(time.process_time() - spent) * 1000 / len(queries):.1f} ms")

    times = []
    for number in range(LANDINGS):
        await type_last_key(landmark(number))
        previous, begun = view.emphasis.match, time.perf_counter()
        place = sidebar.list.visualRect(sidebar.list.model().index(0)).center()
        QTest.mouseClick(sidebar.list.viewport(), Qt.MouseButton.LeftButton, pos=place)
        ended = await transcripts.when(lambda previous=previous: view.emphasis.match != previous and view.match_box())
        times.append((ended - begun) * 1000)
        await asyncio.sleep(0.2)
    row(f"click to visible match, {LONG_SESSION:,} messages", spread(times))

    times = []
    for _ in range(300):
        begun = time.perf_counter()
        view.scroll_by(-72)
        times.append((await transcripts.when(lambda: True) - begun) * 1000)
        await asyncio.sleep(0.008)
    row("a wheel's notch to the painted transcript", spread(times))

    view.setFocus()  # a blinking caret is the toolkit's cost, and is reported apart
    processes = [psutil.Process(), *psutil.Process().children()]
    for label in ("idle CPU, window and indexer", "the same with a blinking caret"):
        await asyncio.sleep(2)
        before = [sum(each.cpu_times()[:2]) for each in processes]
        await asyncio.sleep(IDLE_SECONDS)
        shares = [
            (sum(each.cpu_times()[:2]) - then) / IDLE_SECONDS for each, then in zip(processes, before, strict=True)
        ]
        row(label, " + ".join(f"{share:.2%}" for share in shares) + " of a core")
        sidebar.box.setFocus()
    for label, process in zip(("window", "indexer"), processes, strict=True):
        memory = process.memory_full_info()
        row(f"memory after all that, {label}", f"{memory.rss / 1e6:.0f} MB resident, {memory.uss / 1e6:.0f} MB its own")


async def index(window, lists, panels, transcripts):
    await until(lambda: window.upkeep.overview)
    gaps, last = [], time.perf_counter()
    while not (window.upkeep.overview.sessions and window.upkeep.overview.progress is None and len(gaps) > 400):
        await asyncio.sleep(0.005)
        gaps.append(((now := time.perf_counter()) - last) * 1000 - 5)
        last = now
    row("longest stall during a first index", f"{max(gaps):.0f} ms in {sum(gaps) / 1000 + len(gaps) / 200:.0f} s")


def drive(part):
    """The program's own entry point, with `part` as its user."""
    from hindsift_desktop import application, main
    from hindsift_desktop.sidebar.hit_list import HitList
    from hindsift_desktop.transcript.view.viewport import Viewport
    from hindsift_desktop.widgets.empty import EmptyState

    paints, open_window, tasks = (
        [Paints(kind) for kind in (HitList, EmptyState, Viewport)],
        application.Application.open,
        [],
    )

    def open_and_drive(self, demo):
        open_window(self, demo)
        self.window.activateWindow()
        tasks.append(asyncio.ensure_future(part(self.window, *paints)))
        tasks[0].add_done_callback(lambda task: (self.quit(), task.result()))

    application.Application.open = open_and_drive
    del sys.argv[1:]
    main.main()


def landmark(number):
    return f"landmark{number:02}q"


def measure(megabytes):
    from hindsift import Library
    from tests.benchmarks import histories
    from tests.benchmarks.finding import spread
    from tests.benchmarks.queries import query_mix
    from tests.support.isolation import point_services_at, scratch_environment
    from tests.support.logs import write_claude

    with tempfile.TemporaryDirectory() as folder:
        environment = scratch_environment(os.environ, Path(folder))
        if sys.platform == "linux" and not environment.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        home = Path(environment["HINDSIFT_HOME"])
        point_services_at(home, "http://127.0.0.1:9")
        turns = list(itertools.islice(itertools.chain.from_iterable(histories.sessions(20)), LONG_SESSION))
        for number in range(LANDINGS):
            at = (number * 7 % LANDINGS) * LONG_SESSION // LANDINGS + 501
            turns[at] = (turns[at][0], f"{turns[at][1]} {landmark(number)}")
        write_claude(Path(folder, "long"), "long", turns)
        (home / "queries.txt").write_text(
            "\n".join(dict.fromkeys(itertools.chain(*query_mix().values()))), encoding="utf-8"
        )
        with Library.open(home) as library:
            library.add_source(histories.build(megabytes))
            library.add_source(Path(folder, "long"))

        def run(part, **options):
            command = [sys.executable, "-m", "tests.benchmarks.window", "--part", part]
            return subprocess.run(command, env=environment, check=True, text=True, timeout=900, **options)

        run("index")
        with Library.open(home) as library:
            library.sync()
        starts = []
        for _ in range(STARTS):
            begun = time.time()
            starts.append((float(run("start", stdout=subprocess.PIPE).stdout) - begun) * 1000)
        row("start to the painted list of sessions", spread(starts))
        run("use")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (start, use, index)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--part", choices=parts, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        drive(parts[options.part])
    else:
        measure(options.megabytes)
