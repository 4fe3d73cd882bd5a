"""The chips that narrow a search."""

from collections import Counter
from collections.abc import Sequence
from typing import cast

from PySide6.QtCore import QDate, QPoint, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.find import Filters
from hindsift_desktop.session_labels import agent_name, folder_name, project_name
from hindsift_desktop.widgets.chips import Chip, ChoiceChip
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.icon_button import IconButton

_MOST_PROJECTS = 40


class FilterBar(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.agent = ChoiceChip(tr("Agent"), [(tr("All agents"), None)])
        self.project = ChoiceChip(tr("Project"), [(tr("Any project"), None)])
        days = [(tr("Today"), 0), (tr("Past week"), 7), (tr("Past month"), 31), (tr("Past year"), 366)]
        self.time = ChoiceChip(tr("Time"), [(tr("Any time"), None), *days])
        speakers = [(tr("From you"), "user"), (tr("From the assistant"), "assistant")]
        self.speaker = ChoiceChip(tr("Speaker"), [(tr("Anyone"), None), *speakers])
        self.subagents = Chip(tr("Subagents"), removable=True)
        self.subagents.setCheckable(True)
        self.subagents.toggled.connect(self.changed)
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
        flow.addWidget(self.subagents)
        self.changed.connect(self._show_those_in_use)
        self._show_those_in_use()

    def offer(self, sources: Sequence[str], projects: Sequence[str]) -> None:
        self.agent.set_choices([(tr("All agents"), None), *sorted((agent_name(name), name) for name in sources)])
        recent = projects[:_MOST_PROJECTS]
        names = Counter(map(project_name, recent))
        choices = [(project_name(cwd) if names[project_name(cwd)] == 1 else folder_name(cwd), cwd) for cwd in recent]
        self.project.set_choices([(tr("Any project"), None), *choices])

    @property
    def narrowing(self) -> bool:
        return any(chip.value is not None for chip in self._choices)

    def clear(self) -> None:
        for chip in self._choices:
            chip.set_value(None)
        self.changed.emit()

    def filters(self) -> Filters:
        days = cast(int | None, self.time.value)
        return Filters(
            agents=(str(self.agent.value),) if self.agent.value else (),
            projects=(str(self.project.value),) if self.project.value else (),
            after_ms=None if days is None else QDate.currentDate().addDays(-days).startOfDay().toMSecsSinceEpoch(),
            speaker=cast(str | None, self.speaker.value),
        )

    def _show_those_in_use(self) -> None:
        """The rarer filters wait in a menu, so that the others fit on one line."""
        self.speaker.setHidden(self.speaker.value is None)
        self.subagents.setHidden(not self.subagents.isChecked())

    def _offer_more(self) -> None:
        menu = popup_menu(self)
        self.speaker.fill(menu)
        menu.addSeparator()
        subagents = menu.addAction(tr("Also list subagents and other automated threads"), self.subagents.toggle)
        subagents.setCheckable(True)
        subagents.setChecked(self.subagents.isChecked())
        menu.popup(self.more.mapToGlobal(QPoint(0, self.more.height() + 4)))
