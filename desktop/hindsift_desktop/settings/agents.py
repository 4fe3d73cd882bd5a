"""Giving agents Hindsift's tools, and deciding what they may read."""

import threading
from collections.abc import Callable

from PySide6.QtGui import QColor, QShowEvent, QSyntaxHighlighter
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit

from hindsift.agents.connect.configs.base import agents_in_use
from hindsift.agents.connect.registration import AGENTS, ConfigChange, apply, connection, plan_connect, plan_disconnect
from hindsift.agents.connect.sharing_offer import SharingOffer, sharing_offer
from hindsift.agents.options import AGENT_SOURCES, CONTEXT_WORDS, SETTINGS, SHARED_PROJECTS, SHARED_SOURCES
from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.sessions.sources import CATALOG
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.job import JobBar, Report
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.theme.fonts import CAPTION, mono
from hindsift_desktop.widgets.dialogs import PromptDialog
from hindsift_desktop.widgets.form import Card, FoldingRow, FormNote, FormPage, FormRow
from hindsift_desktop.widgets.styled import button, label
from hindsift_desktop.widgets.utf16 import units


class _DiffColours(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        tokens = colours()
        self.setFormat(0, units(text), QColor({"+": tokens.good, "-": tokens.bad}.get(text[:1], tokens.muted)))


class ConnectionRow(FormRow):
    def __init__(self, services: Services, name: str) -> None:
        super().__init__(tr("Looking…"))
        self._services, self._agent = services, AGENTS[name]
        self._looking, self._planning = Latest(services, self), Latest(services, self)
        self._connected = False
        self.joining = button(tr("Connect"), on_click=self._plan_connection)
        self.leaving = button(tr("Disconnect"), on_click=lambda: self._plan(lambda: plan_disconnect(name)))
        self.line.addWidget(self.joining)
        self.line.addWidget(self.leaving)
        self.leaving.hide()
        self.web_search = QCheckBox(tr("Also answer its own web search"))
        self.web_search.clicked.connect(lambda: self._plan_connection() if self._connected else None)
        if name == "dsh":
            self.add_below(self.web_search)
            self.add_below(
                FormNote(tr("With your providers, and words from its conversation unless you switch that off."))
            )
        self.job = self.add_below(JobBar(services))
        self.job.busy.connect(self._show_busy)

    def showEvent(self, event: QShowEvent) -> None:
        self._look()

    def _look(self) -> None:
        async def look() -> None:
            state = await off_loop(connection, self._agent.name)
            absent = tr("Not connected") if state.installed else tr("Not found on this computer")
            self.title.say(tr("Connected") if state.connected else absent, "good" if state.connected else "")
            self.help.say(str(state.path))
            self.problem.say(state.problem, "error")
            self.joining.setVisible(not state.connected or bool(state.problem))
            self.leaving.setVisible(state.connected)
            if state.connected or self._connected:
                self.web_search.setChecked(state.web_search)
            self._connected = state.connected

        self._looking.start(look())

    def _plan_connection(self) -> None:
        web_search = self.web_search.isChecked()
        self._plan(lambda: plan_connect(self._agent.name, self._services.settings, web_search))

    def _plan(self, make: Callable[[], ConfigChange]) -> None:
        async def plan() -> None:
            try:
                made = await off_loop(make)
                is_joining = made.launch and not self._connected
                offer = (
                    await off_loop(sharing_offer, made.agent.source, self._services.settings) if is_joining else None
                )
                self._preview(made, offer)
            except HindsiftError as error:
                self.problem.say(error.message, "error")

        self._planning.start(plan())

    def _preview(self, plan: ConfigChange, offer: SharingOffer | None) -> None:
        agent = self._agent.label
        title = tr("Connect {agent}?", agent=agent) if plan.launch else tr("Disconnect {agent}?", agent=agent)
        prompt = PromptDialog(self, title, tr("This is the whole change. The file is backed up first."))
        diff = QPlainTextEdit(plan.diff or tr("Nothing needs to change."), readOnly=True, tabChangesFocus=True)
        diff.setAccessibleName(tr("The change"))
        diff.setFont(mono(CAPTION))
        diff.setFixedHeight(260)
        _DiffColours(diff.document())
        prompt.body.addWidget(diff)
        share = QCheckBox(tr("Yes, share them"))
        if offer:
            prompt.body.addSpacing(8)
            prompt.body.addWidget(label(offer.question, wrap=True))
            prompt.body.addWidget(share)
            prompt.body.addWidget(FormNote(tr("What it reads goes to its model provider, with secrets masked.")))
            share.setAccessibleDescription(offer.question)
        prompt.rejected.connect(self._look)
        action = tr("Connect") if plan.launch else tr("Disconnect")
        prompt.offer(action, lambda: self._apply(plan, offer if share.isChecked() else None))
        prompt.setFixedSize(720, prompt.heightForWidth(720))

    def _apply(self, plan: ConfigChange, accepted: SharingOffer | None) -> None:
        agent = self._agent.label

        def work(report: Report, stop: threading.Event) -> str:
            backup = apply(plan)
            if accepted:
                accepted.accept()
            if backup:
                return tr("Done. Restart {agent} to see it. The backup is {name}.", agent=agent, name=backup.name)
            return tr("Done. Restart {agent} to see it.", agent=agent)

        self.job.start(tr("Checking that the server starts…") if plan.launch else tr("Working…"), work, stoppable=False)

    def _show_busy(self, busy: bool) -> None:
        for control in (self.joining, self.leaving, self.web_search):
            control.setEnabled(not busy)
        if not busy:
            self._look()
            for setting in (CONTEXT_WORDS[self._agent.source], SHARED_SOURCES[self._agent.source]):
                self._services.setting_changed.emit(setting.key)


class SharingRow(FoldingRow):
    def __init__(self, services: Services, source: str) -> None:
        super().__init__(tr("What it may read"), "", tr("What {agent} may read", agent=CATALOG[source].label))
        self._services = services
        self._settings = [setting for setting in SETTINGS if setting.key.startswith(f"agents.{source}.")]
        self._sharing = (SHARED_SOURCES[source], SHARED_PROJECTS[source])
        services.setting_changed.connect(self._sum_up)
        self._sum_up()

    def _details(self) -> Card:
        card = Card()
        card.add_settings(self._services, self._settings)
        return card

    def _sum_up(self) -> None:
        shared = any(map(self._services.settings.get, self._sharing))
        own = tr("Only its own sessions, in the project that it is working in.")
        self.help.say(tr("Its own sessions, and more that you have shared.") if shared else own)


class AgentsPage(FormPage):
    def __init__(self, services: Services) -> None:
        super().__init__(
            services,
            tr("Agents"),
            tr(
                "A connected agent can search sessions and the web, and check claims. "
                "What it reads goes to its model provider, with secrets masked."
            ),
        )
        self.connections: dict[str, ConnectionRow] = {}
        names = {agent.source: name for name, agent in AGENTS.items()}
        in_use = agents_in_use()
        shown = [source for source in AGENT_SOURCES if source in names or source in in_use]
        for source in sorted(shown, key=lambda source: source not in in_use):
            card = self.section(CATALOG[source].label)
            if name := names.get(source):
                self.connections[name] = card.add(ConnectionRow(services, name))
            else:
                card.add(FormRow(tr("Add this MCP server in its own settings"), f"hindsift mcp --agent {source}"))
            card.add(SharingRow(services, source))
