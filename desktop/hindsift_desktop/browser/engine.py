"""QtWebEngine, locked down. Importing this module loads Chromium, so it is imported on first need."""

from collections.abc import Sequence

import shiboken6
from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtNetwork import QNetworkProxy, QNetworkProxyFactory
from PySide6.QtWebEngineCore import (
    QWebEngineDownloadRequest,
    QWebEngineLoadingInfo,
    QWebEngineNewWindowRequest,
    QWebEnginePage,
    QWebEngineProfile,
    QWebEngineSettings,
)
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QWidget

from hindsift.i18n import phrase, tr
from hindsift.settings.store import Settings
from hindsift.web.options import PROXY
from hindsift_desktop.widgets.dialogs import popup_menu

_Attribute = QWebEngineSettings.WebAttribute
_SWITCHES = {
    _Attribute.LocalContentCanAccessFileUrls: False,
    _Attribute.JavascriptCanOpenWindows: False,
    _Attribute.JavascriptCanAccessClipboard: False,
    _Attribute.NavigateOnDropEnabled: False,
    _Attribute.DnsPrefetchEnabled: False,
    _Attribute.HyperlinkAuditingEnabled: False,
    _Attribute.ScreenCaptureEnabled: False,
    _Attribute.ErrorPageEnabled: False,  # the panel explains a failure itself, in the user's language
    _Attribute.FocusOnNavigationEnabled: False,
    _Attribute.WebRTCPublicInterfacesOnly: True,
    _Attribute.PlaybackRequiresUserGesture: True,
}
_WEB_SCHEMES = frozenset({"http", "https", "data", "blob", "about"})
_MENU = {
    QWebEnginePage.WebAction.Copy: phrase("Copy"),
    QWebEnginePage.WebAction.Paste: phrase("Paste"),
    QWebEnginePage.WebAction.CopyLinkToClipboard: phrase("Copy link"),
    QWebEnginePage.WebAction.SelectAll: phrase("Select all"),
}


class _GuardedPage(QWebEnginePage):
    """A page that stays on the web, opens no dialog, picks no file and writes nothing to our log."""

    def acceptNavigationRequest(self, url: QUrl | str, kind: QWebEnginePage.NavigationType, main_frame: bool) -> bool:
        return QUrl(url).scheme() in _WEB_SCHEMES  # a request interceptor is never shown `file:`

    def javaScriptAlert(self, origin: QUrl | str, message: str) -> None:
        pass

    def javaScriptConfirm(self, origin: QUrl | str, message: str) -> bool:
        return False

    def javaScriptPrompt(self, origin: QUrl | str, message: str, default: str) -> tuple[bool, str]:
        return False, ""

    def javaScriptConsoleMessage(
        self, level: QWebEnginePage.JavaScriptConsoleMessageLevel, message: str, line: int, source: str
    ) -> None:
        pass

    def chooseFiles(
        self, mode: QWebEnginePage.FileSelectionMode, chosen: Sequence[str], kinds: Sequence[str]
    ) -> list[str]:
        return []


class WebView(QWebEngineView):
    download_refused = Signal(QUrl)
    failed = Signal(str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._starts_history = False
        self._profile = QWebEngineProfile(parent)  # a profile without a name is off the record
        self._profile.downloadRequested.connect(self._refuse_download)
        settings = self._profile.settings()
        settings.setUnknownUrlSchemePolicy(QWebEngineSettings.UnknownUrlSchemePolicy.DisallowUnknownUrlSchemes)
        for attribute, on in _SWITCHES.items():
            settings.setAttribute(attribute, on)
        page = _GuardedPage(self._profile, self)
        page.permissionRequested.connect(lambda permission: permission.deny())
        page.newWindowRequested.connect(self._open_here)
        page.loadingChanged.connect(self._follow_loading)
        self.setPage(page)
        self.setAcceptDrops(False)
        self.setAccessibleName(tr("Live page"))

    def visit(self, url: str, settings: Settings) -> None:
        """The panel keeps the history of visits; the engine's holds only what was followed from this one."""
        _use_proxy(settings.get(PROXY))
        self._starts_history = True
        self.load(QUrl(url))

    def blank(self) -> None:
        self.load(QUrl("about:blank"))

    def find_text(self, text: str, backward: bool) -> None:
        self.page().findText(text, QWebEnginePage.FindFlag.FindBackward if backward else QWebEnginePage.FindFlag(0))

    def release(self) -> None:
        """A page must go before its profile."""
        profile = self._profile
        shiboken6.delete(self)
        shiboken6.delete(profile)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The standard menu would also save pages and open windows.
        menu = popup_menu(self)
        for kind, label in _MENU.items():
            action = self.pageAction(kind)
            action.setText(tr(label))
            if action.isEnabled():
                menu.addAction(action)
        menu.popup(event.globalPos())

    def _follow_loading(self, load: QWebEngineLoadingInfo) -> None:
        if load.status() == load.LoadStatus.LoadStartedStatus or load.url().scheme() == "about":
            return
        if self._starts_history and load.status() != load.LoadStatus.LoadStoppedStatus:
            self._starts_history = False
            self.history().clear()
        # A site's own 404 or login page is still a page to show.
        answered = load.errorDomain() in (load.ErrorDomain.HttpStatusCodeDomain, load.ErrorDomain.NoErrorDomain)
        if load.status() == load.LoadStatus.LoadFailedStatus and not answered and not load.isDownload():
            self.failed.emit(load.errorString())

    def _refuse_download(self, download: QWebEngineDownloadRequest) -> None:
        download.cancel()
        self.download_refused.emit(download.url())

    def _open_here(self, request: QWebEngineNewWindowRequest) -> None:
        if request.isUserInitiated() and request.requestedUrl().scheme() in ("http", "https"):
            self.load(request.requestedUrl())


def _use_proxy(address: str) -> None:
    """Live pages leave by the same route as searches."""
    if not address:
        QNetworkProxyFactory.setUseSystemConfiguration(True)
        return
    url, kinds = QUrl(address), QNetworkProxy.ProxyType
    kind, port = (kinds.Socks5Proxy, 1080) if url.scheme().startswith("socks") else (kinds.HttpProxy, 80)
    QNetworkProxy.setApplicationProxy(
        QNetworkProxy(kinds.NoProxy) if address == "none" else QNetworkProxy(kind, url.host(), url.port(port))
    )
