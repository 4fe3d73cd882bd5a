"""The overview's items as one list, with long sections cut short until asked."""

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hindsift.i18n import tr
from hindsift_desktop.overview.items import ItemKind, OverviewItem, OverviewSections
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, UI, font, mono
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.widgets.styled import plain_tip
from hindsift_desktop.widgets.time_labels import number

Index = QModelIndex | QPersistentModelIndex

MENU_WIDTH = 26  # at the right of an item under the pointer
_USUAL_ITEMS, _SLACK, _LONGEST_NOTE = 8, 2, 600
_ROW_HEIGHT, _HEADING_HEIGHT, _MARGIN, _INSET = 25, 38, 8, 8
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.TextFlag.TextExpandTabs
_CENTRED = Qt.AlignmentFlag.AlignVCenter


class OverviewModel(QAbstractListModel):
    items: tuple[OverviewItem, ...] = ()

    def show(self, sections: OverviewSections, whole: set[str]) -> None:
        """`whole` are the headings of sections that are not cut short."""
        items = []
        for heading, section in sections.items():
            items.append(OverviewItem(ItemKind.HEADING, heading))
            if heading in whole or len(section) <= _USUAL_ITEMS + _SLACK:
                items += section
            else:
                more = tr("{count} more", count=number(len(section) - _USUAL_ITEMS))
                items += [*section[:_USUAL_ITEMS], OverviewItem(ItemKind.LINK, more, Click(Verb.TOGGLE, heading))]
        if tuple(items) != self.items:
            self.beginResetModel()
            self.items = tuple(items)
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.items)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.NoItemFlags if self.items[index.row()].kind is ItemKind.HEADING else super().flags(index)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        item = self.items[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(item.tip)
        return f"{item.prefix} {item.text}".strip() if role == Qt.ItemDataRole.DisplayRole else None


class OverviewDelegate(QStyledItemDelegate):
    def __init__(self, view: QListView, model: OverviewModel) -> None:
        super().__init__(view)
        self._view, self._model = view, model

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        item = self._model.items[index.row()]
        if item.kind is ItemKind.NOTE:
            room = QRect(0, 0, self._view.viewport().width() - 2 * (_MARGIN + _INSET), 0)
            return QSize(0, QFontMetrics(font(UI)).boundingRect(room, _WRAPPED, _shortened(item.text)).height() + 10)
        return QSize(0, _HEADING_HEIGHT if item.kind is ItemKind.HEADING else _ROW_HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item, tokens = self._model.items[index.row()], colours()
        box = option.rect.adjusted(_MARGIN, 0, -_MARGIN, 0)
        room = box.adjusted(_INSET, 0, -_INSET, 0)
        hovered = QStyle.StateFlag.State_MouseOver in option.state
        painter.save()
        if item.click and (hovered or QStyle.StateFlag.State_HasFocus in option.state):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens.hover))
            painter.drawRoundedRect(box, 6, 6)
        if item.kind is ItemKind.HEADING:
            room.setTop(room.bottom() - _ROW_HEIGHT + 2)
            _write(painter, room, item.text, font(CAPTION, QFont.Weight.DemiBold), tokens.muted)
        elif item.kind is ItemKind.NOTE:
            painter.setFont(font(UI))
            painter.setPen(QColor(tokens.text))
            painter.drawText(room.adjusted(0, 5, 0, 0), _WRAPPED, _shortened(item.text))
        else:
            _write_line(painter, room, item, hovered)
        painter.restore()


def _shortened(note: str) -> str:
    return note if len(note) <= _LONGEST_NOTE else f"{note[:_LONGEST_NOTE]}…"


def _write_line(painter: QPainter, room: QRect, item: OverviewItem, hovered: bool) -> None:
    tokens, is_link = colours(), item.kind is ItemKind.LINK
    for text, ink, shown in (
        ("⋯", tokens.soft, hovered and item.offers),
        (f"−{number(item.removed)}", tokens.bad, item.removed),
        (f"+{number(item.added)}", tokens.good, item.added),
    ):
        if shown:
            _write(painter, room, text, font(CAPTION), ink, at_right=True)
    if item.prefix:
        _write(painter, room, item.prefix, font(CAPTION) if is_link else mono(CAPTION), tokens.muted)
    if item.kind is ItemKind.FILE:
        _write(painter, room, item.text, mono(CAPTION), tokens.text, cut=Qt.TextElideMode.ElideMiddle)
    else:
        _write(painter, room, item.text, font(CAPTION if is_link else UI), tokens.link if is_link else tokens.text)


def _write(
    painter: QPainter,
    room: QRect,
    text: str,
    face: QFont,
    ink: str,
    at_right: bool = False,
    cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    """At one end of the room, which shrinks by as much."""
    metrics = QFontMetrics(face)
    text = metrics.elidedText(text, cut, room.width())
    painter.setFont(face)
    painter.setPen(QColor(ink))
    painter.drawText(room, _CENTRED | (Qt.AlignmentFlag.AlignRight if at_right else Qt.AlignmentFlag.AlignLeft), text)
    used = metrics.horizontalAdvance(text) + 5
    room.adjust(0 if at_right else used, 0, -used if at_right else 0, 0)
