"""From a provider's reply to pixels, in the real window: 8 queries on six mock providers, one of them hanging.

python -m tests.benchmarks.painted_results [SEARCHES]
"""

import asyncio
import gc
import os
import runpy
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hindsift import Library
from hindsift_desktop.event_loop import qt_event_loop
from hindsift_desktop.services import Services
from hindsift_desktop.window.main_window import MainWindow
from tests.benchmarks.deep_search import providers_in_a_process, queries
from tests.support.isolation import CHILD_SITE, scratch_environment
from tests.support.providers import MOCK_DELAYS

ROUNDS = 20
ANSWERING = {name: delay for name, delay in MOCK_DELAYS.items() if delay < 60}


class Paints(QObject):
    """When each painting of the list ended, with how many providers had answered and whether the search was over."""

    def __init__(self, tab):
        super().__init__(tab)
        self.tab, self.seen, self.painted = tab, [], asyncio.Event()
        tab.list.viewport().installEventFilter(self)
        tab.stop.installEventFilter(self)

    def eventFilter(self, watched, event):
        if watched is self.tab.stop:
            if event.type() == QEvent.Type.HideToParent:  # a last ranking that changed nothing would paint nothing
                self.tab.list.viewport().update()
            return False
        if event.type() != QEvent.Type.Paint or not self.tab.list.results:
            return False
        self.tab.list.paintEvent(event)
        self.seen.append((time.time(), len(self.tab.outcomes.outcomes), not self.tab.stop.isVisible()))
        self.painted.set()
        return True

    async def first(self, answered=0, finished=False):
        while True:
            for at, count, over in self.seen:
                if count >= answered and over >= finished:
                    return at
            self.painted.clear()
            await self.painted.wait()


@asynccontextmanager
async def web_tab(delays):
    with providers_in_a_process(delays) as (settings, reply_times), Library.open(settings.home) as library:
        services = Services(library)
        window = MainWindow(services)
        window.resize(1360, 860)
        window.show()
        window.search_web()
        tab = window.web_tab()
        tab.form.set_deep(True)
        for _ in queries(0)[1:]:
            tab.form.add_query()
        await asyncio.sleep(3)  # as long as typing takes
        try:
            yield tab, Paints(tab), reply_times
        finally:
            window.shut_down()
            await services.close()
            window.deleteLater()


def search(tab, paints, turn):
    for box, query in zip([tab.form.box, *tab.form.further], queries(turn), strict=True):
        box.setText(query)
    paints.seen.clear()
    QTest.keyClick(tab.form.box, Qt.Key.Key_Return)


async def latency(delays, labels):
    rows, hanging = [], len(delays) > len(ANSWERING)
    async with web_tab(delays) as (tab, paints, reply_times):
        for turn in range(ROUNDS + 1):
            search(tab, paints, turn)
            first, fused = await paints.first(), await paints.first(len(ANSWERING))
            final = fused if hanging else await paints.first(finished=True)
            QTest.keyClick(tab.form.box, Qt.Key.Key_Escape)
            replies = [at for name, times in reply_times().items() if name in ANSWERING for at in times]
            rows.append((first - min(replies), fused - max(replies), final - max(replies)))
            await asyncio.sleep(0.1)
    for label, (cold, *warm) in zip(labels, zip(*rows, strict=True), strict=True):
        if label:
            figures = f"median {statistics.median(warm) * 1000:.1f} ms, worst {max(warm) * 1000:.1f} ms"
            print(f"{label:52}{figures}; first search {cold * 1000:.0f} ms")


async def growth(searches):
    def usage():
        gc.collect()
        process = psutil.Process()
        memory, widgets = process.memory_info().rss / 1e6, len(QApplication.allWidgets())
        return len(process.net_connections()), memory, process.num_threads(), widgets

    readings = []
    async with web_tab(dict.fromkeys(ANSWERING, 0)) as (tab, paints, reply_times):
        for turn in range(1, searches + 1):
            search(tab, paints, turn)
            await paints.first(finished=True)
            reply_times()
            if turn in (searches // 10, searches // 2, searches):
                await asyncio.sleep(0.2)
                readings.append(usage())
    for label, values in zip(("sockets", "memory, MB", "threads", "widgets"), zip(*readings, strict=True), strict=True):
        print(f"{label:52}{' → '.join(f'{value:.4g}' for value in values)} after 10%, 50% and all of {searches}")


async def measure(searches):
    await latency(MOCK_DELAYS, ("first reply to first result painted", "last reply to fused list painted", ""))
    await latency(ANSWERING, ("", "", "none hanging: last reply to reranked list painted"))
    if searches:
        await growth(searches)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"QT_QPA_PLATFORM": "offscreen"} | scratch_environment(os.environ, Path(scratch))
        os.environ.clear()
        os.environ.update(environment)
        runpy.run_path(str(CHILD_SITE / "sitecustomize.py"))
        application = QApplication([])
        application.setQuitOnLastWindowClosed(False)
        with qt_event_loop(application):
            task = asyncio.ensure_future(measure(int(sys.argv[1]) if sys.argv[1:] else 200))
            task.add_done_callback(lambda _: application.exit())
            application.exec()
            task.result()


if __name__ == "__main__":
    main()
