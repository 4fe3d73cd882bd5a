"""The panel's tool bar and find bar."""

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit

from hindsift.i18n import tr
from hindsift_desktop.widgets.chips import Chip
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.search_box import SearchBox
from hindsift_desktop.widgets.styled import label, plain_tip, styled


class ToolBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        styled(self, "bar")
        self.setFixedHeight(41)
        self.back = IconButton("back", tr("Back"))
        self.forward = IconButton("forward", tr("Forward"))
        self.reload = IconButton("reload", tr("Reload"))
        self.address = QLineEdit()
        self.address.setAccessibleName(tr("Address"))
        self.address.setPlaceholderText(tr("Type or paste an address"))
        self.address.setMinimumWidth(60)
        self.reader, self.live = Chip(tr("Reader")), Chip(tr("Live"))
        self.reader.setToolTip(plain_tip(tr("The page’s text alone. Nothing runs, and nothing else is loaded.")))
        self.live.setToolTip(plain_tip(tr("The page as its site serves it, in a private browser.")))
        for mode in (self.reader, self.live):
            mode.setCheckable(True)
        self.more = IconButton("more", tr("More"))
        self.close_panel = IconButton("close", tr("Close the panel"))
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 0, 6, 0)
        row.setSpacing(0)
        for control, gap in (
            (self.back, 0),
            (self.forward, 0),
            (self.reload, 4),
            (self.address, 8),
            (self.reader, 4),
            (self.live, 4),
            (self.more, 0),
            (self.close_panel, 0),
        ):
            row.addWidget(control)
            row.addSpacing(gap)

    def show_mode(self, live: bool) -> None:
        self.live.setChecked(live)
        self.reader.setChecked(not live)

    def show_address(self, url: str) -> None:
        """Qt spells a look-alike host in ASCII. Only the safe scheme is left unsaid."""
        self.address.setText(QUrl(url).toDisplayString().removeprefix("https://"))
        self.address.setCursorPosition(0)


class FindBar(QFrame):
    find_requested = Signal(str, int)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        styled(self, "bar")
        self.box = SearchBox(tr("Find on this page"))
        self.count = label(look="caption")
        self.box.set_trailing(self.count)
        previous, following = IconButton("up", tr("Previous match")), IconButton("down", tr("Next match"))
        close = IconButton("close", tr("Close"))
        self.box.query_changed.connect(lambda: self.step(0))
        self.box.submitted.connect(self._enter)
        self.box.escaped.connect(self.dismiss)
        previous.clicked.connect(lambda: self.step(-1))
        following.clicked.connect(lambda: self.step(1))
        close.clicked.connect(self.dismiss)
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 6, 6, 6)
        row.setSpacing(2)
        for control in (self.box, previous, following, close):
            row.addWidget(control)
        self.hide()

    def offer(self) -> None:
        reopened = self.isHidden()
        self.show()
        self.box.setFocus()
        self.box.selectAll()
        if reopened:
            self.step(0)

    def step(self, step: int) -> None:
        self.find_requested.emit(self.box.text(), step)

    def dismiss(self) -> None:
        if not self.isHidden():
            self.find_requested.emit("", 0)
            self.closed.emit()
            self.hide()

    def show_count(self, current: int, total: int) -> None:
        nothing = tr("No matches") if self.box.text() else ""
        self.count.setText(tr("{current} of {total}", current=current, total=total) if total else nothing)

    def _enter(self) -> None:
        self.step(-1 if QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
