import json

from PySide6.QtWidgets import QApplication

from hindsift_desktop.demo import add_samples
from hindsift_desktop.transcript.image_dialog import ImageDialog
from hindsift_desktop.transcript.landing import Destination, prepare_landing
from hindsift_desktop.transcript.rows import RowKind, Style
from tests.desktop.browsing import click, until
from tests.desktop.steps import (
    box_of,
    chatter,
    choose,
    click_text,
    dialog_of,
    land,
    landed_text,
    open_row,
    open_titled,
    point_at,
    press,
    right_click_text,
    text_in_sight,
)
from tests.support.logs import json_lines, write_claude

CHECKOUT, FOLD = "Fix the stuck checkout suite", "Ran 2 commands, 1 failed · edited 2 files"


def rows_in_sight(view):
    return [laid.row for _, _, laid in view.column.in_sight()]


def test_a_fold_opens_to_its_failures_and_diffs(qtbot, samples_window):
    view = open_titled(qtbot, samples_window, CHECKOUT)
    assert "PoolTimeout" not in text_in_sight(view) and "Assistant" not in text_in_sight(view)
    click_text(qtbot, view, FOLD)
    until(qtbot, lambda: "✕ exit 1 · 31 s" in text_in_sight(view))
    rows = rows_in_sight(view)
    assert [(row.sign, row.cells[0].text.split()[0]) for row in rows if row.sign] == [
        (" ", "async"),
        ("-", "conn"),
        ("+", "async"),
    ]
    assert any(
        "PoolTimeout" in run.text and run.style is Style.BAD for row in rows for cell in row.cells for run in cell.runs
    )
    assert "test_coupon" not in text_in_sight(view) and "asyncio.run" not in text_in_sight(view)
    click_text(qtbot, view, "more lines")
    until(qtbot, lambda: "test_coupon" in text_in_sight(view))
    click_text(qtbot, view, "scripts/pool_watch.py")
    until(qtbot, lambda: "asyncio.run" in text_in_sight(view))
    (written,) = [row for row in rows_in_sight(view) if row.cells and "asyncio.run" in row.cells[0].text]
    assert ("import", Style.KEYWORD) in [(run.text, run.style) for run in written.cells[0].runs]


def test_a_block_is_copied_and_its_citation_leads_back_into_the_step(qtbot, samples_window):
    view = open_titled(qtbot, samples_window, CHECKOUT)
    click_text(qtbot, view, FOLD)
    right_click_text(qtbot, view, "no connection free")
    choose(qtbot, "Copy this block")
    assert "test_coupon PASSED" in QApplication.clipboard().text()
    right_click_text(qtbot, view, "no connection free")
    choose(qtbot, "Copy citation")
    open_titled(qtbot, samples_window, "Upgrade pytest-asyncio")
    samples_window.open_citation(QApplication.clipboard().text())
    until(qtbot, lambda: "no connection free" in text_in_sight(view))


def test_an_answers_toolbar_floats_under_the_pointer(qtbot, window_on, library):
    view = open_row(qtbot, window_on(only=["First", "Second"]))
    point_at(qtbot, view, "Second")
    ((y, toolbar),) = [(y, laid) for _, y, laid in view.column.in_sight() if laid.row.kind is RowKind.TOOLBAR]
    start = toolbar.offers.cell.text.index("Cite")
    at = toolbar.offers.boxes(start, start + 4)[0].translated(view.left, y).center().toPoint()
    qtbot.mouseMove(view.viewport(), at)
    click(qtbot, view.viewport(), at)
    assert library.resolve(QApplication.clipboard().text()).message.text == "Second"


def test_the_find_box_goes_through_commands_outputs_and_diffs(qtbot, samples_window):
    view, header = open_titled(qtbot, samples_window, CHECKOUT), samples_window.conversation.header
    press(qtbot, samples_window, "Ctrl+F")
    for words in ("test_gift_card", "pg_stat_activity", "-xv", "file_path", "changelog and a commit"):
        header.find_box.setText(f'"{words}"')
        until(qtbot, lambda words=words: view.match_box() and landed_text(view) == words)
    header.find_box.setText("test_gift_card")
    until(qtbot, lambda: header.counter.text() == "1 of 1" and "test_gift_card" in text_in_sight(view))
    press(qtbot, samples_window, "Escape")
    until(qtbot, lambda: view.emphasis.match is None)
    assert "test_gift_card" in text_in_sight(view)


def test_a_subagent_opens_from_its_step_and_leads_back(qtbot, samples_window):
    view, pane = open_titled(qtbot, samples_window, CHECKOUT), samples_window.conversation
    assert not pane.header.back.isVisible()
    click_text(qtbot, view, "Look for other fixtures")
    until(qtbot, lambda: pane.session.subagent and "Find every fixture" in text_in_sight(view))
    click(qtbot, pane.header.back)
    until(qtbot, lambda: pane.session.title == CHECKOUT)
    assert samples_window.services.library.resolve(view.emphasis.cited).message.type == "subagent"


def test_expand_all_shows_plans_tasks_answers_and_images(qtbot, samples_window):
    view = open_titled(qtbot, samples_window, "Cache the CI dependencies")
    assert "answering a question" in text_in_sight(view) and "Plan · " in text_in_sight(view)
    (picture,) = [(y, laid) for _, y, laid in view.column.in_sight() if laid.row.image]
    click(qtbot, view.viewport(), picture[1].picture.translated(view.left, picture[0]).center().toPoint())
    dialog_of(qtbot, samples_window, ImageDialog).close()
    click(qtbot, samples_window.conversation.header.expand)
    until(qtbot, lambda: "Key the cache by commit" in text_in_sight(view))
    tasks = [row.marker for entry in view.column.entries.values() for row in entry.rows if row.kind is RowKind.TASK]
    assert tasks[-3:] == ["task-done", "task-done", "task-pending"]
    click(qtbot, samples_window.conversation.header.expand)
    until(qtbot, lambda: "Key the cache by commit" not in text_in_sight(view))


def test_a_prompt_is_shown_as_typed_and_a_long_one_is_cut_short(qtbot, window_on):
    typed = "# not a heading\n**stars** and `ticks`\n    indented"
    view = open_row(qtbot, window_on((1360, 1400), only=[typed, "Yes.", "\n".join(chatter(30))]))
    assert typed in text_in_sight(view) and "Message 29" not in text_in_sight(view)
    click_text(qtbot, view, "Show all 30 lines")
    until(qtbot, lambda: "Message 29" in text_in_sight(view))


def test_a_hit_without_a_shared_word_lands_on_its_passage(qtbot, window_on, library):
    window = window_on(only=["Why?", "\n\n".join([*chatter(60), "The **fixture** kept it.", *chatter(60)])])
    window.open(Destination("only", library.transcript("only")[1].citation, "leak", "…The **fixture** kept it."))
    view = window.conversation.view
    until(qtbot, lambda: box_of(view, "The fixture kept it."))
    assert [row.cells[0].text for row in rows_in_sight(view) if row.pointed_out] == ["The fixture kept it."]


def test_searching_the_web_offers_the_last_error(qtbot, samples_window, server):
    open_titled(qtbot, samples_window, "订单服务偶发超时")
    click(qtbot, samples_window.conversation.header.search)
    until(qtbot, lambda: "object is not iterable" in samples_window.web_tab().form.box.text())
    assert server.requests == []


def test_every_sample_event_is_shown_where_its_citation_leads(qapp, library):
    add_samples(library)
    for event in [event for session in library.sessions(all=True) for event in library.events(session)]:
        landing = prepare_landing(library, Destination(event.citation, event.citation), {}, None)
        (entry,) = [entry for entry in landing.entries if entry.position == landing.position]
        assert any(row.block and row.block.citation == event.citation for row in entry.rows) or not event.text, event


def test_what_a_rewind_withdrew_is_faded_and_says_so(qtbot, window_on, tmp_path, library):
    log = write_claude(tmp_path / "claude", "rewound", ["Start.", "Ready.", "Try A.", "Tried A.", "Try B.", "Tried B."])
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    rows[4]["parentUuid"] = rows[2]["parentUuid"]
    log.write_bytes(json_lines(rows))
    library.add_source(tmp_path / "claude")
    view = land(qtbot, window_on(other=["Hello."]), "Start")
    faded = [row.cells[0].text for row in rows_in_sight(view) if row.faded and row.cells]
    assert faded[1::2] == ["Try A.", "Tried A."] and all(line.endswith("withdrawn") for line in faded[::2])
