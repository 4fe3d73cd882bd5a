"""Take the README's pictures of the real window, on the samples and on invented pages.

    PYTHONPATH=. xvfb-run -a -s "-screen 0 1440x900x24" python packaging/screenshots.py

A server on loopback plays the providers and, as their proxy, the sites. Nothing of the user's is read.
"""

import asyncio
import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from hindsift.research.ratings import Ratings
from hindsift.research.service import CitedClaim
from hindsift.settings.store import Settings
from hindsift.settings.window import LANGUAGE, THEME
from hindsift.system.state_folder import state_folder
from hindsift.web.options import DEEP_PROVIDERS, PROXY
from hindsift_desktop.application import Application
from hindsift_desktop.event_loop import qt_event_loop
from hindsift_desktop.garbage_collection import collecting_on_this_thread
from hindsift_desktop.window.main_window import MainWindow
from tests.support.isolation import point_services_at, scratch_environment
from tests.support.loopback import Loopback
from tests.support.providers import challenge, serve

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
CLAIM = "A request waits for a free connection, and fails after 5 seconds."
PAGE = """<title>Connection pools and their limits</title><article><h1>Connection pools and their limits</h1>
<p>A client reuses connections, which saves a handshake on every request after the first.</p>
<p>When every connection is in use, a request waits for a free connection, and fails after five seconds.
A streamed response keeps its connection until it is closed.</p>
<h2>Choosing a limit</h2>
<p>Raise the limit only after checking that connections are being returned. A leak fills a pool of any size.</p>
<pre>limits = Limits(max_connections=100)\nclient = Client(limits=limits)</pre>
<p>Measure how long requests queue at the busiest hour, and leave some room above that.</p></article>"""
RESULTS = [
    (
        "http://example.org/docs/pooling",
        "Connection pools and their limits",
        "A client keeps a bounded pool. When every connection is in use, a request waits for a free one.",
    ),
    (
        "http://forum.example.com/t/4121",
        "Requests hang once the pool is full",
        "Streamed responses that are never closed hold their connection, so the pool runs dry.",
    ),
    (
        "http://example.net/articles/sizing",
        "Sizing an HTTP pool under load",
        "Start from the concurrency that you need, and measure queueing before you raise any limits.",
    ),
    ("http://answers.example/q/99812", "[SOLVED] pool limits error", "A copy of another site's question and answers."),
]


def stage(server: Loopback, home: Path) -> None:
    point_services_at(home, server.url)
    settings = Settings(home)
    settings.set(LANGUAGE, "en")
    settings.set(PROXY, server.url)
    settings.set(DEEP_PROVIDERS, ["tavily", "searxng", "duckduckgo"])
    server.routes["/docs/pooling"] = PAGE
    serve(server, "tavily", RESULTS)
    serve(server, "searxng", RESULTS[:2])
    challenge(server, "duckduckgo")
    ratings = Ratings(home / "demo")
    ratings.choose("example.org", "raise")
    ratings.choose("answers.example", "lower")
    (home / "demo" / "models-offered").touch()


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.05)


async def photograph(window: MainWindow, name: str) -> None:
    await asyncio.sleep(2)  # for the flash of a match to fade
    IMAGES.mkdir(exist_ok=True)
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    # Dropping each colour's lowest bits hardly shows, and makes the file much smaller.
    pixels = bytes(picture.constBits()).translate(bytes(level & 0xFC | level >> 6 for level in range(256)))
    picture = QImage(pixels, picture.width(), picture.height(), picture.bytesPerLine(), picture.format())
    if not picture.save(str(IMAGES / name), quality=0):
        raise OSError(f"Could not write {name}")


async def find(window: MainWindow) -> None:
    window.services.change(THEME, "light")
    await until(lambda: window.upkeep.state and window.upkeep.state.sessions)
    library = window.services.library
    (session,) = [each for each in library.sessions() if each.title == "Fix the stuck checkout suite"]
    library.star(session)
    library.tag(session, "flaky")
    library.note(session, "Same cause as the November outage.")
    window.sidebar.box.setText("why did the checkout tests hang")
    await until(lambda: window.sidebar.shown.text and not (window.sidebar.searching or window.sidebar.refining))
    window.sidebar.box.submitted.emit()
    await until(lambda: window.conversation.session)
    view = window.conversation.view
    await until(lambda: 0 in view.column.entries)
    fold = view.column.entries[2].rows[0].click
    assert fold
    window.conversation.perform(2, fold)
    await until(lambda: any(row.sign for row in view.column.entries[2].rows))
    view.go_to(0)
    await photograph(window, "find.png")


async def research(window: MainWindow) -> None:
    window.services.change(THEME, "dark")
    window.sidebar.box.clear()
    window.resize(1360, 720)
    window.search_from(window.services.library.session("sample-timeouts"), selection="pool limits")
    tab = window.web_tab()
    await until(lambda: tab.form.context.words)
    tab.form.set_deep(True)
    tab.search()
    await until(lambda: not tab.searching)
    tab.list.enter()
    (checked,) = await (await window.services.research()).check([CitedClaim(CLAIM, (RESULTS[0][0],))])
    window.show_browser().open_verdict(checked)
    await until(window.browser().stage.reader.verdict.isVisible)
    await photograph(window, "research.png")


async def tour(application: Application) -> None:
    try:
        application.open(demo=True)
        window = application.window
        assert window
        window.resize(1400, 880)
        window.activateWindow()
        await find(window)
        await research(window)
    finally:
        application.quit()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, scratch_environment(os.environ, Path(folder)), clear=True),
        mock.patch("socket.getaddrinfo", side_effect=OSError),  # the invented hosts are never looked up
        Loopback() as server,
    ):
        stage(server, state_folder())
        qt = QApplication(["hindsift"])
        with collecting_on_this_thread(), qt_event_loop(qt):
            touring = asyncio.ensure_future(tour(Application(state_folder())))
            qt.exec()
            touring.result()


if __name__ == "__main__":
    main()
