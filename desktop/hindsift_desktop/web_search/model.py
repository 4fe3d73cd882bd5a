"""The results on show."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from hindsift.i18n import tr
from hindsift.text.urls import page_key
from hindsift_desktop.web_search.stable_order import steady_order
from hindsift_desktop.widgets.styled import plain_tip

if TYPE_CHECKING:
    from hindsift.research.records import RatedResult

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
_LONGEST_TIP = 700


class ResultModel(QAbstractListModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.results: list[RatedResult] = []
        self.labels: dict[str, str] = {}  # of providers, by name

    def rank(self, ranked: Sequence["RatedResult"], held: Collection[int]) -> None:
        """Rows keep their places on screen and change their contents, so the view's selection needs no moving."""
        order = steady_order(self.results, ranked, held, key=lambda result: page_key(result.url))
        earlier, before, after = self.results, len(self.results), len(order)
        if after > before:
            self.beginInsertRows(ROOT, before, after - 1)
            self.results = order
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(ROOT, after, before - 1)
            self.results = order
            self.endRemoveRows()
        else:
            self.results = order
        for row, (old, new) in enumerate(zip(earlier, order, strict=False)):
            if old != new:
                self.dataChanged.emit(self.index(row), self.index(row))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.results)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        result = self.results[index.row()]
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return result.title or result.url
        if role == Qt.ItemDataRole.AccessibleDescriptionRole:
            return "\n".join(
                (result.url, result.rating.label, result.rating.reason, self._finders(result), result.snippet)
            )
        if role == Qt.ItemDataRole.ToolTipRole:
            finders = tr("Found by {providers}", providers=self._finders(result))
            return plain_tip(f"{result.url}\n{finders}\n\n{result.excerpt or result.snippet}".strip()[:_LONGEST_TIP])
        return None

    def _finders(self, result: "RatedResult") -> str:
        return ", ".join(self.labels.get(name, name) for name in result.providers)
