"""The folders and exports that sessions are read from."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox

from hindsift.errors import HindsiftError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.machines import machine_named_after
from hindsift.sessions.records import Source
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.widgets.dialogs import PromptDialog, ask, ask_for_text, choose_path
from hindsift_desktop.widgets.form import FormNote, FormPage, FormRow
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.styled import button, label, plain_tip, styled
from hindsift_desktop.widgets.time_labels import number

if TYPE_CHECKING:
    from hindsift.sessions.library import Library

Change = Callable[[Callable[[], object]], None]


class SourceRow(FormRow):
    def __init__(self, library: "Library", source: Source, change: Change) -> None:
        name = (
            tr("{agent} on {machine}", agent=source.label, machine=source.machine) if source.machine else source.label
        )
        super().__init__(name, str(source.path))
        styled(self.title, "section")
        self.count = label(look="caption")
        self.keep = QCheckBox(tr("Keep copies"))
        self.keep.setChecked(source.keep)
        self.keep.setToolTip(plain_tip(tr("Sessions stay searchable after their files are deleted.")))
        self.keep.clicked.connect(lambda keep: change(lambda: library.set_keep(source.id, keep)))
        self.talk_only = QCheckBox(tr("Talk only"))
        self.talk_only.setChecked(source.talk_only)
        self.talk_only.setToolTip(plain_tip(tr("Commands, edits, tool output, reasoning and images are not stored.")))
        self.talk_only.clicked.connect(lambda chosen: self._choose_talk_only(library, source, change, chosen))
        self.remove = IconButton("trash", tr("Remove {name}", name=name))
        self.remove.clicked.connect(lambda: self._confirm_removal(library, source, change))
        self.rename = IconButton("more", tr("Name the machine of {name}", name=name))
        self.rename.clicked.connect(lambda: self._ask_for_machine(library, source, change))
        self.line.addWidget(self.count)
        self.line.addSpacing(10)
        self.line.addWidget(self.keep)
        self.line.addSpacing(6)
        self.line.addWidget(self.talk_only)
        self.line.addWidget(self.rename)
        self.line.addWidget(self.remove)

    def show_state(self, source: Source) -> None:
        sessions = source.sessions
        self.count.setText(tr("1 session") if sessions == 1 else tr("{count} sessions", count=number(sessions)))
        self.problem.say(source.problem or "", "error")

    def _ask_for_machine(self, library: "Library", source: Source, change: Change) -> None:
        def rename(machine: str) -> None:
            change(partial(library.set_machine, source.id, machine))

        about = tr("Leave it empty for this computer. Agents here are not given another machine’s sessions by default.")
        ask_for_text(self.window(), tr("Which machine is it from?"), source.machine, tr("Save"), rename, about)

    def _choose_talk_only(self, library: "Library", source: Source, change: Change, chosen: bool) -> None:
        def apply() -> None:
            self.talk_only.setChecked(chosen)
            change(partial(library.set_talk_only, source.id, chosen))

        if not chosen:
            apply()
            return
        self.talk_only.setChecked(False)  # until it is confirmed
        text = tr("Its stored commands, edits and tool output are erased. Those of kept copies cannot be read again.")
        ask(
            self.window(), tr("Keep only the talk of {name}?", name=source.label), text, tr("Erase"), apply, danger=True
        )

    def _confirm_removal(self, library: "Library", source: Source, change: Change) -> None:
        def remove() -> None:
            change(partial(library.remove_source, source.id, kept_copies_too=copies.isChecked()))

        text = tr("Its sessions leave Hindsift. The files in {path} are not touched.", path=source.path)
        prompt = PromptDialog(self.window(), tr("Remove {name}?", name=source.label), text)
        copies = QCheckBox(tr("Also erase those that exist nowhere else"))
        prompt.body.addWidget(copies)
        prompt.offer(tr("Remove"), remove, danger=True)


class SourcesPage(FormPage):
    def __init__(self, services: Services) -> None:
        super().__init__(services, tr("Sources"), tr("Hindsift reads your agents’ files, and never changes them."))
        self._listing = Latest(services, self)
        self.rows: dict[int, SourceRow] = {}
        self._listed: list[tuple[int, str]] = []
        self.sources = self.section()
        self.problem = self.add(FormNote())
        adding = self.section(tr("Add more"))
        for title, text, name, act in (
            (
                tr("An agent’s folder"),
                tr("The format is detected."),
                tr("Add a folder"),
                lambda: self._choose("folder"),
            ),
            (
                tr("An export"),
                tr("A zip or JSON file from ChatGPT, Claude.ai, DeepSeek or DeepSeek Harness."),
                tr("Add a file"),
                lambda: self._choose("open"),
            ),
            (
                tr("Another machine’s home folder"),
                tr("Mounted, synced or copied. All the agents in it are added."),
                tr("Add a home"),
                lambda: self._choose("folder", self.add_home),
            ),
            (
                tr("Another machine’s backup"),
                tr("Only its sessions are added, and none of them twice."),
                tr("Add a backup"),
                lambda: self._choose("open"),
            ),
            (tr("Agents on this computer"), tr("Looks in their usual folders."), tr("Look again"), self._discover),
        ):
            adding.add(FormRow(title, text, button(name, on_click=act)))
        services.library_changed.connect(self._refresh)

    def add_path(self, path: Path, machine: str | None = None) -> None:
        self._change(lambda: self._services.library.add_source(path, machine))

    def add_home(self, home: Path) -> None:
        title, name = tr("Which machine is it from?"), machine_named_after(home.name)
        ask_for_text(self.window(), title, name, tr("Add"), partial(self.add_path, home), str(home))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _choose(self, kind: Literal["open", "folder"], then: Callable[[Path], None] | None = None) -> None:
        choose_path(self, tr("Add a source"), then or self.add_path, kind)

    def _discover(self) -> None:
        def look() -> None:
            if not self._services.library.discover():
                raise NotFoundError(tr("No other agent was found. You can add its folder yourself."))

        self._change(look)

    def _change(self, work: Callable[[], object]) -> None:
        async def change() -> None:
            try:
                await off_loop(work)
            except HindsiftError as error:
                self.problem.say(error.message, "error")
            else:
                self.problem.say("")
                self._services.library_changed.emit()

        self._services.spawn(change(), self)

    def _refresh(self) -> None:
        if self.isVisible():
            self._listing.start(self._follow())

    async def _follow(self) -> None:
        """Counts grow while a new source is read."""
        while self.isVisible():
            sources = await off_loop(self._services.library.sources)
            listed = [(source.id, source.machine) for source in sources]
            if not self.sources.rows or listed != self._listed:
                self._listed = listed
                self.rows = {each.id: SourceRow(self._services.library, each, self._change) for each in sources}
                self.sources.show_rows(
                    list(self.rows.values()) or [FormRow(tr("No sources yet"), tr("Add a folder or an export below."))]
                )
            for source in sources:
                self.rows[source.id].show_state(source)
            await asyncio.sleep(1)
