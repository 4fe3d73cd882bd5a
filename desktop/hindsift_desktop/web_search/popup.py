"""A card that opens beside what was clicked, and closes at a click elsewhere or Escape."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget

from hindsift_desktop.widgets.styled import styled


class Popup(QFrame):
    def __init__(self, parent: QWidget, name: str, width: int) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        styled(self, "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAccessibleName(name)
        self.setFixedWidth(width)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(16, 14, 16, 14)
        self.column.setSpacing(8)

    def open_at(self, place: QPoint) -> None:
        self.ensurePolished()
        self.setFixedHeight(self.heightForWidth(self.width()))
        room = (QGuiApplication.screenAt(place) or self.screen()).availableGeometry()
        self.move(
            max(room.left(), min(place.x(), room.right() - self.width())),
            max(room.top(), min(place.y(), room.bottom() - self.height())),
        )
        self.show()
        self.setFocus()
