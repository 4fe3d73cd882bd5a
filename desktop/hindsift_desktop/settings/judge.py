"""The judge's key, and a test of its address and model."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research.options import JUDGE_ADDRESS, JUDGE_MODEL
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.sections import sections_of
from hindsift_desktop.widgets.form import FormPage, FormRow
from hindsift_desktop.widgets.styled import button

if TYPE_CHECKING:
    from hindsift.research.judge.client import Judge
    from hindsift.settings.credentials import KeyStatus


class JudgeKeyRow(FormRow):
    def __init__(self, services: Services) -> None:
        super().__init__(tr("Key (optional)"))
        self._services = services
        self._working = Latest(services, self)
        self.field = QLineEdit()
        self.field.setEchoMode(QLineEdit.EchoMode.Password)
        self.field.setAccessibleName(tr("Key for the judge"))
        self.field.setPlaceholderText(tr("Paste a key"))
        self.field.returnPressed.connect(self._save)
        self.field.textEdited.connect(lambda: self.problem.say(""))
        self.save = button(tr("Save"), on_click=self._save)
        self.remove = button(tr("Remove"), on_click=lambda: self._ask(lambda judge: judge.remove_key()))
        self.test = button(tr("Test"), on_click=lambda: self._working.start(self._try()))
        row = QHBoxLayout(self.add_below(QWidget()))
        row.setContentsMargins(0, 0, 0, 0)
        for control in (self.field, self.save, self.remove, self.test):
            row.addWidget(control)
        self.remove.hide()
        services.setting_changed.connect(self._follow_setting)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous() and self._services.settings.get(JUDGE_ADDRESS):
            self._ask(lambda judge: judge.key_status())

    def _follow_setting(self, key: str) -> None:
        if key in (JUDGE_ADDRESS.key, JUDGE_MODEL.key):
            self._ask(lambda judge: judge.key_status())

    def _save(self) -> None:
        if key := self.field.text().strip():
            self.field.clear()
            self._ask(lambda judge: judge.save_key(key))

    def _ask(self, request: Callable[["Judge"], Awaitable["KeyStatus"]]) -> None:
        async def ask() -> None:
            try:
                status = await request(await self._judge())
            except HindsiftError as error:
                self.problem.say(error.message, "error")
                return
            self.help.say("" if status.summary == status.problem else status.summary)
            self.problem.say(status.problem, "error")
            self.field.setPlaceholderText(status.masked or tr("Paste a key"))
            self.remove.setVisible(status.origin in ("keyring", "run"))

        self.problem.say("")
        self._working.start(ask())

    async def _try(self) -> None:
        """With the key in the box, or the one in use when the box is empty."""
        self.problem.say(tr("Asking the judge about an invented claim…"))
        try:
            await (await self._judge()).test(self.field.text())
        except HindsiftError as error:
            self.problem.say(error.message, "error")
        else:
            self.problem.say(tr("It works."), "good")

    async def _judge(self) -> "Judge":
        return await (await self._services.research()).judge()


def add_judge(page: FormPage, services: Services) -> JudgeKeyRow:
    about = tr("Your own language model can settle near misses. Its verdict counts only if it quotes the page.")
    card = page.section(tr("Judge"), about)
    for _, settings in sections_of("judge"):
        card.add_settings(services, settings)
    return card.add(JudgeKeyRow(services))
