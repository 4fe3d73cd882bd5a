import asyncio

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, Qt

from hindsift_desktop.event_loop import qt_event_loop
from hindsift_desktop.services import Services

QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)


@pytest.fixture
def loop(qapp):
    """Tasks advance while a test waits with `qtbot`. One that fails unexpectedly fails the test."""
    failures = []
    with qt_event_loop(qapp) as running:
        running.set_exception_handler(lambda _, context: failures.append(context))
        yield running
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
