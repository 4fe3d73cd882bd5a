import asyncio
from contextlib import contextmanager

import pytest

from hindsift import Library
from hindsift_desktop.services import Services
from hindsift_desktop.window.main_window import MainWindow
from tests.desktop.browsing import site, until
from tests.support.searx import searx
from tests.support.secret_service import secret_service

__all__ = ["searx", "secret_service", "site"]


@pytest.fixture
def running(home, loop, qtbot):
    """One run of the application. Nothing but its files and the keyring passes to the next."""

    @contextmanager
    def run():
        with Library.open(home) as library:
            services = Services(library)
            window = MainWindow(services)
            try:
                window.resize(1360, 800)
                window.show()
                window.activateWindow()
                until(qtbot, lambda: window.upkeep.state is not None)
                yield window
            finally:
                window.shut_down()
                until(qtbot, asyncio.ensure_future(services.close()).done)
                window.deleteLater()
                services.deleteLater()
                qtbot.wait(1)

    return run
