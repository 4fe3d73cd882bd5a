"""The list of sessions: its model, and how a row is painted."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hindsift.messages import tr
from hindsift.sessions.find import Hit
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font
from hindsift_desktop.widgets.looks import plain_tip
from hindsift_desktop.widgets.marked_text import draw_marked, line_height, lines_needed, rough_length
from hindsift_desktop.widgets.when import number, short_time
from hindsift_desktop.wording import agent_name, folder_name, project_name, states_of

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_MARGIN, _PADDING = 8, 10


def facts_of(hit: Hit) -> str:
    facts = [agent_name(hit.source), project_name(hit.cwd)]
    if hit.matches:
        facts.append(tr("1 match") if hit.matches == 1 else tr("{count} matches", count=number(hit.matches)))
    if hit.forks:
        facts.append(tr("1 fork") if hit.forks == 1 else tr("{count} forks", count=hit.forks))
    return " · ".join(filter(None, [*facts, *states_of(hit)]))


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
            return f"{hit.title}. {hit.snippet}. {facts_of(hit)}. {short_time(hit.time_ms)}"
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip("\n".join(filter(None, (hit.title, folder_name(hit.cwd), facts_of(hit)))))
        return hit.title if role == Qt.ItemDataRole.DisplayRole else None


class HitDelegate(QStyledItemDelegate):
    def __init__(self, model: HitModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._title, self._snippet, self._facts = font(UI, QFont.Weight.DemiBold), font(UI), font(CAPTION)
        self.marks_terms = True

    def _room(self) -> int:
        return self._view.viewport().width() - 2 * _PADDING - _MARGIN

    def _snippet_lines(self, hit: Hit) -> int:
        if not hit.marks:
            return 1 if hit.snippet else 0
        snippet, _ = _from_first_mark(hit, 2 * self._room())
        # Shaping every row's text would take longer than the search did.
        return (
            2 if _rough_width(snippet) > 1.4 * self._room() else lines_needed(snippet, self._snippet, self._room(), 2)
        )

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        lines = 1 + self._snippet_lines(self._model.hits[index.row()])
        return QSize(0, lines * line_height(self._snippet) + line_height(self._facts) + 2 * _PADDING + 3)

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
        text = card.adjusted(_PADDING, _PADDING - 2, -_PADDING, 0)
        when = short_time(hit.time_ms)
        when_width = QFontMetrics(self._facts).horizontalAdvance(when)
        draw_marked(painter, QRect(text.right() - when_width, text.top() + 1, 200, 20), when, self._facts, tokens.muted)
        title, marks = hit.title or tr("Untitled"), hit.title_marks if self.marks_terms else ()
        used = (
            draw_marked(painter, text.adjusted(0, 0, -when_width - 10, 0), title, self._title, tokens.text, marks) + 1
        )
        lines = self._snippet_lines(hit)
        snippet, spans = _from_first_mark(hit, 2 * self._room())
        marked = spans if self.marks_terms else ()
        draw_marked(painter, text.translated(0, used), snippet, self._snippet, tokens.soft, marked, lines)
        used += lines * line_height(self._snippet) + 2
        draw_marked(painter, text.translated(0, used), facts_of(hit), self._facts, tokens.muted)
        painter.restore()


def _rough_width(text: str) -> float:
    return rough_length(text) * UI / 2


def _from_first_mark(hit: Hit, room: int) -> tuple[str, list[tuple[int, int]]]:
    """A row holds less than a whole snippet, so the start gives way until the match is in sight."""
    start = 0
    if hit.marks:
        first, last = hit.marks[0]
        if _rough_width(hit.snippet[:last]) > room * 0.7:
            lead = hit.snippet[max(0, first - 24) : first]
            start = first - len(lead.partition(" ")[2] or lead if lead.isascii() else lead[-10:].lstrip())
    shift = max(start - 1, 0)
    text = "…" + hit.snippet[start:] if start else hit.snippet
    return text[:200], [(left - shift, min(right - shift, 200)) for left, right in hit.marks if left - shift < 200]
