"""What a pane shows when it has nothing else: why, and what to do next."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.widgets.styled import button, label, menu_text

Offer = tuple[str, Callable[[], object]]


class _Emblem(QWidget):
    icon_name = "search"

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent_soft))
            painter.drawRoundedRect(QRectF(self.rect()), 14, 14)
            painter.drawPixmap(12, 12, pixmap(self.icon_name, 24, colours().link, self.devicePixelRatioF()))


class EmptyState(QWidget):
    def __init__(self, parent: QWidget | None = None, narrow: bool = False) -> None:
        super().__init__(parent)
        self._emblem = _Emblem()
        self._emblem.setFixedSize(48, 48)
        self.title, self.text = label(look="heading", wrap=True), label(look="muted", wrap=True)
        self.buttons: list[QPushButton] = []
        self._offers = QBoxLayout(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)
        self._offers.setSpacing(8)
        centred = QHBoxLayout()
        centred.addStretch()
        centred.addLayout(self._offers)
        centred.addStretch()

        content = QWidget()
        content.setMaximumWidth(420)
        column = QVBoxLayout(content)
        column.setSpacing(6)
        column.addStretch(4)
        column.addWidget(self._emblem, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(8)
        for line in (self.title, self.text):
            line.setAlignment(Qt.AlignmentFlag.AlignHCenter)
            column.addWidget(line)
        column.addSpacing(10)
        column.addLayout(centred)
        column.addStretch(6)
        QHBoxLayout(self).addWidget(content)

    def show_message(self, icon: str, title: str, text: str = "", offers: Sequence[Offer] = ()) -> None:
        shown = (self.title.text(), self.text.text(), [each.text() for each in self.buttons])
        self._acts = [act for _, act in offers]
        if shown == (title, text, [menu_text(name) for name, _ in offers]):
            return  # making the buttons anew would take the keyboard's focus away
        self._emblem.icon_name = icon
        self._emblem.update()
        self.title.setText(title)
        self.text.setText(text)
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = [
            button(name, "" if at else "primary", partial(self._act, at)) for at, (name, _) in enumerate(offers)
        ]
        for new in self.buttons:
            self._offers.addWidget(new)

    def _act(self, at: int) -> None:
        self._acts[at]()
