"""How fast the window starts, paints results and lands on a match, and what it costs when idle.

xvfb-run -a python -m tests.benchmarks.window [--megabytes 100] [--only-work]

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
DIFF_LINES, OUTPUT_BYTES = 5000, 50_000_000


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
    for label, process in zip(("window", "indexer"), processes, strict=False):
        memory = process.memory_full_info()
        row(f"memory after all that, {label}", f"{memory.rss / 1e6:.0f} MB resident, {memory.uss / 1e6:.0f} MB its own")


async def index(window, lists, panels, transcripts):
    await until(lambda: window.upkeep.state)
    gaps, last = [], time.perf_counter()
    while not (window.upkeep.state.sessions and window.upkeep.state.progress is None and len(gaps) > 400):
        await asyncio.sleep(0.005)
        gaps.append(((now := time.perf_counter()) - last) * 1000 - 5)
        last = now
    row("longest stall during a first index", f"{max(gaps):.0f} ms in {sum(gaps) / 1000 + len(gaps) / 200:.0f} s")


async def work(window, lists, panels, transcripts):
    """Each action's time to its picture, and the longest that the window's thread waited meanwhile."""
    from hindsift_desktop.transcript.landing import Destination
    from hindsift_desktop.transcript.rows import Verb
    from tests.benchmarks.finding import spread

    pane, view = window.conversation, window.conversation.view
    events = window.services.library.events("work", ["tool_call", "tool_result"])
    edit, _, _, output = [event.citation for event in events][-4:]
    await asyncio.sleep(2)

    async def timed(act):
        before, begun, stalls = dict(view.column.entries), time.perf_counter(), [0]
        act()
        painted = transcripts.when(lambda: any(each is not before.get(at) for at, each in view.column.entries.items()))
        while not painted.done() or time.perf_counter() - painted.result() < 0.3:
            last = time.perf_counter()
            await asyncio.sleep(0.002)
            stalls.append(time.perf_counter() - last - 0.002)
        return (painted.result() - begun) * 1000, max(stalls) * 1000

    async def report(label, act):
        row(label, "{:.0f} ms, longest stall {:.0f} ms".format(*await timed(act)))

    def show_more():
        gaps = [(at, each.click) for at, entry in view.column.entries.items() for each in entry.rows if each.click]
        pane.perform(*next(gap for gap in gaps if gap[1].verb is Verb.SHOW_LINES))

    def jump(citation, query=""):
        return lambda: window.open(Destination("work", citation, query))

    turns = list(window.services.library.transcript("work"))[5:-10:4]
    times = [(await timed(jump(turn.citation, "needle")))[0] for turn in turns]
    row("opening at a match, amid folds of 12 steps", spread(times))
    await report("opening beside the large diff and output", jump(""))
    await report(f"a {DIFF_LINES:,}-line diff, from its citation", jump(edit))
    for lines in ("400", "1,600", "all its"):
        await report(f"  showing {lines} lines", show_more)
    times = []
    for _ in range(100):
        begun = time.perf_counter()
        view.scroll_by(72)
        times.append((await transcripts.when(lambda: True) - begun) * 1000)
    row("  a wheel's notch in it", spread(times))
    await report(f"a {OUTPUT_BYTES // 10**6} MB output, from its citation", jump(output))
    await report("  to a match at its end", jump(output, "lastword"))
    await report("  finding that word with Ctrl+F", lambda: pane.navigator.find("lastwor"))


def write_work(root):
    """A session of ordinary folds that ends with a large diff and a huge output."""
    from tests.support.logs import claude_rows, json_lines

    fold = [turn for number in range(12) for turn in (("tool_call", f"make {number}"), ("tool_result", "fine\n" * 400))]
    turns = [turn for number in range(40) for turn in (("user", f"needle {number}"), *fold, ("assistant", "A needle."))]
    line = "test_case passed in 0.01 s, with nothing else to report\n"
    output = line * (OUTPUT_BYTES // len(line)) + "lastword"
    ending = [("tool_call", ""), ("tool_result", "Done."), ("assistant", "Edited."), ("tool_call", "make test")]
    rows = claude_rows("work", [*turns, *ending, ("tool_result", output), ("assistant", "Passed.")])
    old, new = ("".join(f"value_{at} = {name}({at})\n" for at in range(DIFF_LINES // 2)) for name in ("old", "new"))
    edit = {"name": "Edit", "input": {"file_path": "table.py", "old_string": old, "new_string": new}}
    rows[len(turns)]["message"]["content"][0].update(edit)
    (root / "projects" / "work").mkdir(parents=True)
    (root / "projects" / "work" / "work.jsonl").write_bytes(json_lines(rows))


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


def measure(megabytes, only_work):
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

        def run(part, home=home, **options):
            command = [sys.executable, "-m", "tests.benchmarks.window", "--part", part]
            with_home = environment | {"HINDSIFT_HOME": str(home)}
            return subprocess.run(command, env=with_home, check=True, text=True, timeout=900, **options)

        write_work(Path(folder, "work"))
        point_services_at(Path(folder, "work-home"), "http://127.0.0.1:9")
        with Library.open(Path(folder, "work-home")) as library:
            library.add_source(Path(folder, "work"))
            library.sync()
        run("work", Path(folder, "work-home"))
        if only_work:
            return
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
    parts = {part.__name__: part for part in (start, use, index, work)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--only-work", action="store_true", help="time only steps, diffs and outputs")
    parser.add_argument("--part", choices=parts, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.part:
        drive(parts[options.part])
    else:
        measure(options.megabytes, options.only_work)
