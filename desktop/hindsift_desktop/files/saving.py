"""Saving text where the user chooses."""

import os
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hindsift.i18n import tr
from hindsift.sessions.work.records import save_text
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import ask, choose_path


def save_as(services: Services, window: QWidget, title: str, name: str, text: str) -> None:
    """`name` is the suggested file name or path. A file that exists is replaced only after a yes."""

    async def write(path: Path, overwrite: bool) -> None:
        await off_loop(save_text, path, text, overwrite)
        services.notice.emit(tr("Saved {path}", path=path))

    def take(path: Path) -> None:
        if not os.path.lexists(path):
            services.spawn(write(path, overwrite=False), window)
            return
        ask(
            window,
            tr("Replace {name}?", name=path.name),
            tr("{path} exists already. What it holds now would be lost.", path=path),
            tr("Replace"),
            lambda: services.spawn(write(path, overwrite=True), window),
            danger=True,
        )

    # Not every system's dialog asks about the name that it ends up with, so the question is ours.
    choose_path(window, title, take, "save", name, confirm_overwrite=False)
