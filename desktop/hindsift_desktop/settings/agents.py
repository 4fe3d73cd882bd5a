"""Giving agents Hindsift's tools, and deciding what they may read."""

from hindsift.messages import tr
from hindsift_desktop.services import Services
from hindsift_desktop.settings.form import Page


class AgentsPage(Page):
    def __init__(self, services: Services) -> None:
        super().__init__(services, tr("Agents"))
        self.add_declared("agents")
