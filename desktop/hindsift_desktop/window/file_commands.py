"""What can be done with a file that agents changed."""

from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import SessionRef
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import ask_for_text, choose_path, tell


class FileCommands(QObject):
    click_requested = Signal(object)

    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._window = services, window

    def choose_file(self) -> None:
        """A file chooser alone would refuse a file that was deleted."""
        title, about = tr("History of a file"), tr("Type its name or path. It may have been deleted.")

        def show(typed: str) -> None:
            self.show_history(typed.strip().strip("\"'"))

        def browse() -> None:
            prompt.reject()
            choose_path(self._window, title, self.show_history)

        prompt = ask_for_text(self._window, title, "", tr("Show its history"), show, about)
        prompt.add_alternative(tr("Browse…"), browse)

    def show_history(self, path: Path | str, when_unknown: Callable[[], object] | None = None) -> None:
        self._services.spawn(self._show_history(str(path), when_unknown), self)

    async def _show_history(self, path: str, when_unknown: Callable[[], object] | None) -> None:
        if revisions := await off_loop(self._services.library.file_history, path):
            from hindsift_desktop.files.history_dialog import FileHistoryDialog

            dialog = FileHistoryDialog(self._services, self._window, path, revisions)
            dialog.click_requested.connect(self.click_requested)
            dialog.show()
        elif when_unknown:
            when_unknown()
        else:
            title = tr("No session changed {name}", name=PureWindowsPath(path).name)
            tell(self._window, title, tr("Your library records no edit of this file by an agent."))

    def recover(self, path: str, at: SessionRef | None) -> None:
        from hindsift_desktop.files.recovery import offer_recovery

        self._services.spawn(offer_recovery(self._services, self._window, path, at), self)
