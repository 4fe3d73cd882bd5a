"""The list of results: pointer, keyboard and context menu."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, QUrl, Signal
from PySide6.QtGui import QContextMenuEvent, QDesktopServices, QGuiApplication, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

from hindsift.i18n import tr
from hindsift.research.options import BADGES
from hindsift_desktop.services import Services
from hindsift_desktop.web_search.discussed_before import offer_sessions
from hindsift_desktop.web_search.model import ResultModel
from hindsift_desktop.web_search.rating import show_rating
from hindsift_desktop.web_search.result_labels import term_pattern
from hindsift_desktop.web_search.rows import Part, ResultRows
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.styled import styled

if TYPE_CHECKING:
    from hindsift.research.records import RatedResult


class ResultList(QListView):
    page_requested = Signal(str)
    brief_requested = Signal(str)
    citation_requested = Signal(str)
    top_left = Signal()

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._pointer: QPoint | None = None
        self._model = ResultModel(self)
        self.rows = ResultRows(self._model, self)
        self.setModel(self._model)
        self.setItemDelegate(self.rows)
        styled(self, "plain")
        self.setAccessibleName(tr("Web results"))
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        services.setting_changed.connect(self._follow_settings)
        self._follow_settings()

    @property
    def results(self) -> list["RatedResult"]:
        return self._model.results

    def begin(self, query: str, provider_labels: dict[str, str]) -> None:
        self.replace([])
        self.rows.terms, self._model.labels = term_pattern(query), provider_labels

    def stream(self, ranked: Sequence["RatedResult"]) -> None:
        held = {index.row() for index in self.selectedIndexes()}
        if self._pointer is not None:
            held.add(self.indexAt(self._pointer).row())
        self._model.rank(ranked, held)

    def replace(self, ranked: Sequence["RatedResult"]) -> None:
        chosen = [self.results[index.row()].url for index in self.selectedIndexes()]
        self.selectionModel().clear()
        self._model.rank(ranked, ())
        for row, result in enumerate(ranked):
            if result.url in chosen:
                self.setCurrentIndex(self._model.index(row))

    def enter(self) -> None:
        if self.results:
            self.setFocus()
            self.setCurrentIndex(self._model.index(max(0, self.currentIndex().row())))

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(24)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent):
            self._pointer = event.position().toPoint()
        elif event.type() == QEvent.Type.Enter:
            self._pointer = self.viewport().mapFromGlobal(self.cursor().pos())
        elif event.type() == QEvent.Type.Leave:
            self._pointer = None
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A row that is partly out of view must not scroll away between press and release.
        self.setAutoScroll(False)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        point = event.position().toPoint()
        index = self.indexAt(point)
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            self._use(index, self.rows.part_at(self.visualRect(index), self.results[index.row()], point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.setAutoScroll(True)
        index = self.currentIndex()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and index.isValid():
            self._use(index, "page")
        elif event.key() == Qt.Key.Key_Up and index.row() <= 0:
            self.top_left.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if not index.isValid():
            return
        result, place = self.results[index.row()], event.globalPos()
        menu = popup_menu(self)
        menu.addAction(tr("Open"), lambda: self.page_requested.emit(result.url))
        menu.addAction(tr("Open in my browser"), lambda: QDesktopServices.openUrl(QUrl(result.url)))
        menu.addAction(tr("Copy link"), lambda: QGuiApplication.clipboard().setText(result.url))
        menu.addSeparator()
        menu.addAction(tr("Brief this page"), lambda: self.brief_requested.emit(result.url))
        menu.addAction(tr("Why this rating?"), lambda: show_rating(self._services, result.url, self, place))
        if result.cited_in:
            menu.addAction(
                tr("Go to where it was cited"),
                lambda: offer_sessions(self, result.cited_in, place, self.citation_requested.emit),
            )
        menu.popup(place)

    def _use(self, index: QModelIndex, part: Part) -> None:
        result = self.results[index.row()]
        if part == "page":
            self.page_requested.emit(result.url)
            return
        corner = self.rows.parts(self.visualRect(index), result)[part].bottomLeft()
        place = self.viewport().mapToGlobal(corner + QPoint(0, 4))
        if part == "badge":
            show_rating(self._services, result.url, self, place)
        else:
            offer_sessions(self, result.cited_in, place, self.citation_requested.emit)

    def _follow_settings(self) -> None:
        self.rows.badges = self._services.settings.get(BADGES)
        self.viewport().update()
