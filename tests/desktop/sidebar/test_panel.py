import threading
import time
from dataclasses import replace

from PySide6.QtCore import QDate, QEvent, QPointF, Qt
from PySide6.QtGui import QInputMethodEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QDateEdit, QLineEdit

from hindsift.sessions.records import TrailEntry
from tests.desktop.browsing import click, until
from tests.desktop.steps import choose, find, landed_text, listed, open_row, press
from tests.support.logs import START_MS, append_dsh, write_claude, write_dsh
from tests.support.models import link_models, need_models
from tests.support.work import edit, run, write_work


def test_each_key_narrows_the_list_and_enter_opens_the_best(qtbot, window_on):
    window = window_on(pool=["The pool is full.", "Close the pool."], polish=["Polish the text."], other=["大麦协议"])
    sidebar = window.sidebar
    assert sidebar.box.hasFocus() and not sidebar.kinds.isVisible()
    qtbot.keyClicks(sidebar.box, "po")
    assert listed(qtbot, window) == ["pool", "polish"] and sidebar.kinds.isVisible()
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
    real, cancelled = library.recall, threading.Event()

    def dawdling(query, *arguments, **options):
        hits = real(query, *arguments, **options)
        if query == "slow":
            options["on_partial"](type(hits)(list(hits), hits.query, final=False))
            if options["cancel"].wait(30):
                options["on_partial"](hits)
                cancelled.set()
        return hits

    monkeypatch.setattr(library, "recall", dawdling)
    window.sidebar.box.setText("slow")
    until(qtbot, lambda: [hit.session_id for hit in window.sidebar.list.rows.hits] == ["slow"])
    assert window.sidebar.notes.text() == "Searching…"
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
        (window.sidebar.sort, "Most matches", ["old", "new"]),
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
    assert len(set(listed(qtbot, window))) == 120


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


def test_the_selected_row_follows_its_session(qtbot, window_on, agent):
    log = write_dsh(agent, "live", ["A zebra!", "Hello."])
    window = window_on()
    assert find(qtbot, window, "zebra") == ["live"]
    window.sidebar.list.choose_row(0)
    append_dsh(log, ["Another zebra!"])
    until(qtbot, lambda: window.sidebar.list.current_hit().matches == 2)


def test_a_forgotten_session_leaves_from_above_the_selected_row(qtbot, window_on, library):
    window = window_on(one=["A zebra!"], two=["The zebra."])
    first, second = find(qtbot, window, "zebra")
    window.sidebar.list.choose_row(1)
    library.forget(first)
    until(qtbot, lambda: listed(qtbot, window) == [second])


def test_corrections_and_limits_are_explained(qtbot, window_on):
    window = window_on(only=["the invoices"])
    assert find(qtbot, window, "invioces") == ["only"]
    assert window.sidebar.notes.text() == "Showing results for “invoices”." and window.sidebar.notes.isVisible()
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


def spoken(window, row):
    return window.sidebar.list.model().index(row).data(Qt.ItemDataRole.AccessibleTextRole)


def test_rows_say_why_they_are_there_and_a_click_lands_on_an_inflection(qtbot, window_on):
    window = window_on(stuck=["Hello.", "The checkout tests hung."], cache=["Hello.", "Add a checkout step."])
    assert find(qtbot, window, "checkout test hangs") == ["stuck", "cache"]
    assert "Weaker" not in spoken(window, 0)
    assert spoken(window, 1).startswith("Weaker matches.") and "without “test, hangs”" in spoken(window, 1)
    find(qtbot, window, "hanging")
    assert landed_text(open_row(qtbot, window)) == "hung"


def test_the_switch_narrows_and_recents_show_what_changed_by_day(qtbot, window_on, library, tmp_path):
    write_work(tmp_path / "claude", "ran", ["Go on.", run("make pool")], day=1)
    write_work(tmp_path / "claude", "changed", ["Go on.", edit("/home/dev/shop/src/pool.py", "a", "b")], day=2)
    library.add_source(tmp_path / "claude")
    window = window_on(said=["The pool is full."])
    assert listed(qtbot, window) == ["changed", "ran", "said"]
    assert "Changed pool.py" in spoken(window, 0) and len(set(window.sidebar.list.rows.headings.values())) == 3
    assert find(qtbot, window, "pool")[0] == "said"
    for kind, expected in (("talk", "said"), ("commands", "ran"), ("files", "changed")):
        click(qtbot, window.sidebar.kinds.buttons[kind])
        assert listed(qtbot, window) == [expected]
    assert landed_text(open_row(qtbot, window)) == "pool"


def test_projects_are_filtered_by_typing_and_time_takes_a_range(qtbot, window_on, agent):
    for day, name in enumerate(("shop", "crawler", "renderer")):
        write_dsh(agent, name, ["pool"], cwd=f"/code/{name}", start_ms=START_MS + day * 5 * 86_400_000)
    window = window_on()
    chips = window.sidebar.filters
    until(qtbot, lambda: chips.project._folders)
    click(qtbot, chips.project)
    field = QApplication.activePopupWidget().findChild(QLineEdit)
    qtbot.keyClicks(field, "RAW")
    qtbot.keyClick(field, Qt.Key.Key_Return)
    assert listed(qtbot, window) == ["crawler"]
    chips.clear()
    click(qtbot, chips.time)
    choose(qtbot, "Choose dates…")
    start = QDate(1970, 1, 1).addDays(START_MS // 86_400_000)
    first, last = chips.time.findChildren(QDateEdit)
    first.setDate(start.addDays(7))  # the wrong way round
    last.setDate(start.addDays(-2))
    first.window().accept()
    assert listed(qtbot, window) == ["crawler", "shop"]


def test_a_later_order_moves_neither_the_selection_nor_the_row_under_the_pointer(qtbot, window_on, library):
    window = window_on(**{f"s{number}": ["pool " + "and more " * 9 * (number % 2)] for number in range(7)})
    before, rows = find(qtbot, window, "pool"), window.sidebar.list
    open_row(qtbot, window, 4)
    places = {row: rows.visualRect(rows.model().index(row)) for row in (2, 4)}
    over = QPointF(places[2].center())
    buttons = Qt.MouseButton.NoButton, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(rows.viewport(), QMouseEvent(QEvent.Type.MouseMove, over, over, *buttons))
    hits = library.recall("pool")
    turned = [replace(hit, weak=at > 0) for at, hit in enumerate(reversed(hits.hits))]
    rows.show_hits(replace(hits, hits=turned), in_place=True)
    assert listed(qtbot, window) == [before[at] for at in (6, 5, 2, 3, 4, 1, 0)]
    assert {row: rows.visualRect(rows.model().index(row)) for row in (2, 4)} == places
    assert rows.currentIndex().row() == 4
    QApplication.sendEvent(rows, QEvent(QEvent.Type.Leave))
    assert listed(qtbot, window) == [before[at] for at in (6, 5, 3, 2, 4, 1, 0)]


def test_meaning_joins_the_list_and_a_click_lands_on_its_passage(qtbot, window_on, library):
    need_models()
    link_models(library.home)
    window = window_on(pet=["Hello there.", "Hi.", "My puppy threw up after eating.", "Call a vet."], tea=["Green tea"])
    find(qtbot, window, "dog vomited following dinner")
    until(qtbot, lambda: not window.sidebar.refining)
    assert listed(qtbot, window) == ["pet"] and "similar meaning" in spoken(window, 0)
    assert open_row(qtbot, window).emphasis.landed == 2


def test_the_models_are_offered_once_where_words_find_nothing(qtbot, window_on, library):
    window = window_on(only=["The pool is full."])
    window.sidebar._offering.setInterval(0)
    find(qtbot, window, "the pool")
    qtbot.wait(20)
    assert window.sidebar.offer is None
    find(qtbot, window, "swimming basin")
    until(qtbot, lambda: window.sidebar.offer and window.sidebar.offer.isVisible())
    assert "MB" in window.sidebar.offer.text.text()
    click(qtbot, window.sidebar.offer.dismiss)
    find(qtbot, window, "another basin")
    qtbot.wait(20)
    assert not window.sidebar.offer.isVisible()
