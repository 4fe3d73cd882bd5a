"""A provider's key. The keyring can stall, so every step is a task and the row says what it waits for."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.web.providers.base import Provider
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.widgets.form import FormRow
from hindsift_desktop.widgets.styled import button, plain_tip

if TYPE_CHECKING:
    from hindsift.settings.credentials import KeyStatus
    from hindsift.web import Web


class KeyRow(FormRow):
    def __init__(self, services: Services, provider: Provider) -> None:
        super().__init__(tr("Key") if provider.key == "required" else tr("Key (optional)"))
        self._services, self._provider = services, provider
        self._working = Latest(services, self)
        self.status: KeyStatus | None = None
        if provider.key_page:
            get = button(tr("Get a key"), "link", lambda: QDesktopServices.openUrl(QUrl(provider.key_page)))
            get.setToolTip(plain_tip(provider.key_page))
            self.line.addWidget(get)
        self.field = QLineEdit()
        self.field.setEchoMode(QLineEdit.EchoMode.Password)
        self.field.setAccessibleName(tr("Key for {provider}", provider=provider.label))
        self.field.setPlaceholderText(tr("Paste a key"))
        self.field.returnPressed.connect(self._save)
        self.save = button(tr("Save"), "primary", self._save)
        self.replace = button(tr("Replace"), on_click=self._begin_replacing)
        self.remove = button(tr("Remove"), on_click=lambda: self._ask(lambda web: web.remove_key(provider.name)))
        row = QHBoxLayout(self.add_below(QWidget()))
        row.setContentsMargins(0, 0, 0, 0)
        for control in (self.field, self.save, self.replace, self.remove):
            row.addWidget(control)
        self._show_editing(True)
        self._ask(lambda web: web.key_status(provider.name))

    def _save(self) -> None:
        key = self.field.text()
        if self.field.isReadOnly() or not key.strip():
            return
        self.field.clear()

        async def save(web: "Web") -> "KeyStatus":
            status = await web.save_key(self._provider.name, key)
            self._services.change(self._provider.enabled, True)
            return status

        self._ask(save)

    def _begin_replacing(self) -> None:
        self._show_editing(True)
        self.field.setFocus()

    def _ask(self, request: Callable[["Web"], Awaitable["KeyStatus"]]) -> None:
        async def ask() -> None:
            try:
                self.status = await request((await self._services.research()).web)
                problem = self.status.problem
            except HindsiftError as error:
                problem = error.message
            summary = self.status.summary if self.status else ""
            self.help.say(summary)
            self.problem.say("" if problem in summary else problem, "error")
            self._show_editing(self.status is None or self.status.origin == "none")

        self.help.say(tr("Waiting for the keyring… If it is locked, your system may ask for its password."))
        self._working.start(ask())

    def _show_editing(self, editing: bool) -> None:
        self.field.setReadOnly(not editing)
        self.field.setPlaceholderText(self.status.masked if self.status and not editing else tr("Paste a key"))
        self.save.setVisible(editing)
        self.replace.setVisible(not editing)
        self.remove.setVisible(self.status is not None and self.status.origin in ("keyring", "run"))


class TrialRow(FormRow):
    def __init__(self, services: Services, provider: Provider) -> None:
        cost = tr("With a key, the test is one billed search.") if provider.test_costs else tr("The test is free.")
        super().__init__(tr("Does it answer?"), cost)
        self._services, self._provider = services, provider
        self._testing = Latest(services, self)
        self.test = button(tr("Test"), on_click=lambda: self._testing.start(self._try()))
        self.line.addWidget(self.test)

    async def _try(self) -> None:
        self.problem.say(tr("Asking {provider}…", provider=self._provider.label))
        try:
            outcome = await (await self._services.research()).web.test_key(self._provider.name)
        except HindsiftError as error:
            self.problem.say(error.message, "error")
        else:
            self.problem.say(outcome.detail or tr("It works."), "good" if outcome.ok else "error")
