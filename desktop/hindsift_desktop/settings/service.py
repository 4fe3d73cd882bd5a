"""The background service: whether it is used, and whether it starts at login."""

from PySide6.QtGui import QShowEvent

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.service import control, login
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.form import FormRow
from hindsift_desktop.widgets.switch import Switch


def keep_running(settings: Settings, wanted: bool) -> None:
    """From now on, and after every login. It blocks."""
    if wanted:
        control.keep(settings)
    else:
        control.stop_keeping(settings.home)
    login.start_at_login(settings.home, wanted)


class LoginRow(FormRow):
    def __init__(self, services: Services) -> None:
        title = tr("Start at login")
        self.switch = Switch(title)
        super().__init__(
            title, tr("Keeps new sessions while the window is closed, before an agent deletes their logs."), self.switch
        )
        self._services = services
        self.switch.clicked.connect(lambda wanted: services.spawn(self._change(wanted), self))

    def showEvent(self, event: QShowEvent) -> None:
        self._show_state()

    async def _change(self, wanted: bool) -> None:
        self.switch.setEnabled(False)
        self.problem.say("")
        try:
            await off_loop(keep_running, self._services.settings, wanted)
        except HindsiftError as error:
            self.problem.say(error.message, "error")
        self.switch.setEnabled(True)
        self._show_state()

    def _show_state(self) -> None:
        self.switch.setChecked(login.starts_at_login(self._services.settings.home))
