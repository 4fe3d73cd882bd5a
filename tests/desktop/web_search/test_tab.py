import threading
from itertools import pairwise

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLabel

from hindsift.research.options import BADGES, REWRITE
from hindsift.research.turns import Turn
from hindsift.web.options import DEEP_PROVIDERS, DEEP_QUERIES
from hindsift.web.providers import PROVIDERS
from hindsift_desktop.web_search.request_log import RequestLogDialog
from hindsift_desktop.web_search.tab import WebTab
from tests.desktop.browsing import click, click_result, popup, search, shown, tab_stops, type_in, until
from tests.support.logs import write_dsh
from tests.support.providers import challenge, pages_about, query_of, serve

RUST = [
    Turn("user", "My Rust service panics in tokio. The borrow checker in Rust also rejects my cargo build."),
    Turn("assistant", "In Rust, return a Result instead of calling unwrap."),
]


@pytest.fixture
def tab(server, services, qtbot):
    return shown(qtbot, WebTab(services))


def urls(tab):
    return [result.url for result in tab.list.results]


def words(tab):
    return [chip.text() for chip in tab.form.context.words]


def held_back(pages):
    """Pages that a provider gives only once the gate is opened."""
    gate = threading.Event()
    return gate, lambda query: gate.wait(60) and pages


def test_a_click_or_enter_opens_a_result(tab, server, qtbot):
    serve(server, "searxng")
    search(qtbot, tab, "连接池")
    assert [result.title for result in tab.list.results] == [f"连接池, part {n}" for n in range(3)]
    assert tab.outcomes.chips["searxng"].text() == "✓ SearXNG 3"
    with qtbot.waitSignal(tab.page_requested) as opened:
        click_result(qtbot, tab, 1)
    assert opened.args == [urls(tab)[1]]

    qtbot.keyClick(tab.list, Qt.Key.Key_Up)
    qtbot.keyClick(tab.list, Qt.Key.Key_Up)
    assert tab.form.box.hasFocus()
    qtbot.keyClick(tab.form.box, Qt.Key.Key_Down)
    with qtbot.waitSignal(tab.page_requested) as opened:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert opened.args == [urls(tab)[0]]


def test_enter_belongs_to_an_input_method_while_it_composes(tab, qtbot):
    tab.form.box.setText("pool ")
    QApplication.sendEvent(tab.form.box, QInputMethodEvent("lian jie", []))
    qtbot.keyClick(tab.form.box, Qt.Key.Key_Return)
    assert not tab.searching


def test_being_blocked_never_looks_like_finding_nothing(tab, server, settings, qtbot):
    for name in ("searxng", "tavily", "bing"):
        settings.set(PROVIDERS[name].enabled, False)
    challenge(server, "duckduckgo")
    search(qtbot, tab, "pool limits")
    (outcome,) = tab.outcomes.outcomes
    assert tab.empty.title.text() == "No provider could answer"
    assert outcome.detail and outcome.detail in tab.empty.text.text()
    click(qtbot, tab.outcomes.chips["duckduckgo"])
    assert outcome.detail in [label.text() for label in popup(qtbot).findChildren(QLabel)]
    popup(qtbot).close()


def test_an_empty_answer_offers_what_to_try(tab, server, qtbot):
    asked = serve(server, "searxng", [])
    tab.form.time.set_value("week")
    tab.form.set_sites("https://www.docs.example/a，b.example")
    search(qtbot, tab, "pool limits")
    assert tab.empty.title.text() == "Nothing found"
    assert asked[0].query["time_range"] == "week" and "site:docs.example" in query_of(asked[0])
    click(qtbot, tab.empty.buttons[0])
    until(qtbot, lambda: len(asked) == 2 and not tab.searching)
    assert query_of(asked[1]) == "pool limits" and not asked[1].query.get("time_range")


def test_fresh_passes_the_cache(tab, server, qtbot):
    asked = serve(server, "searxng")
    for _ in range(2):
        search(qtbot, tab, "pool limits")
    assert len(asked) == 1
    click(qtbot, tab.form.fresh)
    search(qtbot, tab, "pool limits")
    assert len(asked) == 2


def test_escape_stops_a_search_and_keeps_what_arrived(tab, server, settings, qtbot):
    settings.set(DEEP_PROVIDERS, ["searxng", "tavily"])
    serve(server, "searxng")
    serve(server, "tavily", delay=600)
    tab.form.set_deep(True)
    type_in(qtbot, tab.form.box, "pool limits")
    until(qtbot, lambda: tab.list.results)
    assert tab.outcomes.chips["tavily"].text() == "Tavily…" and tab.stop.isVisible()
    qtbot.keyClick(tab.form.box, Qt.Key.Key_Escape)
    assert not tab.searching and not tab.stop.isVisible()
    assert len(urls(tab)) == 3 and list(tab.outcomes.chips) == ["searxng"]


def test_streaming_moves_neither_the_selection_nor_the_row_under_the_pointer(tab, server, settings, qtbot):
    settings.set(DEEP_PROVIDERS, ["searxng", "tavily"])
    early = pages_about("pool", 6)
    gate, late = held_back([early[5], early[4], *pages_about("pool", 3, "late.example")])
    serve(server, "searxng", early)
    serve(server, "tavily", late)
    tab.form.set_deep(True)
    type_in(qtbot, tab.form.box, "pool")
    until(qtbot, lambda: tab.list.results)
    click_result(qtbot, tab, 0)
    pointer = tab.list.visualRect(tab.list.model().index(2)).center()
    qtbot.mouseMove(tab.list.viewport(), pointer)
    before, corner = urls(tab), tab.list.viewport().mapTo(tab, QPoint())

    gate.set()
    until(qtbot, lambda: not tab.searching)
    assert len(urls(tab)) == 9 and urls(tab)[1] != before[1]
    assert urls(tab)[tab.list.currentIndex().row()] == before[0] == urls(tab)[0]
    assert urls(tab)[tab.list.indexAt(pointer).row()] == before[2]
    assert tab.list.viewport().mapTo(tab, QPoint()) == corner


def test_deep_sends_each_query_up_to_the_limit(tab, server, settings, qtbot):
    settings.set(DEEP_PROVIDERS, ["searxng"])
    settings.set(DEEP_QUERIES, 2)
    asked = serve(server, "searxng")
    tab.form.set_deep(True)
    click(qtbot, tab.form.add)
    assert not tab.form.add.isVisible()
    type_in(qtbot, tab.form.further[0], "连接池 上限", enter=False)
    search(qtbot, tab, "pool limits")
    assert sorted(map(query_of, asked)) == ["pool limits", "连接池 上限"]

    tab.form.set_deep(False)
    search(qtbot, tab, "timeouts")
    assert list(map(query_of, asked[2:])) == ["timeouts"]


class TestOnlyWordsOnShowAreSent:
    def test_with_the_chips(self, tab, server, qtbot):
        asked = serve(server, "searxng")
        tab.search_from("Panics", RUST, "error handling")
        assert "Rust" in until(qtbot, lambda: words(tab))
        assert not asked
        search(qtbot, tab, "error handling")
        assert query_of(asked[0]).split() == ["error", "handling", *" ".join(words(tab)).split()]

    def test_without_a_chip_that_was_removed(self, tab, server, qtbot):
        asked = serve(server, "searxng")
        tab.search_from("Panics", RUST, "error handling")
        until(qtbot, lambda: words(tab))
        while tab.form.context.words:
            click(qtbot, tab.form.context.words[0])
        search(qtbot, tab, "error handling")
        assert query_of(asked[0]) == "error handling"

    def test_when_enter_comes_before_the_suggestion(self, tab, server, qtbot):
        asked = serve(server, "searxng")
        tab.search_from("Panics", RUST)
        search(qtbot, tab, "error handling")
        assert query_of(asked[0]) == "error handling" and not words(tab)

    def test_once_the_context_is_dropped_or_switched_off(self, tab, services, qtbot):
        tab.search_from("Panics", RUST, "error handling")
        until(qtbot, lambda: words(tab))
        services.change(REWRITE, False)
        until(qtbot, lambda: not words(tab))
        services.change(REWRITE, True)
        until(qtbot, lambda: words(tab))
        click(qtbot, tab.form.context.source)
        assert (tab.form.question().history, tab.form.question().added) == ([], [])


def test_a_badge_gives_its_reason_and_blocks_the_site_for_good(tab, server, services, qtbot):
    serve(server, "searxng", [("https://docs.python.org/3/", "Pools", "pool"), ("https://spam.example/", "Pool", "")])
    search(qtbot, tab, "pool")
    row = urls(tab).index("https://spam.example/")
    click_result(qtbot, tab, row, "badge")
    assert popup(qtbot).reason.text() == tab.list.results[row].rating.reason
    click(qtbot, popup(qtbot).buttons["block"])
    until(qtbot, lambda: urls(tab) == ["https://docs.python.org/3/"])
    search(qtbot, tab, "pools")
    assert urls(tab) == ["https://docs.python.org/3/"]

    services.change(BADGES, False)
    with qtbot.waitSignal(tab.page_requested):
        click(qtbot, tab.list.viewport(), QPoint(30, 20))


def test_results_lead_back_to_sessions(tab, server, library, tmp_path, qtbot):
    for name in ("one", "two"):
        question = f"Why does the connection pool time out in {name}?"
        write_dsh(tmp_path, name, [question, "The connection pool is full: https://example.org/pools?utm_source=x"])
    library.add_source(tmp_path)
    library.sync()
    serve(server, "searxng", [("https://example.org/pools", "Pools", "connection pool")])
    search(qtbot, tab, "connection pool")
    click_result(qtbot, tab, 0, "cited")
    menu = popup(qtbot)
    assert len(menu.actions()) == 2
    with qtbot.waitSignal(tab.citation_requested) as jump:
        click(qtbot, menu, menu.actionGeometry(menu.actions()[0]).center())
    assert library.resolve(*jump.args).message.text.startswith("The connection pool is full")
    with qtbot.waitSignal(tab.citation_requested) as jump:
        click(qtbot, tab.discussed.sessions[0])
    assert library.resolve(*jump.args).session.session_id in ("one", "two")


def test_brief_takes_the_top_rows_on_show(tab, server, qtbot):
    serve(server, "searxng", pages_about("pool", 8))
    search(qtbot, tab, "pool")
    assert tab.brief.text() == "Brief the top 5"
    with qtbot.waitSignal(tab.brief_requested) as asked:
        click(qtbot, tab.brief)
    assert asked.args == [urls(tab)[:5], "pool"]


def test_the_request_log_shows_what_was_sent_and_can_be_cleared(tab, server, qtbot):
    asked = serve(server, "searxng")
    search(qtbot, tab, "pool <b>limits")
    tab.show_request_log()
    log = tab.findChild(RequestLogDialog)
    row = until(qtbot, lambda: log.table.topLevelItem(0))
    assert [row.text(column) for column in (1, 2, 3)] == ["SearXNG", query_of(asked[0]), "Found results"]
    assert "&lt;b&gt;" in row.toolTip(2)
    click(qtbot, log.clear)
    until(qtbot, lambda: not log.table.isVisible())


def test_models_are_offered_once_and_fetched_only_on_request(tab, server, services, qtbot):
    serve(server, "searxng")
    search(qtbot, tab, "pool")
    assert tab.offer.isVisible() and "MB from 127.0.0.1" in tab.offer.text.text()
    assert not any(request.path.startswith("/models") for request in server.requests)
    click(qtbot, tab.offer.install)
    until(qtbot, lambda: not tab.offer.job.running)
    assert "404" in tab.offer.job.status.text() and tab.offer.install.isVisible()

    later = shown(qtbot, WebTab(services))
    search(qtbot, later, "pool")
    assert later.list.results and not later.offer.isVisible()


def test_tab_goes_through_the_controls_from_the_top(tab, server, qtbot):
    serve(server, "searxng")
    tab.resize(360, 560)
    tab.form.set_deep(True)
    tab.search_from("Panics", RUST, "error handling")
    until(qtbot, lambda: words(tab))
    click(qtbot, tab.form.add)
    search(qtbot, tab, "error handling")
    qtbot.wait(1)
    rows = [stop.mapTo(tab, stop.rect().center()).y() for stop in tab_stops(qtbot, tab, tab.form.box)]
    assert len(rows) > 12 and all(later > earlier - 8 for earlier, later in pairwise(rows)), rows
