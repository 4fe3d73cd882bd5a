"""A pop-up list that narrows as you type: the outline of prompts, or the pages that a session used."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, QSortFilterProxyModel, QStringListModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QListView, QVBoxLayout, QWidget

from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import label, styled

_WIDTH, _MOST_ROWS = 460, 13


class Choice(NamedTuple):
    text: str
    take: Callable[[], object]


class Picker(QFrame):
    def __init__(self, parent: QWidget, name: str, choices: Sequence[Choice], when_empty: str) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        styled(self, "popup")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._choices = choices
        self._narrowed = QSortFilterProxyModel(self, filterCaseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
        self._narrowed.setSourceModel(QStringListModel([choice.text for choice in choices], self))
        self.box, self.list = SearchBox(name), styled(QListView(), "plain")
        self.list.setAccessibleName(name)
        self.list.setModel(self._narrowed)
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._take)
        self.list.activated.connect(self._take)
        self.box.query_changed.connect(self._narrowed.setFilterFixedString)
        self.box.down_pressed.connect(self._enter_list)
        self.box.submitted.connect(lambda: self._take(self._narrowed.index(0, 0)))
        self.box.escaped.connect(self.close)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 8, 8, 8)
        for widget in (self.box, self.list) if choices else (label(when_empty, "muted", wrap=True),):
            column.addWidget(widget)

    def show_under(self, corner: QPoint) -> None:
        """`corner` is its top right, on the screen."""
        self.ensurePolished()
        self.list.setUniformItemSizes(True)  # only now, or it would keep a size from before the style sheet
        self.list.doItemsLayout()
        self.list.setFixedHeight(min(len(self._choices), _MOST_ROWS) * self.list.sizeHintForRow(0) + 4)
        self.setFixedWidth(_WIDTH)
        self.move(max(corner.x() - _WIDTH, self.screen().availableGeometry().left()), corner.y())
        self.show()
        self.box.setFocus()

    def _enter_list(self) -> None:
        self.list.setCurrentIndex(self._narrowed.index(0, 0))
        self.list.setFocus()

    def _take(self, index: QModelIndex) -> None:
        if index.isValid() and self.isVisible():
            self.close()
            self._choices[self._narrowed.mapToSource(index).row()].take()
