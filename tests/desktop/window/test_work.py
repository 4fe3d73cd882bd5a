"""The overview, files, marks and carrying on, on the sample sessions."""

import pytest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QPlainTextEdit

from hindsift_desktop.files.history_dialog import FileHistoryDialog
from hindsift_desktop.files.text_dialog import TextDialog
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.window.handoff_dialog import HandoffDialog
from tests.desktop.browsing import click, prompt, until
from tests.desktop.steps import (
    chatter,
    choose,
    click_text,
    dialog_of,
    drop,
    from_menu_bar,
    open_row,
    open_titled,
    pick_path,
    press,
    right_click_text,
    text_in_sight,
)
from tests.support.logs import claude_rows, json_lines

CHECKOUT, PROJECT = "Fix the stuck checkout suite", "/home/dev/shop-api"
SECRET = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"


def overview_texts(window):
    return [item.text for item in window.conversation.dock.panel.model.items]


def click_item(qtbot, window, text):
    panel = window.conversation.dock.panel
    until(qtbot, lambda: text in overview_texts(window))
    index = panel.model.index(overview_texts(window).index(text))
    click(qtbot, panel.list.viewport(), panel.list.visualRect(index).center())


def test_the_overview_leads_to_a_change_and_a_commit(qtbot, samples_window):
    view = open_titled(qtbot, samples_window, CHECKOUT)
    assert "shop-api ⎇ fix/pool" in samples_window.conversation.header.facts.text()
    click_item(qtbot, samples_window, "conftest.py")
    until(qtbot, lambda: "async with pool.acquire() as conn:" in text_in_sight(view))
    click_item(qtbot, samples_window, "Return connections to the pool in tests")
    until(qtbot, lambda: "2 files changed" in text_in_sight(view))


def test_on_a_small_screen_the_overview_covers_the_transcript_for_one_choice(qtbot, window_on):
    window = window_on((1024, 640), only=chatter(100))
    view, panel = open_row(qtbot, window), window.conversation.dock.panel
    width = view.width()
    assert not panel.isVisible()
    click(qtbot, window.conversation.header.overview)
    assert panel.isVisible() and view.width() == width
    click_item(qtbot, window, "42 more")
    click_item(qtbot, window, "Message 18 is about nothing much.")
    until(qtbot, lambda: view.emphasis.landed == 18)
    assert not panel.isVisible()


def test_a_dropped_file_shows_its_history_and_who_wrote_a_line(qtbot, samples_window):
    drop(samples_window, f"{PROJECT}/tests/conftest.py")
    dialog = dialog_of(qtbot, samples_window, FileHistoryDialog)
    until(qtbot, lambda: dialog.summary.text() == "2 changes in 2 sessions, newest first")
    dialog.line.setText("conn = await pool.acquire()")
    until(qtbot, lambda: text_in_sight(dialog.view).startswith("Upgrade pytest-asyncio"))
    assert dialog.view.match_box()
    click_text(qtbot, dialog.view, "Upgrade pytest-asyncio")
    until(qtbot, lambda: "conn = await pool.acquire()" in text_in_sight(samples_window.conversation.view))
    drop(samples_window, f"{PROJECT}/unknown.py")
    assert prompt(qtbot).title.text() == "No session changed unknown.py"


def test_a_deleted_file_is_recovered_by_its_name(qtbot, samples_window):
    from_menu_bar(samples_window, "History of a file…")
    prompt(qtbot).findChild(QLineEdit).setText(' "pool_watch.py" ')
    click(qtbot, prompt(qtbot).confirm)
    history = dialog_of(qtbot, samples_window, FileHistoryDialog)
    click(qtbot, history.recover)
    assert dialog_of(qtbot, history, TextDialog).preview.toPlainText().endswith("asyncio.run(main())\n")


def test_recovering_replaces_a_file_only_after_a_yes(qtbot, samples_window, tmp_path):
    view = open_titled(qtbot, samples_window, CHECKOUT)
    click_text(qtbot, view, "edited 2 files")
    (target := tmp_path / "pool_watch.py").write_text("mine")
    for agreed in (False, True):
        right_click_text(qtbot, view, "scripts/pool_watch.py")
        choose(qtbot, "Recover as of here…")
        click(qtbot, dialog_of(qtbot, samples_window, TextDialog).save)
        pick_path(qtbot, samples_window, target)
        question = prompt(qtbot)
        assert question.title.text() == "Replace pool_watch.py?" and target.read_text() == "mine"
        question.accept() if agreed else question.reject()
    until(qtbot, lambda: target.read_text().endswith("asyncio.run(main())\n"))


def test_a_file_that_was_never_recorded_whole_cannot_be_recovered(qtbot, samples_window):
    samples_window.conversation.perform(0, Click(Verb.RECOVER, (f"{PROJECT}/CHANGELOG.md", None)))
    assert prompt(qtbot).title.text() == "Cannot recover CHANGELOG.md"


def test_a_file_gone_from_its_project_is_offered_with_the_gaps_in_its_record(qtbot, library, open_window, tmp_path):
    path, turns = str(tmp_path / "gone.py"), [("tool_call", ""), ("tool_result", "Done.")]
    rows = claude_rows("gone", ["Write it.", *turns, *turns, ("assistant", "Written.")], str(tmp_path))
    rows[1]["message"]["content"][0].update(name="Write", input={"file_path": path, "content": "a = 1\n"})
    rows[3]["message"]["content"][0].update(
        name="Edit", input={"file_path": path, "old_string": "b", "new_string": "c"}
    )
    (log := tmp_path / "gone.jsonl").write_bytes(json_lines(rows))
    library.add_source(log)
    library.sync()
    open_row(qtbot, window := open_window())
    click_item(qtbot, window, "Recover")
    dialog = dialog_of(qtbot, window, TextDialog)
    assert dialog.preview.toPlainText() == "a = 1\n"
    assert any(label.text().startswith("The record has gaps") for label in dialog.findChildren(QLabel))


def test_marks_are_set_from_the_header_and_the_menus(qtbot, window_on, library):
    window = window_on(only=["First", "Second"])
    view, header = open_row(qtbot, window), window.conversation.header
    click(qtbot, header.star)
    until(qtbot, lambda: header.star.accessibleName() == "Remove the star")
    right_click_text(qtbot, view, "Second")
    choose(qtbot, "Bookmark")
    until(qtbot, lambda: "bookmarked" in text_in_sight(view) and "Second" in overview_texts(window))
    for typed, shown in (("flaky, on call", "#flaky #on call"), ("flaky", "#flaky")):
        from_menu_bar(window, "Tags…")
        prompt(qtbot).findChild(QLineEdit).setText(typed)
        click(qtbot, prompt(qtbot).confirm)
        until(qtbot, lambda shown=shown: header.facts.text().endswith(shown))
    click_item(qtbot, window, "Add a note…")
    prompt(qtbot).findChild(QPlainTextEdit).setPlainText("Same as in November.")
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: "Same as in November." in overview_texts(window))
    assert library.session("only").marks.starred


def test_a_hand_off_is_shown_and_its_command_copied(qtbot, samples_window):
    open_titled(qtbot, samples_window, CHECKOUT)
    click(qtbot, samples_window.conversation.header.carry_on)
    choose(qtbot, "Hand off to another agent…")
    dialog = dialog_of(qtbot, samples_window, HandoffDialog)
    assert "don't raise the pool size" in dialog.preview.toPlainText()
    dialog.agent.setCurrentText("Codex")
    click(qtbot, dialog.copy_command)
    assert "codex" in QApplication.clipboard().text()


@pytest.mark.parametrize("keep", [False, True])
def test_a_selection_is_exported_with_its_secret_only_if_asked(qtbot, window_on, tmp_path, keep):
    window = window_on(only=["Before.", f"Use {SECRET} here."])
    open_row(qtbot, window).select_message()
    press(qtbot, window, "Ctrl+Shift+S")
    dialog = prompt(qtbot)
    dialog.form.setCurrentText("One HTML page")
    if keep:
        dialog.keep_secrets.click()
    click(qtbot, dialog.confirm)
    pick_path(qtbot, window, tmp_path / "out.html")
    until(qtbot, lambda: "Saved" in window.toast.text())
    page = (tmp_path / "out.html").read_text()
    assert "<!doctype html>" in page and (SECRET in page) == keep and page.count("here.") == 1
