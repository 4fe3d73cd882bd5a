"""The packet that another agent would be given, and the command that starts it."""

from PySide6.QtWidgets import QComboBox, QWidget

from hindsift.i18n import tr
from hindsift.sessions.work.records import Handoff
from hindsift_desktop.files.text_dialog import TextDialog
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.styled import button


class HandoffDialog(TextDialog):
    def __init__(self, services: Services, window: QWidget, handoff: Handoff) -> None:
        about = tr("The other agent starts from these quotations. Secrets are masked.")
        super().__init__(services, window, tr("Hand off to another agent"), about, handoff.markdown, "handoff.md")
        self.agent = QComboBox()
        self.agent.setAccessibleName(tr("Agent"))
        for name, command in handoff.commands.items():
            self.agent.addItem(name, command)
        self.copy_command = button(tr("Copy its command"), "primary", self._copy_command)
        if handoff.commands:
            self.buttons.addSpacing(12)
            self.buttons.addWidget(self.agent)
            self.buttons.addWidget(self.copy_command)
            self.copy_command.setDefault(True)

    def _copy_command(self) -> None:
        command = self.agent.currentData()
        self.copy_and_close(command, tr("Copied. Paste it in a terminal:\n{command}", command=command[:300]))
