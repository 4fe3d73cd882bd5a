"""What can be done with a whole session, from its row, its header or the menu bar."""

import re
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from hindsift.i18n import tr
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.system.state_folder import write_failure
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.session_labels import Titled
from hindsift_desktop.widgets.dialogs import ask, ask_for_text, choose_path, tell


class SessionCommands(QObject):
    search_requested = Signal(object)
    recheck_requested = Signal(object)
    forgot = Signal()

    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._library, self._window = services, services.library, window

    def fill(self, menu: QMenu, session: Titled, citation: str) -> None:
        menu.addAction(tr("Search the web from here"), partial(self.search_requested.emit, session))
        if session.source == TRAIL_SOURCE:
            menu.addAction(tr("Run the checks again"), partial(self.recheck_requested.emit, session))
            menu.addAction(tr("Rename…"), partial(self.rename, session))
        else:
            menu.addAction(tr("Resume"), partial(self.resume, session))
        if citation:
            menu.addAction(tr("Copy citation"), partial(self.copy_citation, citation))
        menu.addAction(tr("Export as Markdown…"), partial(self.export, session))
        menu.addSeparator()
        menu.addAction(tr("Forget…"), partial(self.forget, session))

    def copy_citation(self, citation: str) -> None:
        QApplication.clipboard().setText(citation)
        self._services.notice.emit(tr("Citation copied. Paste it in the search box, or give it to an agent."))

    def resume(self, session: Titled) -> None:
        self._services.spawn(self._resume(session), self)

    async def _resume(self, session: Titled) -> None:
        if command := await off_loop(self._library.resume_command, session):
            QApplication.clipboard().setText(command)
            self._services.notice.emit(tr("Copied. Paste it in a terminal:\n{command}", command=command))
        elif address := await off_loop(self._library.web_address, session):
            QApplication.clipboard().setText(address)
            self._services.notice.emit(tr("Copied. Paste it in your browser:\n{address}", address=address))
        else:
            self._services.notice.emit(tr("No command resumes this session. Export it to carry it to another."))

    def export(self, session: Titled) -> None:
        name = " ".join(re.sub(r"[^\w.+#-]", " ", session.title).split())[:60].strip(". ") or "session"
        choose_path(
            self._window,
            tr("Export as Markdown"),
            lambda path: self._services.spawn(self._export(session, path), self),
            "save",
            f"{name}.md",
            "Markdown (*.md)",
        )

    async def _export(self, session: Titled, path: Path) -> None:
        text = await off_loop(self._library.export_markdown, session)
        try:
            await off_loop(path.write_text, text, encoding="utf-8")
        except OSError as error:
            raise write_failure(path, error) from error
        self._services.notice.emit(tr("Saved {path}", path=path))

    def rename(self, session: Titled) -> None:
        async def store(title: str) -> None:
            await off_loop(self._library.rename_trail, session, title)
            self._services.library_changed.emit()

        ask_for_text(
            self._window,
            tr("Rename this trail"),
            session.title,
            tr("Rename"),
            lambda title: self._services.spawn(store(title), self),
        )

    def forget(self, session: Titled) -> None:
        ask(
            self._window,
            tr("Forget “{title}”?", title=session.title[:80]),
            tr("Hindsift erases it for good and never reads it again. An agent's own files are left as they are."),
            tr("Forget"),
            lambda: self._services.spawn(self._forget(session), self),
            danger=True,
        )

    async def _forget(self, session: Titled) -> None:
        forgotten = await off_loop(self._library.forget, session)
        self._services.library_changed.emit()
        self.forgot.emit()
        if forgotten.still_in:
            titles = "\n".join(f"•  {other.title[:80]}" for other in forgotten.still_in[:12])
            text = tr("These still hold some of its text. Forget them too to erase it all.\n\n{titles}", titles=titles)
            tell(self._window, tr("Forgotten"), text)
        else:
            self._services.notice.emit(tr("Forgotten"))
