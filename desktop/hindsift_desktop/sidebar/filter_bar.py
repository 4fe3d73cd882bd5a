"""The chips that narrow a search."""

from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.find import Filters
from hindsift_desktop.session_labels import agent_name
from hindsift_desktop.sidebar.project_chip import ProjectChip
from hindsift_desktop.sidebar.time_chip import TimeChip
from hindsift_desktop.widgets.chips import Chip, ChoiceChip
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.icon_button import IconButton


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.agent = ChoiceChip(tr("Agent"), [(tr("All agents"), None)])
        self.project = ProjectChip()
        self.time = TimeChip()
        speakers = [(tr("From you"), "user"), (tr("From the assistant"), "assistant")]
        self.speaker = ChoiceChip(tr("Speaker"), [(tr("Anyone"), None), *speakers])
        self.starred, self.subagents = Chip(tr("Starred"), removable=True), Chip(tr("Subagents"), removable=True)
        self.more = IconButton("more", tr("More filters"))
        self.more.setFixedSize(24, 24)
        self.more.clicked.connect(self._offer_more)
        self._choices = (self.agent, self.project, self.time, self.speaker)
        line, flow = QHBoxLayout(self), FlowLayout(spacing=4)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(2)
        line.addLayout(flow, 1)
        line.addWidget(self.more, alignment=Qt.AlignmentFlag.AlignTop)
        for chip in self._choices:
            chip.chosen.connect(self.changed)
            flow.addWidget(chip)
        for switch in (self.starred, self.subagents):
            switch.setCheckable(True)
            switch.toggled.connect(self.changed)
            flow.addWidget(switch)
        self.changed.connect(self._show_those_in_use)
        self._show_those_in_use()

    def offer(self, sources: Sequence[str]) -> None:
        self.agent.set_choices([(tr("All agents"), None), *sorted((agent_name(name), name) for name in sources)])

    @property
    def narrowing(self) -> bool:
        return self.starred.isChecked() or any(chip.value is not None for chip in self._choices)

    def clear(self) -> None:
        for chip in self._choices:
            chip.set_value(None)
        self.starred.setChecked(False)
        self.changed.emit()

    def filters(self) -> Filters:
        after_ms, before_ms = self.time.bounds()
        return Filters(
            agents=(str(self.agent.value),) if self.agent.value else (),
            projects=self.project.folders(),
            after_ms=after_ms,
            before_ms=before_ms,
            marks=("star",) if self.starred.isChecked() else (),
            speaker=cast(str | None, self.speaker.value),
        )

    def _show_those_in_use(self) -> None:
        """The rarer filters wait in a menu, so that the others fit on one line."""
        self.speaker.setHidden(self.speaker.value is None)
        self.starred.setHidden(not self.starred.isChecked())
        self.subagents.setHidden(not self.subagents.isChecked())

    def _offer_more(self) -> None:
        menu = popup_menu(self)
        self.speaker.fill(menu)
        menu.addSeparator()
        for text, switch in (
            (tr("Only starred sessions"), self.starred),
            (tr("Also list subagents and other automated threads"), self.subagents),
        ):
            action = menu.addAction(text, switch.toggle)
            action.setCheckable(True)
            action.setChecked(switch.isChecked())
        menu.popup(self.more.mapToGlobal(QPoint(0, self.more.height() + 4)))
