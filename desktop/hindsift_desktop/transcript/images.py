"""Pictures that a session holds."""

from PySide6.QtCore import QBuffer, QByteArray, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

# Qt also reads SVG, which can name other files.
_RASTER_FORMATS = (b"png", b"jpeg", b"gif", b"webp")


def decoded_image(content: bytes, largest: QSize) -> QImage | None:
    """Scaled down to fit. None unless it is a picture in a usual raster format."""
    buffer = QBuffer()
    buffer.setData(QByteArray(content))
    reader = QImageReader(buffer)
    if reader.format().data() not in _RASTER_FORMATS or (image := reader.read()).isNull():
        return None
    if image.width() <= largest.width() and image.height() <= largest.height():
        return image
    return image.scaled(largest, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)
