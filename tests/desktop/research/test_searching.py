"""The whole window, with a real search server, web engine and keyring."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from hindsift.web.providers import PROVIDERS
from hindsift_desktop.settings.key import KeyRow
from hindsift_desktop.theme.colours import Tone, colours
from hindsift_desktop.window.centre import WEB
from tests.desktop.browsing import (
    WAITING,
    article,
    click,
    click_link,
    click_result,
    files_holding,
    filler,
    highlighted_in_view,
    paths_asked,
    search,
    type_in,
    until,
    wait_for_live,
    wait_for_reader,
)
from tests.desktop.steps import land
from tests.support.providers import query_of, serve

KEY = "tvly-made-up-0123456789abcdefghij"


def web_tab(qtbot, window):
    tabs = window.centre.tabs
    click(qtbot, tabs, tabs.tabRect(WEB).center())
    return window.web_tab()


def badge_ground(tab, url):
    row = [result.url for result in tab.list.results].index(url)
    badge = tab.list.rows.parts(tab.list.visualRect(tab.list.model().index(row)), tab.list.results[row])["badge"]
    return tab.list.viewport().grab(badge).toImage().pixelColor(3, badge.height() // 2)


def test_search_see_badges_and_open_a_page_in_both_modes(site, searx, window, qtbot):
    page = site.url + "/pooling"
    tones = {
        page: Tone.NEUTRAL,
        "https://docs.python.org/3/library/asyncio.html": Tone.GOOD,
        "https://gov.example.com/pools": Tone.NEUTRAL,
        "https://blog.csdn.net/someone/article/details/1": Tone.BAD,
    }
    searx.pages = [(url, f"Connection pools {n}", "连接池 and its limits") for n, url in enumerate(tones)]
    tab = web_tab(qtbot, window)
    search(qtbot, tab, "连接池 limits")
    assert searx.engine.requests[0].query["q"] == "连接池 limits"
    assert {url: badge_ground(tab, url) for url in tones} == {
        url: QColor(colours().tone(tone)[1]) for url, tone in tones.items()
    }

    click_result(qtbot, tab, [result.url for result in tab.list.results].index(page))
    panel = window.browser()
    assert WAITING in wait_for_reader(qtbot, panel, page).text.toPlainText()
    assert panel.stage.live.view is None and tab.list.isVisible()
    click(qtbot, panel.bar.live)
    wait_for_live(qtbot, panel, "Connection pools")


def test_script_and_images_in_a_result_do_nothing(site, window, qtbot):
    bait = f"<img src='{site.url}/image.png'><script>fetch('{site.url}/script')</script>"
    site.routes["/bait"] = article("Bait", *filler(3), bait)
    serve(site, "searxng", [(site.url + "/bait", f"Title {bait}", f"Snippet {bait}")])
    tab = web_tab(qtbot, window)
    search(qtbot, tab, f"query {bait}")
    assert "<img" not in tab.list.model().index(0).data(Qt.ItemDataRole.ToolTipRole)
    click_result(qtbot, tab, 0)
    wait_for_reader(qtbot, window.browser(), site.url + "/bait")
    click(qtbot, tab.brief)
    until(qtbot, window.browser().stage.brief.isVisible)
    window.grab()
    assert "query <img" in window.browser().stage.brief.text.toPlainText()
    assert paths_asked(site) == ["/searxng/search", "/bait"]


def test_a_saved_key_outlives_a_restart_and_is_in_no_file(server, secret_service, running, settings, home, qtbot):
    settings.set(PROVIDERS["searxng"].enabled, False)
    asked = serve(server, "tavily")
    with running() as window:
        click(qtbot, window.status.settings)
        window.settings_dialog().show_page("providers")
        provider = window.settings_dialog().pages["providers"].rows["tavily"]
        click(qtbot, provider.opener)
        row = provider.findChild(KeyRow)
        until(qtbot, row.field.hasFocus)
        type_in(qtbot, row.field, KEY)
        until(qtbot, lambda: row.help.text() == "Saved in the system keyring.")
    assert secret_service.secrets() == [KEY]

    with running() as window:
        search(qtbot, web_tab(qtbot, window), "pool limits")
        assert window.web_tab().list.results
    assert [request.headers["Authorization"] for request in asked] == [f"Bearer {KEY}"]
    assert Path.home().parent == home.parent and not files_holding(home.parent, KEY)


def test_from_a_transcript_to_a_highlighted_passage(site, window_on, qtbot):
    asked = serve(site, "searxng", [(site.url + "/pooling", "Connection pools", "The pool and its limits")])
    window = window_on(
        shop=[
            "My Python service uses httpx, and at peak it logs PoolTimeout. My key is " + KEY,
            "In Python, httpx raises PoolTimeout when no connection comes free.",
        ]
    )
    land(qtbot, window, "PoolTimeout")
    click(qtbot, window.conversation.header.search)
    tab = window.web_tab()
    until(qtbot, tab.form.context.isVisible)
    type_in(qtbot, tab.form.box, "connection pool", enter=False)
    shown = [chip.text() for chip in until(qtbot, lambda: tab.form.context.words)]
    assert "httpx" in shown and not asked
    search(qtbot, tab, "connection pool")
    assert query_of(asked[0]) == " ".join(["connection pool", *shown]) and KEY not in shown
    assert not tab.discussed.isVisible(), "the conversation itself is no news"

    click(qtbot, tab.brief)
    panel = window.browser()
    until(qtbot, panel.stage.brief.isVisible)
    quotes = [quote.text for quote in panel.stage.brief.brief.quotes]
    click_link(qtbot, panel.stage.brief.text, f"passage:{quotes.index(WAITING)}")
    assert highlighted_in_view(wait_for_reader(qtbot, panel, site.url + "/pooling").text) == WAITING
