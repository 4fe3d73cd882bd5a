"""From a page back to the conversations about it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QWidget

from hindsift.i18n import tr
from hindsift.sessions.records import Link
from hindsift_desktop.widgets.chips import Chip
from hindsift_desktop.widgets.dialogs import popup_menu
from hindsift_desktop.widgets.flow import FlowLayout
from hindsift_desktop.widgets.styled import label, menu_text, plain_tip, styled
from hindsift_desktop.widgets.time_labels import short_time

if TYPE_CHECKING:
    from hindsift.sessions.find import Hit

_WIDEST_TITLE = 360


def offer_sessions(parent: QWidget, links: Sequence[Link], place: QPoint, jump: Callable[[str], object]) -> None:
    """Go to the message that used a page, asking which when several sessions did."""
    if len(links) == 1:
        jump(links[0].citation)
        return
    menu = popup_menu(parent)
    for link in links:
        title = menu.fontMetrics().elidedText(link.session.title, Qt.TextElideMode.ElideRight, _WIDEST_TITLE)
        menu.addAction(f"{menu_text(title)}\t{short_time(link.session.updated_ms)}", partial(jump, link.citation))
    menu.popup(place)


class DiscussedBefore(QFrame):
    citation_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        styled(self, "card")
        self.sessions: list[Chip] = []
        self._flow = FlowLayout()
        row = QHBoxLayout(self)
        row.setContentsMargins(12, 8, 12, 8)
        row.addLayout(self._flow)
        self.hide()

    def show_hits(self, hits: Sequence["Hit"]) -> None:
        self._flow.clear()
        self._flow.addWidget(label(tr("You discussed this before"), "section"))
        self.sessions = [Chip(" ".join(hit.title.split())) for hit in hits]
        for chip, hit in zip(self.sessions, hits, strict=True):
            chip.setToolTip(plain_tip(hit.snippet))
            chip.clicked.connect(partial(self.citation_requested.emit, hit.citation))
            self._flow.addWidget(chip)
        self.setVisible(bool(hits))
