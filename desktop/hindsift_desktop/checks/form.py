"""Type claims and the pages that they cite, and see what those pages say."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QDialog, QFrame, QGridLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.research.options import MOST_CLAIMS
from hindsift.sessions.records import SessionRef
from hindsift.text.urls import typed_url
from hindsift_desktop.checks.card import ABOUT_WORDS
from hindsift_desktop.checks.consent import ask_about_secrets
from hindsift_desktop.checks.recheck_dialog import ChangesDialog
from hindsift_desktop.checks.verdicts import VerdictLine, place_beside_panel
from hindsift_desktop.services import Latest, Services
from hindsift_desktop.transcript.verdicts import tally
from hindsift_desktop.widgets.form import FormNote, FormPage
from hindsift_desktop.widgets.icon_button import IconButton
from hindsift_desktop.widgets.styled import button, styled


class ClaimRow(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.claim, self.address = QLineEdit(), QLineEdit()
        for field, name in ((self.claim, tr("A claim, in one sentence")), (self.address, tr("The page that it cites"))):
            field.setPlaceholderText(name)
            field.setAccessibleName(name)
            field.textEdited.connect(self.edited)
        self.remove = IconButton("close", tr("Remove this claim"))
        self.problem, self.verdict = FormNote(), VerdictLine()
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 12, 8, 12)
        grid.setSpacing(6)
        grid.addWidget(self.claim, 0, 0)
        grid.addWidget(self.remove, 0, 1)
        for row, widget in enumerate((self.address, self.problem, self.verdict), 1):
            grid.addWidget(widget, row, 0)

    @property
    def is_blank(self) -> bool:
        return not (self.claim.text().strip() or self.address.text().strip())

    def checked_url(self) -> str | None:
        """None, with the reason shown, when the row is not ready."""
        url = typed_url(self.address.text())
        if not self.claim.text().strip():
            self.problem.say(tr("Write the claim to check."), "error")
            return None
        self.problem.say("" if url else tr("Give the page’s address, such as https://example.org/docs."), "error")
        return url


class VerifyDialog(QDialog):
    verdict_requested = Signal(object)

    def __init__(self, services: Services, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._services = services
        self._checking = Latest(services, self)
        self._asked: list[ClaimRow] = []
        self.rows: list[ClaimRow] = []
        self.setWindowTitle(tr("Verify claims"))
        place_beside_panel(self)
        self._page = FormPage(services, tr("Verify claims"), tr(ABOUT_WORDS))
        self._card = self._page.section()
        self.add = button(tr("Add a claim"), on_click=self.add_row)
        self.summary = FormNote()
        self.stop = button(tr("Stop"), on_click=self._stop)
        self.verify = button(tr("Verify"), "primary", self._begin)
        foot = QHBoxLayout()
        foot.setContentsMargins(28, 12, 24, 14)
        foot.setSpacing(10)
        foot.addWidget(self.add)
        foot.addWidget(self.summary, 1000)
        foot.addStretch(1)
        foot.addWidget(self.stop)
        foot.addWidget(self.verify)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self._page, 1)
        column.addWidget(styled(QFrame(), "rule"))
        column.addLayout(foot)
        self.verify.setDefault(True)
        self.stop.hide()
        self.add_row()

    def add_row(self) -> ClaimRow:
        row = ClaimRow()
        if self.rows:  # several claims often cite one page
            row.address.setText(self.rows[-1].address.text())
        row.remove.clicked.connect(lambda: self._remove(row))
        row.edited.connect(lambda: self._outdate(row))
        row.verdict.opened.connect(self.verdict_requested)
        self.rows.append(row)
        self._show_rows()
        row.claim.setFocus()
        QTimer.singleShot(0, row, lambda: self._page.ensureWidgetVisible(row))
        return row

    def run_again(self, session: SessionRef) -> ChangesDialog:
        dialog = ChangesDialog(self._services, session, self.parentWidget())
        dialog.verdict_requested.connect(self.verdict_requested)
        dialog.show()
        return dialog

    def reject(self) -> None:
        """Escape stops a check before it closes the form."""
        if self._checking.running:
            self._stop()
        else:
            super().reject()

    def _show_rows(self) -> None:
        self._card.show_rows(self.rows)
        self.add.setEnabled(len(self.rows) < self._services.settings.get(MOST_CLAIMS))
        for row in self.rows:
            row.remove.setEnabled(len(self.rows) > 1)

    def _remove(self, row: ClaimRow) -> None:
        self._outdate(row)
        self.rows.remove(row)
        self._show_rows()

    def _outdate(self, row: ClaimRow) -> None:
        """A verdict must never stand beside words that it was not about."""
        if row in self._asked:
            self._stop()
        row.verdict.clear()
        row.problem.say("")
        self.summary.say("")

    def _begin(self) -> None:
        self._stop()
        typed = {row: row.checked_url() for row in [row for row in self.rows if not row.is_blank] or self.rows[:1]}
        urls = {row: url for row, url in typed.items() if url}
        if len(urls) == len(typed):
            ask_about_secrets(self, urls.values(), lambda refused: self._start(urls, refused))

    def _start(self, urls: dict[ClaimRow, str], refused: set[str]) -> None:
        for row, url in urls.items():
            if url in refused:
                row.verdict.clear()
                row.problem.say(tr("Not fetched, as you chose."), "muted")
            else:
                row.verdict.show_waiting()
                self._asked.append(row)
        if self._asked:
            self.summary.say("")
            self.stop.show()
            self._checking.start(self._check([urls[row] for row in self._asked]))

    async def _check(self, urls: list[str]) -> None:
        rows = self._asked
        try:
            research = await self._services.research()
            from hindsift.research.service import CitedClaim

            claims = [CitedClaim(row.claim.text().strip(), (url,)) for row, url in zip(rows, urls, strict=True)]
            verdicts = await research.check(
                claims, on_verdict=lambda at, checked: rows[at].verdict.show_verdict(checked)
            )
        except HindsiftError as error:
            self.summary.say(error.message, "error")
        else:
            self.summary.say(tally(checked.status for checked in verdicts), "muted")
        self._settle()

    def _stop(self) -> None:
        self._checking.cancel()
        self._settle()

    def _settle(self) -> None:
        for row in self._asked:
            if row.verdict.checked is None:
                row.verdict.clear()
        self._asked = []
        self.stop.hide()
