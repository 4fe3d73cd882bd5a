"""Starting at login is offered once, when an agent that deletes its logs is found. After that it is in Settings."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.service import control, login
from hindsift.sessions.library import Library
from hindsift.system.state_folder import write_atomically
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.styled import button, label, styled

_MARK = "login-offered"


class LoginOffer(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._is_settled = self._is_looking = False
        card = styled(QFrame(), "card")
        inset = QVBoxLayout(self)
        inset.setContentsMargins(12, 8, 12, 12)
        inset.addWidget(card)
        self.title = label("", "section", wrap=True)
        text = tr("Hindsift can start quietly at login, and keep every session even when this window stays closed.")
        self.accept = button(tr("Start at login"), "primary", self._accept)
        self.dismiss = button(tr("Not now"), "quiet", self.hide)
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(self.title)
        words.addWidget(label(text, "caption", wrap=True))
        line = QHBoxLayout(card)
        line.setContentsMargins(12, 10, 12, 10)
        line.addLayout(words, 1)
        line.addWidget(self.dismiss)
        line.addWidget(self.accept)
        self.hide()

    def make_once(self) -> None:
        if not (self._is_settled or self._is_looking):
            self._is_looking = True
            self._services.spawn(self._make(), self)

    async def _make(self) -> None:
        try:
            agents = await off_loop(_agents_to_ask_about, self._services.library)
        finally:
            self._is_looking = False
        self._is_settled = agents != []
        if agents:
            self.title.setText(tr("{agent} deletes its old sessions", agent=agents[0]))
            self.show()

    def _accept(self) -> None:
        from hindsift_desktop.settings.service import keep_running

        self.hide()
        self._services.spawn(off_loop(keep_running, self._services.settings, True))


def _agents_to_ask_about(library: Library) -> list[str] | None:
    """None if there will never be a question. Giving any marks it as asked."""
    mark = library.home / _MARK
    if mark.exists() or login.starts_at_login(library.home) or control.obstacle(library.settings):
        return None
    if agents := login.expiring_agents(library):
        write_atomically(mark, b"")
    return agents
