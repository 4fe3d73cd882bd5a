import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hindsift.agents.options import AGENT_SOURCES
from hindsift.research.options import PRIVATE
from hindsift.sessions.options import INJECTED_PATTERNS
from hindsift.settings.registry import all_settings
from hindsift.settings.window import THEME
from hindsift.web.options import ALLOWED_HOSTS, CHANNELS, DEEP_PROVIDERS, ORDER, PROXY, RESULTS
from hindsift.web.providers import PROVIDERS
from hindsift_desktop.settings import agents
from hindsift_desktop.settings.dialog import PAGES
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.form import FoldingRow, SettingRow
from tests.desktop.browsing import click, tab_stops, type_in


def row_of(page, setting):
    return next(row for row in page.findChildren(SettingRow) if row.setting is setting)


def unfolded(page):
    for row in page.findChildren(FoldingRow):
        row.toggle()
    return page


def test_every_setting_is_reachable_once(page, monkeypatch):
    monkeypatch.setattr(agents, "agents_in_use", lambda: list(AGENT_SOURCES))  # the others are not listed
    shown = [row.setting.key for name in PAGES for row in unfolded(page(name)).findChildren(SettingRow)]
    with_own_controls = [ORDER, DEEP_PROVIDERS, CHANNELS, *(provider.enabled for provider in PROVIDERS.values())]
    assert sorted(shown + [setting.key for setting in with_own_controls]) == sorted(s.key for s in all_settings())


@pytest.mark.parametrize("name", PAGES)
def test_tab_reaches_each_named_control_and_none_is_cut_off(page, dialog, qtbot, name):
    dialog.resize(dialog.minimumSize())
    unfolded(page(name))
    qtbot.wait(50)
    assert len(tab_stops(qtbot, dialog, dialog.names)) > 3


def test_changes_apply_at_once(page, settings, qtbot):
    general = page("general")
    click(qtbot, row_of(general, PRIVATE).control)
    assert settings.get(PRIVATE)
    row_of(general, THEME).control.setFocus()
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_End)
    assert settings.get(THEME) == "dark" and colours().dark


def test_a_refused_value_is_explained_and_the_default_can_be_restored(page, settings, qtbot):
    row = row_of(page("general"), RESULTS)
    type_in(qtbot, row.control, "2０")
    assert settings.get(RESULTS) == 20
    type_in(qtbot, row.control, "lots")
    assert "a whole number from 1 to 50" in row.problem.text() and settings.get(RESULTS) == 20
    click(qtbot, row.reset)
    assert (settings.get(RESULTS), row.control.text(), row.problem.text()) == (10, "10", "")


def test_closing_keeps_what_was_being_typed(page, dialog, settings, qtbot):
    type_in(qtbot, row_of(page("network"), PROXY).control, "localhost:7890", enter=False)
    dialog.close()
    assert settings.get(PROXY) == "http://localhost:7890"
    hosts = row_of(page("network"), ALLOWED_HOSTS).control
    hosts.setFocus()
    hosts.insertPlainText("http://wiki.corp/start\r\n\n localhost:3000 ")
    dialog.close()
    assert settings.get(ALLOWED_HOSTS) == ["wiki.corp", "localhost:3000"]


def test_a_line_keeps_its_commas_and_a_bad_one_stays_to_be_mended(page, dialog, settings, qtbot):
    row = row_of(page("index"), INJECTED_PATTERNS)
    for typed in ("a{1,3}", "\n(open"):
        row.control.setFocus()
        row.control.moveCursor(row.control.textCursor().MoveOperation.End)
        row.control.insertPlainText(typed)
        dialog.names.setFocus()
    assert settings.get(INJECTED_PATTERNS) == ["a{1,3}"]
    assert "(open" in row.problem.text() and row.control.toPlainText() == "a{1,3}\n(open"
