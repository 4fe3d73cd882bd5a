"""Shows one visit: fetches what it needs, and explains when that fails."""

import asyncio
from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.system.threads import off_loop
from hindsift.text.urls import site_of
from hindsift.web.errors import FetchError
from hindsift_desktop.browser.brief import BriefView
from hindsift_desktop.browser.history import BriefVisit, PageVisit, Visit
from hindsift_desktop.browser.live import LiveView
from hindsift_desktop.browser.reader import ReaderView
from hindsift_desktop.browser.text_view import TextView
from hindsift_desktop.checks.card import VerdictCard
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.empty import EmptyState, Offer
from hindsift_desktop.widgets.styled import button, styled

_GRACE_SECONDS = 0.15
_GOOD_MATCH = 0.6  # of a query, for a result to open at a passage
_FIRST_SCREEN = 600  # characters


class PageStack(QStackedWidget):
    loading = Signal(bool)
    mode_requested = Signal(bool)
    retry_requested = Signal()
    settings_requested = Signal(str)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._fetching = Latest(services, self)
        self._saying: asyncio.TimerHandle | None = None
        self.message = EmptyState()
        self.failed_verdict = VerdictCard()
        self.reader = ReaderView(services)
        self.brief = BriefView(services)
        self.live = LiveView(services)
        self.read_live = button(tr("Read this page"), "link")
        self.save_live = button(tr("Save this page"), "link", self._save_live)
        self.live.loading.connect(self._show_live_loading)
        self.live.reader_requested.connect(lambda: self.mode_requested.emit(False))

        self._message_page, self._live_page = QWidget(), QWidget()
        column = QVBoxLayout(self._message_page)
        column.setContentsMargins(12, 8, 12, 8)
        column.addWidget(self.message, 1)
        column.addWidget(self.failed_verdict)
        bar = styled(QFrame(), "bar")
        note = QHBoxLayout(bar)
        note.setContentsMargins(14, 5, 10, 5)
        note.setSpacing(8)
        note.addWidget(ElidedLabel(tr("Private, and saved only if you ask"), "caption"), 1)
        note.addWidget(self.read_live)
        note.addWidget(self.save_live)
        column = QVBoxLayout(self._live_page)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(self.live, 1)
        for page in (self._message_page, self.reader, self.brief, self._live_page):
            self.addWidget(page)
        self._say("globe", tr("No page is open"), tr("Click a result or a link, or type an address above."))

    @property
    def is_live(self) -> bool:
        return self.currentWidget() is self._live_page

    @property
    def page(self) -> TextView | LiveView | None:
        """What finding and the keyboard apply to."""
        pages: dict[QWidget | None, TextView | LiveView] = {
            self.reader: self.reader.text,
            self.brief: self.brief.text,
            self._live_page: self.live,
        }
        return pages.get(self.currentWidget())

    def shows(self, visit: PageVisit) -> bool:
        return self.currentWidget() is self.reader and self.reader.reading is visit.reading

    def present(self, visit: Visit, fresh: bool = False) -> None:
        self.stop()
        if self.is_live:
            self._say("file", "")
        if isinstance(visit, BriefVisit):
            self._present_brief(visit)
        elif visit.live:
            self.setCurrentWidget(self._live_page)
            self.live.open(visit.url)
        elif visit.reading and not fresh:
            self._show_reading(visit)
        else:
            self._wait(tr("Reading {site}…", site=site_of(visit.url)), lambda: self._read(visit, fresh))

    def read_live_page(self, visit: PageVisit) -> None:
        if self.live.showing_page:
            self._fetching.start(self._read_live(visit))

    def stop(self) -> None:
        self._fetching.cancel()
        if self._saying:  # the task takes its cancellation later, by when the next page may be showing
            self._saying.cancel()
        self.live.leave()
        self.loading.emit(False)

    def set_zoom(self, zoom: float) -> None:
        for page in (self.reader.text, self.brief.text, self.live):
            page.set_zoom(zoom)

    def _wait(self, title: str, work: Callable[[], Awaitable[None]]) -> None:
        async def wait() -> None:
            # What is already at hand replaces the last page without a flash of this message.
            grace = _GRACE_SECONDS if isinstance(self.page, TextView) and self.isVisible() else 0
            saying = self._saying = asyncio.get_running_loop().call_later(grace, self._say, "file", title)
            try:
                await work()
            except Exception:
                self._say("warning", tr("Something went wrong"), "", (tr("Try again"), self.retry_requested.emit))
                self.loading.emit(False)
                raise
            finally:
                saying.cancel()
            self.loading.emit(False)

        self.loading.emit(True)
        self._fetching.start(wait())

    async def _read(self, visit: PageVisit, fresh: bool) -> None:
        try:
            visit.reading = await (await self._services.research()).read(visit.url, fresh=fresh)
        except HindsiftError as error:
            self._explain(visit, error)
        else:
            await off_loop(_place_visit, visit)
            self._show_reading(visit)

    async def _read_live(self, visit: PageVisit) -> None:
        visit.reading = await (await self._services.research()).read(self.live.url, html=await self.live.html())
        self.mode_requested.emit(False)

    def _save_live(self) -> None:
        async def save() -> None:
            reading = await (await self._services.research()).read(self.live.url, html=await self.live.html())
            unsaved = tr("Private mode is on, so nothing was saved.")
            self._services.notice.emit(tr("The page’s text was saved.") if reading.saved else unsaved)

        if self.live.showing_page:
            self._fetching.start(save())

    def _show_live_loading(self, loading: bool) -> None:
        if self.is_live:
            self.loading.emit(loading)

    def _show_reading(self, visit: PageVisit) -> None:
        assert visit.reading
        self.setCurrentWidget(self.reader)
        self.reader.show_reading(visit.reading)
        self.reader.point_at(visit.passage, visit.near, visit.verdict)
        if visit.scrolled is not None:
            self.reader.text.scroll_to(visit.scrolled)
        elif not visit.passage:
            self.reader.text.scroll_to(0)
            if cited := visit.reading.article.span_of(visit.url):
                self.reader.go_to(cited[0])

    def _explain(self, visit: PageVisit, error: HindsiftError) -> None:
        from hindsift.research.articles import UnreadableError

        live: Offer = (tr("Open Live"), lambda: self.mode_requested.emit(True))
        retry: Offer = (tr("Try again"), self.retry_requested.emit)
        if isinstance(error, UnreadableError) or (isinstance(error, FetchError) and error.try_live):
            advice = tr("Once it shows in Live, choose “Read this page”.")
            self._say("globe", tr("This page needs a browser"), f"{error.message}\n\n{advice}", live, retry)
        elif isinstance(error, FetchError) and error.kind == "refused":
            allow: Offer = (tr("Allow a host"), lambda: self.settings_requested.emit("network"))
            self._say("shield", tr("This address is private"), error.message, allow, retry)
        else:
            self._say("warning", tr("Cannot read this page"), error.message, retry, live)
        self.failed_verdict.show_verdict(visit.verdict)

    def _present_brief(self, visit: BriefVisit) -> None:
        if visit.brief:
            self.setCurrentWidget(self.brief)
            self.brief.show_brief(visit.brief)
            return
        count = len(visit.urls)
        title = tr("Reading the page…") if count == 1 else tr("Reading {count} pages…", count=count)
        self._wait(title, lambda: self._compose(visit))

    async def _compose(self, visit: BriefVisit) -> None:
        try:
            visit.brief = await (await self._services.research()).brief(visit.urls, visit.query)
        except HindsiftError as error:
            self._say("warning", tr("There is no brief"), error.message, (tr("Try again"), self.retry_requested.emit))
        else:
            self._present_brief(visit)

    def _say(self, icon: str, title: str, text: str = "", *offers: Offer) -> None:
        self.message.show_message(icon, title, text, offers)
        self.failed_verdict.show_verdict(None)
        self.setCurrentWidget(self._message_page)


def _place_visit(visit: PageVisit) -> None:
    """A result opens at the passage that matches its query, unless its address names a part or that is the start."""
    from hindsift.research.passages import find_passages

    assert visit.reading
    article = visit.reading.article
    if cited := article.span_of(visit.url):
        visit.near = visit.near or cited[0]
    elif visit.query and not visit.passage:
        [best] = find_passages(visit.query, [article], 1)
        if best.match >= _GOOD_MATCH and best.start > _FIRST_SCREEN:
            visit.passage, visit.near = best.text, best.start
