"""One verdict, with its claim."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from hindsift.i18n import phrase, tr
from hindsift_desktop.checks.marks import verdict_mark
from hindsift_desktop.checks.quotation import Quotation
from hindsift_desktop.theme.colours import colours
from hindsift_desktop.widgets.badges import BadgeButton
from hindsift_desktop.widgets.form import FormNote
from hindsift_desktop.widgets.styled import label, plain_tip

if TYPE_CHECKING:
    from hindsift.research.records import Checked

ABOUT_WORDS = phrase("A verdict is about this page’s words, not about the truth.")
_LONGEST_QUOTATION = 220


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= _LONGEST_QUOTATION else text[:_LONGEST_QUOTATION] + '…'}”"


def badge_label(status: str) -> BadgeButton:
    badge = BadgeButton(verdict_mark(status))
    badge.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    badge.unsetCursor()
    return badge


class VerdictCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.checked: Checked | None = None
        self.badge = badge_label("checking")
        self.quotation = Quotation()
        self.claim, self.detail = FormNote(), FormNote()
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 10, 12, 10)
        grid.setHorizontalSpacing(10)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(self.badge, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(self.claim, 0, 1)
        grid.addWidget(self.detail, 1, 1)
        grid.addWidget(self.quotation, 2, 1)
        grid.addWidget(label(tr(ABOUT_WORDS), "caption", wrap=True), 3, 0, 1, 2)
        self.hide()

    def show_verdict(self, checked: "Checked | None", quote: bool = True) -> None:
        """`quote` is False where the passage is already marked on its page."""
        self.quotation.show_passage(checked if quote else None)
        self.checked = checked
        self.setVisible(checked is not None)
        if checked:
            badge = verdict_mark(checked.status)
            self.badge.set_badge(badge)
            self.claim.say(quoted(checked.claim), "")
            self.claim.setToolTip(plain_tip(checked.claim))
            self.detail.say(checked.detail, "muted")
            self.setAccessibleName(f"{badge.text}: {checked.claim}")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours().border))
            painter.setBrush(QColor(colours().raised))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
