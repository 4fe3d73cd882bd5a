"""How a result is drawn. All rows are equally tall, so a row's number fixes its place on screen."""

from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from hindsift.i18n import tr
from hindsift.text.folding import merge_spans
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font
from hindsift_desktop.web_search.model import Index, ResultModel
from hindsift_desktop.web_search.result_labels import breadcrumb, cited_in, found_by, month_of, term_pattern
from hindsift_desktop.widgets.badges import credibility_badge
from hindsift_desktop.widgets.marked_text import draw_marked, line_height

if TYPE_CHECKING:
    from hindsift.research.records import RatedResult

Part = Literal["badge", "cited", "page"]
_SIDE, _TOP, _LINE, _TITLE_TOP, _SNIPPET_TOP = 20, 12, 18, 21, 44
_LONGEST_SNIPPET = 600
_WIDE = 520  # from here, who found a result fits beside its address, which leaves the snippet two lines


class ResultRows(QStyledItemDelegate):
    def __init__(self, model: ResultModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.badges = True
        self.terms = term_pattern("")

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, 2 * _TOP + _SNIPPET_TOP + 2 * line_height(font(UI)))

    def parts(self, row: QRect, result: "RatedResult") -> dict[Part, QRect]:
        """The places in a row that do something other than open the page."""
        inside = row.adjusted(_SIDE, _TOP, -_SIDE, -_TOP)
        places: dict[Part, QRect] = {}
        if self.badges:
            places["badge"] = QRect(
                inside.topLeft(), credibility_badge(result.rating.level, result.rating.rated).size()
            )
        if result.cited_in:
            places["cited"] = self._origin_places(inside, result)[1]
        return places

    def part_at(self, row: QRect, result: "RatedResult", point: QPoint) -> Part:
        return next((part for part, place in self.parts(row, result).items() if place.contains(point)), "page")

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        result, tokens = self._model.results[index.row()], colours()
        self._paint_ground(painter, option)
        inside = option.rect.adjusted(_SIDE, _TOP, -_SIDE, -_TOP)
        wide, (origin, link) = inside.width() >= _WIDE, self._origin_places(inside, result)
        address = QRect(inside)
        if self.badges:
            badge = credibility_badge(result.rating.level, result.rating.rated).paint(
                painter, QPointF(inside.topLeft())
            )
            address.setLeft(round(badge.right()) + 8)
        if wide:
            address.setRight(origin.left() - 12)
        draw_marked(painter, address, breadcrumb(result.url), font(CAPTION), tokens.muted)
        title_font = font(15, QFont.Weight.Medium)
        draw_marked(painter, inside.translated(0, _TITLE_TOP), result.title or result.url, title_font, tokens.link)
        snippet = (result.snippet or result.excerpt)[:_LONGEST_SNIPPET]
        marks = merge_spans(found.span(1) for found in self.terms.finditer(snippet))
        place = inside.translated(0, _SNIPPET_TOP)
        draw_marked(painter, place, snippet, font(UI), tokens.soft, marks, 2 if wide else 1, bold=True)
        draw_marked(painter, origin, self._origin(result), font(CAPTION), tokens.muted)
        if result.cited_in:
            draw_marked(painter, link, cited_in(len(result.cited_in)), font(CAPTION), tokens.link)

    def _origin_places(self, inside: QRect, result: "RatedResult") -> tuple[QRect, QRect]:
        """Where it says who found the result, and after that, where it was cited."""
        advance, wide = QFontMetrics(font(CAPTION)).horizontalAdvance, inside.width() >= _WIDE
        link = advance(cited_in(len(result.cited_in))) + 2 if result.cited_in else 0
        origin = min(advance(self._origin(result)) + 2, (inside.width() // 2 if wide else inside.width()) - link)
        left = inside.right() - origin - link if wide else inside.left()
        top = inside.top() if wide else inside.bottom() + 2 - _LINE
        return QRect(left, top, origin, _LINE), QRect(left + origin, top, link, _LINE)

    def _origin(self, result: "RatedResult") -> str:
        facts = (
            tr("Pinned") if result.rating.pinned else "",
            found_by(result.providers, self._model.labels),
            month_of(result.published),
        )
        return " · ".join(filter(None, facts)) + (" ·\N{NO-BREAK SPACE}" if result.cited_in else "")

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
