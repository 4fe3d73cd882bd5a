"""How a result is drawn. All rows are equally tall, so a row's number fixes its place on screen."""

from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from hindsift.folding import merge_spans
from hindsift.messages import tr
from hindsift_desktop.results.model import Index, ResultModel
from hindsift_desktop.results.wording import breadcrumb, cited_in, found_by, month_of, term_pattern
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font
from hindsift_desktop.widgets.badges import credibility_badge
from hindsift_desktop.widgets.marked_text import draw_marked, line_height

if TYPE_CHECKING:
    from hindsift.research.records import Result

Part = Literal["badge", "cited", "page"]
_SIDE, _TOP, _LINE, _TITLE_TOP, _SNIPPET_TOP = 20, 12, 18, 21, 44
_SNIPPET_LINES, _LONGEST_SNIPPET = 2, 600


class ResultRows(QStyledItemDelegate):
    def __init__(self, model: ResultModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.badges = True
        self.labels: dict[str, str] = {}
        self.terms = term_pattern("")

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * _TOP + _SNIPPET_TOP + _SNIPPET_LINES * line_height(font(UI)) + _LINE)

    def parts(self, row: QRect, result: "Result") -> dict[Part, QRect]:
        """The places in a row that do something other than open the page."""
        inside = row.adjusted(_SIDE, _TOP, -_SIDE, -_TOP)
        places: dict[Part, QRect] = {}
        if self.badges:
            places["badge"] = QRect(inside.topLeft(), credibility_badge(result.rating.level).size())
        if result.cited_in:
            advance = QFontMetrics(font(CAPTION)).horizontalAdvance
            width = advance(cited_in(len(result.cited_in))) + 2
            left = min(inside.left() + advance(self._origin(result)) + 2, inside.right() - width)
            places["cited"] = QRect(left, inside.bottom() + 2 - _LINE, width, _LINE)
        return places

    def part_at(self, row: QRect, result: "Result", point: QPoint) -> Part:
        return next((part for part, place in self.parts(row, result).items() if place.contains(point)), "page")

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        result, tokens = self._model.results[index.row()], colours()
        self._paint_ground(painter, option)
        inside = option.rect.adjusted(_SIDE, _TOP, -_SIDE, -_TOP)
        places = self.parts(option.rect, result)
        indent = 0
        if self.badges:
            indent = round(credibility_badge(result.rating.level).paint(painter, QPointF(inside.topLeft())).width()) + 8
        draw_marked(painter, inside.adjusted(indent, 0, 0, 0), breadcrumb(result.url), font(CAPTION), tokens.muted)
        title_font = font(15, QFont.Weight.Medium)
        draw_marked(painter, inside.translated(0, _TITLE_TOP), result.title or result.url, title_font, tokens.link)
        snippet = (result.snippet or result.excerpt)[:_LONGEST_SNIPPET]
        marks = merge_spans(found.span(1) for found in self.terms.finditer(snippet))
        place = inside.translated(0, _SNIPPET_TOP)
        draw_marked(painter, place, snippet, font(UI), tokens.soft, marks, _SNIPPET_LINES, bold=True)
        footer = QRect(inside.left(), inside.bottom() + 2 - _LINE, inside.width(), _LINE)
        if link := places.get("cited"):
            footer.setRight(link.left() + 2)
            draw_marked(painter, link.adjusted(0, 0, 8, 0), cited_in(len(result.cited_in)), font(CAPTION), tokens.link)
        draw_marked(painter, footer, self._origin(result), font(CAPTION), tokens.muted)

    def _origin(self, result: "Result") -> str:
        facts = (
            tr("Pinned") if result.rating.pinned else "",
            found_by(result.providers, self.labels),
            month_of(result.published),
        )
        return " · ".join(filter(None, facts)) + (" · " if result.cited_in else "")

    def _paint_ground(self, painter: QPainter, option: QStyleOptionViewItem) -> None:
        tokens, states = colours(), QStyle.StateFlag
        if not option.state & (states.State_Selected | states.State_MouseOver):
            return
        by_keyboard = option.state & states.State_HasFocus and option.state & states.State_KeyboardFocusChange
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(tokens.link)) if by_keyboard else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tokens.accent_soft if option.state & states.State_Selected else tokens.raised))
        painter.drawRoundedRect(QRectF(option.rect).adjusted(8.5, 1.5, -8.5, -1.5), 8, 8)
        painter.restore()
