"""The window as a client of the service, and starting at login."""

import os

import pytest
from PySide6.QtCore import Qt

from hindsift.service import control, login
from hindsift.service.served_library import ServedLibrary
from hindsift_desktop.settings.service import LoginRow
from tests.desktop.browsing import until
from tests.desktop.steps import find
from tests.support.logs import write_claude
from tests.support.services import services_allowed

pytestmark = pytest.mark.skipif(os.name != "posix", reason="there is no service on this system")


@pytest.fixture
def library(home):
    with services_allowed(), ServedLibrary.open(home) as opened:
        yield opened


def test_it_is_offered_once_and_settings_take_it_back(qtbot, open_window, library, home, tmp_path):
    write_claude(tmp_path / "claude", "s1", ["walrus"])
    library.add_source(tmp_path / "claude")
    window = open_window()
    offer = window.centre.login_offer
    until(qtbot, lambda: offer.isVisible() and library.count())
    assert offer.title.text() == "Claude Code deletes its old sessions"
    assert find(qtbot, window, "walrus") == ["s1"]
    qtbot.mouseClick(offer.accept, Qt.MouseButton.LeftButton)
    until(qtbot, lambda: login.starts_at_login(home))
    state = control.status(home)
    assert (state.kept, state.clients, offer.isVisible()) == (True, 1, False)

    window.show_settings("index")
    switch = window.settings_dialog().findChild(LoginRow).switch
    until(qtbot, switch.isChecked)
    switch.click()
    until(qtbot, lambda: switch.isEnabled() and not login.starts_at_login(home))
    assert not control.status(home).kept
    offer._is_settled = False  # as in the next window
    offer.make_once()
    until(qtbot, lambda: offer._is_settled)
    assert not offer.isVisible()
