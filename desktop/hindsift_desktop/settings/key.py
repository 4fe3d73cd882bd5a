"""A provider's key. The keyring can stall, so every step is a task and the row says what it waits for."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.web.options import CHANNELS, PROXY
from hindsift.web.providers.base import Provider
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.widgets.form import FormRow
from hindsift_desktop.widgets.styled import button, plain_tip

if TYPE_CHECKING:
    from hindsift.settings.credentials import KeyStatus
    from hindsift.web import Web


class KeyRow(FormRow):
    changed = Signal()  # the text in the box, or the key in use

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
        self.field.textChanged.connect(self.changed)
        self.retry = button(tr("Try again"), on_click=lambda: self._ask(lambda web: web.key_status(provider.name)))
        self.save = button(tr("Save"), "primary", self._save)
        self.replace = button(tr("Replace"), on_click=self._begin_replacing)
        self.remove = button(tr("Remove"), on_click=lambda: self._ask(lambda web: web.remove_key(provider.name)))
        row = QHBoxLayout(self.add_below(QWidget()))
        row.setContentsMargins(0, 0, 0, 0)
        for control in (self.field, self.save, self.replace, self.remove, self.retry):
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
            self.help.say("" if summary == problem else summary)
            self.problem.say(problem, "error")
            self._show_editing(self.status is None or self.status.origin == "none")

        self.help.say(tr("Waiting for the keyring… If it is locked, your system may ask for its password."))
        self.changed.emit()
        self._working.start(ask())

    def _show_editing(self, editing: bool) -> None:
        self.field.setReadOnly(not editing)
        self.field.setPlaceholderText(self.status.masked if self.status and not editing else tr("Paste a key"))
        self.retry.setVisible(self.status is not None and self.status.unreadable)
        self.save.setVisible(editing)
        self.replace.setVisible(not editing)
        self.remove.setVisible(self.status is not None and self.status.origin in ("keyring", "run"))


class TrialRow(FormRow):
    """Tests the key in the box, or the one in use when the box is empty."""

    def __init__(self, services: Services, provider: Provider, key: KeyRow | None) -> None:
        cost = tr("With a key, the test is one billed search.") if provider.test_costs else tr("The test is free.")
        super().__init__(tr("Does it answer?"), cost)
        self._services, self._provider = services, provider
        self._testing = Latest(services, self)
        self.test = button(tr("Test"), on_click=lambda: self._testing.start(self._try()))
        self.line.addWidget(self.test)
        self._key = key
        if key:
            key.changed.connect(self._clear)
        services.setting_changed.connect(self._follow_setting)

    def _follow_setting(self, name: str) -> None:
        is_own = any(setting.key == name for setting in self._provider.settings)
        if (is_own and name != self._provider.enabled.key) or name in (PROXY.key, CHANNELS.key):
            self._clear()

    def _clear(self) -> None:
        self._testing.cancel()
        self.problem.say("")

    async def _try(self) -> None:
        self.problem.say(tr("Asking {provider}…", provider=self._provider.label))
        typed = self._key.field.text() if self._key else ""
        try:
            outcome = await (await self._services.research()).web.test_key(self._provider.name, typed)
        except HindsiftError as error:
            self.problem.say(error.message, "error")
        else:
            self.problem.say(outcome.detail or tr("It works."), "good" if outcome.ok else "error")
