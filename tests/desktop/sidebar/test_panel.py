import threading
import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication

from hindsift.sessions.records import TrailEntry
from tests.desktop.browsing import click, until
from tests.desktop.steps import choose, find, landed_text, listed, open_row, press
from tests.support.logs import START_MS, append_dsh, write_claude, write_dsh


def test_each_key_narrows_the_list_and_enter_opens_the_best(qtbot, window_on):
    window = window_on(pool=["The pool is full.", "Close the pool."], polish=["Polish the text."], other=["大麦协议"])
    sidebar = window.sidebar
    assert sidebar.box.hasFocus() and sidebar.count.text() == "Recent"
    qtbot.keyClicks(sidebar.box, "po")
    assert listed(qtbot, window) == ["pool", "polish"] and sidebar.count.text() == "2 sessions"
    qtbot.keyClicks(sidebar.box, "li")
    qtbot.keyClick(sidebar.box, Qt.Key.Key_Return)  # before the results are in
    until(qtbot, lambda: window.conversation.session)
    assert landed_text(window.conversation.view) == "Poli"
    qtbot.keyClick(sidebar.box, Qt.Key.Key_Escape)
    assert len(listed(qtbot, window)) == 3


def test_nothing_searches_or_opens_while_an_input_method_composes(qtbot, window_on):
    window = window_on(barley=["大麦协议"], other=["damai"])
    box = window.sidebar.box
    with qtbot.assertNotEmitted(box.query_changed), qtbot.assertNotEmitted(window.sidebar.open_requested):
        QApplication.sendEvent(box, QInputMethodEvent("damai", []))
        qtbot.keyClick(box, Qt.Key.Key_Return)
    commit = QInputMethodEvent()
    commit.setCommitString("大麦")
    QApplication.sendEvent(box, commit)
    assert listed(qtbot, window) == ["barley"]


def test_a_slow_search_paints_what_it_has_and_a_newer_one_cancels_it(qtbot, window_on, library, monkeypatch):
    window = window_on(slow=["slow"], quick=["quick"])
    real, cancelled = library.find, threading.Event()

    def dawdling(query, *arguments, **options):
        hits = real(query, *arguments, **options)
        if query == "slow":
            options["on_partial"](type(hits)(list(hits), hits.query, final=False))
            if options["cancel"].wait(30):
                options["on_partial"](hits)
                cancelled.set()
        return hits

    monkeypatch.setattr(library, "find", dawdling)
    window.sidebar.box.setText("slow")
    until(qtbot, lambda: [hit.session_id for hit in window.sidebar.list.rows.hits] == ["slow"])
    assert window.sidebar.count.text() == "Searching…"
    find(qtbot, window, "quick")
    until(qtbot, cancelled.is_set)
    qtbot.wait(20)
    assert listed(qtbot, window) == ["quick"]


def test_chips_filter_and_sort(qtbot, window_on, agent, library, tmp_path):
    now = int(time.time() * 1000)
    write_dsh(agent, "old", ["pool", "pool", "pool"], cwd="/code/shop", start_ms=now - 90 * 86_400_000)
    write_dsh(agent, "helper", ["pool"], cwd="/code/shop", subagent_of="old")
    write_claude(tmp_path / "claude", "new", ["Hello", "pool"], cwd="/code/crawler", start_ms=now - 9000)
    library.add_source(tmp_path / "claude")
    window = window_on()
    chips = window.sidebar.filters
    assert find(qtbot, window, "pool") == ["old", "new"]
    for chip, choice, expected in [
        (chips.agent, "Claude Code", ["new"]),
        (chips.project, "shop", ["old"]),
        (chips.time, "Past week", ["new"]),
        (chips.more, "From you", ["old"]),
        (window.sidebar.sort, "Newest", ["new", "old"]),
    ]:
        chips.clear()
        click(qtbot, chip)
        choose(qtbot, choice)
        assert listed(qtbot, window) == expected
    click(qtbot, chips.more)
    choose(qtbot, "Also list subagents and other automated threads")
    assert "helper" in listed(qtbot, window)
    click(qtbot, chips.subagents)
    assert "helper" not in listed(qtbot, window)
    assert not chips.subagents.isVisible() and not chips.speaker.isVisible()


def test_scrolling_lists_more_than_the_first_fifty(qtbot, window_on):
    window = window_on(**{f"s{number}": [f"pool {number}"] for number in range(120)})
    rows = window.sidebar.list
    assert len(find(qtbot, window, "pool")) == 50

    def scroll():
        rows.scrollToBottom()
        return not rows.rows.more

    until(qtbot, scroll)
    assert len(set(listed(qtbot, window))) == 120 and window.sidebar.count.text() == "120 sessions"


def test_arrows_move_between_the_box_and_the_list(qtbot, window_on, agent):
    write_dsh(agent, "newer", ["pool"], start_ms=START_MS + 9000)
    window = window_on(older=["pool"])
    press(qtbot, window, "Down")
    press(qtbot, window, "Down")
    until(qtbot, lambda: window.conversation.session and window.conversation.session.session_id == "older")
    press(qtbot, window, "Up")
    press(qtbot, window, "Up")
    assert window.sidebar.box.hasFocus()


def test_a_new_message_joins_the_results_by_itself(qtbot, window_on, agent):
    log = write_dsh(agent, "live", ["Hello.", "Hello."])
    window = window_on()
    assert find(qtbot, window, "zebra") == []
    append_dsh(log, ["A zebra!"])
    until(qtbot, lambda: window.sidebar.list.isVisible() and listed(qtbot, window) == ["live"])


def test_limits_are_explained(qtbot, window_on):
    window = window_on(only=["a b c d e f g h"])
    assert find(qtbot, window, "a b c d e f g h zz") == ["only"]
    assert "zz" in window.sidebar.notes.text() and window.sidebar.notes.isVisible()
    assert find(qtbot, window, "x" * 20_000) == []
    assert "characters" in window.sidebar.empty.text.text()


def test_a_row_reads_as_plain_text_and_still_lands(qtbot, window_on):
    window = window_on(only=["Hello.", "The pool was big.\n\nNow **the pool** is `full`."])
    find(qtbot, window, "pool full")
    row = window.sidebar.list.model().index(0)
    assert "Now the pool is full." in row.data(Qt.ItemDataRole.AccessibleTextRole)
    view = open_row(qtbot, window)
    assert landed_text(view) == "pool" and view.emphasis.match.start > len("The pool was big.")


def test_a_trail_says_how_many_pages_it_read_until_a_search_quotes_it(qtbot, window_on, library):
    entries = [TrailEntry("search", "retries", role="user"), TrailEntry("page", "Jitter."), TrailEntry("page", "Caps.")]
    library.append_to_trail(library.create_trail("Retry budgets"), entries)
    window = window_on(other=["Hello."])
    rows = window.sidebar.list.model()
    assert "Research · 2 pages read" in rows.index(0).data(Qt.ItemDataRole.AccessibleTextRole)
    find(qtbot, window, "jitter")
    assert "Jitter." in rows.index(0).data(Qt.ItemDataRole.AccessibleTextRole)
