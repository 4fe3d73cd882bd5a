"""A search field that leaves an input method alone while it composes."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.widgets.styled import label, styled

_ICON_ROOM = 22


class SearchBox(QLineEdit):
    query_changed = Signal(str)
    submitted = Signal()
    down_pressed = Signal()
    escaped = Signal()

    def __init__(self, placeholder: str, hint: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._composing = False
        self._announced = ""
        self._inside = QHBoxLayout(self)
        self._inside.setContentsMargins(0, 0, 8, 0)
        self._inside.addStretch()
        styled(self, "search")
        self.setPlaceholderText(placeholder)
        self.setAccessibleName(placeholder)
        self.setTextMargins(_ICON_ROOM, 0, 0, 0)
        self.textChanged.connect(self._announce)
        if hint:
            keys = label(hint, "key")
            self.set_trailing(keys)
            self.textChanged.connect(lambda text: keys.setVisible(not text))

    def set_trailing(self, widget: QWidget) -> None:
        self._inside.addWidget(widget, 0, Qt.AlignmentFlag.AlignVCenter)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.setTextMargins(_ICON_ROOM, 0, max(0, self._inside.sizeHint().width() - 10), 0)
        return super().event(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._composing = bool(event.preeditString())
        super().inputMethodEvent(event)
        self._announce()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        signal = {
            Qt.Key.Key_Return: self.submitted,
            Qt.Key.Key_Enter: self.submitted,
            Qt.Key.Key_Down: self.down_pressed,
            Qt.Key.Key_Escape: self.escaped,
        }.get(Qt.Key(event.key()))
        if signal is None:
            super().keyPressEvent(event)
        elif not self._composing:
            signal.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            glass = pixmap("search", 16, colours().muted, self.devicePixelRatioF())
            painter.drawPixmap(11, (self.height() - 16) // 2, glass)

    def _announce(self) -> None:
        if not self._composing and self.text() != self._announced:
            self._announced = self.text()
            self.query_changed.emit(self._announced)
