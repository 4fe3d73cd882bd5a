"""Tables that are wider than their view scroll sideways by themselves, while the text around them stays put.

Qt's documents have no such thing, so a table is shifted by its left margin, under a scroll bar laid over the view.
"""

from dataclasses import dataclass

from PySide6.QtCore import QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtGui import QTextCursor, QTextTable
from PySide6.QtWidgets import QScrollBar, QTextBrowser

from hindsift.i18n import tr

_STEP, _CELL_PADDING = 20, 10  # pixels


@dataclass(slots=True)
class _Table:
    frame: QTextTable
    indent: float
    bar: QScrollBar | None = None  # made when it is first needed


class WideTables(QObject):
    def __init__(self, view: QTextBrowser) -> None:
        super().__init__(view)
        self._view = view
        self._tables: list[_Table] = []
        self._placing = QTimer(self, singleShot=True)
        self._placing.timeout.connect(self._place_bars)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.horizontalScrollBar().valueChanged.connect(self._hold_still)
        view.verticalScrollBar().valueChanged.connect(self.place_soon)
        view.document().documentLayout().documentSizeChanged.connect(self.place_soon)

    def forget(self) -> None:
        """Before the view's document is replaced."""
        for table in self._tables:
            if table.bar:
                table.bar.hide()
                table.bar.deleteLater()
        self._tables = []

    def find(self) -> None:
        """After the view's document was replaced. A table of one column holds a listing, which wraps."""
        frames = self._view.document().rootFrame().childFrames()
        tables = (frame for frame in frames if isinstance(frame, QTextTable) and frame.columns() > 1)
        self._tables = [_Table(table, table.format().leftMargin()) for table in tables]
        self.place_soon()

    def place_soon(self) -> None:
        self._placing.start(0)

    def bar_at(self, point: QPoint) -> QScrollBar | None:
        """That of the wide table at a point of the viewport."""
        shown = (table for table in self._tables if table.bar and table.bar.isVisible())
        return next((table.bar for table in shown if self._rect_of(table).contains(point)), None)

    def reveal(self, cursor: QTextCursor) -> None:
        """Shift the cursor's table, if it is in a column that is out of sight."""
        table = next((table for table in self._tables if table.frame == cursor.currentTable()), None)
        if table and (bar := self._fitted_bar(table)):
            width, left = self._view.viewport().width(), self._view.cursorRect(cursor).left()
            if not 0 <= left <= width * 3 // 4:
                bar.setValue(bar.value() + left - width // 3)

    def _hold_still(self) -> None:
        self._view.horizontalScrollBar().setValue(0)

    def _place_bars(self) -> None:
        """Only the tables in sight are measured, since measuring lays out all that stands before."""
        sight = self._view.viewport().rect()
        first, last = (self._view.cursorForPosition(at).position() for at in (sight.topLeft(), sight.bottomRight()))
        for table in self._tables:
            is_in_sight = table.frame.firstPosition() <= last and first <= table.frame.lastPosition()
            if is_in_sight and (bar := self._fitted_bar(table)):
                margin, height = round(self._view.document().documentMargin()), bar.sizeHint().height()
                top = min(self._rect_of(table).bottom(), sight.bottom() - height) + 1
                corner = self._view.viewport().pos() + QPoint(margin, top)
                bar.setGeometry(corner.x(), corner.y(), sight.width() - 2 * margin, height)
                bar.show()
            elif table.bar:
                table.bar.hide()

    def _fitted_bar(self, table: _Table) -> QScrollBar | None:
        """None for a table that fits."""
        width = self._view.viewport().width()
        last_cell = table.frame.cellAt(0, table.frame.columns() - 1).lastCursorPosition().block()
        right = self._view.document().documentLayout().blockBoundingRect(last_cell).right()
        overflow = round(right) + (table.bar.value() if table.bar else 0) - width
        if overflow <= 0:
            if table.bar:
                table.bar.setValue(0)
            return None
        if not table.bar:
            table.bar = QScrollBar(Qt.Orientation.Horizontal, self._view)
            table.bar.setAccessibleName(tr("Table"))
            table.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            table.bar.setSingleStep(_STEP)
            table.bar.valueChanged.connect(lambda offset: _shift(table, offset))
        table.bar.setRange(0, overflow + round(self._view.document().documentMargin()))
        table.bar.setPageStep(width)
        return table.bar

    def _rect_of(self, table: _Table) -> QRect:
        """Across the viewport, from the table's first line to the rule under its last."""
        frame, view = table.frame, self._view
        last_row = (frame.cellAt(frame.rows() - 1, column) for column in range(frame.columns()))
        bottom = max(view.cursorRect(cell.lastCursorPosition()).bottom() for cell in last_row) + _CELL_PADDING
        top = view.cursorRect(frame.firstCursorPosition()).top()
        return QRect(0, top, view.viewport().width(), bottom - top)


def _shift(table: _Table, offset: int) -> None:
    """The right margin takes up what the left one gives, so the columns keep their widths."""
    look = table.frame.format()
    look.setLeftMargin(table.indent - offset)
    look.setRightMargin(offset)
    table.frame.setFormat(look)
