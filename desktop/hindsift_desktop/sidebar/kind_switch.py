"""Everything · Talk · Commands · Files."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.find import Within
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, font

_HEIGHT, _PADDING = 22, 5


class KindSwitch(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.value: Within = "everything"
        self.setAccessibleName(tr("What to search"))
        names: dict[Within, str] = {
            "everything": tr("Everything"),
            "talk": tr("Talk"),
            "commands": tr("Commands"),
            "files": tr("Files"),
        }
        self.buttons = {kind: _KindButton(name) for kind, name in names.items()}
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(0)
        for kind, button in self.buttons.items():
            line.addWidget(button)
            button.toggled.connect(partial(self._follow, kind))
        line.addStretch()
        self.buttons[self.value].setChecked(True)

    def _follow(self, kind: Within, checked: bool) -> None:
        if checked and kind != self.value:
            self.value = kind
            self.changed.emit()


class _KindButton(QAbstractButton):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.setText(text)
        self.setCheckable(True)
        self.setAutoExclusive(True)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setFixedSize(QSize(QFontMetrics(font(CAPTION)).horizontalAdvance(text) + 2 * _PADDING, _HEIGHT))

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens = colours()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(tokens.link) if self.hasFocus() else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.hover) if self.isChecked() else Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setPen(QColor(tokens.text if self.isChecked() or self.underMouse() else tokens.muted))
            painter.setFont(font(CAPTION))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())
