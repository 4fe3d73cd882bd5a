"""What each provider answered. The strip is one line tall whatever it holds, so the list below never shifts."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QSizePolicy, QWidget

from hindsift.i18n import tr
from hindsift.web.records import ProviderOutcome
from hindsift_desktop.theme.colours import Tone
from hindsift_desktop.web_search.popup import Popup
from hindsift_desktop.widgets.chips import Chip
from hindsift_desktop.widgets.styled import button, label, plain_tip

_GAP = 6


def _caption(outcome: ProviderOutcome) -> str:
    if outcome.outcome == "results":
        return f"✓ {outcome.label} {outcome.count}"
    if outcome.outcome == "empty":
        return tr("{provider} found nothing", provider=outcome.label)
    if outcome.outcome == "blocked":
        return tr("! {provider} blocked", provider=outcome.label)
    return tr("! {provider} failed", provider=outcome.label)


def explanation(outcome: ProviderOutcome) -> str:
    if outcome.detail:
        return outcome.detail
    if outcome.outcome != "results":
        return tr("It answered, and found nothing.")
    if outcome.cached:
        return tr("These results are from a search made moments ago. Choose Fresh to ask again.")
    return tr("It found 1 result.") if outcome.count == 1 else tr("It found {count} results.", count=outcome.count)


class OutcomeStrip(QWidget):
    providers_requested = Signal()
    log_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.outcomes: list[ProviderOutcome] = []
        self.chips: dict[str, Chip] = {}
        self._more = self._new_chip()
        self._more.hide()
        self.setFixedHeight(self._more.sizeHint().height())
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_outcomes(self, outcomes: Sequence[ProviderOutcome], waiting: Mapping[str, str]) -> None:
        """`waiting` maps the names of providers that have not answered to their labels."""
        self.outcomes = list(outcomes)
        # Failures come first: they must not be the ones that there is no room for.
        looks = {
            each.name: (_caption(each), None if each.ok else Tone.BAD, explanation(each))
            for each in sorted(outcomes, key=lambda each: each.ok)
        }
        looks |= {name: (f"{title}…", Tone.NEUTRAL, tr("Waiting for an answer.")) for name, title in waiting.items()}
        for name in self.chips.keys() - looks.keys():
            self.chips[name].hide()
            self.chips[name].deleteLater()
        self.chips = {name: self.chips.get(name) or self._new_chip() for name in looks}
        for name, (text, tone, detail) in looks.items():
            chip = self.chips[name]
            chip.setText(text)
            chip.set_tone(tone)
            chip.setToolTip(plain_tip(detail))
            chip.setAccessibleDescription(detail)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _new_chip(self) -> Chip:
        chip = Chip("", parent=self)
        chip.clicked.connect(self._explain)
        self.setTabOrder(self.findChildren(Chip)[0], chip)
        return chip

    def _arrange(self) -> None:
        chips = list(self.chips.values())
        self._more.setText(f"+{len(chips)}")
        all_fit = sum(chip.sizeHint().width() + _GAP for chip in chips) - _GAP <= self.width()
        room = self.width() - (0 if all_fit else self._more.sizeHint().width() + _GAP)
        left = hidden = 0
        for chip in chips:
            size = chip.sizeHint()
            hidden += bool(hidden or left + size.width() > room)
            chip.setVisible(not hidden)
            if not hidden:
                chip.setGeometry(left, 0, size.width(), size.height())
                left += size.width() + _GAP
        self._more.setText(f"+{hidden}")
        self._more.setAccessibleName(tr("All providers’ answers"))
        self._more.setGeometry(left, 0, self._more.sizeHint().width(), self.height())
        self._more.setVisible(bool(hidden))

    def _explain(self) -> None:
        popup = Popup(self, tr("All providers’ answers"), 460)
        table = QGridLayout()
        table.setHorizontalSpacing(14)
        table.setColumnStretch(1, 1)
        for row, outcome in enumerate(self.outcomes):
            table.addWidget(label(outcome.label, "section"), row, 0, Qt.AlignmentFlag.AlignTop)
            table.addWidget(label(explanation(outcome), "muted" if outcome.ok else "error", wrap=True), row, 1)
        popup.column.addLayout(table)
        if not self.outcomes:
            popup.column.addWidget(label(tr("Waiting for an answer."), "muted", wrap=True))
        links = QHBoxLayout()
        for name, request in (
            (tr("Set up providers"), self.providers_requested),
            (tr("Request log"), self.log_requested),
        ):
            link = button(name, "link", popup.close)
            link.clicked.connect(request)
            links.addWidget(link)
        links.addStretch()
        popup.column.addLayout(links)
        popup.open_at(self.mapToGlobal(QPoint(0, self.height() + 4)))
