"""What can be done with the library as a whole: adding to it, backing it up and restoring it."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QCheckBox, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.settings.window import THEME
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import PromptDialog, choose_path, tell


class LibraryCommands(QObject):
    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._library, self._window = services, services.library, window

    def choose_folder(self) -> None:
        choose_path(self._window, tr("Add an agent's folder"), self.add, "folder")

    def choose_export(self) -> None:
        kinds = f"{tr('Exports and logs')} (*.zip *.json *.jsonl *.zst *.zstd *.db);;{tr('All files')} (*)"
        choose_path(self._window, tr("Import an export"), self.add, pattern=kinds)

    def add(self, path: Path) -> None:
        self._services.spawn(self._add(path), self)

    async def _add(self, path: Path) -> None:
        try:
            sources = await off_loop(self._library.add_source, path)
        except HindsiftError as error:
            tell(self._window, tr("Cannot add {name}", name=path.name), error.message)
            return
        agents = ", ".join(dict.fromkeys(source.label for source in sources))
        self._services.notice.emit(tr("Reading {name} ({agents})…", name=path.name, agents=agents))
        self._services.library_changed.emit()
        await off_loop(self._library.sync)

    def refresh(self) -> None:
        self._services.spawn(self._refresh(), self)

    async def _refresh(self) -> None:
        counts = await off_loop(self._library.sync)
        self._services.notice.emit(tr("Up to date. New messages: {count}.", count=counts.messages_added))

    def back_up(self) -> None:
        choose_path(
            self._window,
            tr("Back up the library"),
            lambda path: self._services.spawn(self._back_up(path), self),
            "save",
            f"hindsift-{date.today()}.zip",
        )

    async def _back_up(self, path: Path) -> None:
        self._services.notice.emit(tr("Backing up…"))
        await off_loop(self._library.backup, path)
        self._services.notice.emit(
            tr("Saved {path}. It is not encrypted, and holds any secret in your conversations.", path=path)
        )

    def restore(self) -> None:
        choose_path(self._window, tr("Restore a backup"), self._confirm_restore)

    def _confirm_restore(self, path: Path) -> None:
        def restore() -> None:
            self._services.spawn(self._restore(path, permissions.isChecked()), self)

        text = tr(
            "Its sessions and trails are added to your library, and its settings take the place of yours. "
            "What you excluded or forgot stays so."
        )
        prompt = PromptDialog(self._window, tr("Restore {name}?", name=path.name), text)
        permissions = QCheckBox(tr("Also take its sharing with agents, commands and addresses"))
        prompt.body.addWidget(permissions)
        prompt.offer(tr("Restore"), restore)

    async def _restore(self, path: Path, permissions_too: bool) -> None:
        try:
            restored = await off_loop(partial(self._library.restore, path, permissions_too=permissions_too))
        except HindsiftError as error:
            tell(self._window, tr("Cannot restore {name}", name=path.name), error.message)
            return
        self._services.library_changed.emit()
        self._services.setting_changed.emit(THEME.key)
        lines = [tr("Sessions restored: {count}.", count=restored.sessions)]
        if restored.forgotten:
            lines.append(
                tr("Sessions that you forgot after this backup stay forgotten: {count}.", count=restored.forgotten)
            )
        if restored.damaged:
            lines.append(tr("The backup is damaged. Text that failed its checksum was left out."))
        if restored.withheld:
            lines.append(tr("These settings were left as they are: {keys}.", keys=", ".join(restored.withheld)))
        lines += [tr("An earlier file is kept as {path}.", path=path) for path in restored.set_aside]
        tell(self._window, tr("Restored"), "\n".join(lines))
