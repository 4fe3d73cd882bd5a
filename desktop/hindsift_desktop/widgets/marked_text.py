"""Wrapped, elided plain text with marked spans, for list delegates."""

import re
from collections.abc import Iterable

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextLine, QTextOption

from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.utf16 import code_points, units

_ONE_LINE = str.maketrans("\n\r\t\u2028\u2029", "     ")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")


def line_height(font: QFont) -> int:
    return round(font.pixelSize() * 1.46)


def baseline(font: QFont) -> int:
    """Below the top of a line. Lines share it, whichever fallback fonts they use."""
    metrics = QFontMetrics(font)
    return (line_height(font) - metrics.height()) // 2 + metrics.ascent()


def rough_length(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two. Far quicker than measuring."""
    return len(text.encode("gb18030", "replace"))


def text_range(start: int, end: int, look: QTextCharFormat) -> QTextLayout.FormatRange:
    made = QTextLayout.FormatRange()
    made.start, made.length, made.format = start, end - start, look
    return made


def _lay_out(text: str, font: QFont, width: int, most: int, looks: list[QTextLayout.FormatRange]) -> QTextLayout:
    layout = QTextLayout(text, font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(option)
    layout.setFormats(looks)
    layout.setCacheEnabled(True)
    height, drop = line_height(font), baseline(font)
    layout.beginLayout()
    while layout.lineCount() < most and (line := layout.createLine()).isValid():
        # The last line runs on, to be cut at a character rather than at a word.
        line.setLineWidth(width if layout.lineCount() < most else 1e6)
        line.setPosition(QPointF(0, line.lineNumber() * height + drop - line.ascent()))
    layout.endLayout()
    return layout


def draw_marked(
    painter: QPainter,
    rect: QRect,
    text: str,
    font: QFont,
    colour: str,
    marks: Iterable[tuple[int, int]] = (),
    lines: int = 1,
    bold: bool = False,
) -> int:
    """Returns the height used. Marks are spans of code points, highlighted or else `bold`."""
    if not text:
        return 0
    # Shaping what cannot be seen takes time, and no real text averages a third of its size in width.
    most = lines * rect.width() * 3 // font.pixelSize() + 1
    text = (text[:most] + "…" if len(text) > most else text).translate(_ONE_LINE)
    look = QTextCharFormat()
    if bold:
        look.setFontWeight(QFont.Weight.DemiBold)
    else:
        look.setForeground(QColor(colours().on_mark))
    spans = [(units(text, start), units(text, end)) for start, end in marks if start < most]
    looks = [text_range(start, end, look) for start, end in spans]
    layout = _lay_out(text, font, rect.width(), lines, looks)
    last = layout.lineAt(layout.lineCount() - 1)
    if last.naturalTextWidth() > rect.width():
        cut = last.xToCursor(rect.width() - font.pixelSize(), QTextLine.CursorPosition.CursorOnCharacter)
        spans = [(start, min(end, cut)) for start, end in spans if start < cut]
        looks = [text_range(start, end, look) for start, end in spans]
        layout = _lay_out(text[: code_points(text, cut)].rstrip() + "…", font, rect.width(), lines, looks)
    painter.save()
    painter.translate(rect.topLeft())
    if not bold:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colours().mark))
        for start, end in spans:
            for box in span_boxes(layout, start, end):
                painter.drawRoundedRect(box.adjusted(-1, 0, 1, 0), 3, 3)
    painter.setPen(QColor(colour))
    layout.draw(painter, QPointF(0, 0))
    painter.restore()
    return layout.lineCount() * line_height(font)


def span_boxes(layout: QTextLayout, start: int, end: int) -> list[QRectF]:
    """A box around the glyphs on each line that the span touches."""
    boxes = []
    size = layout.font().pixelSize()
    mixed = _RIGHT_TO_LEFT.search(layout.text())  # where directions meet, a cursor has two places
    first = layout.lineForTextPosition(start)
    for number in range(first.lineNumber(), layout.lineCount()) if first.isValid() else ():
        line = layout.lineAt(number)
        if line.textStart() >= end:
            break
        edges = (max(start, line.textStart()), min(end, line.textStart() + line.textLength()))
        if mixed and (runs := [run.boundingRect() for run in line.glyphRuns(edges[0], edges[1] - edges[0])]):
            left, right = min(run.left() for run in runs), max(run.right() for run in runs)
        else:
            left, right = sorted(line.cursorToX(edge)[0] for edge in edges)  # type: ignore[index]
        top = line.y() + line.ascent() - size
        boxes.append(QRectF(left, round(top), max(right - left, 2), round(size * 1.3)))
    return boxes
