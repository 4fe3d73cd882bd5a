"""The chip that picks a project, from a menu that can be filtered by typing."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMenu, QVBoxLayout, QWidget, QWidgetAction

from hindsift.i18n import tr
from hindsift.text.folding import fold
from hindsift_desktop.widgets.chips import ChoiceChip

if TYPE_CHECKING:
    from hindsift.sessions.work.records import Project

_MOST_SHOWN = 20
_FEWEST_FILTERED = 2


class ProjectChip(ChoiceChip):
    """Its value is the project's name."""

    def __init__(self) -> None:
        super().__init__(tr("Project"), [(tr("Any project"), None)])
        self._folders: dict[str, tuple[str, ...]] = {}

    def offer(self, projects: Sequence["Project"]) -> None:
        self._folders |= {project.name: project.folders for project in projects}
        self.set_choices([(tr("Any project"), None), *((project.name, project.name) for project in projects)])

    def folders(self) -> tuple[str, ...]:
        """Of the chosen project: all its worktrees and clones."""
        return self._folders.get(cast(str, self.value), ())

    def fill(self, menu: QMenu) -> None:
        super().fill(menu)
        actions = menu.actions()
        if len(actions) <= _FEWEST_FILTERED:
            return
        field, frame, holder = QLineEdit(), QWidget(), QWidgetAction(menu)
        field.setPlaceholderText(tr("Filter projects"))
        field.setAccessibleName(tr("Filter projects"))
        column = QVBoxLayout(frame)
        column.setContentsMargins(4, 4, 4, 6)
        column.addWidget(field)
        frame.setFocusProxy(field)
        holder.setDefaultWidget(frame)
        menu.insertAction(actions[0], holder)
        field.textChanged.connect(partial(_show_matching, actions))
        field.returnPressed.connect(partial(_choose_first, menu, actions))
        _show_matching(actions, "")
        QTimer.singleShot(0, field, field.setFocus)  # once the menu is open


def _show_matching(actions: list[QAction], typed: str) -> None:
    words = fold(typed).split()
    named = actions[1:] if words else actions  # "Any project" is no name
    shown = [action for action in named if all(word in fold(action.text()) for word in words)][:_MOST_SHOWN]
    for action in actions:
        action.setVisible(action in shown)


def _choose_first(menu: QMenu, actions: list[QAction]) -> None:
    if first := next((action for action in actions if action.isVisible()), None):
        first.trigger()
        menu.close()
