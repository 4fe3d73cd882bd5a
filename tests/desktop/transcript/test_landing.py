import random

import pytest

from hindsift.settings.window import MARK_TERMS, OPEN_AT_MATCH
from hindsift.text.folding import fold
from hindsift_desktop.transcript.landing import Destination
from tests.desktop.browsing import click, until
from tests.desktop.steps import chatter, find, land, landed_text, open_row, press, text_in_sight
from tests.desktop.transcript.test_marking import PIECES

PAGES = "\n\n".join(chatter(60))
HIDING_PLACES = {
    "in_code": ("```python\n" + "x = 1\n" * 300 + "in_code = 2\n```", "in_code"),
    "in_table": ("| a | b |\n|--|--|\n" + "| 1 | 2 |\n" * 80 + "| 3 | in_table |", "in_table"),
    "in_target": (f"{PAGES}\n\n[the docs](https://example.org/in_target)", "in_target"),
    "in_title": (f'{PAGES}\n\n[the docs](https://example.org "in_title")', "in_title"),
    "in_definition": (f"See [this][1].\n\n{PAGES}\n\n[1]: https://example.org/in_definition", "in_definition"),
    "syntax": (f"{PAGES}\n\nA **very** odd `thing`", '"**very** odd `th"'),
    "emoji": ("🎉👨‍👩‍👧" * 900 + " 大麦协议", "大麦"),
    "folded": (f"{PAGES}\n\nＣａｆé ﬁlter", '"cafe filter"'),
    "two_blocks": (f"{PAGES}\n\nends here\n\nand goes on", '"here and goes"'),
    "one_line": ("x" * 400_000 + "haystack_end" + "y" * 50_000, "haystack_end"),
    "huge": ("A *line* of a long log.\n\n" * 40_000 + "last_words", "last_words"),
    "nested": ("> " * 150 + "deep_down", "deep_down"),
    "wide": ("|" + "h|" * 40 + "\n|" + "-|" * 40 + "\n|" + "c|" * 39 + "far_right|", "far_right"),
}


@pytest.mark.parametrize("size", [(1360, 800), (1024, 640)])
def test_a_click_lands_on_the_exact_characters(qtbot, window_on, size):
    window = window_on(size, **{name: [*chatter(9), text, *chatter(9)] for name, (text, _) in HIDING_PLACES.items()})
    for name, (_, query) in HIDING_PLACES.items():
        assert fold(landed_text(land(qtbot, window, query))) == fold(query.strip('"')), name
        assert window.conversation.session.session_id == name


def test_it_lands_in_any_markdown(qtbot, window_on):
    chance = random.Random(3)
    queries, turns = [], []
    for number in range(30):
        before, after = ("".join(chance.choices(PIECES, k=40)).replace("\0", "") for _ in range(2))
        turns.append(f"{before}n{number:02}z{after}")
        queries.append(f"{before[-chance.randint(1, 4) :]}n{number:02}z{after[: chance.randint(0, 4)]}")
    window = window_on(only=turns)
    for query in queries:
        shown = landed_text(land(qtbot, window, f'"{query}"'))
        assert fold(shown).replace(" ", "") == fold(query).replace(" ", "")


def test_deep_in_a_long_session_only_the_neighbours_are_loaded(qtbot, window_on):
    window = window_on(long=[*chatter(15_000), "The needle is here.", *chatter(4_999)])
    view = land(qtbot, window, "needle")
    until(qtbot, lambda: window.conversation.header.counter.text() == "1 of 1")
    assert landed_text(view) == "needle" and view.emphasis.landed == 15_000
    assert len(view.column.entries) < 80
    assert view.bar.current == pytest.approx(0.75, abs=0.01)


def test_it_lands_on_the_paragraph_that_the_row_showed(qtbot, window_on):
    view = land(qtbot, window_on(only=["Hello.", f"A pool.\n\n{PAGES}\n\nThe pool has a limit."]), "pool limit")
    assert landed_text(view) == "pool" and "The pool has a limit." in text_in_sight(view)


def test_next_and_previous_visit_each_match_and_wrap(qtbot, window_on):
    window = window_on(
        only=["pool one", *chatter(200), f"pool two\n\n{PAGES}\n\npool three", *chatter(200), "pool four"]
    )
    view, header = land(qtbot, window, "pool"), window.conversation.header
    until(qtbot, lambda: header.counter.text().endswith("of 3"))
    assert len(view.bar.ticks) == 2
    window.conversation.navigator.go_to(0, land=True)
    until(qtbot, lambda: view.emphasis.landed == 0)
    for button, words, counter in [
        (header.next, "pool two", "2 of 3"),
        (header.next, "pool three", "2 of 3"),
        (header.next, "pool four", "3 of 3"),
        (header.next, "pool one", "1 of 3"),
        (header.previous, "pool four", "3 of 3"),
        (header.previous, "pool three", "2 of 3"),
    ]:
        click(qtbot, button)
        until(qtbot, lambda words=words: words in text_in_sight(view))
        assert (landed_text(view), header.counter.text()) == ("pool", counter)


def test_the_match_stays_in_sight_when_the_pane_narrows(qtbot, window_on):
    window = window_on(only=["Hello.", "word " * 380 + "needle", *chatter(30)])
    view = land(qtbot, window, "needle")
    window.resize(640, 480)
    until(qtbot, lambda: view.width() < 420)
    assert landed_text(view) == "needle"


def test_a_hit_in_tool_output_opens_its_step(qtbot, window_on):
    output = "\n".join([*chatter(200), "ECONNRESET at last"])
    window = window_on(only=["Run it.", ("tool_call", "make"), ("tool_result", output), ("assistant", "It failed.")])
    assert find(qtbot, window, "econnreset") == ["only"]
    assert landed_text(open_row(qtbot, window)) == "ECONNRESET"


def test_a_pasted_citation_or_link_opens_its_message(qtbot, window_on, library):
    window = window_on(only=[*chatter(51), "See https://example.org/pools for more.", *chatter(50, 52)])
    assert land(qtbot, window, library.transcript("only")[20].citation).emphasis.landed == 20
    assert land(qtbot, window, "http://www.example.org/pools?utm_source=x").emphasis.landed == 51


def test_the_settings_can_open_at_the_end_and_leave_terms_unmarked(qtbot, window_on, settings):
    settings.set(OPEN_AT_MATCH, False)
    settings.set(MARK_TERMS, False)
    window = window_on(only=["The needle.", *chatter(90), "Last words, needle."])
    view = land(qtbot, window, "needle")
    assert "Last words" in text_in_sight(view) and not view.column.measure.marks_terms


def test_finding_inside_the_conversation(qtbot, window_on):
    window = window_on(only=["A needle.", *chatter(90), "Another needle.", *chatter(90)])
    view = open_row(qtbot, window)
    press(qtbot, window, "Ctrl+F")
    qtbot.keyClicks(window.conversation.header.find_box, "needle")
    until(qtbot, lambda: window.conversation.header.counter.text() == "1 of 2" and view.emphasis.match.end == 8)
    assert landed_text(view) == "needle"
    press(qtbot, window, "Return")
    until(qtbot, lambda: "Another needle." in text_in_sight(view))


def test_a_session_that_is_gone_says_so(qtbot, window_on):
    window = window_on(only=["Hello."])
    window.open(Destination("dsh:gone"))
    until(qtbot, window.toast.isVisible)
    assert "gone" in window.toast.text() and window.centre.welcome.isVisible()
