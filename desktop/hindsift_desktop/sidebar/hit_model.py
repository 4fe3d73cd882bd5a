"""The rows of the list of sessions, and the headings between them."""

from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from hindsift.i18n import tr
from hindsift.sessions.find import Hit
from hindsift_desktop.session_labels import folder_name
from hindsift_desktop.sidebar.hit_text import day_heading, facts_of, summary_of
from hindsift_desktop.widgets.styled import plain_tip
from hindsift_desktop.widgets.time_labels import short_time

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class HitModel(QAbstractListModel):
    def __init__(self) -> None:
        super().__init__()
        self.hits: list[Hit] = []
        self.more = False
        self.by_day = False  # a list of recents, and not of matches
        self.headings: dict[int, str] = {}  # by the row that each stands above
        self.fixed_lines: list[int] = []  # of the first rows' excerpts, while those rows must keep their heights

    def show(self, hits: Sequence[Hit], more: bool, by_day: bool = False) -> None:
        self.more = more
        self._replace(list(hits), by_day, _headings(hits, by_day), [])

    def merge(self, hits: Sequence[Hit], more: bool, pinned: Collection[int], lines: list[int]) -> None:
        """Show other hits for the same search, while the `pinned` rows stay exactly where they are.

        `lines` are those of each row's excerpt down to the last pinned one.
        """
        self.more = more
        staying = {self.hits[row].session for row in pinned}
        merged = [hit for hit in hits if hit.session not in staying]
        latest = {hit.session: hit for hit in hits}
        for row in sorted(pinned):
            merged.insert(row, latest[self.hits[row].session])
        # The divider may move, but never past a pinned row, which that would push up or down.
        before = min(self.headings, default=len(self.hits))
        lowest = max((row + 1 for row in pinned if row < before), default=0)
        highest = min((row for row in pinned if row >= before), default=len(merged))
        wanted = next((row for row, hit in enumerate(merged) if hit.weak and row >= lowest), len(merged))
        divider = min(wanted, highest)
        self._replace(merged, False, {divider: tr("Weaker matches")} if divider < len(merged) else {}, lines)

    def extend(self, hits: Sequence[Hit], more: bool) -> None:
        # The order may have changed between pages.
        listed = {hit.session for hit in self.hits}
        self.more = more
        if new := [hit for hit in hits if hit.session not in listed]:
            self.beginInsertRows(_ROOT, len(self.hits), len(self.hits) + len(new) - 1)
            self.hits += new
            if self.by_day or not self.headings:
                self.headings = _headings(self.hits, self.by_day)
            self.endInsertRows()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.hits)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        hit = self.hits[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return hit.title
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        facts = " · ".join([*facts_of(hit), *hit.reasons, *hit.tags, *([tr("starred")] if hit.starred else [])])
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip("\n".join(filter(None, (hit.title, folder_name(hit.cwd), facts))))
        spoken = (self.headings.get(index.row()), hit.title, summary_of(hit, self.by_day).text, facts)
        return ". ".join(filter(None, (*spoken, short_time(hit.time_ms))))

    def _replace(self, hits: list[Hit], by_day: bool, headings: dict[int, str], lines: list[int]) -> None:
        # A needless reset would swallow a click under way.
        if (hits, by_day, headings) != (self.hits, self.by_day, self.headings):
            self.beginResetModel()
            self.hits, self.by_day, self.headings, self.fixed_lines = hits, by_day, headings, lines
            self.endResetModel()


def _headings(hits: Sequence[Hit], by_day: bool) -> dict[int, str]:
    if not by_day:
        return next(({row: tr("Weaker matches")} for row, hit in enumerate(hits) if hit.weak), {})
    days = [day_heading(hit.time_ms) for hit in hits]
    return {row: day for row, day in enumerate(days) if row == 0 or day != days[row - 1]}
