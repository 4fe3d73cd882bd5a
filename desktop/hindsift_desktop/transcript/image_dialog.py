"""One of a session's pictures, as large as the screen allows."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.widgets.styled import button


class ImageDialog(QDialog):
    def __init__(self, parent: QWidget, image: QImage) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Image"))
        picture = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        picture.setPixmap(QPixmap.fromImage(image))
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(button(tr("Copy"), on_click=lambda: QApplication.clipboard().setImage(image)))
        buttons.addWidget(button(tr("Close"), "primary", self.accept))
        column = QVBoxLayout(self)
        column.addWidget(picture, 1)
        column.addLayout(buttons)
