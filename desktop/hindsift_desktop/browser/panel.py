"""The browser panel: navigation among pages and briefs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication, QHideEvent, QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.text.urls import is_web_url, page_key, typed_url
from hindsift_desktop.browser.bars import FindBar, ToolBar
from hindsift_desktop.browser.history import BriefVisit, History, PageVisit, Visit
from hindsift_desktop.browser.page_stack import PageStack
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.dialogs import popup_menu

if TYPE_CHECKING:
    from hindsift.research.briefs import Quote
    from hindsift.research.records import Checked

_ZOOMS = (0.67, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5)


class BrowserPanel(QWidget):
    close_requested = Signal()
    citation_requested = Signal(str)
    settings_requested = Signal(str)

    def __init__(self, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._services = services
        self._history = History()
        self._prefers_live = self._typed = False
        self._zoom = _ZOOMS.index(1.0)
        self.setAccessibleName(tr("Browser panel"))
        self.bar, self.find_bar, self.stage = ToolBar(), FindBar(), PageStack(services)
        self.busy = QProgressBar(self.bar, minimum=0, maximum=0)
        self.busy.setAccessibleName(tr("Loading"))
        self.busy.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.bar)
        column.addWidget(self.find_bar)
        column.addWidget(self.stage, 1)
        self._wire_bars()
        self._wire_stage()
        self._show_place()

    @property
    def url(self) -> str:
        visit = self._history.current
        return visit.url if isinstance(visit, PageVisit) else ""

    def open_page(self, url: str, passage: str = "", query: str = "") -> None:
        """Reader opens at `passage`, else at the address's fragment, else at what best matches `query`."""
        self._open(PageVisit(url, live=self._prefers_live and not passage, passage=passage, query=query))

    def open_verdict(self, checked: "Checked") -> None:
        self._open(PageVisit(checked.url, passage=checked.passage, verdict=checked))

    def open_brief(self, urls: Sequence[str], query: str = "") -> None:
        self._open(BriefVisit(list(urls), query))

    def back(self) -> None:
        self._step(-1)

    def forward(self) -> None:
        self._step(1)

    def reload(self) -> None:
        visit = self._history.current
        if self.stage.is_live:
            self.stage.live.reload()
        elif visit:
            if isinstance(visit, BriefVisit):
                visit.brief = None
            self._leave()
            self.stage.present(visit, fresh=True)

    def show_find(self) -> None:
        self.find_bar.offer()

    def zoom_in(self) -> None:
        self._zoom_to(self._zoom + 1)

    def zoom_out(self) -> None:
        self._zoom_to(self._zoom - 1)

    def zoom_reset(self) -> None:
        self._zoom_to(_ZOOMS.index(1.0))

    def focus_address(self) -> None:
        self.bar.address.setFocus()
        self.bar.address.selectAll()

    def open_outside(self) -> None:
        if self.url:
            QDesktopServices.openUrl(QUrl(self.url))

    def shut_down(self) -> None:
        self.stage.live.shut_down()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.find_bar.isVisible():
            self.find_bar.dismiss()
        else:
            self.close_requested.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.isHidden():  # closed, rather than minimised with the window
            self.stage.live.leave()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._resume_live)  # by then, another page may have been asked for

    def _resume_live(self) -> None:
        if self.isVisible() and self.stage.is_live and not self.stage.live.url:
            self._present()

    def _wire_bars(self) -> None:
        bar = self.bar
        bar.back.clicked.connect(self.back)
        bar.forward.clicked.connect(self.forward)
        bar.reload.clicked.connect(self.reload)
        bar.address.returnPressed.connect(self._open_typed)
        bar.reader.clicked.connect(lambda: self._prefer(live=False))
        bar.live.clicked.connect(lambda: self._prefer(live=True))
        bar.more.clicked.connect(self._offer_more)
        bar.close_panel.clicked.connect(self.close_requested)
        self.find_bar.find_requested.connect(self._find)
        self.find_bar.closed.connect(lambda: self._focus_page(after=self.find_bar.box))
        for keys, act in (
            ("Alt+Left", self.back),
            ("Alt+Right", self.forward),
            ("F5", self.reload),
            ("Ctrl+L", self.focus_address),
        ):
            QShortcut(QKeySequence(keys), self, act, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _wire_stage(self) -> None:
        stage = self.stage
        stage.loading.connect(self._show_loading)
        stage.mode_requested.connect(self._set_mode)
        stage.retry_requested.connect(self.reload)
        stage.settings_requested.connect(self.settings_requested)
        stage.read_live.clicked.connect(self._read_live)
        stage.live.moved.connect(self._follow_live)
        stage.reader.brief_requested.connect(lambda: self.open_brief([self.url]))
        stage.reader.citation_requested.connect(self.citation_requested)
        stage.reader.text.link_clicked.connect(self._follow_link)
        stage.brief.link_clicked.connect(self.open_page)
        stage.brief.passage_requested.connect(self._open_quote)
        for text in (stage.reader.text, stage.brief.text):
            text.zoom_requested.connect(lambda notches: self._zoom_to(self._zoom + notches))
        for page in (stage.reader.text, stage.brief.text, stage.live):
            page.found.connect(self.find_bar.show_count)

    def _open(self, visit: Visit) -> None:
        if isinstance(visit, PageVisit) and not is_web_url(visit.url):
            self._services.notice.emit(tr("Only http and https addresses can be opened."))
            return
        self._leave()
        self._history.add(visit)
        self._present()

    def _follow_link(self, url: str) -> None:
        """A link within the page moves in the text that is shown, and Back returns from it."""
        reading = self.stage.reader.reading
        if reading and page_key(url) == page_key(reading.url):
            self._open(PageVisit(url, reading=reading))
        else:
            self.open_page(url)

    def _open_quote(self, quote: "Quote") -> None:
        self._open(PageVisit(quote.url, passage=quote.text, near=quote.start))

    def _open_typed(self) -> None:
        if not self.bar.address.isModified():
            self.reload()
        elif url := typed_url(self.bar.address.text()):
            self.bar.address.setModified(False)
            self.open_page(url)
            self._typed = True
        else:
            self._services.notice.emit(tr("That is not a web address. Type one like docs.python.org."))

    def _leave(self) -> None:
        self.find_bar.dismiss()
        visit = self._history.current
        if isinstance(visit, PageVisit) and self.stage.shows(visit):
            visit.scrolled = self.stage.reader.text.verticalScrollBar().value()

    def _present(self) -> None:
        assert self._history.current
        self.stage.present(self._history.current)
        self._show_place()

    def _can_step(self, step: int) -> bool:
        return self._history.can_step(step) or (self.stage.is_live and self.stage.live.can_step(step))

    def _step(self, step: int) -> None:
        if self.stage.is_live and self.stage.live.can_step(step):
            self.stage.live.step(step)
        elif self._history.can_step(step):
            self._leave()
            self._history.step(step)
            self._present()

    def _prefer(self, live: bool) -> None:
        self._prefers_live = live
        self._set_mode(live)
        self._show_place()

    def _set_mode(self, live: bool) -> None:
        self._prefers_live &= live
        visit = self._history.current
        if isinstance(visit, PageVisit) and visit.live != live:
            self._leave()
            visit.live = live
            self._present()

    def _read_live(self) -> None:
        if isinstance(visit := self._history.current, PageVisit):
            self.stage.read_live_page(visit)

    def _follow_live(self, url: str) -> None:
        if isinstance(visit := self._history.current, PageVisit) and visit.live:
            visit.move_to(url)
            self._show_place()

    def _show_place(self) -> None:
        visit, bar = self._history.current, self.bar
        if not (bar.address.hasFocus() and bar.address.isModified() and self.stage.is_live):
            bar.show_address(self.url)
        bar.back.setEnabled(self._can_step(-1))
        bar.forward.setEnabled(self._can_step(1))
        bar.reload.setEnabled(visit is not None)
        bar.show_mode(self.stage.is_live if visit else self._prefers_live)
        bar.live.setEnabled(not isinstance(visit, BriefVisit))

    def _show_loading(self, loading: bool) -> None:
        self.busy.setGeometry(0, self.bar.height() - 3, self.bar.width(), 4)
        self.busy.setVisible(loading)
        if self._typed and not loading:  # the keyboard moves on from a typed address to its page
            self._typed = False
            if not self.bar.address.isModified():
                self._focus_page(after=self.bar.address)
        self.bar.back.setEnabled(self._can_step(-1))
        self.bar.forward.setEnabled(self._can_step(1))

    def _find(self, text: str, step: int) -> None:
        if page := self.stage.page:
            page.find_text(text, step)

    def _focus_page(self, after: QWidget) -> None:
        if after.hasFocus() and (page := self.stage.page):
            page.setFocus()

    def _zoom_to(self, level: int) -> None:
        self._zoom = max(0, min(level, len(_ZOOMS) - 1))
        self.stage.set_zoom(_ZOOMS[self._zoom])

    def _offer_more(self) -> None:
        menu = popup_menu(self)
        menu.addAction(tr("Open in my browser"), self.open_outside).setEnabled(bool(self.url))
        menu.addAction(tr("Copy link"), lambda: QGuiApplication.clipboard().setText(self.url)).setEnabled(
            bool(self.url)
        )
        menu.addAction(tr("Find on this page"), self.show_find)
        menu.addSeparator()
        menu.addAction(tr("Zoom in"), self.zoom_in)
        menu.addAction(tr("Zoom out"), self.zoom_out)
        menu.addAction(tr("Actual size"), self.zoom_reset)
        menu.popup(
            self.bar.more.mapToGlobal(QPoint(self.bar.more.width() - menu.sizeHint().width(), self.bar.more.height()))
        )
