"""The Conversation tab."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.research.options import BADGES
from hindsift.sessions.records import Message, Session
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.settings.window import MARK_TERMS
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.transcript.checking import AnswerChecks
from hindsift_desktop.transcript.header import Header
from hindsift_desktop.transcript.navigator import Navigator
from hindsift_desktop.transcript.picker import Choice, Picker
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.transcript.view.widget import TranscriptView
from hindsift_desktop.web_search.rating import RATINGS_KEY, show_rating
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import menu_text

_REDRAWING_SETTINGS = (MARK_TERMS.key, BADGES.key, RATINGS_KEY)


class ConversationPane(QWidget):
    page_requested = Signal(str)
    verdict_requested = Signal(object)
    search_requested = Signal(object, object, str)  # a session, the last position of its context, and a query
    recheck_requested = Signal(object)
    citation_copy_requested = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self.header, self.view = Header(), TranscriptView()
        self.navigator = Navigator(services, self.view)
        self._checks = AnswerChecks(services, self.navigator, self)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.header)
        column.addWidget(self.view, 1)

        header, navigator = self.header, self.navigator
        navigator.opened.connect(header.find_box.hide)
        navigator.changed.connect(self._describe)
        header.previous.clicked.connect(lambda: navigator.step(-1))
        header.next.clicked.connect(lambda: navigator.step(1))
        header.outline.clicked.connect(self.show_outline)
        header.sources.clicked.connect(self.show_sources)
        header.search.clicked.connect(self.search_from_here)
        header.find_box.query_changed.connect(self._find)
        header.find_box.submitted.connect(self._find_another)
        header.find_box.escaped.connect(self._close_find)
        header.close_find.clicked.connect(self._close_find)
        self.view.action_requested.connect(self.perform)
        self.view.menu_requested.connect(self._offer_menu)
        services.library_changed.connect(self._follow_library)
        services.setting_changed.connect(self._follow_setting)
        self.view.escaped.connect(self._checks.cancel)

    @property
    def session(self) -> Session | None:
        return self.navigator.reading.transcript.session if self.navigator.reading else None

    def current_message(self) -> Message | None:
        entry = self.view.column.entries.get(self.view.current_position())
        return entry.message if entry else None

    def search_from_here(self) -> None:
        if selection := self.view.emphasis.selection:
            self.perform(selection.ends[1].place.position, Click(Verb.SEARCH, self.view.selected_text()))
        elif self.session:
            self.search_requested.emit(self.session, None, "")

    def check_answer(self) -> None:
        """The current message, or the nearest answer to it."""
        entries, current = self.view.column.entries, self.view.current_position()
        answers = [at for at, entry in entries.items() if entry.message and entry.message.kind == "assistant"]
        if answers:
            self.perform(min(answers, key=lambda at: (abs(at - current), -at)), Click(Verb.CHECK))

    def show_find(self) -> None:
        box, reading = self.header.find_box, self.navigator.reading
        if box.isHidden():
            box.setText(reading.query.text if reading else "")
            box.show()
        box.setFocus()
        box.selectAll()

    def show_outline(self) -> None:
        self._services.spawn(self._show_outline(), self)

    def show_sources(self) -> None:
        self._services.spawn(self._show_sources(), self)

    async def _show_outline(self) -> None:
        if reading := self.navigator.reading:
            choices = [
                Choice(" ".join(prompt.text.split()), partial(self.navigator.go_to, prompt.position, land=True))
                for prompt in await off_loop(reading.transcript.outline)
            ]
            self._pick(tr("Your prompts"), choices, tr("You typed nothing in this session."))

    async def _show_sources(self) -> None:
        if session := self.session:
            choices = [
                Choice(
                    tr("{url} (fetched)", url=link.url) if link.fetched else link.url,
                    partial(self._visit, link.url, link.position),
                )
                for link in await off_loop(self._services.library.links_of, session)
            ]
            self._pick(tr("Pages cited or fetched"), choices, tr("This session cited and fetched no page."))

    def _visit(self, url: str, position: int) -> None:
        self.navigator.go_to(max(position, 0), land=True)
        self.page_requested.emit(url)

    def _pick(self, name: str, choices: list[Choice], when_empty: str) -> None:
        corner = self.header.mapToGlobal(QPoint(self.header.width() - 20, self.header.height() - 6))
        Picker(self, name, choices, when_empty).show_under(corner)

    def perform(self, position: int, action: Click) -> None:
        entry = self.view.column.entries.get(position)
        message = entry.message if entry else None
        match action.verb:
            case Verb.OPEN_LINK:
                self.page_requested.emit(action.subject)
            case Verb.EXPLAIN_RATING:
                show_rating(self._services, action.subject, self, QCursor.pos())
            case Verb.TOGGLE:
                self.navigator.toggle(position, action.subject)
            case Verb.SEARCH | Verb.FIND_SOURCE:
                self.search_requested.emit(self.session, position, " ".join(action.subject.split())[:400])
            case Verb.OPEN_VERDICT:
                self.verdict_requested.emit(action.subject)
            case Verb.COPY:
                QApplication.clipboard().setText(action.subject)
                self._services.notice.emit(tr("Copied"))
            case Verb.CHECK_AGAIN:
                self.recheck_requested.emit(self.session)
            case Verb.COPY_CITATION if message:
                self.citation_copy_requested.emit(message.citation)
            case Verb.CHECK if message:
                self._checks.start(position, message)

    def _offer_menu(self, position: int, pointed: Click | None, at: QPoint) -> None:
        entry, reading = self.view.column.entries.get(position), self.navigator.reading
        if entry is None or reading is None:
            return
        offers: list[list[tuple[str, Click]]] = []
        if text := self.view.selected_text():
            offers.append(
                [(tr("Copy"), Click(Verb.COPY, text)), (tr("Search the web for this"), Click(Verb.SEARCH, text))]
            )
        if pointed and pointed.verb is Verb.OPEN_LINK:
            offers.append([(tr("Open the link"), pointed), (tr("Copy the link"), Click(Verb.COPY, pointed.subject))])
        if entry.message:
            offers.append(
                [*reading.offers(entry.message), (tr("Copy the message"), Click(Verb.COPY, entry.message.text))]
            )
        menu = popup_menu(self)
        for group in offers:
            for text, action in group:
                menu.addAction(text, partial(self.perform, position, action))
            menu.addSeparator()
        if inside := entry.actions():
            submenu = menu.addMenu(tr("Links, verdicts and steps"))
            for text, action in inside[:200]:
                submenu.addAction(menu_text(text[:80]), partial(self.perform, position, action))
        menu.popup(at)

    def _describe(self) -> None:
        if session := self.session:
            self.header.show_session(session, resumable=session.source != TRAIL_SOURCE)
            self.header.show_progress(*self.navigator.progress())

    def _find(self, text: str) -> None:
        if self.header.find_box.isVisible():
            self.navigator.find(text)

    def _find_another(self) -> None:
        self.navigator.step(-1 if QApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)

    def _close_find(self) -> None:
        self.header.find_box.hide()
        self.view.setFocus()
        self.navigator.find("")

    def _follow_library(self) -> None:
        self.navigator.reload(always=False)

    def _follow_setting(self, key: str) -> None:
        if key in _REDRAWING_SETTINGS:
            self.navigator.reload()
