"""The state of the library and its index, and their upkeep."""

import asyncio
import threading
from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from hindsift.i18n import phrase, tr
from hindsift.service import login
from hindsift.service.served_library import ServedLibrary
from hindsift.sessions.options import PAUSED
from hindsift.sessions.records import Cancel, OnProgress, Progress, Status, Unreadable
from hindsift.sessions.repairs import Repair
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.settings.installing import size_text
from hindsift_desktop.settings.job import JobBar, Report
from hindsift_desktop.settings.sections import sections_of
from hindsift_desktop.settings.service import LoginRow
from hindsift_desktop.widgets.dialogs import ask
from hindsift_desktop.widgets.form import FormPage, FormRow
from hindsift_desktop.widgets.styled import button, label
from hindsift_desktop.widgets.time_labels import clock_time, number

_FIGURES = (phrase("Sessions"), phrase("Messages"), phrase("Text"), phrase("On disk"))
_MOST_FILES = 50


def _doing(progress: Progress) -> str:
    if progress.stage == "deleting":
        return tr("Erasing sessions: {done} of {total}", done=number(progress.done), total=number(progress.total))
    if progress.stage == "embedding":
        return tr(
            "Indexing sessions by meaning: {done} of {total}", done=number(progress.done), total=number(progress.total)
        )
    done, total = size_text(progress.done), size_text(progress.total)
    if progress.stage == "reading":
        return tr("Reading logs: {done} of {total}", done=done, total=total)
    return tr("Indexing text: {done} of {total}", done=done, total=total)


def _last_sync(status: Status) -> str:
    counts = status.last_sync
    if counts is None:
        return tr("Nothing has been read yet.")
    return tr(
        "Last sync at {time}, in {seconds} s. Files: {files}; read: {read}; unreadable: {unreadable}; "
        "messages added: {added}; sessions removed: {removed}; damaged lines skipped: {bad}.",
        time=clock_time(counts.finished_ms),
        seconds=f"{counts.seconds:.1f}",
        files=number(counts.files),
        read=number(counts.read),
        unreadable=number(counts.unreadable),
        added=number(counts.messages_added),
        removed=number(counts.sessions_removed),
        bad=number(status.bad_lines),
    )


class IndexPage(FormPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services, tr("Index"))
        self._watching = Latest(services, self)
        self._unreadable: list[Unreadable] | None = None
        library = services.library
        self.figures = [label("–", "heading") for _ in _FIGURES]
        self.refresh = button(tr("Refresh"), on_click=lambda: self._run(library.sync, tr("Everything is up to date.")))
        self.rebuild = button(tr("Rebuild"), on_click=lambda: self._run(library.rebuild, tr("The index was rebuilt.")))
        self.delete = button(tr("Delete index"), "danger", self._confirm_deletion)
        self.job = JobBar(services)
        self.job.busy.connect(self._show_busy)
        card = self.section()
        card.add(self._figures_row())
        self.state = card.add(FormRow(tr("Looking…")))
        self.repair = card.add(FormRow(tr("Last repair")))
        self.repair.hide()
        self.location = card.add(FormRow(tr("Location")))
        self.upkeep = card.add(
            FormRow(tr("Upkeep"), tr("Kept copies and trails are never lost."), self.refresh, self.rebuild, self.delete)
        )
        self.upkeep.add_below(self.job)
        self.unreadable = self.section(tr("Unreadable files"))
        self._add_service()
        self.add_declared("index")

    def _add_service(self) -> None:
        [(title, settings)] = sections_of("service")
        card = self.section(tr(title))
        card.add_settings(self._services, settings)
        if login.IS_AVAILABLE and isinstance(self._services.library, ServedLibrary):  # not for the samples
            self.at_login = card.add(LoginRow(self._services))

    def showEvent(self, event: QShowEvent) -> None:
        self._watching.start(self._watch())

    def _figures_row(self) -> QWidget:
        figures = QWidget()
        row = QHBoxLayout(figures)
        row.setContentsMargins(14, 12, 12, 12)
        for name, figure in zip(_FIGURES, self.figures, strict=True):
            pair = QVBoxLayout()
            pair.setSpacing(0)
            pair.addWidget(figure)
            pair.addWidget(label(tr(name), "caption"))
            row.addLayout(pair, 1)
        return figures

    async def _watch(self) -> None:
        while self.isVisible():
            self._show_status(await off_loop(self._services.library.status))
            self._show_repair(self._services.library.last_repair())
            await asyncio.sleep(1)

    def _show_repair(self, repair: Repair | None) -> None:
        self.repair.setVisible(repair is not None)
        if repair:
            self.repair.help.say(
                clock_time(repair.time_ms) if repair.losses else f"{clock_time(repair.time_ms)} · {repair.summary()}"
            )
            self.repair.problem.say(repair.summary() if repair.losses else "", "error")

    def _show_status(self, status: Status) -> None:
        values = (
            number(status.sessions),
            number(status.messages),
            size_text(status.text_bytes),
            size_text(status.library_bytes + status.index_bytes),
        )
        for figure, value in zip(self.figures, values, strict=True):
            figure.setText(value)
        resting = tr("Indexing is paused") if status.paused else tr("Watching for new messages")
        if status.last_error and not status.paused:
            resting = tr("Indexing has failed, and is tried again later")
        self.state.title.say(_doing(status.progress) if status.progress else resting, "")
        self.state.help.say(_last_sync(status))
        self.state.problem.say(tr("Last error: {error}", error=status.last_error) if status.last_error else "", "error")
        self.location.help.say(f"{status.location}\n{status.index_folder}")
        if status.unreadable != self._unreadable:
            self._unreadable = status.unreadable
            rows = [FormRow(str(file.path), file.reason) for file in status.unreadable[:_MOST_FILES]]
            if len(status.unreadable) > _MOST_FILES:
                rows.append(FormRow(tr("There are more. `hindsift status` lists them all.")))
            self.unreadable.show_rows(rows or [FormRow("", tr("None. A file that cannot be read is listed here."))])

    def _confirm_deletion(self) -> None:
        ask(
            self,
            tr("Delete the index?"),
            tr(
                "Indexing is paused, and the index is erased with all text that can always be read again from your "
                "agents’ files. Sessions whose logs may expire, kept copies and trails stay."
            ),
            tr("Delete index"),
            lambda: self._run(self._services.library.clear_index, tr("The index was deleted, and indexing is paused.")),
            danger=True,
        )

    def _run(self, upkeep: Callable[[OnProgress, Cancel], object], closing_words: str) -> None:
        def work(report: Report, stop: threading.Event) -> str:
            upkeep(lambda step: report(_doing(step), step.done, step.total), stop)
            return closing_words

        self.job.start(tr("Starting…"), work)

    def _show_busy(self, busy: bool) -> None:
        for action in (self.refresh, self.rebuild, self.delete):
            action.setEnabled(not busy)
        if not busy:
            self._services.library_changed.emit()
            self._services.setting_changed.emit(PAUSED.key)  # deleting the index pauses
            self._watching.start(self._watch())
