"""Line icons, tinted when they are drawn."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap, QPixmapCache
from PySide6.QtSvg import QSvgRenderer

from hindsift_desktop.theme.colours import colours
from hindsift_resources import resource


def pixmap(name: str, size: int, colour: str, ratio: float) -> QPixmap:
    key, image = f"hindsift {name} {size} {colour} {ratio}", QPixmap()
    if not QPixmapCache.find(key, image):
        drawing = resource("icons", f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
        image = QPixmap(round(size * ratio), round(size * ratio))
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            QSvgRenderer(drawing).render(painter)
        image.setDevicePixelRatio(ratio)
        QPixmapCache.insert(key, image)
    return image


def icon(name: str, colour: str | None = None) -> QIcon:
    made = QIcon()
    for ratio in (1, 1.5, 2, 3):
        made.addPixmap(pixmap(name, 16, colour or colours().soft, ratio))
    return made


def application_icon() -> QIcon:
    return QIcon(str(resource("icons", "hindsift.svg")))
