import threading

import keyring.backend
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from hindsift.web.providers import PROVIDERS
from hindsift.web.search.channels import channels_of
from hindsift.web.search.provider_selection import providers_to_ask
from hindsift_desktop.settings.channel import ChannelDialog
from hindsift_desktop.settings.dialog import SettingsDialog
from hindsift_desktop.settings.key import KeyRow, TrialRow
from tests.desktop.browsing import click, files_holding, prompt, type_in, until
from tests.support.loopback import Reply
from tests.support.providers import route, serve
from tests.support.secret_service import keyring_backend

KEY = "made-up-key-0123456789abcdef"


def asked(settings, deep=False):
    return [provider.name for provider in providers_to_ask(settings, (), deep)]


def key_row(qtbot, page, name):
    row = page("providers").rows[name]
    click(qtbot, row.opener)
    return row.findChild(KeyRow)


def test_order_switches_and_the_deep_set(page, settings, qtbot):
    providers = page("providers")
    bing = providers.rows["bing"]
    bing.up.setFocus()
    for _ in range(5):
        qtbot.keyClick(bing.up, Qt.Key.Key_Space)
    assert bing.up.hasFocus()
    click(qtbot, providers.rows["tavily"].switch)
    assert asked(settings) == asked(settings, deep=True) == ["bing", "searxng", "duckduckgo"]
    click(qtbot, providers.deep["arxiv"])
    click(qtbot, providers.deep["bing"])
    assert asked(settings, deep=True) == ["searxng", "duckduckgo", "arxiv"]
    assert asked(settings) == ["bing", "searxng", "duckduckgo"]


def test_rows_say_what_costs_money_and_bing_has_no_key(page, qtbot):
    rows = page("providers").rows
    assert (rows["brave"].terms.text(), rows["bing"].terms.text()) == ("Costs money", "Free")
    assert key_row(qtbot, page, "bing") is None


def test_without_a_keyring_a_key_is_held_for_the_run_and_can_be_tested(page, server, settings, home, qtbot):
    requests = serve(server, "brave")
    row = key_row(qtbot, page, "brave")
    assert row.field.echoMode() == QLineEdit.EchoMode.Password
    type_in(qtbot, row.field, f" {KEY}\n")
    until(qtbot, lambda: row.status and row.status.origin == "run")
    assert "keyring" in row.problem.text() and settings.get(PROVIDERS["brave"].enabled)
    assert not row.field.text() and KEY not in row.field.placeholderText() and not files_holding(home, KEY)

    trial = row.parent().findChild(TrialRow)
    click(qtbot, trial.test)
    until(qtbot, lambda: trial.problem.property("look") == "good")
    assert requests[0].headers["X-Subscription-Token"] == KEY
    route(server, "brave", lambda _: Reply({}, 401))
    click(qtbot, trial.test)
    until(qtbot, lambda: trial.problem.property("look") == "error")

    click(qtbot, row.replace)
    type_in(qtbot, row.field, KEY + "wxyz")
    until(qtbot, lambda: row.field.placeholderText().endswith("wxyz"))
    click(qtbot, row.remove)
    until(qtbot, lambda: row.status.origin == "none" and row.save.isVisible())


def test_the_key_in_the_box_is_tested_and_a_change_clears_the_result(page, server, monkeypatch, qtbot):
    monkeypatch.setenv("BRAVE_API_KEY", "the-older-key")
    requests = serve(server, "brave")
    row = key_row(qtbot, page, "brave")
    until(qtbot, lambda: row.status)
    click(qtbot, row.replace)
    qtbot.keyClicks(row.field, KEY)
    trial = row.parent().findChild(TrialRow)
    click(qtbot, trial.test)
    until(qtbot, lambda: trial.problem.text() == "The key works.")
    assert [request.headers["X-Subscription-Token"] for request in requests] == [KEY]
    assert row.status.origin == "environment"
    qtbot.keyClicks(row.field, "x")
    assert not trial.problem.text()


def test_a_key_in_the_environment_says_so_and_switches_nothing_on(page, settings, monkeypatch, qtbot):
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    row = key_row(qtbot, page, "brave")
    until(qtbot, lambda: "BRAVE_API_KEY" in row.help.text())
    assert not row.remove.isVisible() and not settings.get(PROVIDERS["brave"].enabled)


@pytest.fixture
def stalled_keyring():
    released = threading.Event()

    class Stalled(keyring.backend.KeyringBackend):
        priority = 1
        viable = False  # never chosen by itself

        def get_password(self, *_):
            released.wait(60)

        set_password = get_password

    with keyring_backend(Stalled()):
        yield released
        released.set()


def test_a_stalled_keyring_leaves_the_dialog_working(stalled_keyring, page, settings, qtbot):
    row = key_row(qtbot, page, "brave")
    type_in(qtbot, row.field, KEY)
    qtbot.wait(100)
    click(qtbot, page("providers").rows["bing"].switch)
    assert "bing" not in asked(settings) and row.help.text().startswith("Waiting for the keyring")
    stalled_keyring.set()
    until(qtbot, lambda: row.status)


def test_a_channel_is_added_changed_and_removed(page, dialog, settings, home, qtbot):
    providers = page("providers")
    click(qtbot, providers.add_channel)
    form = dialog.findChild(ChannelDialog)
    form.name.setText("Notes")
    form.target.setText("/opt/my tools/notes")
    click(qtbot, form.save)
    until(qtbot, lambda: "tool" in form.problem.text())
    form.tool.setText("search")
    form.arguments.setPlainText("--folder\nmy notes")
    form.environment.setPlainText("MODE = fast")
    for field, text in zip(form.secrets[0], ("NOTES_PASS", KEY), strict=True):
        field.setText(text)
    click(qtbot, form.save)
    click(qtbot, prompt(qtbot).confirm)  # there is no keyring, and it says so
    (channel,) = channels_of(settings)
    assert (channel.args, channel.env, channel.secrets) == (("--folder", "my notes"), {"MODE": "fast"}, ("NOTES_PASS",))
    assert "notes" in asked(settings) and not files_holding(home, KEY)

    click(qtbot, providers.rows["notes"].opener)
    click(qtbot, providers.rows["notes"].edit_channel)
    form = dialog.findChildren(ChannelDialog)[-1]
    form.limit_argument.setText("top")
    with qtbot.waitSignal(form.accepted):
        click(qtbot, form.save)
    assert channels_of(settings)[0].limit_argument == "top"

    row = key_row(qtbot, page, "notes")
    assert until(qtbot, lambda: row.status).key == KEY
    click(qtbot, providers.rows["notes"].drop_channel)
    click(qtbot, prompt(qtbot).confirm)
    until(qtbot, lambda: "notes" not in providers.rows)
    assert not channels_of(settings)


def test_the_page_list_has_its_full_rows_even_when_laid_out_before_it_is_shown(services, qtbot):
    dialog = SettingsDialog(services)
    qtbot.addWidget(dialog)
    dialog.names.doItemsLayout()
    early = dialog.names.visualItemRect(dialog.names.item(1))
    dialog.show_page()
    dialog.names.doItemsLayout()
    assert early.top() == dialog.names.visualItemRect(dialog.names.item(1)).top()
