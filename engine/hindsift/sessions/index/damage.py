"""How reading a part reports that its files are not as they were written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class DamagedPart(Exception):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder = folder


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Whoosh meets bad bytes with errors of every kind, plain Exception included
        raise DamagedPart(folder) from error
