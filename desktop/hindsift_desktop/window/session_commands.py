"""What can be done with a whole session, from its row, its header or the menu bar."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.session_labels import Titled
from hindsift_desktop.widgets.dialogs import ask, tell
from hindsift_desktop.window.export_dialog import ExportChoice, ExportDialog
from hindsift_desktop.window.mark_commands import MarkCommands


class SessionCommands(QObject):
    search_requested = Signal(object)
    recheck_requested = Signal(object)
    forgot = Signal()

    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._library, self._window = services, services.library, window
        self.marks = MarkCommands(services, window)

    def fill(self, menu: QMenu, session: Session, citation: str, selected: range | None = None) -> None:
        self.marks.fill(menu, session)
        menu.addSeparator()
        menu.addAction(tr("Search the web from here"), partial(self.search_requested.emit, session))
        if citation:
            menu.addAction(tr("Copy citation"), partial(self.copy_citation, citation))
        menu.addSeparator()
        self.fill_continue(menu, session, selected)
        menu.addSeparator()
        menu.addAction(tr("Forget…"), partial(self.forget, session))

    def fill_continue(self, menu: QMenu, session: Session, selected: range | None) -> None:
        if session.source == TRAIL_SOURCE:
            menu.addAction(tr("Run the checks again"), partial(self.recheck_requested.emit, session))
        else:
            resume = menu.addAction(tr("Resume"), partial(self.resume, session))
            resume.setToolTip(tr("Copy the command that resumes this session"))
            menu.addAction(tr("Hand off to another agent…"), partial(self.hand_off, session))
        menu.addAction(tr("Export…"), partial(self.export, session, selected))

    def copy_citation(self, citation: str) -> None:
        QApplication.clipboard().setText(citation)
        self._services.notice.emit(tr("Citation copied. Paste it in the search box, or give it to an agent."))

    def resume(self, session: Titled) -> None:
        self._services.spawn(self._resume(session), self)

    async def _resume(self, session: Titled) -> None:
        if command := await off_loop(self._library.resume_command, session):
            QApplication.clipboard().setText(command)
            if machine := (await off_loop(self._library.session, session)).machine:
                notice = tr("Copied. This session is on {machine}: run the command there.", machine=machine)
            else:
                notice = tr("Copied. Paste it in a terminal:\n{command}", command=command)
            self._services.notice.emit(notice)
        elif address := await off_loop(self._library.web_address, session):
            QApplication.clipboard().setText(address)
            self._services.notice.emit(tr("Copied. Paste it in your browser:\n{address}", address=address))
        else:
            self._services.notice.emit(tr("No command resumes this session. Hand it off to carry it to another."))

    def hand_off(self, session: Titled) -> None:
        self._services.spawn(self._hand_off(session), self)

    async def _hand_off(self, session: Titled) -> None:
        from hindsift_desktop.window.handoff_dialog import HandoffDialog

        handoff = await off_loop(self._library.handoff, session)
        HandoffDialog(self._services, self._window, handoff).open()

    def export(self, session: Titled, selected: range | None = None) -> None:
        ExportDialog(self._window, selected, lambda choice: self._services.spawn(self._export(session, choice), self))

    async def _export(self, session: Titled, choice: ExportChoice) -> None:
        from hindsift_desktop.files.saving import save_as

        export = await off_loop(self._library.export, session, **choice._asdict())
        save_as(self._services, self._window, tr("Export"), export.file_name, export.text)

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
