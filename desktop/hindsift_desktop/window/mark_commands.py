"""The user's own marks on a session: a star, a title, tags, a note and bookmarks."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QPlainTextEdit, QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import PromptDialog, ask_for_text

_SUGGESTED_TAGS = 12


class MarkCommands(QObject):
    def __init__(self, services: Services, window: QWidget) -> None:
        super().__init__(window)
        self._services, self._library, self._window = services, services.library, window

    def fill(self, menu: QMenu, session: Session) -> None:
        menu.addAction(
            tr("Remove the star") if session.marks.starred else tr("Star"), partial(self.toggle_star, session)
        )
        menu.addAction(tr("Rename…"), partial(self.rename, session))
        menu.addAction(tr("Tags…"), partial(self.edit_tags, session))
        menu.addAction(tr("Note…"), partial(self.edit_note, session))

    def toggle_star(self, session: Session) -> None:
        self._store(lambda: self._library.star(session, not self._library.session(session).marks.starred))

    def toggle_bookmark(self, session: Session, citation: str) -> None:
        self._store(
            lambda: self._library.bookmark(citation, citation not in self._library.session(session).marks.bookmarks)
        )

    def rename(self, session: Session) -> None:
        def store(title: str) -> None:
            self._store(partial(self._library.rename, session, title))

        about = tr("Leave it empty to bring back the session's own title.")
        ask_for_text(self._window, tr("Rename this session"), session.title, tr("Rename"), store, about)

    def edit_tags(self, session: Session) -> None:
        self._services.spawn(self._edit_tags(session), self)

    async def _edit_tags(self, session: Session) -> None:
        def store(typed: str) -> None:
            tags = [tag.strip() for tag in re.split("[,，、]", typed) if tag.strip()]
            dropped = [tag for tag in session.marks.tags if tag not in tags]
            self._store(partial(self._library.tag, session, add=tags, remove=dropped))

        about: str = tr("Separate them with commas.")
        if in_use := list(await off_loop(self._library.tags))[:_SUGGESTED_TAGS]:
            about += "\n" + tr("In use: {tags}", tags=", ".join(in_use))
        ask_for_text(self._window, tr("Tags"), ", ".join(session.marks.tags), tr("Save"), store, about)

    def edit_note(self, session: Session) -> None:
        dialog = PromptDialog(self._window, tr("Note"), tr("Searching finds the session by its note too."))
        field = QPlainTextEdit(session.marks.note, tabChangesFocus=True)
        field.setAccessibleName(tr("Note"))
        field.setFixedHeight(140)
        field.moveCursor(field.textCursor().MoveOperation.End)
        QShortcut(QKeySequence("Ctrl+Return"), dialog, dialog.accept)
        dialog.body.addWidget(field)
        dialog.offer(tr("Save"), lambda: self._store(partial(self._library.note, session, field.toPlainText())))
        field.setFocus()

    def _store(self, change: Callable[[], object]) -> None:
        async def store() -> None:
            await off_loop(change)
            self._services.library_changed.emit()

        self._services.spawn(store(), self)
