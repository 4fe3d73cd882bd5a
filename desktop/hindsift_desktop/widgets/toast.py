"""A passing notice at the foot of its parent."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QMouseEvent
from PySide6.QtWidgets import QLabel, QWidget

from hindsift_desktop.widgets.styled import styled


class Toast(QLabel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._host = parent
        styled(self, "toast")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setWordWrap(False)
        width = min(self.sizeHint().width() + 2, self._host.width() - 48, 620)
        self.setWordWrap(True)
        self.resize(width, self.heightForWidth(width))
        self.move((self._host.width() - width) // 2, self._host.height() - self.height() - 48)
        self.show()
        self.raise_()
        self._timer.start(2000 + 60 * len(text))
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.hide()
