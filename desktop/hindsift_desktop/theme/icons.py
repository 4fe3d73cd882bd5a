"""Line icons, tinted when they are drawn."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from hindsift_desktop.theme.colours import colours
from hindsift_resources import resource


@lru_cache(maxsize=64)
def _drawing(name: str, colour: str) -> bytes:
    return resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())


def pixmap(name: str, size: int, colour: str, ratio: float) -> QPixmap:
    image = QPixmap(round(size * ratio), round(size * ratio))
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(_drawing(name, colour)).render(painter)
    image.setDevicePixelRatio(ratio)
    return image


def icon(name: str, colour: str | None = None) -> QIcon:
    made = QIcon()
    for ratio in (1, 1.5, 2, 3):
        made.addPixmap(pixmap(name, 16, colour or colours().soft, ratio))
    return made


def application_icon() -> QIcon:
    return QIcon(str(resource("icons", "hindsift.svg")))
