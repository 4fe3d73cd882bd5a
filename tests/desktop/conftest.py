import asyncio
import gc
import re
import warnings

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer

from hindsift_desktop.demo import add_samples
from hindsift_desktop.event_loop import qt_event_loop
from hindsift_desktop.garbage_collection import collecting_on_this_thread
from hindsift_desktop.services import Services
from tests.support.logs import write_dsh

QT_MISUSE = re.compile(r"^Q(Object|Painter|Layout|Widget|Font|Timer|BasicTimer|Text\w+|Action)::|style ?sheet")
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontCreateNativeWidgetSiblings)


@pytest.fixture(scope="package", autouse=True)
def _garbage(qapp):
    with collecting_on_this_thread():
        yield
        gc.collect()


@pytest.fixture
def loop(qapp, qtlog):
    """Tasks advance while a test waits with `qtbot`. A task that fails, or a misuse of Qt, fails the test."""
    # qasync 0.28 calls it, and Python 3.14 deprecates it.
    warnings.filterwarnings("ignore", "'asyncio.iscoroutinefunction'", DeprecationWarning)
    failures = []
    with qt_event_loop(qapp) as running:
        running.set_exception_handler(lambda _, context: failures.append(context))
        yield running
    # Stopping the loop told Qt to exit, and it would refuse to wait for anything until it has run again.
    QTimer.singleShot(0, qapp.exit)
    qapp.exec()
    gc.collect(0)
    assert [record.message for record in qtlog.records if QT_MISUSE.search(record.message)] == []
    for failure in failures:
        raise failure.get("exception") or AssertionError(failure["message"])


@pytest.fixture
def library(home):
    from hindsift import Library

    with Library.open(home) as opened:
        yield opened


@pytest.fixture
def services(library, loop, qtbot):
    made = Services(library)
    yield made
    closing = asyncio.ensure_future(made.close())
    qtbot.waitUntil(closing.done)
    closing.result()
    made.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def open_window(services, qtbot):
    """Opens the main window, once a test has written its logs."""
    from hindsift_desktop.window.main_window import MainWindow

    windows = []

    def open_it(size=(1360, 800)):
        windows.append(window := MainWindow(services))
        window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(lambda: window.upkeep.state is not None and not window.sidebar.searching, timeout=30_000)
        return window

    yield open_it
    for window in windows:
        window.shut_down()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window()


@pytest.fixture
def agent(tmp_path):
    return tmp_path / "dsh"


@pytest.fixture
def window_on(agent, library, open_window):
    """Opens the window on sessions given as `id=turns`, and on any others in the agent's folder."""

    def open_it(size=(1360, 800), **sessions):
        for session_id, turns in sessions.items():
            write_dsh(agent, session_id, turns)
        library.add_source(agent)
        library.sync()
        return open_window(size)

    return open_it


@pytest.fixture
def samples_window(library, open_window):
    """On the sample sessions, and tall enough to show all of one."""
    add_samples(library)
    return open_window((1360, 1600))
