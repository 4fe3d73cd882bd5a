"""The sidebar: a search box, its filters and the sessions found."""

from functools import partial
from typing import cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QVBoxLayout

from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.sessions.find import Hit, Hits, Sort
from hindsift.sessions.records import Session
from hindsift.settings.window import MARK_TERMS, OPEN_AT_MATCH
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.session_labels import count_of_sessions
from hindsift_desktop.sidebar.filter_bar import FilterBar
from hindsift_desktop.sidebar.hit_list import HitList
from hindsift_desktop.sidebar.searching import PAGE, SidebarQuery, search
from hindsift_desktop.transcript.landing import Destination
from hindsift_desktop.widgets.chips import ChoiceChip
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.empty import EmptyState, Offer
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import label, styled
from hindsift_desktop.widgets.time_labels import number


class Sidebar(QFrame):
    open_requested = Signal(object)  # a Destination
    reading_requested = Signal()  # the keyboard should move on to the transcript
    web_search_requested = Signal(str)
    listed = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        styled(self, "side")
        self.setMinimumWidth(240)
        self._services = services
        self._searching, self._paging = Latest(services, self), Latest(services, self)
        self._open: Session | None = None
        self._tools = self._stale = self._open_when_listed = False
        self.shown: SidebarQuery | None = None

        keys = QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText).replace("+", " ")
        self.box, self.filters = SearchBox(tr("Search sessions"), keys), FilterBar()
        self.count, self.notes = ElidedLabel(look="caption"), label(look="caption", wrap=True)
        self.sort = ChoiceChip(tr("Order"), [(tr("Best match"), "relevance"), (tr("Newest"), "date")], quiet=True)
        self.list, self.empty = HitList(), EmptyState(narrow=True)
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._arrange()

        self.box.query_changed.connect(self._ask_anew)
        self.box.submitted.connect(self._open_best)
        self.box.down_pressed.connect(self._enter_list)
        self.box.escaped.connect(self.box.clear)
        self.filters.changed.connect(self.search)
        self.sort.chosen.connect(self.search)
        self.list.chosen.connect(self._choose)
        self.list.entered_by_key.connect(self._read)
        self.list.end_approached.connect(self._next_page)
        self.list.left_upwards.connect(self.box.setFocus)
        self.list.typed.connect(self._type)
        self._slow.timeout.connect(lambda: self.count.setText(tr("Searching…")))
        services.library_changed.connect(self.refresh)
        services.setting_changed.connect(self.refresh)

    def _arrange(self) -> None:
        line = QHBoxLayout()
        line.addSpacing(6)
        self.count.setFixedHeight(24)
        line.addWidget(self.count, 1)
        line.addWidget(self.sort)
        top = QVBoxLayout()
        top.setContentsMargins(12, 12, 12, 2)
        top.setSpacing(8)
        top.addWidget(self.box)
        top.addWidget(self.filters)
        top.addLayout(line)
        top.addWidget(self.notes)
        self.notes.setContentsMargins(6, 0, 6, 4)
        self.notes.hide()
        self._stack = QStackedWidget()
        self._stack.addWidget(self.list)
        self._stack.addWidget(self.empty)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(top)
        column.addWidget(self._stack, 1)

    @property
    def searching(self) -> bool:
        return self._searching.running

    def focus_box(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def follow(self, session: Session | None) -> None:
        """The open session: its row is marked, and its project wins ties in the next search."""
        self._open = session
        self.list.highlight(session.number if session else None)

    def search(self) -> None:
        request = SidebarQuery(
            self.box.text(),
            self.filters.filters(),
            cast(Sort, self.sort.value),
            self.filters.subagents.isChecked(),
            self._tools,
            self._open.cwd if self._open else None,
        )
        self._paging.cancel()
        self._slow.start()
        self._searching.start(self._search(request, PAGE, in_place=False))

    def refresh(self) -> None:
        """The same search again, without moving the list. Tool output is too slow to read on every change."""
        self._stale = self.searching
        if self.shown and not self.shown.tools and not self._stale:
            self._paging.cancel()
            self._searching.start(self._search(self.shown, max(PAGE, len(self.list.rows.hits)), in_place=True))

    async def _search(self, request: SidebarQuery, limit: int, in_place: bool) -> None:
        show = partial(self._show, request)
        try:
            hits = await search(self._services.library, request, limit, on_partial=None if in_place else show)
            show(hits, in_place or self.shown is request)
        except Cancelled:
            raise
        except HindsiftError as error:
            self._slow.stop()
            self.shown = request
            self.list.rows.show([], more=False)
            self.count.clear()
            self._explain("warning", tr("Cannot search"), error.message, [(tr("Try again"), self.search)])
        self.listed.emit()
        if self._open_when_listed:
            self._open_when_listed = False
            self.list.choose_row(0)
        if self._stale:
            QTimer.singleShot(0, self, self.refresh)

    def _show(self, request: SidebarQuery, hits: Hits, in_place: bool = False) -> None:
        if not hits and not hits.final:
            return
        self._slow.stop()
        scrolled = self.list.verticalScrollBar().value()
        self.shown = request
        self.list.delegate.marks_terms = self._services.settings.get(MARK_TERMS)
        self.list.rows.show(hits, hits.more and hits.final)
        self.list.doItemsLayout()  # left until the list paints, it would have it painted twice
        self.follow(self._open)
        self.list.verticalScrollBar().setValue(scrolled if in_place else 0)
        self.notes.setText("\n".join(hits.notes))
        self.notes.setVisible(bool(hits.notes))
        self.sort.setVisible(bool(hits and hits.query.terms))
        self._count(hits.final)
        if hits:
            self._stack.setCurrentWidget(self.list)
        else:
            self._explain_nothing(request, bool(hits.query.terms))

    def _count(self, final: bool = True) -> None:
        found = len(self.list.rows.hits)
        text: str
        if not final:
            text = tr("Searching…")
        elif not found or (self.shown and not self.shown.text.strip()):
            text = tr("Recent") if found else ""
        elif self.list.rows.more:
            text = tr("More than {count} sessions", count=number(found))
        else:
            text = count_of_sessions(found)
        self.count.setText(text)

    def _explain_nothing(self, request: SidebarQuery, has_terms: bool) -> None:
        offers: list[Offer] = [(tr("Clear the filters"), self.filters.clear)] if self.filters.narrowing else []
        if has_terms:
            if not request.tools:
                offers.append((tr("Search commands and tool output"), self._search_tools))
            offers.append((tr("Search the web"), partial(self.web_search_requested.emit, request.text)))
            text = tr("Every word must appear somewhere in a session. Try fewer, or a part of one.")
            self._explain("search", tr("Nothing found"), text, offers)
        elif offers or request.text.strip():
            self._explain("search", tr("Nothing found"), tr("No session passes these filters."), offers)
        else:
            self._explain("chat", tr("No sessions yet"), tr("They appear here as Hindsift reads them."), [])

    def _explain(self, icon: str, title: str, text: str, offers: list[Offer]) -> None:
        self.empty.show_message(icon, title, text, offers)
        self._stack.setCurrentWidget(self.empty)

    def _ask_anew(self) -> None:
        self._tools = self._open_when_listed = False
        self.search()

    def _search_tools(self) -> None:
        self._tools = True
        self._explain(
            "terminal",
            tr("Reading tool output…"),
            tr("It is in the agents' own files, so this takes longer."),
            [(tr("Stop"), self._ask_anew)],
        )
        self.search()

    def _next_page(self) -> None:
        if self.shown and not self.searching and not self._paging.running:
            self._paging.start(self._page(self.shown))

    async def _page(self, request: SidebarQuery) -> None:
        hits = await search(self._services.library, request, PAGE, offset=len(self.list.rows.hits))
        self.list.rows.extend(hits, hits.more)
        self._count()

    def _open_best(self) -> None:
        self._open_when_listed = self.searching
        if not self.searching:
            self.list.choose_row(0)

    def _enter_list(self) -> None:
        if self.list.rows.hits:
            self.list.choose_row(0)
            self.list.setFocus()
        elif self.empty.buttons:
            self.empty.buttons[0].setFocus()

    def _type(self, text: str) -> None:
        self.box.setFocus()
        self.box.end(False)
        self.box.insert(text)

    def _choose(self, hit: Hit) -> None:
        text = self.shown.text if self.shown else ""
        at_match = bool(text.strip() and hit.matches) and self._services.settings.get(OPEN_AT_MATCH)
        session = f"{hit.source}:{hit.session_id}"
        self.open_requested.emit(Destination(session, hit.citation if at_match else "", text, hit.snippet))

    def _read(self, hit: Hit) -> None:
        self._choose(hit)
        self.reading_requested.emit()
