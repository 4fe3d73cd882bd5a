"""Every change that agents made to one file, and which of them wrote a line."""

from pathlib import PureWindowsPath

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.sessions.work.paths import is_absolute
from hindsift.sessions.work.records import FileRevision
from hindsift.system.threads import off_loop
from hindsift_desktop.files.history_rows import HistoryRows
from hindsift_desktop.files.recovery import offer_recovery
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.session_labels import count_of_sessions, folder_name
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.transcript.view.painting import Emphasis
from hindsift_desktop.transcript.view.widget import TranscriptView
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import button, label, styled
from hindsift_desktop.widgets.time_labels import number


class FileHistoryDialog(QDialog):
    click_requested = Signal(object)  # whatever it does not do itself

    def __init__(self, services: Services, window: QWidget, path: str, revisions: list[FileRevision]) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("History of {name}", name=PureWindowsPath(path).name))
        self.resize(min(920, window.width() - 40), min(720, window.height() - 40))
        self._services, self._path, self._revisions = services, path, revisions
        self._rows, self._showing = HistoryRows(revisions), Latest(services, self)
        self.view, self.summary = TranscriptView(), label(look="caption", wrap=True)
        self.view.setAccessibleName(self.windowTitle())
        self.line = SearchBox(tr("Which session wrote a line? Type its number, or paste it"))
        self.recover = button(tr("Recover…"), on_click=lambda: self._perform(0, Click(Verb.RECOVER, (path, None))))
        self._lay_out()
        self.line.setFocus()
        self.line.query_changed.connect(lambda line: self._showing.start(self._show(line.strip())))
        self.line.escaped.connect(self.reject)
        self.view.escaped.connect(self.reject)
        self.view.action_requested.connect(self._perform)
        self.view.menu_requested.connect(
            lambda position, block, _, at: self.view.offer_menu(position, [block.offers if block else ()], at)
        )
        self._showing.start(self._show(""))

    def _lay_out(self) -> None:
        names = QVBoxLayout()
        names.setSpacing(1)
        names.addWidget(ElidedLabel(self.windowTitle(), "heading"))
        path = self._path if is_absolute(self._path) else self._revisions[0].diff.path
        names.addWidget(ElidedLabel(folder_name(path), "caption"))
        top = QHBoxLayout()
        top.addLayout(names, 1)
        top.addWidget(self.recover)
        bar = styled(QFrame(), "bar")
        inside = QVBoxLayout(bar)
        inside.setContentsMargins(24, 16, 24, 10)
        inside.setSpacing(8)
        inside.addLayout(top)
        inside.addWidget(self.line)
        inside.addWidget(self.summary)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(self.view, 1)

    async def _show(self, line: str) -> None:
        try:
            rows, summary = await self._writers_of(line) if line else (HistoryRows(self._revisions), self._totals())
        except HindsiftError as error:
            rows, summary = HistoryRows([]), error.message
        entries = await off_loop(rows.entries)
        self._rows, self.view.emphasis = rows, Emphasis()
        self.summary.setText(summary)
        self.view.column.reset(len(entries))
        self.view.column.put(entries)
        self.view.go_to(0)
        if match := next(iter(entries[0].matches()), None):
            self.view.emphasis = Emphasis(landed=0, match=match)
            if not self.view.match_box():  # the session's name stays in sight if it can
                self.view.land(0, match)

    def _totals(self) -> str:
        sessions = count_of_sessions(len({revision.session.ref for revision in self._revisions}))
        if len(self._revisions) == 1:
            return tr("1 change")
        return tr("{count} changes in {sessions}, newest first", count=number(len(self._revisions)), sessions=sessions)

    async def _writers_of(self, line: str) -> tuple[HistoryRows, str]:
        found = await off_loop(self._services.library.blame, self._path, int(line) if _is_number(line) else line)
        by_citation = {revision.citation: revision for revision in self._revisions}
        if revisions := [by_citation[each.citation] for each in found if each.citation in by_citation]:
            rows = HistoryRows(revisions, found[0].line)
            if found[0].only_moved:
                return rows, tr("This only indented or moved the line. Who wrote it is not known.")
            return rows, tr("The change that wrote this line, likeliest first")
        if found:  # it was written in another file, and moved here
            history = await off_loop(self._services.library.file_history, found[0].path)
            revisions = [revision for revision in history if revision.citation == found[0].citation]
            return HistoryRows(revisions, found[0].line), tr("This line was written in {path}", path=found[0].path)
        return HistoryRows([]), tr("No recorded change wrote this line.")

    def _perform(self, position: int, click: Click) -> None:
        if click.verb in (Verb.TOGGLE, Verb.SHOW_LINES):
            self._rows.folds.apply(click)
            self._services.spawn(self._redraw(position), self)
        elif click.verb is Verb.RECOVER:
            self._services.spawn(offer_recovery(self._services, self, *click.subject), self)
        else:
            self.click_requested.emit(click)
            if click.verb is Verb.JUMP:
                self.accept()

    async def _redraw(self, position: int) -> None:
        rows = self._rows
        entry = await off_loop(rows.entry, position)
        if rows is self._rows:
            self.view.emphasis.selection = None
            self.view.column.put([entry])
            self.view.scroll_by(0)


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
