from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from hindsift.research.options import BADGES
from hindsift_desktop.transcript.picker import Picker
from tests.desktop.browsing import click, popup, until
from tests.desktop.steps import (
    box_of,
    chatter,
    choose,
    click_text,
    from_menu_bar,
    land,
    landed_text,
    open_row,
    press,
    text_in_sight,
)
from tests.support.logs import append_dsh, write_dsh


def drag(qtbot, view, first, last):
    start, end = box_of(view, first), box_of(view, last)
    qtbot.mousePress(
        view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(round(start.left()), round(start.center().y()))
    )
    point = QPoint(round(end.right()), round(end.center().y()))
    qtbot.mouseMove(view.viewport(), point)
    qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_text_is_selected_across_messages_and_copied(qtbot, window_on):
    answer = "See https://docs.python.org/3/ 🎉 now\n\n- one\n- two\n\n```python\nx = 1\ny = 2\n```"
    window = window_on(only=["🎉 Start there please", answer])
    view = open_row(qtbot, window)
    drag(qtbot, view, "there", "x = 1")
    press(qtbot, window, "Ctrl+C")
    assert (
        QApplication.clipboard().text()
        == "there please\n\nSee https://docs.python.org/3/ 🎉 now\n• one\n• two\n\nx = 1"
    )
    qtbot.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=box_of(view, "now").center().toPoint())
    assert view.selected_text() == "now"


def test_scrolling_reaches_every_message_in_order_and_keeps_few(qtbot, window_on):
    window = window_on(only=chatter(300))
    view = open_row(qtbot, window)
    view.setFocus()
    press(qtbot, window, "Home")
    until(qtbot, lambda: "Message 0 " in text_in_sight(view))
    seen = set()

    def page_down():
        seen.update(place.position for place, _, _ in view.column.in_sight())
        qtbot.keyClick(view, Qt.Key.Key_PageDown)
        return 300 in seen

    until(qtbot, page_down)
    assert seen == set(range(301)) and len(view.column.entries) < 150
    assert view.bar.value() == view.bar.maximum()


def test_dragging_the_scroll_bar_goes_anywhere(qtbot, window_on):
    view = open_row(qtbot, window_on(only=chatter(2000)))
    view.bar.setSliderDown(True)
    view.bar.setSliderPosition(view.bar.maximum() // 2)
    until(qtbot, lambda: 950 < view.column.top.position < 1050)
    view.bar.setSliderPosition(view.bar.maximum())
    until(qtbot, lambda: "Message 1999 " in text_in_sight(view))


def test_a_live_session_is_followed_at_its_end_and_keeps_the_place_elsewhere(qtbot, window_on, agent):
    log = write_dsh(agent, "live", [*chatter(40), "The needle.", *chatter(41, 40)])
    window = window_on()
    view = open_row(qtbot, window)
    append_dsh(log, ["Anything new?", "Fresh words."])
    until(qtbot, lambda: "Fresh words." in text_in_sight(view))

    land(qtbot, window, "needle")
    place = view.match_box()
    append_dsh(log, ["And now?", "A second needle."])
    until(qtbot, lambda: window.conversation.header.counter.text() == "1 of 2")
    assert view.match_box() == place and landed_text(view) == "needle"
    assert "86 messages" in window.conversation.header.facts.toolTip()


def test_the_outline_and_the_sources_lead_to_their_messages(qtbot, window_on, server):
    window = window_on(only=["First question", f"See {server.url}/page", *chatter(100), "Last question"])
    view = open_row(qtbot, window)
    press(qtbot, window, "Ctrl+J")
    picker = popup(qtbot)
    assert isinstance(picker, Picker) and picker.list.model().rowCount() == 52
    qtbot.keyClicks(picker.box, "message 40 ")
    qtbot.keyClick(picker.box, Qt.Key.Key_Return)
    until(qtbot, lambda: view.emphasis.landed == 42)
    from_menu_bar(window, "Pages that this session used")
    qtbot.keyClick(popup(qtbot).box, Qt.Key.Key_Return)
    until(qtbot, lambda: view.emphasis.landed == 1)
    assert window.browser().url == f"{server.url}/page"


def test_nothing_in_a_transcript_loads_or_runs(qtbot, window_on, server):
    text = f'![x]({server.url}/a.png) <img src="{server.url}/b.png"> <script src="{server.url}/c.js"></script>'
    window = window_on(only=[text, text])
    view = land(qtbot, window, "script")
    assert landed_text(view) == "script" and "<img src=" in text_in_sight(view)
    qtbot.wait(100)
    assert server.requests == []


def test_links_carry_badges_that_explain_themselves(qtbot, window_on):
    window = window_on(
        only=["Where?", "In [the **official** docs](https://docs.python.org/3/) or https://unrated.example/a"]
    )
    view = open_row(qtbot, window)
    assert sum(len(cell.notes) for row in view.column.entries[1].rows for cell in row.cells) == 1
    click_text(qtbot, view, "High")
    popup(qtbot).close()
    window.services.change(BADGES, False)
    until(qtbot, lambda: box_of(view, "High") is None)


def test_the_keyboard_reaches_a_message_and_its_actions(qtbot, window_on, library):
    window = window_on(only=["First", "Second", "Third"])
    view = open_row(qtbot, window)
    for _ in range(2):
        press(qtbot, window, "Alt+Up")
    assert view.hasFocus() and view.accessibleDescription() == "Second"
    press(qtbot, window, "Return")
    choose(qtbot, "Copy citation")
    assert library.resolve(QApplication.clipboard().text()).message.text == "Second"


def test_searching_from_a_selection_fills_the_web_tab_and_sends_nothing(qtbot, window_on, server):
    window = window_on(only=["My Rust tool panics.", "Look into error handling first.", "Later talk about Go."])
    view = open_row(qtbot, window)
    drag(qtbot, view, "error", "handling")
    click(qtbot, window.conversation.header.search)
    form = window.web_tab().form
    until(qtbot, lambda: form.box.text() == "error handling")
    assert [turn.text for turn in form.question().history] == [
        "My Rust tool panics.",
        "Look into error handling first.",
    ]
    assert form.isVisible() and server.requests == []
