"""Verdicts as a list of rows, each of which opens its passage."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from hindsift.i18n import tr
from hindsift_desktop.checks.card import badge_label, quoted
from hindsift_desktop.checks.marks import verdict_mark
from hindsift_desktop.checks.quotation import Quotation
from hindsift_desktop.web_search.result_labels import breadcrumb
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.form import FormNote
from hindsift_desktop.widgets.styled import button

if TYPE_CHECKING:
    from hindsift.research.records import Checked


def place_beside_panel(dialog: QWidget) -> None:
    """Passages open at the right of the window, so a list of verdicts starts at its left."""
    dialog.resize(600, 520)
    if window := dialog.parentWidget():
        dialog.move(window.mapToGlobal(QPoint(12, 64)))


def change_between(before: "Checked", after: "Checked") -> str:
    """Empty when the page says the same."""
    words = quoted(before.deciding_words)
    if before.status != after.status:
        was = verdict_mark(before.status).text
        if before.passage:
            return tr("Changed. The verdict was “{verdict}”, from {passage}", verdict=was, passage=words)
        return tr("Changed. The verdict was “{verdict}”.", verdict=was)
    if before.deciding_words != after.deciding_words:
        return tr("The same verdict, from other words. The passage was {passage}", passage=words)
    return ""


class VerdictLine(QWidget):
    opened = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.checked: Checked | None = None
        self.badge = badge_label("checking")
        self.site = ElidedLabel(look="caption")
        self.open = button(tr("Open the passage"), "link", lambda: self.opened.emit(self.checked))
        self.quotation, self.detail, self.change = Quotation(), FormNote(), FormNote()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 2, 0, 0)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.badge, 0, 0)
        grid.addWidget(self.site, 0, 1)
        grid.addWidget(self.open, 0, 2, Qt.AlignmentFlag.AlignRight)
        for row, note in enumerate((self.quotation, self.detail, self.change), 1):
            grid.addWidget(note, row, 0, 1, 3)
        self.hide()

    def show_waiting(self) -> None:
        self._show(None)

    def show_verdict(self, checked: "Checked", change: str = "") -> None:
        self._show(checked)
        self.change.say(change, "section")

    def clear(self) -> None:
        self.checked = None
        self.hide()

    def _show(self, checked: "Checked | None") -> None:
        self.checked = checked
        self.badge.set_badge(verdict_mark(checked.status if checked else "checking"))
        self.site.setText(breadcrumb(checked.url) if checked and checked.url else "")
        self.open.setVisible(bool(checked and checked.passage))
        self.quotation.show_passage(checked)
        self.detail.say(checked.detail if checked else "", "muted")
        self.change.say("")
        self.show()
