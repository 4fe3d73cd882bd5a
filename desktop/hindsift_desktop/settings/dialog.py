"""The dialog: a list of pages, each made when it is first shown."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QStackedWidget, QWidget

from hindsift.i18n import phrase, tr
from hindsift_desktop.services import Services
from hindsift_desktop.settings.agents import AgentsPage
from hindsift_desktop.settings.index import IndexPage
from hindsift_desktop.settings.providers import ProvidersPage
from hindsift_desktop.settings.research import ResearchPage
from hindsift_desktop.settings.sources import SourcesPage
from hindsift_desktop.theme.icons import icon
from hindsift_desktop.web_search.request_log import RequestLogDialog
from hindsift_desktop.widgets.form import FormPage, FormRow, order_tabs
from hindsift_desktop.widgets.styled import button, styled
from hindsift_desktop.widgets.toast import Toast

_ROW_HEIGHT = 34


def _general_page(services: Services) -> FormPage:
    page = FormPage(services, tr("General"), tr("Changes apply at once."))
    page.add_declared("general")
    return page


def _network_page(services: Services) -> FormPage:
    page = FormPage(services, tr("Network"), tr("Hindsift makes no request that you did not cause."))
    show = button(tr("Open"), on_click=lambda: RequestLogDialog(services, page).show())
    page.section().add(FormRow(tr("Request log"), tr("Which query went to which provider, and what came of it."), show))
    page.add_declared("network")
    return page


PAGES: dict[str, tuple[str, str, Callable[[Services], FormPage]]] = {
    "general": (phrase("General"), "settings", _general_page),
    "sources": (phrase("Sources"), "folder", SourcesPage),
    "index": (phrase("Index"), "list", IndexPage),
    "providers": (phrase("Providers"), "search", ProvidersPage),
    "network": (phrase("Network"), "globe", _network_page),
    "research": (phrase("Research"), "sparkle", ResearchPage),
    "agents": (phrase("Agents"), "terminal", AgentsPage),
}


class SettingsDialog(QDialog):
    def __init__(self, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._services = services
        self.pages: dict[str, FormPage] = {}
        self.setObjectName("settings")
        self.setWindowTitle(tr("Settings"))
        self.setMinimumSize(740, 440)
        self.resize(880, min(680, self.screen().availableGeometry().height() - 60))
        self.names = styled(QListWidget(), "navigation")
        self.names.setAccessibleName(tr("Pages of settings"))
        self.names.setFixedWidth(176)
        self.names.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.names.addItems([tr(title) for title, _, _ in PAGES.values()])
        for place in range(len(PAGES)):  # rows that are measured before the style sheet reaches them would overlap
            self.names.item(place).setSizeHint(QSize(0, _ROW_HEIGHT))
        self.names.currentRowChanged.connect(self._turn_to)
        self._stack = QStackedWidget()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(0)
        row.addWidget(self.names)
        row.addWidget(self._stack, 1)
        self._toast = Toast(self)
        services.notice.connect(self._announce)
        services.theme.changed.connect(self._tint_icons)
        self._tint_icons()

    def show_page(self, name: str = "") -> None:
        self.names.setFocus()
        self.names.setCurrentRow(list(PAGES).index(name) if name else max(0, self.names.currentRow()))
        self.show()
        self.raise_()
        self.activateWindow()

    def done(self, result: int) -> None:
        self.names.setFocus()  # a field that is still being edited saves as it loses the focus
        super().done(result)

    def _turn_to(self, row: int) -> None:
        name = list(PAGES)[row]
        if name not in self.pages:
            self.pages[name] = PAGES[name][2](self._services)
            self._stack.addWidget(self.pages[name])
            order_tabs(self)
        self._stack.setCurrentWidget(self.pages[name])

    def _announce(self, text: str) -> None:
        if self.isVisible():  # it may cover the window's own notice
            self._toast.show_text(text)

    def _tint_icons(self) -> None:
        for row, (_, name, _) in enumerate(PAGES.values()):
            self.names.item(row).setIcon(icon(name))
