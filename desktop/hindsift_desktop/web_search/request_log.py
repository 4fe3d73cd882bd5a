"""What was sent to whom."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QHeaderView,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from hindsift.errors import NotFoundError
from hindsift.i18n import phrase, tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.web_search.result_labels import provider_labels
from hindsift_desktop.widgets.empty import EmptyState
from hindsift_desktop.widgets.styled import button, label, plain_tip
from hindsift_desktop.widgets.time_labels import clock_time

_DETAIL = Qt.ItemDataRole.UserRole
_SESSION_WIDTH = 180
_OUTCOMES = {
    "results": phrase("Found results"),
    "empty": phrase("Nothing found"),
    "blocked": phrase("Blocked"),
    "error": phrase("Failed"),
    "cancelled": phrase("Cancelled"),
}


class RequestLogDialog(QDialog):
    def __init__(self, services: Services, parent: QWidget) -> None:
        super().__init__(parent)
        self._services = services
        self._loading = Latest(services, self)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Request log"))
        self.resize(900, 500)
        self.table = QTreeWidget()
        self.table.setAccessibleName(tr("Request log"))
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHeaderLabels(
            [tr("Time"), tr("Provider"), tr("Query sent"), tr("Outcome"), tr("Took"), tr("Session")]
        )
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.detail = label(look="muted", wrap=True)
        self.table.currentItemChanged.connect(lambda row: self.detail.setText(row.data(0, _DETAIL) if row else ""))
        empty = EmptyState()
        empty.show_message("list", tr("No requests yet"), tr("Search the web, and each request is listed here."))
        self._views = QStackedWidget()
        self._views.addWidget(self.table)
        self._views.addWidget(empty)

        buttons = QHBoxLayout()
        self.clear = button(tr("Clear the log"), on_click=lambda: self._loading.start(self._load(clear=True)))
        buttons.addWidget(self.clear)
        buttons.addWidget(button(tr("Refresh"), on_click=lambda: self._loading.start(self._load())))
        buttons.addStretch()
        buttons.addWidget(button(tr("Close"), on_click=self.close))
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 20, 24, 20)
        column.setSpacing(10)
        column.addWidget(label(tr("Request log"), "heading"))
        column.addWidget(label(tr("Each query exactly as it left this computer. Keys are never logged."), "muted"))
        column.addWidget(self._views, 1)
        column.addWidget(self.detail)
        column.addLayout(buttons)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._loading.start(self._load())

    async def _load(self, clear: bool = False) -> None:
        web = (await self._services.research()).web
        if clear:
            await web.clear_requests()
        requests = await web.requests()
        labels = provider_labels(self._services.settings)
        titles = await off_loop(lambda: {ref: self._title_of(ref) for ref in {one.session for one in requests}})
        self.table.clear()
        for request in requests:
            cells = [
                clock_time(int(request.time.timestamp() * 1000)),
                labels.get(request.provider, request.provider),
                request.query,
                tr(_OUTCOMES.get(request.outcome, request.outcome)),
                tr("{milliseconds} ms", milliseconds=round(request.ms)),
                self.fontMetrics().elidedText(titles[request.session], Qt.TextElideMode.ElideRight, _SESSION_WIDTH),
            ]
            row = QTreeWidgetItem(self.table, cells)
            row.setData(0, _DETAIL, str(request.detail))
            row.setToolTip(2, plain_tip(request.query))
            row.setToolTip(3, plain_tip(request.detail))
            row.setToolTip(5, plain_tip(request.session))
        self._views.setCurrentIndex(0 if requests else 1)

    def _title_of(self, ref: str) -> str:
        try:
            return self._services.library.session(ref).title if ref else ""
        except NotFoundError:
            return ref
