import pytest

from hindsift_desktop.browser.panel import BrowserPanel
from tests.desktop.browsing import outside, shown, site

__all__ = ["outside", "site"]


@pytest.fixture
def panel(site, outside, services, qtbot):
    made = BrowserPanel(services)
    return shown(qtbot, made, 480, 560, before_closing=lambda _: made.shut_down())
