import shutil

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QWidget

from hindsift.research.options import PRIVATE
from hindsift.sessions.records import TrailEntry
from hindsift_desktop.window.shortcut_sheet import ShortcutSheet
from hindsift_desktop.window.state import WindowState
from tests.desktop.browsing import click, prompt, until
from tests.desktop.steps import (
    chatter,
    choose,
    drop,
    find,
    from_menu_bar,
    land,
    listed,
    open_row,
    pick_path,
    press,
    text_in_sight,
)
from tests.support.logs import write_claude, write_dsh


def test_a_first_run_offers_a_folder_and_the_samples(qtbot, window, agent):
    add, samples = window.centre.welcome.buttons
    assert (add.text(), samples.text()) == ("Add a folder", "Try the samples")
    with qtbot.waitSignal(window.library_requested) as asked:
        click(qtbot, samples)
    assert asked.args == [True]
    write_dsh(agent, "mine", ["Hello."])
    click(qtbot, add)
    pick_path(qtbot, window, agent)
    until(qtbot, lambda: listed(qtbot, window) == ["mine"])
    until(qtbot, lambda: window.status.summary.text() == "1 session · up to date")


def test_a_dropped_export_is_read_and_anything_else_is_explained(qtbot, window, agent, tmp_path):
    drop(window, shutil.copy(write_dsh(agent, "dropped", ["Hello."]), tmp_path))
    until(qtbot, lambda: listed(qtbot, window) == ["dropped"])
    (tmp_path / "notes.json").write_text("Not a log.")
    drop(window, tmp_path / "notes.json")
    assert prompt(qtbot).title.text() == "Cannot add notes.json"


def test_resume_export_and_forget(qtbot, window_on, tmp_path, library):
    write_claude(tmp_path / "claude", "abc", ["A secret plan.", "Noted."], cwd="/code/my app")
    library.add_source(tmp_path / "claude")
    window = window_on(other=["Hello."])
    land(qtbot, window, "secret")
    click(qtbot, window.conversation.header.carry_on)
    choose(qtbot, "Resume")
    until(qtbot, lambda: QApplication.clipboard().text() == library.resume_command("abc"))
    click(qtbot, window.conversation.header.more)
    choose(qtbot, "Export…")
    click(qtbot, prompt(qtbot).confirm)
    pick_path(qtbot, window, tmp_path / "out.md")
    until(qtbot, lambda: "Saved" in window.toast.text())
    assert "A secret plan." in (tmp_path / "out.md").read_text()
    from_menu_bar(window, "Forget…")
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: window.conversation.session is None and listed(qtbot, window) == [])
    assert "secret" not in window.windowTitle() and window.centre.welcome.isVisible()


def test_a_trail_is_renamed_backed_up_and_restored(qtbot, library, open_window, tmp_path):
    trail = library.create_trail("pool limits")
    library.append_to_trail(trail, [TrailEntry("brief", "Pools have limits.")])
    window = open_window()
    open_row(qtbot, window)
    assert not window.conversation.header.carry_on.isVisible()
    click(qtbot, window.conversation.header.more)
    choose(qtbot, "Rename…")
    asking = prompt(qtbot)
    asking.findChild(QLineEdit).setText("<b>Pools</b> & more")
    click(qtbot, asking.confirm)
    until(qtbot, lambda: window.conversation.header.title.text() == "<b>Pools</b> & more")
    from_menu_bar(window, "Back up the library…")
    pick_path(qtbot, window, tmp_path / "all.zip")
    until(qtbot, lambda: "not encrypted" in window.toast.text())
    from_menu_bar(window, "Restore a backup…")
    pick_path(qtbot, window, tmp_path / "all.zip")
    click(qtbot, prompt(qtbot).confirm)
    assert prompt(qtbot).title.text() == "Restored"
    assert find(qtbot, window, "limits") == [trail.session_id]


def test_private_mode_shows_while_it_is_on(qtbot, window, settings):
    press(qtbot, window, "Ctrl+Shift+P")
    assert settings.get(PRIVATE)
    click(qtbot, window.status.private)
    assert not settings.get(PRIVATE) and not window.status.private.isVisible()


def test_the_session_its_place_and_the_panes_come_back(qtbot, window_on, open_window):
    first = window_on(only=chatter(200))
    view = open_row(qtbot, first)
    view.go_to(70)
    until(qtbot, lambda: view.column.top.position == 70)
    first.centralWidget().setSizes([280, 1079])
    first.save_state()
    second = open_window()
    until(qtbot, lambda: second.conversation.session)
    assert "Message 70 " in text_in_sight(second.conversation.view).splitlines()[1]
    assert second.sidebar.width() == 280


def test_damaged_state_gives_the_defaults(home):
    for content in ("{", "[]", '{"version": 9}', '{"version": 1, "text_size": "big"}'):
        (home / "window.json").write_text(content)
        assert WindowState.load(home) == WindowState()


def test_all_three_panes_fit_a_small_screen(qtbot, window_on, server):
    window = window_on((1024, 640), only=["A very long question " * 20, "An answer."])
    open_row(qtbot, window)
    window.open_page(f"{server.url}/page")
    window.web_tab()
    qtbot.wait(50)
    assert window.size().toTuple() == (1024, 640)
    header = window.conversation.header
    for _, _, row in window.conversation.view.column.in_sight():
        if row.offers and row.cells:
            (speaker,), (offers,) = (cell.boxes(0, len(cell.cell.text)) for cell in (row.cells[0], row.offers))
            assert not speaker.intersects(offers)
    for button in filter(QWidget.isVisible, header.findChildren(QAbstractButton)):
        assert header.rect().contains(button.geometry()) and button.width() >= button.sizeHint().width()


def test_tab_reaches_every_control_and_each_has_a_name(qtbot, window_on):
    window = window_on(only=["pool", "pool"])
    view = land(qtbot, window, "pool")
    until(qtbot, window.conversation.header.next.isVisible)
    reached = []
    for _ in range(40):
        press(qtbot, window, "Tab")
        reached.append(QApplication.focusWidget())
    buttons = [each for each in window.centralWidget().findChildren(QAbstractButton) if each.isVisible()]
    # In a group, Tab stops at the chosen button and the arrow keys reach the others.
    buttons = [each for each in buttons if each.isChecked() or not each.autoExclusive()]
    assert {*buttons, view, window.sidebar.list, window.status.settings} <= set(reached)
    assert all(widget.accessibleName() or widget.text() for widget in reached)


def test_no_two_commands_share_a_shortcut_and_the_sheet_lists_them(qtbot, window):
    actions = [action for menu in window.menus.all for action in menu.actions()]
    keys = [key.toString() for action in actions for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    press(qtbot, window, "F1")
    assert {"Search sessions", "Ctrl+K"} <= {
        label.text() for label in window.findChild(ShortcutSheet).findChildren(QLabel)
    }
