"""A trail's saved checks, run again on the pages as they are today."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from hindsift.errors import HindsiftError
from hindsift.i18n import tr
from hindsift.sessions.records import SessionRef
from hindsift.system.threads import off_loop
from hindsift_desktop.checks.card import ABOUT_WORDS
from hindsift_desktop.checks.consent import refused_secrets
from hindsift_desktop.checks.verdicts import VerdictLine, change_between, place_beside_panel
from hindsift_desktop.services import Services
from hindsift_desktop.widgets.form import FormNote, FormPage, FormRow
from hindsift_desktop.widgets.styled import styled


class ChangesDialog(QDialog):
    verdict_requested = Signal(object)

    def __init__(self, services: Services, session: SessionRef, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("What changed"))
        place_beside_panel(self)
        self.lines: list[VerdictLine] = []
        self._page = FormPage(services, tr("What changed"), tr(ABOUT_WORDS))
        self.summary = self._page.add(FormNote(tr("Reading the pages again…"), ""))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._page)
        services.spawn(self._check(services, session), self)

    async def _check(self, services: Services, session: SessionRef) -> None:
        research = await services.research()
        try:
            saved = await off_loop(research.trail.checks_of, session)
            changes = await research.check_again(session, await refused_secrets(self, [each.url for each in saved]))
        except HindsiftError as error:
            self.summary.say(error.message, "error")
            return
        if not changes:
            none = tr("This trail holds no checks. Make one with “Check this answer”.")
            self.summary.say(tr("Not fetched, as you chose.") if saved else none, "")
            return
        described = [(each.after, change_between(each.before, each.after)) for each in changes]
        changed = sum(bool(change) for _, change in described)
        some = tr("Changed: {changed} of {total}.", changed=changed, total=len(changes))
        self.summary.say(some if changed else tr("Nothing has changed."), "")
        card = self._page.section()
        for checked, change in sorted(described, key=lambda pair: not pair[1]):
            row = card.add(FormRow(checked.claim))
            styled(row.title, "section")
            line = row.add_below(VerdictLine())
            line.show_verdict(checked, change)
            line.opened.connect(self.verdict_requested)
            self.lines.append(line)
