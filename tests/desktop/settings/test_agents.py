from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from hindsift.agents.connect.registration import connection
from hindsift.agents.options import SHARED_SOURCES
from hindsift_desktop.settings.agents import SharingRow
from tests.desktop.browsing import click, prompt, until
from tests.support.samples import SAMPLES


def test_the_change_is_shown_before_it_is_made(page, qtbot):
    config = connection("dsh").path
    assert config.is_relative_to(Path.home())
    config.parent.mkdir()
    config.write_text(own := "# mine\n- id: other\n  disabled: true\n")
    row = page("agents").connections["dsh"]
    until(qtbot, lambda: row.title.text() == "Not connected")
    row.web_search.click()
    click(qtbot, row.joining)
    preview = prompt(qtbot)
    assert "--search-port" in preview.findChild(QPlainTextEdit).toPlainText()
    preview.reject()
    assert config.read_text() == own

    click(qtbot, row.joining)
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: row.title.text() == "Connected")
    assert connection("dsh").web_search and own in config.read_text()
    click(qtbot, row.leaving)
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: row.title.text() == "Not connected")
    assert config.read_text() == own


def test_sharing_is_chosen_for_one_agent(page, settings, qtbot):
    row = page("agents").findChild(SharingRow)
    assert row.help.text().startswith("Only its own sessions")
    click(qtbot, row.opener)
    next(box for box in row.findChildren(QCheckBox) if box.text() == "Claude Code").click()
    assert {source: shared for source, each in SHARED_SOURCES.items() if (shared := settings.get(each))} == {
        "dsh": ["claude-code"]
    }
    assert "more that you have shared" in row.help.text()


def test_connecting_asks_about_other_agents_history_and_shares_only_on_a_yes(page, settings, qtbot):
    SAMPLES["qwen"].write(Path.home() / ".qwen")
    row = page("agents").connections["kimi"]
    click(qtbot, row.joining)
    preview = prompt(qtbot)
    share = preview.findChild(QCheckBox)
    assert not share.isChecked() and "Qwen Code" in share.accessibleDescription()
    share.click()
    click(qtbot, preview.confirm)
    until(qtbot, lambda: row.title.text() == "Connected")
    assert settings.get(SHARED_SOURCES["kimi"]) == ["qwen"]
