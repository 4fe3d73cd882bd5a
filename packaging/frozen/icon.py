"""The window's icon as the file that Windows or macOS wants."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from hindsift_resources import resource

_SIDES = {".ico": 256, ".icns": 1024}


def render_icon(target: Path) -> str:
    reader, side = QImageReader(str(resource("icons", "hindsift.svg"))), _SIDES[target.suffix]
    reader.setScaledSize(QSize(side, side))
    if not reader.read().save(str(target)):
        raise OSError(f"Qt could not write {target}")
    return str(target)
