"""Collects reference cycles on the Qt thread alone.

Python collects them in whichever thread happens to allocate, and a Qt object that dies in another thread than its own
leaves its timers behind, which crashes the program later.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle

from PySide6.QtCore import QTimer

_INTERVAL_MS, _WORTH_COLLECTING = 1000, 2000
_GENERATIONS = ([0] * 9 + [1]) * 6 + [2]


@contextmanager
def collecting_on_this_thread() -> Iterator[None]:
    generations = cycle(_GENERATIONS)

    def collect() -> None:
        if gc.get_count()[0] > _WORTH_COLLECTING:
            gc.collect(next(generations))

    timer = QTimer(interval=_INTERVAL_MS)
    timer.timeout.connect(collect)
    timer.start()
    gc.disable()
    try:
        yield
    finally:
        timer.stop()
        gc.enable()
