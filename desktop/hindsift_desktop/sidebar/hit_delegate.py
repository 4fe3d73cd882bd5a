"""How a row of the list of sessions is painted."""

from typing import NamedTuple

from PySide6.QtCore import QDateTime, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hindsift.i18n import tr
from hindsift.sessions.find import Hit
from hindsift.text.words import is_chinese
from hindsift_desktop.sidebar.hit_model import HitModel, Index
from hindsift_desktop.sidebar.hit_text import RowSummary, facts_of, summary_of
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font, mono
from hindsift_desktop.theme.icons import pixmap
from hindsift_desktop.widgets.marked_text import baseline, draw_marked, line_height, rough_length
from hindsift_desktop.widgets.time_labels import short_time

_MARGIN, _PADDING = 8, 10
_HEADING_HEIGHT = 32
_STAR_SIZE = 13
_TAG_PADDING, _TAG_GAP, _TAG_HEIGHT, _MOST_TAGS = 6, 4, 16, 3
_LEAD_CHARACTERS, _CHINESE_LEAD_CHARACTERS = 24, 10
_CODE_WIDTH = 1.15  # of fixed-width text, beside the same in the usual font


class _Excerpt(NamedTuple):
    summary: RowSummary
    lines: int


class HitDelegate(QStyledItemDelegate):
    def __init__(self, model: HitModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._title, self._snippet, self._facts = font(UI, QFont.Weight.DemiBold), font(UI), font(CAPTION)
        self._code = mono(CAPTION)
        self._line, self._small_line = line_height(self._snippet), line_height(self._facts)
        self._small = QFontMetrics(self._facts)
        self.marks_terms = True
        self.counts_matches = False

    def lines(self, row: int) -> int:
        """Of the row's excerpt."""
        return self._excerpt(row).lines

    def heading_height(self, row: int) -> int:
        return _HEADING_HEIGHT if row in self._model.headings else 0

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        card = (1 + self.lines(index.row())) * self._line + self._small_line + 2 * _PADDING + 3
        return QSize(0, card + self.heading_height(index.row()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = index.row()
        hit, card = self._model.hits[row], option.rect.adjusted(_MARGIN, self.heading_height(row) + 1, 0, -1)
        text = card.adjusted(_PADDING, _PADDING - 2, -_PADDING, 2 - _PADDING)
        painter.save()
        painter.setFont(self._facts)
        if row in self._model.headings:
            self._paint_heading(painter, row, QRect(text.left(), option.rect.top(), text.width(), _HEADING_HEIGHT))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_card(painter, option, card)
        self._paint_title(painter, hit, text)
        summary, lines = self._excerpt(row)
        if lines:
            face, marks = self._code if summary.is_code else self._snippet, summary.marks if self.marks_terms else []
            below = text.translated(0, self._line + 1 + summary.is_code)
            draw_marked(painter, below, summary.text, face, colours().soft, marks, lines)
        self._paint_facts(painter, hit, text)
        painter.restore()

    def _paint_heading(self, painter: QPainter, row: int, box: QRect) -> None:
        if row and not self._model.by_day:
            painter.fillRect(box.left(), box.top() + 4, box.width(), 1, QColor(colours().border))
        painter.setPen(QColor(colours().muted))
        painter.drawText(box.left(), box.bottom() - 6, self._model.headings[row])

    def _paint_card(self, painter: QPainter, option: QStyleOptionViewItem, card: QRect) -> None:
        tokens, selected = colours(), option.state & QStyle.StateFlag.State_Selected
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            focused = selected and self._view.hasFocus() and self._view.property("by_keyboard")
            painter.setPen(QPen(QColor(tokens.link)) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.selected if selected else tokens.hover))
            painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)

    def _paint_title(self, painter: QPainter, hit: Hit, text: QRect) -> None:
        tokens = colours()
        under_its_day = self._model.by_day and hit.time_ms > 0
        when = (
            QDateTime.fromMSecsSinceEpoch(hit.time_ms).toString("HH:mm") if under_its_day else short_time(hit.time_ms)
        )
        width = self._small.horizontalAdvance(when)
        painter.setPen(QColor(tokens.muted))
        painter.drawText(text.right() - width, text.top() + baseline(self._title), when)
        room = text.adjusted(0, 0, -width - 10, 0)
        if hit.starred:
            star = pixmap("starred", _STAR_SIZE, tokens.warn, self._view.devicePixelRatioF())
            painter.drawPixmap(room.left(), room.top() + (self._line - _STAR_SIZE) // 2, star)
            room.setLeft(room.left() + _STAR_SIZE + 4)
        marks = hit.title_marks if self.marks_terms else []
        draw_marked(painter, room, hit.title or tr("Untitled"), self._title, tokens.text, marks)

    def _paint_facts(self, painter: QPainter, hit: Hit, text: QRect) -> None:
        """The reasons and the tags keep their room; the other facts give way."""
        tokens, measure, elided = colours(), self._small.horizontalAdvance, self._elided
        tags = [elided(tag, text.width() // 5) for tag in hit.tags[:_MOST_TAGS]]
        widths = [measure(tag) + 2 * _TAG_PADDING for tag in tags]
        room = text.width() - sum(widths) - _TAG_GAP * (len(tags) + bool(tags))
        reasons = elided("".join(f" · {reason}" for reason in hit.reasons), room * 3 // 4)
        room -= measure(reasons)
        facts = facts_of(hit, lambda line: measure(line) < room, self.counts_matches)
        line, bottom = elided(" · ".join(facts), room) + reasons, text.bottom() - 4
        painter.setPen(QColor(tokens.muted))
        painter.drawText(text.left(), bottom, line)
        left = text.left() + measure(line) + 2 * _TAG_GAP
        for tag, width in zip(tags, widths, strict=True):
            pill = QRectF(left + 0.5, bottom - _TAG_HEIGHT + 3.5, width, _TAG_HEIGHT)
            painter.setPen(QColor(tokens.outline))
            painter.setBrush(QColor(tokens.field))
            painter.drawRoundedRect(pill, _TAG_HEIGHT / 2, _TAG_HEIGHT / 2)
            painter.setPen(QColor(tokens.good))
            painter.drawText(left + _TAG_PADDING, bottom, tag)
            left += width + _TAG_GAP

    def _elided(self, text: str, width: int) -> str:
        return self._small.elidedText(text, Qt.TextElideMode.ElideRight, width)

    def _excerpt(self, row: int) -> _Excerpt:
        model, room = self._model, self._view.viewport().width() - 2 * _PADDING - _MARGIN
        hit = model.hits[row]
        summary = summary_of(hit, model.by_day)
        fixed = model.fixed_lines[row] if row < len(model.fixed_lines) else None
        return _fitted(
            summary, room / _CODE_WIDTH if summary.is_code else room, bool(summary.marks or hit.similar), fixed
        )


def _fitted(summary: RowSummary, room: float, may_wrap: bool, fixed_lines: int | None) -> _Excerpt:
    """What a row has room for. Widths are guessed, since shaping every row would take longer than the search did."""
    text, marks, _ = summary
    reach = room * (0.7 if fixed_lines == 1 else 1.3)
    if marks and _rough_width(text[: marks[0][1]]) > reach:  # the start gives way until the match is in sight
        lead = text[max(0, marks[0][0] - _LEAD_CHARACTERS) : marks[0][0]]
        kept = lead[-_CHINESE_LEAD_CHARACTERS:].lstrip() if is_chinese(lead) else lead[lead.find(" ") + 1 :]
        if start := marks[0][0] - len(kept):
            text, marks = "…" + text[start:], [(left - start + 1, right - start + 1) for left, right in marks]
    summary = summary._replace(text=text, marks=marks)
    if fixed_lines is not None:
        return _Excerpt(summary, fixed_lines)
    if not may_wrap:
        return _Excerpt(summary, 1 if text else 0)
    width = _rough_width(text)
    if 0.75 * room < width < 1.3 * room:
        width = QFontMetrics(font(UI)).horizontalAdvance(text)
    return _Excerpt(summary, 2 if width > room else 1)


def _rough_width(text: str) -> float:
    return rough_length(text) * UI / 2
