"""The overview: keeps its list up to date while it is in sight, and says what was clicked."""

import asyncio
from contextlib import suppress
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QListView, QVBoxLayout

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift.system.threads import off_loop
from hindsift_desktop.overview.item_list import MENU_WIDTH, OverviewDelegate, OverviewModel
from hindsift_desktop.overview.items import OverviewSections, overview_sections
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.transcript.rows import Click, Verb
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import label, styled

_WIDTH = 264
_DELAY_SECONDS = 0.06  # the transcript is painted first, and a session that is only passed over is never read


class OverviewPanel(QFrame):
    click_requested = Signal(object)
    escaped = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        styled(self, "panel")
        self.setFixedWidth(_WIDTH)
        self._services, self._loading = services, Latest(services, self)
        self._session: Session | None = None
        self._sections: OverviewSections = {}
        self._whole: set[str] = set()
        self.model, self.list = OverviewModel(self), styled(QListView(), "plain")
        self.list.setAccessibleName(tr("Overview"))
        self.list.setModel(self.model)
        self.list.setItemDelegate(OverviewDelegate(self.list, self.model))
        self.list.setMouseTracking(True)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.clicked.connect(self._follow_click)
        self.list.customContextMenuRequested.connect(self._offer_menu)
        title = label(tr("Overview"), "section")
        title.setContentsMargins(16, 0, 0, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 14, 0, 0)
        column.setSpacing(0)
        column.addWidget(title)
        column.addWidget(self.list)

    def follow(self, session: Session | None) -> None:
        if session == self._session:
            return
        if not (session and self._session and session.ref == self._session.ref):
            self._whole.clear()
            self._show({})
        self._session = session
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take(self.list.currentIndex())
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            event.ignore()

    def _refresh(self) -> None:
        self._loading.cancel()
        if self._session and self.isVisible():
            self._loading.start(self._load(self._session))

    async def _load(self, session: Session) -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        with suppress(NotFoundError):  # the transcript says that it is gone
            self._show(await off_loop(overview_sections, self._services.library, session))

    def _show(self, sections: OverviewSections) -> None:
        self._sections = sections
        self.model.show(sections, self._whole)

    def _follow_click(self, index: QModelIndex) -> None:
        at = self.list.viewport().mapFromGlobal(QCursor.pos())
        on_dots = 0 <= self.list.viewport().width() - 8 - at.x() <= MENU_WIDTH and self.list.indexAt(at) == index
        if on_dots and self.model.items[index.row()].offers:
            self._offer_menu(at)
        else:
            self._take(index)

    def _take(self, index: QModelIndex) -> None:
        click: Click | None = self.model.items[index.row()].click if index.isValid() else None
        if click and click.verb is Verb.TOGGLE:
            self._whole.add(click.subject)
            self._show(self._sections)
        elif click:
            self.click_requested.emit(click)

    def _offer_menu(self, at: QPoint) -> None:
        index = self.list.indexAt(at)
        if index.isValid() and (offers := self.model.items[index.row()].offers):
            menu = popup_menu(self)
            for text, click in offers:
                menu.addAction(text, partial(self.click_requested.emit, click))
            menu.popup(self.list.viewport().mapToGlobal(at))
