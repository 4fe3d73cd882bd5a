"""Research's switches, and the local models."""

import threading

from PySide6.QtGui import QShowEvent

from hindsift import models
from hindsift.i18n import tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.installing import install_models, size_text
from hindsift_desktop.settings.job import JobBar, Report
from hindsift_desktop.settings.judge import add_judge
from hindsift_desktop.settings.sections import sections_of
from hindsift_desktop.settings.sites import SiteChoices, SiteLists
from hindsift_desktop.widgets.dialogs import ask, choose_path
from hindsift_desktop.widgets.form import FormPage, FormRow
from hindsift_desktop.widgets.styled import button


class ModelsRow(FormRow):
    def __init__(self, services: Services) -> None:
        super().__init__(tr("Looking…"))
        self._settings = settings = services.settings
        self._looking = Latest(services, self)
        self.job = self.add_below(JobBar(services))
        self.install = button(tr("Install"), "primary", lambda: install_models(self.job, settings))
        self.from_folder = button(tr("From a folder"), on_click=self._choose_folder)
        self.remove = button(tr("Remove"), on_click=self._confirm_removal)
        for action in (self.remove, self.from_folder, self.install):
            self.line.addWidget(action)
            action.hide()
        self.job.busy.connect(self._show_busy)

    def showEvent(self, event: QShowEvent) -> None:
        self._looking.start(self._look())

    async def _look(self) -> None:
        states = await off_loop(models.status, self._settings)
        wanted = [state for state in states if state.state != "installed"]
        if wanted:
            size = size_text(sum(state.download_bytes for state in wanted))
            self.title.say(tr("Not installed: {size} to download", size=size), "")
        else:
            self.title.say(tr("Installed: {size} on disk", size=size_text(sum(each.disk_bytes for each in states))), "")
        self.help.say("\n".join(state.repository for state in states))
        self.problem.say("\n".join(state.problem for state in states if state.problem), "error")
        self.install.setVisible(bool(wanted))
        self.from_folder.setVisible(bool(wanted))
        self.remove.setVisible(any(state.state != "missing" for state in states))

    def _show_busy(self, busy: bool) -> None:
        for action in (self.remove, self.from_folder, self.install):
            action.setEnabled(not busy)
        if not busy:
            self._looking.start(self._look())

    def _choose_folder(self) -> None:
        title = tr("Choose the folder that holds the models")
        choose_path(self, title, lambda folder: install_models(self.job, self._settings, folder), "folder")

    def _confirm_removal(self) -> None:
        def work(report: Report, stop: threading.Event) -> str:
            models.remove(self._settings)
            return tr("The models were removed.")

        ask(
            self,
            tr("Remove the local models?"),
            tr("Ranking and checking go on without them, by comparing words."),
            tr("Remove"),
            lambda: self.job.start(tr("Removing the models…"), work, stoppable=False),
            danger=True,
        )


class ResearchPage(FormPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services, tr("Research"))
        self.add_declared("research")
        card = self.section(
            tr("Local models"), tr("They find sessions by meaning, rank results and check claims, on this computer.")
        )
        self.models = card.add(ModelsRow(services))
        for _, settings in sections_of("models"):
            card.add_settings(services, settings)
        self.judge = add_judge(self, services)
        self.choices = self.section(
            tr("Your choices about sites"), tr("They cover subdomains, and come before every list and rule.")
        ).add(SiteChoices(services))
        self.lists = self.section(
            tr("Lists of sites"), tr("uBlacklist lists and plain lists of domains. They are fetched only when you ask.")
        ).add(SiteLists(services))
