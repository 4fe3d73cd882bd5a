"""The page as its site serves it, in a web engine that starts on first need."""

import asyncio
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.browser.probe import allow_root, web_engine_works
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.widgets.dialogs import PromptDialog, ask
from hindsift_desktop.widgets.empty import EmptyState, Offer

if TYPE_CHECKING:
    from hindsift_desktop.browser.engine import WebView


class _RepaintWhenExposed(QObject):
    """QT-WORKAROUND (seen in 6.12 on X11 without a compositor): once a native child draws through the GPU, its raster
    window no longer restores the parts that a closed menu or dialog uncovers, unless they are painted anew.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        window.windowHandle().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose:
            self._window.update()
        return False


class LiveView(QStackedWidget):
    moved = Signal(str)
    loading = Signal(bool)
    found = Signal(int, int)
    reader_requested = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._starting = Latest(services, self)
        self._usable: bool | None = None
        self._zoom = 1.0
        self.url = ""
        self.view: WebView | None = None
        self.message = EmptyState()
        self._host = QWidget()
        QVBoxLayout(self._host).setContentsMargins(0, 0, 0, 0)
        self.addWidget(self.message)
        self.addWidget(self._host)

    @property
    def showing_page(self) -> bool:
        return self.currentWidget() is self._host

    def open(self, url: str) -> None:
        self.url = url
        if self.view:
            self.setCurrentWidget(self._host)
            self.view.visit(url, self._services.settings)
        else:
            self._say("globe", tr("Starting the web engine…"))
            self.loading.emit(True)
            self._starting.start(self._start())

    def leave(self) -> None:
        """Stop the page, so that nothing of it runs or plays unseen."""
        self._starting.cancel()
        if self.view and self.url:
            self.view.blank()
        self.url = ""

    def reload(self) -> None:
        if self.view and self.showing_page:
            self.view.reload()
        else:
            self.open(self.url)

    def can_step(self, step: int) -> bool:
        if self.view is None:
            return False
        return self.view.history().canGoBack() if step < 0 else self.view.history().canGoForward()

    def step(self, step: int) -> None:
        assert self.view
        self.setCurrentWidget(self._host)
        (self.view.back if step < 0 else self.view.forward)()

    def find_text(self, text: str, step: int) -> None:
        if self.view:
            self.view.find_text(text, backward=step < 0)

    def set_zoom(self, zoom: float) -> None:
        self._zoom = zoom
        if self.view:
            self.view.setZoomFactor(zoom)

    async def html(self) -> str:
        """The page as it stands, after its scripts have run."""
        assert self.view
        source: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.view.page().toHtml(lambda html: None if source.done() else source.set_result(html))
        return await source

    def shut_down(self) -> None:
        self._starting.cancel()
        if self.view:
            self.view.release()
            self.view = None

    async def _start(self) -> None:
        if self._usable is None:
            self._usable = await web_engine_works(self._services.settings.home)
        if self._usable:
            try:
                self._build()
            except ImportError:  # a system library was removed after the engine had worked
                self._usable = False
        if self._usable:
            self.open(self.url)
            return
        self.loading.emit(False)
        self._open_outside()
        self._say(
            "external",
            tr("Opened in your browser"),
            tr("The web engine cannot start on this computer; `hindsift doctor` says why. Reader still works here."),
            (tr("Open in Reader"), self.reader_requested.emit),
        )

    def _build(self) -> None:
        allow_root()
        from hindsift_desktop.browser.engine import WebView

        # In a native child, the view's graphics do not make Qt recreate the whole window, which would flicker.
        self._host.setAttribute(Qt.WidgetAttribute.WA_DontCreateNativeAncestors)
        self._host.setAttribute(Qt.WidgetAttribute.WA_NativeWindow)
        _RepaintWhenExposed(self.window())
        self.view = view = WebView(self._host)
        view.urlChanged.connect(self._follow)
        view.loadStarted.connect(lambda: self.loading.emit(True))
        view.loadFinished.connect(self._finish)
        view.failed.connect(self._explain_failure)
        view.renderProcessTerminated.connect(self._offer_reload)
        view.download_refused.connect(self._offer_download)
        view.page().findTextFinished.connect(lambda hit: self.found.emit(hit.activeMatch(), hit.numberOfMatches()))
        layout = self._host.layout()
        assert layout
        layout.addWidget(view)
        self.setFocusProxy(view)

    def _follow(self, url: QUrl) -> None:
        if self.url and url.scheme() in ("http", "https"):
            self.url = url.toString(QUrl.ComponentFormattingOption.FullyEncoded)
            self.moved.emit(self.url)

    def _finish(self) -> None:
        self.set_zoom(self._zoom)  # Chromium keeps a zoom for each site
        self.loading.emit(False)

    def _explain_failure(self, reason: str) -> None:
        self._say(
            "warning",
            tr("This page did not load"),
            tr("Check the address and your connection. The web engine reports: {reason}", reason=reason),
            (tr("Try again"), self.reload),
            (tr("Open in my browser"), self._open_outside),
        )

    def _offer_reload(self) -> None:
        self.loading.emit(False)
        self._say(
            "warning",
            tr("This page crashed"),
            tr("Nothing else in Hindsift was affected."),
            (tr("Reload"), self.reload),
            (tr("Open in Reader"), self.reader_requested.emit),
        )

    def _offer_download(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https") and not self.findChild(PromptDialog):
            text = tr("Hindsift downloads no files. Your browser can fetch it from {host}.", host=url.host())
            ask(self, tr("This link is a file"), text, tr("Open in my browser"), lambda: QDesktopServices.openUrl(url))

    def _open_outside(self) -> None:
        QDesktopServices.openUrl(QUrl(self.url))

    def _say(self, icon: str, title: str, text: str = "", *offers: Offer) -> None:
        self.message.show_message(icon, title, text, offers)
        self.setCurrentWidget(self.message)
