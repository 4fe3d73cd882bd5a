"""The sidebar: a search box, its filters and the sessions found."""

import asyncio
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from hindsift import models
from hindsift.errors import Cancelled, HindsiftError
from hindsift.i18n import tr
from hindsift.models.options import USE_MODELS
from hindsift.sessions.find import Hit, Hits, Query, Sort
from hindsift.sessions.records import Session
from hindsift.settings.window import MARK_TERMS, OPEN_AT_MATCH
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.sidebar.filter_bar import FilterBar
from hindsift_desktop.sidebar.hit_list import HitList
from hindsift_desktop.sidebar.kind_switch import KindSwitch
from hindsift_desktop.sidebar.searching import PAGE, SidebarQuery, search
from hindsift_desktop.transcript.landing import Destination
from hindsift_desktop.widgets.chips import ChoiceChip
from hindsift_desktop.widgets.empty import EmptyState, Offer
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import label, styled

if TYPE_CHECKING:
    from hindsift_desktop.web_search.models_offer import ModelsOffer

_MARGIN = 12
_TYPING_PAUSE_SECONDS = 0.06  # between quick keystrokes the models are not started
_OFFER_DELAY_MS = 1500  # a half-typed word finds nothing either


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
        self._refining, self._listing_projects = Latest(services, self), Latest(services, self)
        self._marking = Query("")  # what the shown hits matched
        self.offer: ModelsOffer | None = None
        self._open: Session | None = None
        self._tools = self._stale = self._open_when_listed = self._has_meaning = False
        self.shown: SidebarQuery | None = None

        keys = QKeySequence("Ctrl+K").toString(QKeySequence.SequenceFormat.NativeText).replace("+", " ")
        self.box, self.filters = SearchBox(tr("Search sessions"), keys), FilterBar()
        self.kinds, self.notes = KindSwitch(), label(look="caption", wrap=True)
        orders = [(tr("Best match"), "relevance"), (tr("Most matches"), "matches"), (tr("Newest"), "date")]
        self.sort = ChoiceChip(tr("Order"), orders, quiet=True)
        self.list, self.empty = HitList(), EmptyState(narrow=True)
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._offering = QTimer(self, singleShot=True, interval=_OFFER_DELAY_MS)
        self._arrange()

        self.box.query_changed.connect(self._ask_anew)
        self.box.submitted.connect(self._open_best)
        self.box.down_pressed.connect(self._enter_list)
        self.box.escaped.connect(self.box.clear)
        self.filters.changed.connect(self.search)
        self.kinds.changed.connect(self.search)
        self._offering.timeout.connect(self._offer_models)
        self.listed.connect(self._follow_projects, Qt.ConnectionType.SingleShotConnection)
        services.library_changed.connect(self._follow_projects)
        self.sort.chosen.connect(self.search)
        self.sort.chosen.connect(self._fit_options)
        self.list.chosen.connect(self._choose)
        self.list.entered_by_key.connect(self._read)
        self.list.end_approached.connect(self._next_page)
        self.list.left_upwards.connect(self.box.setFocus)
        self.list.typed.connect(self._type)
        self._slow.timeout.connect(lambda: self._note([tr("Searching…")]))
        services.library_changed.connect(self.refresh)
        services.setting_changed.connect(self.refresh)

    def _arrange(self) -> None:
        self._options = QWidget()
        self._options_line = QBoxLayout(QBoxLayout.Direction.LeftToRight, self._options)
        self._options_line.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self._options_line.setContentsMargins(0, 0, 0, 0)
        self._options_line.setSpacing(0)
        self._options_line.addWidget(self.kinds, 1)
        self._options_line.addWidget(self.sort)
        self._options.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._options.hide()
        top = QVBoxLayout()
        top.setContentsMargins(_MARGIN, _MARGIN, _MARGIN, 2)
        top.setSpacing(8)
        top.addWidget(self.box)
        top.addWidget(self.filters)
        top.addWidget(self._options)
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
        self._bottom = QVBoxLayout()
        self._bottom.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        column.addLayout(self._bottom)

    @property
    def searching(self) -> bool:
        return self._searching.running

    @property
    def refining(self) -> bool:
        """Whether matches by meaning are still to come."""
        return self._refining.running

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
            self.kinds.value,
            self._tools,
            self._open.cwd if self._open else None,
        )
        self._paging.cancel()
        self._refining.cancel()
        self._offering.stop()
        self._slow.start()
        self._searching.start(self._search(request, PAGE, in_place=False))

    def refresh(self) -> None:
        """The same search again, without moving the list. All tool output is too slow to read on every change."""
        self._stale = self.searching or self.refining
        if self.shown and not self.shown.tools and not self._stale:
            self._paging.cancel()
            self._searching.start(self._search(self.shown, max(PAGE, len(self.list.rows.hits)), in_place=True))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_options()
        super().resizeEvent(event)

    def _fit_options(self) -> None:
        fits = self.kinds.sizeHint().width() + self.sort.sizeHint().width() <= self.width() - 2 * _MARGIN
        self._options_line.setDirection(QBoxLayout.Direction.LeftToRight if fits else QBoxLayout.Direction.TopToBottom)

    async def _search(self, request: SidebarQuery, limit: int, in_place: bool) -> None:
        """By words. Meaning follows, unless the list already has it and must keep it."""
        show, meaning = partial(self._show, request), in_place and self._has_meaning
        try:
            hits = await search(self._services.library, request, limit, 0, meaning, None if in_place else show)
        except Cancelled:
            raise
        except HindsiftError as error:
            self._slow.stop()
            self.shown = request
            self.list.clear_hits()
            self._note(())
            self._explain("warning", tr("Cannot search"), error.message, [(tr("Try again"), self.search)])
        else:
            self._has_meaning = meaning
            show(hits, in_place or self.shown is request)
            if hits.meaning_could_help and not meaning:
                self._refining.start(self._refine(request, limit, hits))
        self.listed.emit()
        if self._open_when_listed:
            self._open_when_listed = False
            self.list.choose_row(0)
        if self._stale:
            QTimer.singleShot(0, self, self.refresh)

    async def _refine(self, request: SidebarQuery, limit: int, by_words: Hits) -> None:
        """Once typing pauses, merge in what the models find. Without them, offer them if nothing is sure."""
        settings = self._services.settings
        if not (settings.get(USE_MODELS) and models.installed(settings, search_only=True)):
            if all(hit.weak for hit in by_words):
                self._offering.start()
        else:
            await self._merge_meaning(request, limit, by_words)
        if self._stale:
            QTimer.singleShot(0, self, self.refresh)

    async def _merge_meaning(self, request: SidebarQuery, limit: int, by_words: Hits) -> None:
        if not by_words:
            self._stack.setCurrentWidget(self.list)  # it is too early to say that nothing was found
            self._slow.start()
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        hits = await search(self._services.library, request, limit, meaning=True)
        self._has_meaning = True
        self._show(request, hits, in_place=True)
        self.listed.emit()

    def _show(self, request: SidebarQuery, hits: Hits, in_place: bool = False) -> None:
        if not hits and not hits.final:
            return
        self._slow.stop()
        self.shown, self._marking = request, hits.query
        self.list.delegate.marks_terms = self._services.settings.get(MARK_TERMS)
        self.list.delegate.counts_matches = request.sort == "matches"
        self._options.setVisible(hits.query.has_words)
        self.list.show_hits(hits, in_place)
        self.follow(self._open)
        self._note(hits.notes if hits.final else (tr("Searching…"),))
        if hits:
            self._stack.setCurrentWidget(self.list)
        else:
            self._explain_nothing(request, hits.query.has_words)

    def _note(self, notes: Sequence[str]) -> None:
        self.notes.setText("\n".join(notes))
        self.notes.setVisible(bool(notes))

    def _explain_nothing(self, request: SidebarQuery, has_words: bool) -> None:
        offers: list[Offer] = [(tr("Clear the filters"), self.filters.clear)] if self.filters.narrowing else []
        if has_words:
            if request.within != "everything":
                offers.append((tr("Search everything"), self.kinds.buttons["everything"].click))
            elif not request.tools:
                offers.append((tr("Search all tool output"), self._search_tools))
            offers.append((tr("Search the web"), partial(self.web_search_requested.emit, request.text)))
            self._explain("search", tr("Nothing found"), tr("Try other words, or a part of one."), offers)
        elif offers or request.text.strip():
            self._explain("search", tr("Nothing found"), tr("No session passes these filters."), offers)
        else:
            self._explain("chat", tr("No sessions yet"), tr("They appear here as Hindsift reads them."), [])

    def _offer_models(self) -> None:
        from hindsift_desktop.web_search.models_offer import ModelsOffer

        if not self.offer:
            self.offer = ModelsOffer(self._services, tr("Find sessions by meaning too"), narrow=True)
            self._bottom.addWidget(self.offer)
            self._bottom.addSpacing(_MARGIN // 2)
            self.offer.make_once()

    def _follow_projects(self) -> None:
        self._listing_projects.start(self._list_projects())

    async def _list_projects(self) -> None:
        self.filters.project.offer(await off_loop(self._services.library.projects))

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
            tr("There is a lot of it, so this takes longer."),
            [(tr("Stop"), self._ask_anew)],
        )
        self.search()

    def _next_page(self) -> None:
        if self.shown and not self.searching and not self._paging.running:
            self._paging.start(self._page(self.shown))

    async def _page(self, request: SidebarQuery) -> None:
        hits = await search(self._services.library, request, PAGE, len(self.list.rows.hits), self._has_meaning)
        self.list.add_hits(hits)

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
        has_match = bool(hit.marks or hit.similar or (hit.matches and self._marking.text.strip()))
        at_match = has_match and hit.found_in != "note" and self._services.settings.get(OPEN_AT_MATCH)
        session, query = f"{hit.source}:{hit.session_id}", self._marking.for_text(hit.snippet)
        self.open_requested.emit(Destination(session, hit.citation if at_match else "", query, hit.snippet))

    def _read(self, hit: Hit) -> None:
        self._choose(hit)
        self.reading_requested.emit()
