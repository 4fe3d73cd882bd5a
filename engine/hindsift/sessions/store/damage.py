"""Damage to the library, and the mark by which any process asks for a repair without using the library."""

import os
from contextlib import suppress
from pathlib import Path

from hindsift.errors import StorageError
from hindsift.i18n import tr

_MARK = "library.needs-repair"


class DamagedLibrary(StorageError):
    def __init__(self, message: str | None = None) -> None:
        super().__init__(message or tr("The library is damaged. Hindsift repairs it; try again in a moment."))


def request_repair(home: Path) -> None:
    with suppress(OSError):  # on a disk that cannot be written, no repair is possible either
        (home / _MARK).touch(mode=0o600)


def is_repair_due(home: Path) -> bool:
    return os.access(home / _MARK, os.F_OK)


def end_repair(home: Path) -> None:
    (home / _MARK).unlink(missing_ok=True)
