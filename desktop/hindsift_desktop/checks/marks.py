"""How a verdict is shown: a sign and an underlined word. A filled badge would be taken for a site's rating."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen

from hindsift.i18n import phrase, tr
from hindsift.research.records import STATUS_LABELS
from hindsift_desktop.theme.colours import Tone, colours
from hindsift_desktop.theme.fonts import font
from hindsift_desktop.widgets.badges import Badge, Shape

_HEIGHT, _TEXT_LEFT, _PADDING = 18, 16, 3
_WORDS = STATUS_LABELS | {"uncited": phrase("No citation · find a source"), "checking": phrase("Checking")}
# Only the two verdicts that decide something have a colour.
_LOOKS = {
    "supported": (Tone.GOOD, Shape.CHECK),
    "contradicted": (Tone.BAD, Shape.CROSS),
    "partial": (Tone.NEUTRAL, Shape.DOTS),
    "not_found": (Tone.NEUTRAL, Shape.DASH),
    "unreachable": (Tone.NEUTRAL, Shape.ALERT),
    "uncited": (Tone.NEUTRAL, Shape.DASH),
    "checking": (Tone.ACCENT, Shape.DOTS),
}


@dataclass(frozen=True, slots=True)
class VerdictMark(Badge):
    def size(self) -> QSize:
        return QSize(_TEXT_LEFT + QFontMetrics(_font()).horizontalAdvance(self.text) + _PADDING, _HEIGHT)

    def paint(self, painter: QPainter, top_left: QPointF) -> QRectF:
        ink, box = QColor(colours().tone(self.tone)[0]), QRectF(top_left, self.size().toSizeF())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(_font())
        painter.setPen(QPen(ink, 1, Qt.PenStyle.DotLine))
        painter.drawText(box.adjusted(_TEXT_LEFT, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.text)
        painter.drawLine(box.bottomLeft() + QPointF(_TEXT_LEFT, -0.5), box.bottomRight() + QPointF(-_PADDING, -0.5))
        painter.translate(box.left() + _TEXT_LEFT / 2 - 1, box.center().y())
        self._paint_shape(painter, ink)
        painter.restore()
        return box


def verdict_mark(status: str) -> VerdictMark:
    return VerdictMark(tr(_WORDS[status]), *_LOOKS[status])


def _font() -> QFont:
    return font(12, QFont.Weight.DemiBold)
