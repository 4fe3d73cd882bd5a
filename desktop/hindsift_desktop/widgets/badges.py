"""Badges: a shape and a word as well as a colour."""

from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from hindsift.i18n import tr
from hindsift.research.ratings.rating import LEVEL_LABELS, UNRATED_LABEL, Level
from hindsift_desktop.theme.colours import Tone, colours
from hindsift_desktop.theme.fonts import font

_HEIGHT, _TEXT_LEFT, _PADDING = 18, 19, 7


class Shape(Enum):
    DISC = auto()
    HALF = auto()
    RING = auto()
    CHECK = auto()
    CROSS = auto()
    DASH = auto()
    ALERT = auto()
    DOTS = auto()


_STROKES: dict[Shape, list[list[tuple[float, float]]]] = {
    Shape.CHECK: [[(-3.5, 0.3), (-1, 2.8), (3.5, -2.8)]],
    Shape.CROSS: [[(-2.8, -2.8), (2.8, 2.8)], [(-2.8, 2.8), (2.8, -2.8)]],
    Shape.DASH: [[(-3, 0), (3, 0)]],
    Shape.ALERT: [[(0, -3.5), (0, 0.6)], [(0, 3.4), (0, 3.5)]],
    Shape.DOTS: [[(x, 0), (x + 0.1, 0)] for x in (-3.2, 0, 3.2)],
}


def _font() -> QFont:
    return font(11, QFont.Weight.DemiBold)


@dataclass(frozen=True, slots=True)
class Badge:
    text: str
    tone: Tone
    shape: Shape

    def size(self) -> QSize:
        return QSize(_TEXT_LEFT + QFontMetrics(_font()).horizontalAdvance(self.text) + _PADDING, _HEIGHT)

    def paint(self, painter: QPainter, top_left: QPointF) -> QRectF:
        ink, fill = (QColor(name) for name in colours().tone(self.tone))
        box = QRectF(top_left, self.size().toSizeF())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(box, 5, 5)
        painter.setPen(ink)
        painter.setFont(_font())
        painter.drawText(box.adjusted(_TEXT_LEFT, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text)
        painter.translate(box.left() + 11, box.center().y())
        self._paint_shape(painter, ink)
        painter.restore()
        return box

    def _paint_shape(self, painter: QPainter, ink: QColor) -> None:
        painter.setPen(QPen(ink, 1.6, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin))
        if self.shape in _STROKES:
            for stroke in _STROKES[self.shape]:
                painter.drawPolyline([QPointF(x, y) for x, y in stroke])
            return
        circle = QRectF(-3.4, -3.4, 6.8, 6.8)
        painter.setPen(QPen(ink, 1.3))
        painter.setBrush(ink if self.shape is Shape.DISC else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(circle)
        if self.shape is Shape.HALF:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            painter.drawPie(circle, 90 * 16, 180 * 16)


_LEVEL_LOOKS = {"high": (Tone.GOOD, Shape.DISC), "medium": (Tone.WARN, Shape.HALF), "low": (Tone.BAD, Shape.RING)}


def credibility_badge(level: Level, rated: bool = True) -> Badge:
    if not rated:
        return Badge(tr(UNRATED_LABEL), Tone.NEUTRAL, Shape.DASH)
    return Badge(tr(LEVEL_LABELS[level]), *_LEVEL_LOOKS[level])


class BadgeButton(QAbstractButton):
    def __init__(self, badge: Badge | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set_badge(badge)

    def set_badge(self, badge: Badge | None) -> None:
        self.badge = badge
        self.setText(badge.text if badge else "")
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return self.badge.size() if self.badge else QSize(0, _HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.badge is None:
            return
        with QPainter(self) as painter:
            box = self.badge.paint(painter, QPointF(0, 0))
            if self.hasFocus():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(colours().link), 1.5))
                painter.drawRoundedRect(box.adjusted(0.75, 0.75, -0.75, -0.75), 5, 5)
