"""The Conversation tab."""

from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.research.options import BADGES
from hindsift.sessions.records import Message, Session
from hindsift.settings.window import MARK_TERMS
from hindsift.system.threads import off_loop
from hindsift_desktop.overview.dock import OverviewDock
from hindsift_desktop.services import Services
from hindsift_desktop.transcript.checking import AnswerChecks
from hindsift_desktop.transcript.header import Header
from hindsift_desktop.transcript.image_dialog import ImageDialog
from hindsift_desktop.transcript.images import decoded_image
from hindsift_desktop.transcript.landing import Destination
from hindsift_desktop.transcript.navigator import Navigator
from hindsift_desktop.transcript.picker import Choice, Picker
from hindsift_desktop.transcript.rows import CitedBlock, Click, Verb
from hindsift_desktop.transcript.view.widget import TranscriptView
from hindsift_desktop.web_search.rating import RATINGS_KEY, show_rating

_REDRAWING_SETTINGS = (MARK_TERMS.key, BADGES.key, RATINGS_KEY)


class ConversationPane(QWidget):
    page_requested = Signal(str)
    verdict_requested = Signal(object)
    search_requested = Signal(object, object, str)  # a session, the last position of its context, and a query
    recheck_requested = Signal(object)
    click_requested = Signal(object)  # a Click that is about the session, a file or the library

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
        self.dock = OverviewDock(services, self.view)
        column.addWidget(self.dock, 1)

        header, navigator = self.header, self.navigator
        navigator.opened.connect(header.find_box.hide)
        navigator.changed.connect(self._describe)
        navigator.lost.connect(self._describe)
        header.previous.clicked.connect(lambda: navigator.step(-1))
        header.next.clicked.connect(lambda: navigator.step(1))
        header.expand.clicked.connect(self.toggle_all)
        header.overview.clicked.connect(self.dock.toggle)
        header.back.clicked.connect(self.go_to_parent)
        header.search.clicked.connect(self.search_from_here)
        header.find_box.query_changed.connect(self._find)
        header.find_box.submitted.connect(self._find_another)
        header.find_box.escaped.connect(self._close_find)
        header.close_find.clicked.connect(self._close_find)
        self.view.action_requested.connect(self.perform)
        self.dock.panel.click_requested.connect(lambda click: self.perform(self.view.current_position(), click))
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

    def toggle_all(self) -> None:
        if reading := self.navigator.reading:
            self.navigator.open_all(not reading.folds.all_open)

    def go_to_parent(self) -> None:
        if (session := self.session) and session.parent_id:
            self._services.spawn(self._go_to_parent(session), self)

    async def _go_to_parent(self, session: Session) -> None:
        """To the step that started this subagent."""
        parent = await off_loop(self._services.library.overview, f"{session.source}:{session.parent_id}")
        steps = (each.citation for each in parent.subagents if each.session and each.session.ref == session.ref)
        self.navigator.open(Destination(parent.session.ref, next(steps, "")))

    async def _show_image(self, citation: str) -> None:
        library, room = self._services.library, self.screen().availableSize() * 0.85
        cited = await off_loop(library.resolve, citation)
        image = await off_loop(lambda: decoded_image(library.transcript(cited.session).image(cited.message), room))
        if image:
            ImageDialog(self, image).show()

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
            case Verb.TOGGLE | Verb.SHOW_LINES:
                self.navigator.unfold(position, action)
            case Verb.JUMP:
                self.navigator.open(Destination(action.subject, action.subject))
            case Verb.OPEN_SESSION:
                self.navigator.open(Destination(action.subject, from_start=True))
            case Verb.MENU:
                self._offer_menu(position, None, None, QCursor.pos())
            case Verb.SHOW_IMAGE:
                self._services.spawn(self._show_image(action.subject), self)
            case Verb.SEARCH | Verb.FIND_SOURCE:
                self.search_requested.emit(self.session, position, " ".join(action.subject.split())[:400])
            case Verb.OPEN_VERDICT:
                self.verdict_requested.emit(action.subject)
            case Verb.COPY:
                QApplication.clipboard().setText(action.subject)
                self._services.notice.emit(tr("Copied"))
            case Verb.CHECK_AGAIN:
                self.recheck_requested.emit(self.session)
            case Verb.CHECK if message:
                self._checks.start(position, message)
            case _:
                self.click_requested.emit(action)

    def _offer_menu(self, position: int, block: CitedBlock | None, pointed: Click | None, at: QPoint) -> None:
        entry, reading = self.view.column.entries.get(position), self.navigator.reading
        if entry is None or reading is None:
            return
        groups: list[list[tuple[str, Click]]] = []
        if text := self.view.selected_text():
            search, export = Click(Verb.SEARCH, text), Click(Verb.EXPORT)
            groups.append(
                [
                    (tr("Copy"), Click(Verb.COPY, text)),
                    (tr("Search the web for this"), search),
                    (tr("Export the selection…"), export),
                ]
            )
        if pointed and pointed.verb is Verb.OPEN_LINK:
            groups.append([(tr("Open the link"), pointed), (tr("Copy the link"), Click(Verb.COPY, pointed.subject))])
        if block and not (entry.message and block.citation == entry.message.citation):
            is_bookmarked = block.citation in reading.transcript.session.marks.bookmarks
            own: list[tuple[str, Click]] = [
                (tr("Copy this block"), Click(Verb.COPY, block.text)),
                (tr("Copy citation"), Click(Verb.COPY_CITATION, block.citation)),
                (tr("Remove bookmark") if is_bookmarked else tr("Bookmark"), Click(Verb.BOOKMARK, block.citation)),
            ]
            groups += [own, list(block.offers)]
        elif entry.message:
            groups.append(
                [*reading.offers(entry.message), (tr("Copy the message"), Click(Verb.COPY, entry.message.text))]
            )
        self.view.offer_menu(position, groups, at)

    def _describe(self) -> None:
        if reading := self.navigator.reading:
            self.header.show_session(reading.transcript.session, reading.folds.all_open)
            self.header.show_progress(*self.navigator.progress())
        self.dock.panel.follow(self.session)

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
