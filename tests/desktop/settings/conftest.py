import pytest

from hindsift_desktop.settings.dialog import SettingsDialog
from tests.desktop.browsing import shown


@pytest.fixture
def dialog(server, services, qtbot):
    return shown(qtbot, SettingsDialog(services), 860, 560)


@pytest.fixture
def page(dialog):
    """Turns to a page by its name."""

    def turn(name):
        dialog.show_page(name)
        return dialog.pages[name]

    return turn
