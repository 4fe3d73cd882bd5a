"""A page's table of contents: its headings and defined terms, as a tree."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from hindsift.i18n import tr
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.styled import styled

if TYPE_CHECKING:
    from hindsift.research.articles import Section

_SECTION = Qt.ItemDataRole.UserRole
_MOST_UNFOLDED = 60


def listed(sections: Sequence["Section"]) -> dict[int, "Section"]:
    """By their places in the article, without labels such as "Parameters:", which every entry has."""
    return {at: each for at, each in enumerate(sections) if not each.title.endswith((":", "："))}


class Contents(QTreeWidget):
    chosen = Signal(object)
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        styled(self, "plain")
        self.setAccessibleName(tr("Contents"))
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(16)
        self._sections: Sequence[Section] = ()
        self.itemClicked.connect(self._choose)

    def show_sections(self, sections: Sequence["Section"]) -> None:
        self.clear()
        self._sections = sections
        items: dict[int | None, QTreeWidgetItem] = {}
        for at, section in listed(sections).items():
            items[at] = item = QTreeWidgetItem(items.get(section.parent, self.invisibleRootItem()), [section.title])
            item.setData(0, _SECTION, at)
        if len(items) <= _MOST_UNFOLDED:
            self.expandAll()
        else:
            self.expandToDepth(0)
        self.scrollToTop()

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() == QEvent.Type.Paint:  # a rule parts the list from the article
            with QPainter(self) as painter:
                painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(colours().outline))
        return handled

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.currentItem()):
            self._choose(item)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(self._sections[item.data(0, _SECTION)])
