"""The status bar: how much there is to search, whether it is current, and which modes are on."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from hindsift.i18n import tr
from hindsift.research.options import PRIVATE
from hindsift.sessions.options import PAUSED
from hindsift_desktop.services import Services
from hindsift_desktop.session_labels import count_of_sessions
from hindsift_desktop.widgets.styled import button, plain_tip
from hindsift_desktop.window.library_watcher import LibraryState


class StatusBar(QStatusBar):
    def __init__(self, services: Services, demo: bool) -> None:
        super().__init__()
        self._settings = services.settings
        self._state: LibraryState | None = None
        self.setSizeGripEnabled(False)
        self.setContentsMargins(4, 0, 4, 0)
        self.summary = button("", "quiet")
        self._progress = QProgressBar(maximum=1000, textVisible=False)
        self._progress.setFixedWidth(120)
        self._progress.setAccessibleName(tr("Indexing progress"))
        self.leave_demo = button(tr("These are samples. Use my own sessions"), "link")
        self.private = button(
            tr("Private mode: research is not saved"), "link", lambda: services.change(PRIVATE, False)
        )
        self.private.setToolTip(tr("Turn private mode off"))
        self.settings = button(tr("Settings"), "quiet")
        self.addWidget(self.summary)
        self.addWidget(self._progress)
        for widget in (self.private, self.leave_demo, self.settings):
            self.addPermanentWidget(widget)
        self.leave_demo.setVisible(demo)
        services.setting_changed.connect(self._describe)
        self._describe()

    def show_state(self, state: LibraryState) -> None:
        self._state = state
        self.summary.setToolTip(plain_tip(state.last_error) if state.last_error else tr("Show the state of the index"))
        self._describe()

    def show_failure(self, reason: str) -> None:
        self.summary.setText(tr("The library cannot be read"))
        self.summary.setToolTip(plain_tip(reason))

    def _describe(self) -> None:
        self.private.setVisible(self._settings.get(PRIVATE))
        state = self._state
        progress = state.progress if state else None
        self._progress.setVisible(progress is not None)
        if state is None:
            self.summary.setText(tr("Starting…"))
            return
        count = count_of_sessions(state.sessions)
        if progress:
            self._progress.setValue(1000 * progress.done // max(progress.total, 1))
            standing = tr("reading…") if progress.stage == "reading" else tr("indexing…")
        elif self._settings.get(PAUSED):
            standing = tr("indexing is paused")
        elif state.last_error:
            standing = tr("indexing has failed")
        elif state.unreachable_sources:
            standing = tr("a folder cannot be read")
        else:
            standing = tr("up to date") if state.has_sources else tr("no folder added")
        self.summary.setText(f"{count} · {standing}")
