"""What to ask: the words, the mode, the filters and the context."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.research.turns import Turn
from hindsift.web.options import DEEP_QUERIES
from hindsift.web.records import WebFilters
from hindsift_desktop.services import Services
from hindsift_desktop.theme.colours import Tone
from hindsift_desktop.web_search.context import ContextRow
from hindsift_desktop.widgets.chips import Chip, ChoiceChip
from hindsift_desktop.widgets.dialogs import ask_for_text
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import plain_tip, styled


@dataclass(frozen=True, slots=True)
class WebQuery:
    queries: list[str]
    history: list[Turn]
    origin: str
    added: list[str]
    deep: bool
    filters: WebFilters
    fresh: bool

    @property
    def words(self) -> str:
        return " ".join([*self.queries, *self.added])


class _Filter(ChoiceChip):
    """Filters stay out of the way until one is set."""

    def __init__(self, name: str, choices: Sequence[tuple[str, object]]) -> None:
        super().__init__(name, choices, quiet=True)

    def set_value(self, value: object) -> None:
        super().set_value(value)
        self.set_tone(Tone.ACCENT if value else None)


class _Toggle(Chip):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._outlined = False
        self.setCheckable(True)


class QueryForm(QWidget):
    submitted = Signal()
    refined = Signal()
    down_pressed = Signal()
    escaped = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._sites: tuple[str, ...] = ()
        self.further: list[SearchBox] = []
        self.box = self._new_box(tr("Search the web"))
        self.mode = ChoiceChip(tr("Kind of search"), [(tr("Quick"), False), (tr("Deep"), True)], quiet=True)
        self.mode.setToolTip(
            plain_tip(tr("Quick takes the first provider that answers. Deep asks them all and merges the results."))
        )
        self.mode.chosen.connect(self._show_mode)
        self.add = IconButton("plus", tr("Add a query"))
        self.add.clicked.connect(self.add_query)
        self.box.set_trailing(self.add)
        self.box.set_trailing(self.mode)
        self.context = ContextRow(services)
        self.box.query_changed.connect(self.context.follow)

        self.time = _Filter(
            tr("Time"),
            [
                (tr("Any time"), ""),
                (tr("Past day"), "day"),
                (tr("Past week"), "week"),
                (tr("Past month"), "month"),
                (tr("Past year"), "year"),
            ],
        )
        self.language = _Filter(tr("Language"), [(tr("Any language"), ""), ("English", "en"), ("中文", "zh")])
        self.site = _Toggle(tr("Any site"))
        self.site.clicked.connect(self._ask_for_sites)
        self.fresh = _Toggle(tr("Fresh"))
        self.fresh.setToolTip(plain_tip(tr("Ask the providers again, even for a search that was just made.")))
        for changed in (self.time.chosen, self.language.chosen):
            changed.connect(self.refined)

        self._boxes = QVBoxLayout()
        self._boxes.setSpacing(4)
        self._boxes.addWidget(self.box)
        filters = FlowLayout(spacing=2)
        for control in (self.time, self.language, self.site, self.fresh):
            filters.addWidget(control)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        column.addLayout(self._boxes)
        column.addWidget(self.context)
        column.addLayout(filters)
        self._show_mode()

    def question(self) -> WebQuery:
        """Exactly what the form shows now."""
        deep = bool(self.mode.value)
        boxes = [self.box, *self.further] if deep else [self.box]
        return WebQuery(
            [text for box in boxes if (text := box.text().strip())],
            self.context.history,
            self.context.origin,
            self.context.settle(),
            deep,
            WebFilters(time_range=str(self.time.value), sites=self._sites, language=str(self.language.value)),
            self.fresh.isChecked(),
        )

    def set_deep(self, deep: bool) -> None:
        self.mode.set_value(deep)
        self._show_mode()

    def set_sites(self, text: str) -> None:
        try:
            self._sites = WebFilters(sites=tuple(re.split(r"[\s,，、;；]+", text))).sites
        except InputError as error:
            self._services.notice.emit(error.message)
            return
        self.site.setText(", ".join(self._sites) or tr("Any site"))
        self.site.setChecked(bool(self._sites))
        self.site.updateGeometry()
        self.refined.emit()

    def clear_filters(self) -> None:
        self.time.set_value("")
        self.language.set_value("")
        self.set_sites("")

    def add_query(self) -> None:
        box = styled(self._new_box(tr("Another way to ask")), "")
        remove = IconButton("close", tr("Remove this query"))
        remove.clicked.connect(lambda: self._remove_query(box))
        box.set_trailing(remove)
        self._boxes.addWidget(box)
        self.setTabOrder(self.further[-1] if self.further else self.mode, box)
        self.setTabOrder(box, remove)
        self.further.append(box)
        self._show_mode()
        box.setFocus()

    def _remove_query(self, box: SearchBox) -> None:
        self.further.remove(box)
        box.hide()
        box.deleteLater()
        self._show_mode()
        self.box.setFocus()

    def _new_box(self, placeholder: str) -> SearchBox:
        box = SearchBox(placeholder)
        box.submitted.connect(self.submitted)
        box.down_pressed.connect(self.down_pressed)
        box.escaped.connect(self.escaped)
        return box

    def _show_mode(self) -> None:
        deep = bool(self.mode.value)
        for box in self.further:
            box.setVisible(deep)
        self.add.setVisible(deep and 1 + len(self.further) < self._services.settings.get(DEEP_QUERIES))

    def _ask_for_sites(self) -> None:
        self.site.setChecked(bool(self._sites))
        title = tr("Search only these sites, or leave empty for any")
        ask_for_text(self, title, ", ".join(self._sites), tr("Apply"), self.set_sites)
