"""The main window. Panes say what the user wants, and this does the wiring."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QPoint, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QSplitter, QWidget

from hindsift.i18n import tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.session_labels import Titled
from hindsift_desktop.sidebar.panel import Sidebar
from hindsift_desktop.transcript.landing import Destination
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.toast import Toast
from hindsift_desktop.window.centre import CONVERSATION, WEB, Centre
from hindsift_desktop.window.file_commands import FileCommands
from hindsift_desktop.window.library_commands import LibraryCommands
from hindsift_desktop.window.library_watcher import LibraryState, LibraryWatcher
from hindsift_desktop.window.menus import Menus
from hindsift_desktop.window.session_commands import SessionCommands
from hindsift_desktop.window.state import WindowState
from hindsift_desktop.window.status import StatusBar
from hindsift_desktop.window.welcome import greet

if TYPE_CHECKING:
    from hindsift.sessions.find import Hit
    from hindsift_desktop.browser.panel import BrowserPanel
    from hindsift_desktop.checks.form import VerifyDialog
    from hindsift_desktop.settings.dialog import SettingsDialog
    from hindsift_desktop.web_search.tab import WebTab

_SOURCE_SUFFIXES = (".zip", ".json", ".jsonl", ".zst", ".zstd", ".db", ".vscdb", ".sqlite")


class MainWindow(QMainWindow):
    close_requested = Signal()
    library_requested = Signal(bool)  # the samples', or else the user's

    def __init__(self, services: Services, demo: bool = False) -> None:
        super().__init__()
        self.services, self.demo = services, demo
        self._state = WindowState.load(services.settings.home)
        self._browser: BrowserPanel | None = None
        self._settings_dialog: SettingsDialog | None = None
        self._verify_dialog: VerifyDialog | None = None
        self._gathering_context = Latest(services, self)
        self.sidebar, self.centre, self.status = Sidebar(services), Centre(services), StatusBar(services, demo)
        self.conversation = self.centre.conversation
        self.sessions, self.library = SessionCommands(services, self), LibraryCommands(services, self)
        self.files = FileCommands(services, self)
        self.upkeep, self.toast = LibraryWatcher(services, demo, self), Toast(self)
        self._panes = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._panes.addWidget(self.sidebar)
        self._panes.addWidget(self.centre)
        self._panes.setStretchFactor(1, 1)
        self.setCentralWidget(self._panes)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.menus = Menus(
            self, services, self.sidebar, self.centre, self.sessions, self.library, self.focused_browser, demo
        )
        self._wire()
        self._wire_menus()
        self._restore_state()
        self.sidebar.search()
        self.sidebar.box.setFocus()

    def _wire(self) -> None:
        sidebar, conversation, navigator = self.sidebar, self.conversation, self.conversation.navigator
        self.services.notice.connect(self.toast.show_text)
        sidebar.open_requested.connect(self.open)
        sidebar.reading_requested.connect(conversation.view.setFocus)
        sidebar.web_search_requested.connect(self.search_web)
        sidebar.list.menu_requested.connect(self._offer_row_menu)
        # The first list comes before anything that would compete with it.
        sidebar.listed.connect(self.upkeep.start)
        navigator.opened.connect(self._follow_session)
        navigator.lost.connect(self._lose_session)
        conversation.page_requested.connect(self.open_page)
        conversation.verdict_requested.connect(lambda checked: self.show_browser().open_verdict(checked))
        conversation.search_requested.connect(self.search_from)
        conversation.recheck_requested.connect(self.check_again)
        conversation.click_requested.connect(self._perform)
        conversation.header.star.clicked.connect(self._toggle_star)
        conversation.header.carry_on.clicked.connect(self._offer_continue_menu)
        self.files.click_requested.connect(self._perform_in_conversation)
        conversation.header.more.clicked.connect(self._offer_session_menu)
        self.sessions.search_requested.connect(self.search_from)
        self.sessions.recheck_requested.connect(self.check_again)
        self.sessions.forgot.connect(sidebar.search)
        self.centre.web_tab_made.connect(self._wire_web_tab)
        self.upkeep.state_changed.connect(self._show_library_state)
        if not self.demo:
            self.services.library_changed.connect(self.centre.login_offer.make_once)
        self.upkeep.failed.connect(self.status.show_failure)
        self.status.summary.clicked.connect(lambda: self.show_settings("index"))
        self.status.settings.clicked.connect(lambda: self.show_settings())
        self.status.leave_demo.clicked.connect(lambda: self.library_requested.emit(False))

    def _wire_menus(self) -> None:
        menus = self.menus
        menus.library_requested.connect(self.library_requested)
        menus.settings_requested.connect(lambda: self.show_settings())
        menus.page_requested.connect(lambda: self.show_browser().focus_address())
        menus.web_search_requested.connect(lambda: self.search_web())
        menus.file_history_requested.connect(self.files.choose_file)
        menus.verify_requested.connect(lambda: self.verify_dialog().show())
        menus.request_log_requested.connect(lambda: self.web_tab().show_request_log())

    def _greet(self, state: LibraryState | None) -> None:
        greet(
            self.centre.welcome, state, self.demo, self.library.choose_folder, lambda: self.library_requested.emit(True)
        )

    def _wire_web_tab(self, tab: "WebTab") -> None:
        tab.page_requested.connect(lambda url: self.show_browser().open_page(url, query=tab.asked_words))
        tab.brief_requested.connect(lambda urls, query: self.show_browser().open_brief(urls, query))
        tab.citation_requested.connect(self.open_citation)
        tab.settings_requested.connect(self.show_settings)

    def web_tab(self) -> "WebTab":
        return self.centre.web_tab()

    def browser(self) -> "BrowserPanel":
        if self._browser is None:
            from hindsift_desktop.browser.panel import BrowserPanel

            self._browser = BrowserPanel(self.services)
            self._browser.close_requested.connect(self.hide_browser)
            self._browser.citation_requested.connect(self.open_citation)
            self._browser.settings_requested.connect(self.show_settings)
            self._browser.hide()
            self._panes.addWidget(self._browser)
        return self._browser

    def settings_dialog(self) -> "SettingsDialog":
        if self._settings_dialog is None:
            from hindsift_desktop.settings.dialog import SettingsDialog

            self._settings_dialog = SettingsDialog(self.services, self)
        return self._settings_dialog

    def verify_dialog(self) -> "VerifyDialog":
        if self._verify_dialog is None:
            from hindsift_desktop.checks.form import VerifyDialog

            self._verify_dialog = VerifyDialog(self.services, self)
            self._verify_dialog.verdict_requested.connect(lambda checked: self.show_browser().open_verdict(checked))
        return self._verify_dialog

    def focused_browser(self) -> "BrowserPanel | None":
        focus = QApplication.focusWidget()
        return self._browser if self._browser and focus and self._browser.isAncestorOf(focus) else None

    def open(self, destination: Destination) -> None:
        self.centre.show_tab(CONVERSATION)
        self.conversation.navigator.open(destination)

    def open_citation(self, citation: str) -> None:
        self.open(Destination(citation, citation))

    def open_page(self, url: str) -> None:
        self.show_browser().open_page(url)

    def show_settings(self, page: str = "") -> None:
        self.settings_dialog().show_page(page)

    def check_again(self, session: Titled) -> None:
        self.verify_dialog().run_again(session)

    def search_web(self, query: str = "") -> None:
        self.centre.show_tab(WEB)
        if query:
            self.web_tab().search_from("", [], query)
        self.web_tab().focus_query()

    def search_from(self, session: Titled, until: int | None = None, selection: str = "") -> None:
        def error_line() -> str:
            from hindsift_desktop.transcript.error_search import latest_error_line

            return latest_error_line(self.services.library.transcript(session), until)

        async def gather() -> None:
            research = await self.services.research()
            history = await off_loop(research.context, session, until)
            query = selection or await off_loop(error_line)
            self.web_tab().search_from(session.title, history, query, origin=session.session_id)

        self.centre.show_tab(WEB)
        self._gathering_context.start(gather())

    def show_browser(self) -> "BrowserPanel":
        browser = self.browser()
        if browser.isHidden():
            self._note_widths()
            browser.show()
            width = min(self._state.browser_width, self.width() * 2 // 5)
            sidebar = min(self._state.sidebar_width, max(self.width() - width - 540, self.sidebar.minimumWidth()))
            self._panes.setSizes([sidebar, self.width() - sidebar - width - 2, width])
        return browser

    def hide_browser(self) -> None:
        self._note_widths()
        self.browser().hide()
        self._panes.setSizes([self._state.sidebar_width, self.width() - self._state.sidebar_width - 1, 0])

    def _note_widths(self) -> None:
        if self._browser and self._browser.isVisible():
            self._state.browser_width = self._browser.width()
        elif self.sidebar.isVisible():
            self._state.sidebar_width = self.sidebar.width()

    def _follow_session(self) -> None:
        session = self.conversation.session
        self.centre.show_tab()
        self.sidebar.follow(session)
        self.menus.follow(session)
        # Qt reads [*] in a title as the place of a "modified" mark.
        self.setWindowTitle(f"{session.title[:80].replace('[*]', '')} — Hindsift" if session else "Hindsift")

    def _lose_session(self, reason: str) -> None:
        self._greet(self.upkeep.state)
        self._follow_session()
        if reason:
            self.toast.show_text(reason)

    def _show_library_state(self, state: LibraryState) -> None:
        self.status.show_state(state)
        self.sidebar.filters.offer(state.agents)
        self._greet(state)
        self.centre.show_tab()

    def _perform_in_conversation(self, click: Click) -> None:
        if click.verb is Verb.JUMP:
            self.centre.show_tab(CONVERSATION)
        self.conversation.perform(0, click)

    def _perform(self, click: Click) -> None:
        session = self.conversation.session
        match click.verb:
            case Verb.COPY_CITATION:
                self.sessions.copy_citation(click.subject)
            case Verb.FILE_HISTORY:
                self.files.show_history(click.subject)
            case Verb.RECOVER:
                self.files.recover(*click.subject)
            case Verb.BOOKMARK if session:
                self.sessions.marks.toggle_bookmark(session, click.subject)
            case Verb.EDIT_NOTE if session:
                self.sessions.marks.edit_note(session)
            case Verb.EXPORT if session:
                self.sessions.export(session, self.conversation.view.selected_positions())

    def _toggle_star(self) -> None:
        if session := self.conversation.session:
            self.sessions.marks.toggle_star(session)

    def _offer_row_menu(self, hit: "Hit", at: QPoint) -> None:
        async def offer() -> None:
            session = await off_loop(self.services.library.session, hit)
            menu = popup_menu(self)
            self.sessions.fill(menu, session, hit.citation)
            menu.popup(at)

        self.services.spawn(offer(), self)

    def _offer_session_menu(self) -> None:
        conversation, message = self.conversation, self.conversation.current_message()
        if session := conversation.session:
            menu = popup_menu(self)
            menu.addActions(self.menus.for_the_header)
            menu.addSeparator()
            self.sessions.fill(
                menu, session, message.citation if message else "", conversation.view.selected_positions()
            )
            _pop_up_under(menu, conversation.header.more)

    def _offer_continue_menu(self) -> None:
        if session := self.conversation.session:
            menu = popup_menu(self)
            self.sessions.fill_continue(menu, session, self.conversation.view.selected_positions())
            _pop_up_under(menu, self.conversation.header.carry_on)

    def _restore_state(self) -> None:
        state = self._state
        self.setWindowTitle("Hindsift")
        if not self.restoreGeometry(QByteArray.fromHex(state.geometry.encode())):
            room = self.screen().availableSize()
            self.resize(min(1360, room.width()), min(860, room.height() - 40))
        self._panes.setSizes([state.sidebar_width, self.width() - state.sidebar_width - 1])
        self.menus.sidebar.setChecked(state.sidebar_shown)
        self.conversation.dock.wanted = state.overview_shown
        self.conversation.view.set_text_size(state.text_size)
        if state.session:
            reopen = partial(
                self.conversation.navigator.open, Destination(state.session, state.citation, resuming=True)
            )
            self.sidebar.listed.connect(reopen, Qt.ConnectionType.SingleShotConnection)

    def save_state(self) -> None:
        state, session, column = self._state, self.conversation.session, self.conversation.view.column
        self._note_widths()
        top = column.entries.get(column.top.position)
        state.geometry = bytes(self.saveGeometry().data()).hex()
        state.sidebar_shown, state.text_size = self.menus.sidebar.isChecked(), column.measure.size
        state.overview_shown = self.conversation.dock.wanted
        state.session = session.ref if session else ""
        state.citation = top.message.citation if top and top.message and column.room_below() is None else ""
        state.save(self.services.settings.home)

    def shut_down(self) -> None:
        for dialog in self.findChildren(QDialog):
            dialog.hide()
        self.hide()
        self.centre.stop()
        self.conversation.navigator.close()
        if self._browser:
            self._browser.shut_down()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.close_requested.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if paths := _local_paths(event):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            is_source = self._may_be_source(paths[0])
            self.toast.show_text(
                tr("Drop to add it to your library") if is_source else tr("Drop to see which sessions changed it")
            )

    def dropEvent(self, event: QDropEvent) -> None:
        # Accepting a move would tell the file manager to delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = _local_paths(event)
        for path in filter(self._may_be_source, paths):
            # A .json file that an agent edited is asked about, like any other.
            self.files.show_history(path, when_unknown=partial(self.library.add, path))
        for path in [path for path in paths if not self._may_be_source(path)][:1]:
            self.files.show_history(path)

    def _may_be_source(self, path: Path) -> bool:
        return not self.demo and (path.suffix.lower() in _SOURCE_SUFFIXES or path.is_dir())


def _local_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]


def _pop_up_under(menu: QMenu, control: QWidget) -> None:
    menu.popup(control.mapToGlobal(QPoint(control.width() - menu.sizeHint().width(), control.height() + 4)))
