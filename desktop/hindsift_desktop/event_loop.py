"""asyncio on Qt's event loop."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QCoreApplication
from qasync import QEventLoop


@contextmanager
def qt_event_loop(application: QCoreApplication) -> Iterator[asyncio.AbstractEventLoop]:
    """Tasks advance whenever Qt handles events.

    Qt stays in charge of running and stopping, because qasync 0.28's own pattern hangs on Python 3.14.
    """
    loop = QEventLoop(application, already_running=True)
    asyncio.set_event_loop(loop)
    try:
        yield loop
    finally:
        loop.stop()
        loop.close()
        asyncio._set_running_loop(None)
        asyncio.set_event_loop(None)
