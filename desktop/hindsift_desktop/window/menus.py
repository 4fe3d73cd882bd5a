"""The menu bar, which holds every command and its shortcut."""

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from hindsift import __version__
from hindsift.i18n import tr
from hindsift.research.options import PRIVATE
from hindsift.sessions.records import Session
from hindsift_desktop.services import Services
from hindsift_desktop.sidebar.panel import Sidebar
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.widgets.dialogs import tell
from hindsift_desktop.window.centre import CONVERSATION, WEB, Centre
from hindsift_desktop.window.library_commands import LibraryCommands
from hindsift_desktop.window.session_commands import SessionCommands
from hindsift_desktop.window.shortcut_sheet import ShortcutSheet

if TYPE_CHECKING:
    from hindsift_desktop.browser.panel import BrowserPanel

Standard = QKeySequence.StandardKey


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: str | Standard) -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: act())
    bindings = [QKeySequence.keyBindings(key) if isinstance(key, Standard) else [QKeySequence(key)] for key in keys]
    # Qt runs neither of two equal shortcuts, even of one action.
    action.setShortcuts(list({each.toString(): each for binding in bindings for each in binding}.values()))
    return action


def _type(key: Standard) -> None:
    if focus := QApplication.focusWidget():
        keys = QKeySequence(key)[0]  # type: ignore[index]
        QApplication.sendEvent(focus, QKeyEvent(QEvent.Type.KeyPress, keys.key(), keys.keyboardModifiers()))


class Menus(QObject):
    library_requested = Signal(bool)  # the samples', or else the user's
    settings_requested = Signal()
    page_requested = Signal()
    web_search_requested = Signal()
    verify_requested = Signal()
    request_log_requested = Signal()
    file_history_requested = Signal()

    def __init__(
        self,
        window: QMainWindow,
        services: Services,
        sidebar: Sidebar,
        centre: Centre,
        sessions: SessionCommands,
        library: LibraryCommands,
        focused_browser: "Callable[[], BrowserPanel | None]",
        demo: bool,
    ) -> None:
        super().__init__(window)
        self._window, self._services, self._demo = window, services, demo
        self._sidebar, self._centre, self._conversation = sidebar, centre, centre.conversation
        self._sessions, self._library, self._focused_browser = sessions, library, focused_browser
        self.all = [
            self._menu(name)
            for name in (tr("&File"), tr("&Edit"), tr("&View"), tr("&Session"), tr("&Research"), tr("&Help"))
        ]
        fillers = (self._file, self._edit, self._view, self._session, self._research, self._help)
        for fill, menu in zip(fillers, self.all, strict=True):
            fill(menu)
        self.follow(None)

    def follow(self, session: Session | None) -> None:
        for action in self._need_a_session:
            action.setEnabled(session is not None)

    def _menu(self, name: str) -> QMenu:
        """Alt and its letter open it, without the underline that Fusion would always draw."""
        bar = self._window.menuBar()
        menu = bar.addMenu(re.sub(r"\(&.\)|&", "", name))
        QShortcut(QKeySequence.mnemonic(name), self._window, lambda: bar.setActiveAction(menu.menuAction()))
        return menu

    def _file(self, menu: QMenu) -> None:
        window, library = self._window, self._library
        own = [
            _add(menu, tr("Add a folder…"), library.choose_folder, "Ctrl+Shift+O"),
            _add(menu, tr("Import an export…"), library.choose_export, Standard.Open),
            _add(menu, tr("Look for new messages"), library.refresh, "Ctrl+Shift+R"),
            menu.addSeparator(),
            _add(menu, tr("Back up the library…"), library.back_up),
            _add(menu, tr("Restore a backup…"), library.restore),
        ]
        for action in own:
            action.setEnabled(not self._demo)
        _add(menu, tr("History of a file…"), self.file_history_requested.emit, "Ctrl+Shift+H")
        other = tr("Use my own sessions") if self._demo else tr("Try the samples")
        _add(menu, other, lambda: self.library_requested.emit(not self._demo))
        menu.addSeparator()
        _add(menu, tr("Settings…"), self.settings_requested.emit, "Ctrl+,").setMenuRole(
            QAction.MenuRole.PreferencesRole
        )
        _add(menu, tr("Quit"), window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)

    def _edit(self, menu: QMenu) -> None:
        for text, key in (
            (tr("Undo"), Standard.Undo),
            (tr("Cut"), Standard.Cut),
            (tr("Copy"), Standard.Copy),
            (tr("Paste"), Standard.Paste),
            (tr("Select all"), Standard.SelectAll),
        ):
            # The keys themselves go straight to whatever has the focus, a live page included.
            _add(menu, text, partial(_type, key), key).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        menu.addSeparator()
        _add(menu, tr("Search sessions"), self._search_sessions, "Ctrl+K")
        _add(menu, tr("Find here"), self._find, Standard.Find)
        _add(menu, tr("Next match"), lambda: self._conversation.navigator.step(1), "Ctrl+G", "F3")
        _add(menu, tr("Previous match"), lambda: self._conversation.navigator.step(-1), "Ctrl+Shift+G", "Shift+F3")

    def _view(self, menu: QMenu) -> None:
        _add(menu, tr("Conversation"), self._read, "Ctrl+1")
        _add(menu, tr("Web"), lambda: self._centre.show_tab(WEB), "Ctrl+2")
        _add(menu, tr("Page"), self.page_requested.emit, "Ctrl+3")
        self.sidebar = menu.addAction(tr("Sidebar"))
        self.sidebar.setShortcut(QKeySequence("Ctrl+B"))
        self.sidebar.setCheckable(True)
        self.sidebar.setChecked(True)
        self.sidebar.toggled.connect(self._sidebar.setVisible)
        menu.addSeparator()
        _add(menu, tr("Larger text"), lambda: self._zoom(1), Standard.ZoomIn, "Ctrl+=")
        _add(menu, tr("Smaller text"), lambda: self._zoom(-1), Standard.ZoomOut)
        _add(menu, tr("Usual size"), lambda: self._zoom(0), "Ctrl+0")

    def _session(self, menu: QMenu) -> None:
        conversation, sessions = self._conversation, self._sessions
        _add(menu, tr("Previous message"), lambda: conversation.view.step_message(-1), "Alt+Up")
        _add(menu, tr("Next message"), lambda: conversation.view.step_message(1), "Alt+Down")
        _add(menu, tr("Back to the parent session"), conversation.go_to_parent, "Ctrl+Shift+Up")
        self.for_the_header = [
            _add(menu, tr("Expand or collapse all"), conversation.toggle_all, "Ctrl+E"),
            _add(menu, tr("Overview"), conversation.dock.toggle, "Ctrl+I"),
            _add(menu, tr("Outline of your prompts"), conversation.show_outline, "Ctrl+J"),
            _add(menu, tr("Pages that this session used"), conversation.show_sources, "Ctrl+Shift+L"),
        ]
        menu.addSeparator()
        for text, act, keys in (
            (tr("Star or unstar"), sessions.marks.toggle_star, ["Ctrl+Shift+D"]),
            (tr("Rename…"), sessions.marks.rename, ["F2"]),
            (tr("Tags…"), sessions.marks.edit_tags, []),
            (tr("Note…"), sessions.marks.edit_note, []),
        ):
            _add(menu, text, partial(self._with_session, act), *keys)
        _add(menu, tr("Bookmark this message"), partial(self._on_message, Verb.BOOKMARK), "Ctrl+D")
        _add(menu, tr("Copy citation"), partial(self._on_message, Verb.COPY_CITATION), "Ctrl+Shift+C")
        menu.addSeparator()
        _add(menu, tr("Resume"), partial(self._with_session, sessions.resume), "Ctrl+R")
        _add(menu, tr("Hand off to another agent…"), partial(self._with_session, sessions.hand_off))
        _add(menu, tr("Export…"), lambda: conversation.click_requested.emit(Click(Verb.EXPORT)), "Ctrl+Shift+S")
        menu.addSeparator()
        _add(menu, tr("Forget…"), lambda: self._with_session(sessions.forget))
        self._need_a_session = menu.actions()

    def _research(self, menu: QMenu) -> None:
        services = self._services
        _add(menu, tr("Search the web"), self.web_search_requested.emit, "Ctrl+T")
        self._need_a_session += [
            _add(menu, tr("Search the web from here"), self._conversation.search_from_here, "Ctrl+Shift+T"),
            _add(menu, tr("Check this answer"), self._conversation.check_answer, "Ctrl+Shift+A"),
        ]
        _add(menu, tr("Verify claims…"), self.verify_requested.emit, "Ctrl+Shift+V")
        menu.addSeparator()
        private = _add(
            menu,
            tr("Private mode"),
            lambda: services.change(PRIVATE, not services.settings.get(PRIVATE)),
            "Ctrl+Shift+P",
        )
        private.setCheckable(True)
        menu.aboutToShow.connect(lambda: private.setChecked(services.settings.get(PRIVATE)))
        _add(menu, tr("Request log"), self.request_log_requested.emit)

    def _help(self, menu: QMenu) -> None:
        _add(
            menu,
            tr("Shortcuts and search syntax"),
            lambda: ShortcutSheet(self.all, self._window).show(),
            "Ctrl+/",
            "F1",
        )
        _add(menu, tr("About Hindsift"), self._about).setMenuRole(QAction.MenuRole.AboutRole)

    def _about(self) -> None:
        text = tr(
            "Find what you and your AI agents said, research the web from there, and check what a page supports.\n\n"
            "Free software under the MIT licence. It uses Qt and PySide6 under the LGPL, version 3."
        )
        tell(self._window, f"Hindsift {__version__}", text)

    def _with_session(self, act: Callable[[Session], None]) -> None:
        if session := self._conversation.session:
            act(session)

    def _on_message(self, verb: Verb) -> None:
        if message := self._conversation.current_message():
            self._conversation.click_requested.emit(Click(verb, message.citation))

    def _search_sessions(self) -> None:
        self.sidebar.setChecked(True)
        self._sidebar.focus_box()

    def _read(self) -> None:
        self._centre.show_tab(CONVERSATION)
        self._conversation.view.setFocus()

    def _find(self) -> None:
        if browser := self._focused_browser():
            browser.show_find()
        elif self._conversation.isVisible():
            self._conversation.show_find()
        else:
            self._search_sessions()

    def _zoom(self, steps: int) -> None:
        if browser := self._focused_browser():
            {1: browser.zoom_in, -1: browser.zoom_out, 0: browser.zoom_reset}[steps]()
        else:
            self._conversation.view.zoom(steps)
