"""The middle of the window: the Conversation and Web tabs."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.services import Services
from hindsift_desktop.transcript.pane import ConversationPane
from hindsift_desktop.widgets.empty import EmptyState
from hindsift_desktop.widgets.styled import styled
from hindsift_desktop.window.login_offer import LoginOffer

if TYPE_CHECKING:
    from hindsift_desktop.web_search.tab import WebTab

CONVERSATION, WEB = 0, 1


class Centre(QWidget):
    web_tab_made = Signal(object)

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._web: WebTab | None = None
        self.setMinimumWidth(360)
        self.conversation, self.welcome = ConversationPane(services), EmptyState()
        self.welcome.hide()
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(tr("Conversation or Web"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.addTab(tr("Conversation"))
        self.tabs.addTab(tr("Web"))
        self._stack = QStackedWidget()
        for page in (QWidget(), self.welcome, self.conversation):
            self._stack.addWidget(page)

        bar = styled(QFrame(), "bar")
        bar.setFixedHeight(41)  # level with the browser's tool bar, whatever the font
        line = QHBoxLayout(bar)
        line.setContentsMargins(20, 0, 20, 0)
        line.addWidget(self.tabs)
        line.addStretch()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(bar)
        column.addWidget(self._stack, 1)
        self.login_offer = LoginOffer(services)
        column.addWidget(self.login_offer)
        self.tabs.currentChanged.connect(self.show_tab)

    def web_tab(self) -> "WebTab":
        if self._web is None:
            from hindsift_desktop.web_search.tab import WebTab

            self._web = WebTab(self._services)
            self._stack.addWidget(self._web)
            self.web_tab_made.emit(self._web)
        return self._web

    def show_tab(self, tab: int | None = None) -> None:
        """By default the same one, after a session was opened or closed."""
        if tab is not None and tab != self.tabs.currentIndex():
            self.tabs.setCurrentIndex(tab)
        elif self.tabs.currentIndex() == CONVERSATION:
            self._stack.setCurrentWidget(self.conversation if self.conversation.session else self.welcome)
        elif self._stack.currentWidget() is not self.web_tab():
            self._stack.setCurrentWidget(self.web_tab())
            if not self.tabs.hasFocus():
                self.web_tab().focus_query()

    def stop(self) -> None:
        if self._web:
            self._web.cancel()
