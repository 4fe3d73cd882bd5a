"""The models that rank results are offered once. After that they are in Settings."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QVBoxLayout

from hindsift import models
from hindsift.i18n import tr
from hindsift.models.options import MODELS_ADDRESS, USE_MODELS
from hindsift.system.state_folder import write_atomically
from hindsift.text.urls import host_of
from hindsift_desktop.services import Services
from hindsift_desktop.settings.installing import install_models, size_text
from hindsift_desktop.settings.job import JobBar
from hindsift_desktop.widgets.styled import button, label, styled


class ModelsOffer(QFrame):
    def __init__(self, services: Services, title: str = "", narrow: bool = False) -> None:
        """When `narrow`, the buttons stand under the words."""
        super().__init__()
        self._settings = services.settings
        styled(self, "card")
        self.text = label(look="caption", wrap=True)
        self.job = JobBar(services)
        self.install = button(
            tr("Install"), "primary", lambda: install_models(self.job, self._settings, search_only=True)
        )
        self.dismiss = button(tr("Not now"), "quiet", self.hide)
        self.job.busy.connect(self._show_busy)
        self.job.succeeded.connect(self._show_installed)
        words = QVBoxLayout()
        words.setSpacing(2)
        words.addWidget(label(title or tr("Rank better with local models"), "section", wrap=True))
        words.addWidget(self.text)
        words.addWidget(self.job)
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(self.dismiss)
        buttons.addWidget(self.install)
        both = QVBoxLayout(self) if narrow else QHBoxLayout(self)
        both.setContentsMargins(12, 10, 12, 10)
        both.addLayout(words, 1)
        both.addLayout(buttons)
        self.hide()

    def make_once(self) -> None:
        made = self._settings.home / "models-offered"
        if made.exists() or not self._settings.get(USE_MODELS) or models.installed(self._settings, search_only=True):
            return
        write_atomically(made, b"")
        self.text.setText(
            tr(
                "{size} from {host}, once. Also in Settings.",
                size=size_text(models.download_size(self._settings, search_only=True)),
                host=host_of(self._settings.get(MODELS_ADDRESS)),
            )
        )
        self.show()

    def _show_busy(self, busy: bool) -> None:
        for widget in (self.text, self.install, self.dismiss):
            widget.setVisible(not busy)

    def _show_installed(self) -> None:
        self.text.hide()
        self.install.hide()
        self.dismiss.setText(tr("Close"))
