"""A check box drawn as a switch, because its change applies at once."""

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox

from hindsift_desktop.theme.colours import colours


class Switch(QCheckBox):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedSize(QSize(38, 24))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def hitButton(self, point: QPoint) -> bool:
        return self.rect().contains(point)

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens, on = colours(), self.isChecked()
        track = QRectF(self.rect()).adjusted(3.5, 3.5, -3.5, -3.5)
        radius = track.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(1 if self.isEnabled() else 0.45)
            if self.hasFocus():
                painter.setPen(QPen(QColor(tokens.link), 1.5))
                painter.drawRoundedRect(track.adjusted(-2.5, -2.5, 2.5, 2.5), radius + 2.5, radius + 2.5)
            painter.setPen(QColor(tokens.accent if on else tokens.muted))
            painter.setBrush(QColor(tokens.accent if on else tokens.field))
            painter.drawRoundedRect(track, radius, radius)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.on_accent if on else tokens.muted))
            knob = radius - (2 if on else 3.5)
            painter.drawEllipse(
                QPointF(track.right() - radius if on else track.left() + radius, track.center().y()), knob, knob
            )
