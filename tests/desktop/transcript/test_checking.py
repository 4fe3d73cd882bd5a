from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hindsift.research.options import MOST_CLAIMS
from tests.desktop.browsing import (
    LIMIT,
    POOLING,
    STREAMS,
    WAITING,
    article,
    click,
    filler,
    highlighted_in_view,
    paths_asked,
    prompt,
    site,
    until,
    wait_for_reader,
)
from tests.desktop.steps import box_of, click_text, find, land, landed_text, open_row, text_in_sight
from tests.support.dsh import run_dsh
from tests.support.loopback import Reply

__all__ = ["site"]


def notes_of(view):
    """Each verdict, by the words just before it."""
    cells = [cell for _, _, row in view.column.in_sight() for cell in row.cells]
    return [
        (cell.cell.text[: note.offset], note.badge.text, box)
        for cell in cells
        for note, box in cell.badges()
        if note.badge.text not in ("High", "Medium", "Low")
    ]


def check(qtbot, view):
    click_text(qtbot, view, "Check this answer")
    until(qtbot, lambda: "A verdict is about" in text_in_sight(view) and not box_of(view, "Checking"))


def test_a_real_agents_answer_is_checked_and_its_pages_are_found_later(qtbot, window_on, agent, site, tmp_path):
    page = f"{site.url}/pooling"
    answer = (
        f"The default pool holds 100 connections ([docs]({page})).\n\n"
        f"When every connection is in use, a request waits and fails after 50 seconds ([docs]({page})).\n\n"
        f"A streamed response does not keep its connection until it is closed ([docs]({page})).\n\n"
        f"The pool was rewritten in version 3 ([history]({site.url}/gone))."
    )
    run_dsh(agent, tmp_path / "project", "How does the pool work?", [answer])
    window = window_on()
    view = open_row(qtbot, window)
    check(qtbot, view)
    assert [word for _, word, _ in notes_of(view)] == ["Supported", "Contradicted", "Contradicted", "Unreachable"]
    assert "1 supported · 2 contradicted · 1 unreachable" in text_in_sight(view)
    assert paths_asked(site).count("/pooling") == 1
    menu = [text for entry in view.column.entries.values() for text, _ in entry.actions()]
    assert menu[0] == "Supported: The default pool holds 100 connections." and menu.count("docs") == 1

    for at, passage in enumerate((LIMIT, WAITING, STREAMS)):
        y = [y for _, y, row in view.column.in_sight() if any(cell.cell.notes for cell in row.cells)][at]
        click(qtbot, view.viewport(), notes_of(view)[at][2].translated(view.left, y).center().toPoint())
        reader = wait_for_reader(qtbot, window.browser(), page)
        until(qtbot, lambda reader=reader, passage=passage: passage in highlighted_in_view(reader.text))

    site.stop()
    until(qtbot, lambda: find(qtbot, window, '"scheduler of worker 44"'))
    assert landed_text(open_row(qtbot, window)) == "scheduler of worker 44"
    assert window.conversation.session.source == "hindsift"

    land(qtbot, window, "Supported")
    assert "1 supported · 2 contradicted · 1 unreachable" in text_in_sight(view)
    assert [word for _, word, _ in notes_of(view)][:2] == ["Supported", "Contradicted"]


def test_verdicts_follow_their_sentences_and_an_uncited_claim_offers_a_search(qtbot, window_on, site):
    answer = "🎉 The default **pool** holds 100 connections [1]. Most crawlers use 8 connections a host."
    window = window_on(only=["How many?", f"{answer}\n\n[1]: {site.url}/pooling"])
    view = open_row(qtbot, window)
    check(qtbot, view)
    (first, supported, _), (second, uncited, _) = notes_of(view)
    assert (supported, uncited) == ("Supported", "No citation · find a source")
    assert "100 connections" in first and "Most" not in first and "a host" in second
    click_text(qtbot, view, uncited)
    until(qtbot, lambda: "Most crawlers use 8 connections" in window.web_tab().form.box.text())


def test_a_link_with_a_token_is_fetched_only_when_allowed(qtbot, window_on, site):
    url = f"{site.url}/pooling?access_token=abcdef1234567890abcdef"
    view = open_row(qtbot, window_on(only=["How many?", f"The default pool holds 100 connections ([docs]({url}))."]))
    click_text(qtbot, view, "Check this answer")
    prompt(qtbot).reject()
    until(qtbot, lambda: "1 not checked" in text_in_sight(view))
    assert site.requests == []
    click_text(qtbot, view, "Check this answer")
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: box_of(view, "Supported"))


def test_claims_beyond_the_limit_are_counted_and_escape_stops_a_check(qtbot, window_on, site, settings):
    settings.set(MOST_CLAIMS, 1)
    site.routes["/slow"] = Reply("<p>Late.</p>", delay=60)
    answer = f"The pool holds 100 connections ({site.url}/slow). Each one idles for 5 seconds ({site.url}/slow)."
    view = land(qtbot, window_on(only=["How many?", answer]), "idles")
    click_text(qtbot, view, "Check this answer")
    until(qtbot, lambda: "1 not checked · 1 being checked" in text_in_sight(view) and site.requests)
    qtbot.keyClick(view, Qt.Key.Key_Escape)
    until(qtbot, lambda: "The check was stopped." in text_in_sight(view))


def test_a_saved_page_is_shown_as_written_and_not_as_markdown(qtbot, window_on, site):
    site.routes["/page"] = article("Classes", *filler(40), "Write def __init__ first.", "<pre>x = a * b * c</pre>")
    window = window_on(only=["Hello."])
    window.open_page(f"{site.url}/page")
    until(qtbot, lambda: find(qtbot, window, '"def __init__"'))
    view = land(qtbot, window, "write")
    assert landed_text(view) == "Write"
    assert "Write def __init__ first.\nx = a * b * c" in text_in_sight(view)


def test_a_saved_check_runs_again_from_its_message(qtbot, window_on, site):
    answer = f"The default pool holds 100 connections ([docs]({site.url}/pooling))."
    window = window_on(only=["How many?", answer])
    view = open_row(qtbot, window)
    check(qtbot, view)
    site.routes["/pooling"] = POOLING.replace("holds 100", "holds 250")
    until(qtbot, lambda: find(qtbot, window, "agent:hindsift supported"))
    open_row(qtbot, window)
    click_text(qtbot, view, "Run again")
    until(qtbot, lambda: find(qtbot, window, "agent:hindsift contradicted"))


def test_passages_show_without_a_click_outlast_a_restart_and_can_be_copied_back(qtbot, window_on, open_window, site):
    page = f"{site.url}/pooling"
    answer = (
        f"The default pool holds 100 connections ([docs]({page})).\n\nThe default pool holds 7 connections ({page})."
    )
    first = window_on(only=["How many?", answer])
    check(qtbot, land(qtbot, first, "How many"))
    until(qtbot, lambda: first.services.library.trail_details("check", "only"))
    first.hide()
    view = land(qtbot, open_window(), "How many")
    until(qtbot, lambda: [word for _, word, _ in notes_of(view)] == ["Supported", "Contradicted"])
    assert text_in_sight(view).count(LIMIT) == 2 and "where the claim says “7”" in text_in_sight(view)
    assert paths_asked(site) == ["/pooling"]
    click_text(qtbot, view, "Copy for the agent")
    copied = QApplication.clipboard().text()
    assert f"Contradicted: The default pool holds 7 connections.\n{page}" in copied and f"> {LIMIT}" in copied
    assert "Supported" not in copied
