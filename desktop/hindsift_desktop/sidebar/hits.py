"""The list of sessions: its model, and how a row is painted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hindsift.i18n import tr
from hindsift.sessions.find import Hit
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.text.folding import Span
from hindsift_desktop.session_labels import agent_name, count_of_matches, folder_name, project_name, states_of
from hindsift_desktop.sidebar.plain_snippet import without_markdown
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font
from hindsift_desktop.widgets.marked_text import baseline, draw_marked, line_height, rough_length
from hindsift_desktop.widgets.styled import plain_tip
from hindsift_desktop.widgets.time_labels import number, short_time

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MARGIN, _PADDING = 8, 10


def facts_of(hit: Hit) -> str:
    facts = [agent_name(hit.source), project_name(hit.cwd)]
    if hit.matches:
        facts.append(count_of_matches(hit.matches))
    if hit.forks:
        facts.append(tr("1 fork") if hit.forks == 1 else tr("{count} forks", count=hit.forks))
    return " · ".join(filter(None, [*facts, *states_of(hit)]))


def _summary(hit: Hit) -> tuple[str, list[Span]]:
    if hit.source == TRAIL_SOURCE and not hit.marks:
        counted = tr("Research · {count} pages read", count=number(hit.pages))
        return {0: tr("Research"), 1: tr("Research · 1 page read")}.get(hit.pages, counted), []
    return (hit.snippet, hit.marks) if hit.role.startswith("tool") else without_markdown(hit.snippet, hit.marks)


class HitModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []
        self.more = False

    def show(self, hits: Sequence[Hit], more: bool) -> None:
        self.more = more
        if self.hits != list(hits):  # a needless reset would swallow a click under way
            self.beginResetModel()
            self.hits = list(hits)
            self.endResetModel()

    def extend(self, hits: Sequence[Hit], more: bool) -> None:
        # The order may have changed between pages.
        listed = {hit.session for hit in self.hits}
        self.more = more
        if new := [hit for hit in hits if hit.session not in listed]:
            self.beginInsertRows(_ROOT, len(self.hits), len(self.hits) + len(new) - 1)
            self.hits += new
            self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        hit = self.hits[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return f"{hit.title}. {_summary(hit)[0]}. {facts_of(hit)}. {short_time(hit.time_ms)}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip("\n".join(filter(None, (hit.title, folder_name(hit.cwd), facts_of(hit)))))
        return hit.title if role == Qt.ItemDataRole.DisplayRole else None


class HitDelegate(QStyledItemDelegate):
    def __init__(self, model: HitModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._title, self._snippet, self._facts = font(UI, QFont.Weight.DemiBold), font(UI), font(CAPTION)
        self._line, self._small_line = line_height(self._snippet), line_height(self._facts)
        self._small = QFontMetrics(self._facts)
        self.marks_terms = True

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = self._view.viewport().width() - 2 * _PADDING - _MARGIN
        lines = _excerpt(self._model.hits[index.row()], room).lines
        return QSize(0, (1 + lines) * self._line + self._small_line + 2 * _PADDING + 3)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        hit, tokens = self._model.hits[index.row()], colours()
        card = option.rect.adjusted(_MARGIN, 1, 0, -1)
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.save()
        if selected or option.state & QStyle.StateFlag.State_MouseOver:
            focused = selected and self._view.hasFocus() and self._view.property("by_keyboard")
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(tokens.link)) if focused else Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.selected if selected else tokens.hover))
            painter.drawRoundedRect(QRectF(card).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
        text = card.adjusted(_PADDING, _PADDING - 2, -_PADDING, 2 - _PADDING)
        when = short_time(hit.time_ms)
        painter.setFont(self._facts)
        painter.setPen(QColor(tokens.muted))
        painter.drawText(text.right() - self._small.horizontalAdvance(when), text.top() + baseline(self._title), when)
        facts = self._small.elidedText(facts_of(hit), Qt.TextElideMode.ElideRight, text.width())
        painter.drawText(text.left(), text.bottom() - 4, facts)

        beside_time = text.adjusted(0, 0, -self._small.horizontalAdvance(when) - 10, 0)
        title, marks = hit.title or tr("Untitled"), hit.title_marks if self.marks_terms else []
        draw_marked(painter, beside_time, title, self._title, tokens.text, marks)
        excerpt, below = _excerpt(hit, text.width()), text.translated(0, self._line + 1)
        marks = excerpt.marks if self.marks_terms else []
        draw_marked(painter, below, excerpt.text, self._snippet, tokens.soft, marks, excerpt.lines)
        painter.restore()


class _Excerpt(NamedTuple):
    text: str
    marks: list[tuple[int, int]]
    lines: int


def _excerpt(hit: Hit, room: int) -> _Excerpt:
    """What a row has room for. Widths are guessed, since shaping every row would take longer than the search did."""
    text, marks = _summary(hit)
    if not marks:
        return _Excerpt(text, [], 1 if text else 0)
    (first, last), start = marks[0], 0
    if _rough_width(text[:last]) > 1.3 * room:  # the start gives way until the match is in sight
        lead = text[max(0, first - 24) : first]
        start = first - len(lead.partition(" ")[2] or lead if lead.isascii() else lead[-10:].lstrip())
    text, shift = ("…" + text[start:], start - 1) if start else (text, 0)
    marks = [(left - shift, right - shift) for left, right in marks]
    width = _rough_width(text)
    if 0.75 * room < width < 1.3 * room:
        width = QFontMetrics(font(UI)).horizontalAdvance(text)
    return _Excerpt(text, marks, 2 if width > room else 1)


def _rough_width(text: str) -> float:
    return rough_length(text) * UI / 2
