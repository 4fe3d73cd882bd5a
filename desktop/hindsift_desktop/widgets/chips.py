"""Pill-shaped buttons: filters, added words and outcomes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy, QWidget

from hindsift.i18n import tr
from hindsift_desktop.theme.colours import Tone, colours
from hindsift_desktop.theme.fonts import CAPTION, font
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import menu_text

_HEIGHT, _PADDING, _ICON, _WIDEST_TEXT = 24, 10, 12, 240


class Chip(QAbstractButton):
    def __init__(
        self, text: str, tone: Tone | None = None, removable: bool = False, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self._tone = tone
        self._trailing = "close" if removable else ""
        self._outlined = True
        self.setText(text)
        if removable:
            self.setAccessibleName(tr("Remove {word}", word=text))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set_tone(self, tone: Tone | None) -> None:
        self._tone = tone
        self.update()

    def _caption(self) -> str:
        return QFontMetrics(font(CAPTION)).elidedText(self.text(), Qt.TextElideMode.ElideRight, _WIDEST_TEXT)

    def sizeHint(self) -> QSize:
        text = QFontMetrics(font(CAPTION)).horizontalAdvance(self._caption())
        return QSize(text + 2 * _PADDING + (_ICON if self._trailing else 0), _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        tokens = colours()
        tone = Tone.ACCENT if self.isChecked() else self._tone
        if tone:
            ink, fill = map(QColor, tokens.tone(tone))
            edge = QColor(ink)
            edge.setAlpha(150 if self.underMouse() else 60)
        elif self._outlined:
            ink, edge = QColor(tokens.soft if self.isEnabled() else tokens.muted), QColor(tokens.outline)
            fill = QColor(tokens.hover if self.underMouse() else tokens.field)
        else:
            ink, edge = QColor(tokens.muted), QColor(Qt.GlobalColor.transparent)
            fill = QColor(tokens.hover) if self.underMouse() else edge
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.link), 1.5) if self.hasFocus() else QPen(edge))
            painter.setBrush(fill)
            painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            painter.setPen(ink)
            painter.setFont(font(CAPTION))
            painter.drawText(self.rect().adjusted(_PADDING, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self._caption())
            if self._trailing:
                corner = QPoint(self.width() - _ICON - 7, (self.height() - _ICON) // 2)
                painter.drawPixmap(corner, pixmap(self._trailing, _ICON, ink.name(), self.devicePixelRatioF()))


class ChoiceChip(Chip):
    """One of several values. The first is the resting one; any other lights the chip, unless it is `quiet`."""

    chosen = Signal(object)

    def __init__(
        self, name: str, choices: Sequence[tuple[str, object]], quiet: bool = False, parent: QWidget | None = None
    ) -> None:
        super().__init__("", parent=parent)
        self._trailing, self._outlined = "chevron-down", not quiet
        self._name = name
        self._choices = list(choices)
        self.set_value(choices[0][1])
        self.setToolTip(name)
        self.clicked.connect(self._offer)

    def set_choices(self, choices: Sequence[tuple[str, object]]) -> None:
        """The chosen value stays on offer, so that a filter never changes by itself."""
        kept = [] if any(value == self.value for _, value in choices) else [(self.text(), self.value)]
        self._choices = [*choices, *kept]

    def set_value(self, value: object) -> None:
        self.value = value
        self.setText(next(text for text, each in self._choices if each == value))
        self.setAccessibleName(f"{self._name}: {self.text()}")
        self.set_tone(Tone.ACCENT if self._outlined and value != self._choices[0][1] else None)
        self.updateGeometry()

    def fill(self, menu: QMenu) -> None:
        for text, value in self._choices:
            action = menu.addAction(menu_text(text), partial(self._choose, value))
            action.setCheckable(True)
            action.setChecked(value == self.value)

    def _offer(self) -> None:
        menu = popup_menu(self)
        self.fill(menu)
        menu.popup(self.mapToGlobal(QPoint(0, self.height() + 4)))

    def _choose(self, value: object) -> None:
        self.set_value(value)
        self.chosen.emit(value)
