"""Why a site has its badge, and the user's own say."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QHBoxLayout, QWidget

from hindsift.i18n import phrase, tr
from hindsift.system.threads import off_loop
from hindsift_desktop.services import Services
from hindsift_desktop.web_search.popup import Popup
from hindsift_desktop.widgets.badges import BadgeButton, credibility_badge
from hindsift_desktop.widgets.elided import ElidedLabel
from hindsift_desktop.widgets.styled import button, label, plain_tip

if TYPE_CHECKING:
    from hindsift.research.ratings import Choice, Rating

# Announced through `Services.setting_changed`, though choices and lists are stored apart from the settings.
RATINGS_KEY = "ratings"
CHOICES: dict["Choice", tuple[str, str]] = {
    "block": (phrase("Block"), phrase("Never show this site in results.")),
    "lower": (phrase("Lower"), phrase("Rate this site Low and list it last.")),
    "raise": (phrase("Raise"), phrase("Rate this site High and list it earlier.")),
    "pin": (phrase("Pin"), phrase("Rate this site High and list it first.")),
}


async def choose(services: Services, site: str, choice: "Choice | None") -> None:
    research = await services.research()
    await off_loop(research.ratings.choose, site, choice)
    services.setting_changed.emit(RATINGS_KEY)


class RatingPopup(Popup):
    def __init__(self, services: Services, rating: "Rating", parent: QWidget) -> None:
        super().__init__(parent, tr("Why this rating?"), 360)
        self._services, self._rating = services, rating
        badge = BadgeButton(credibility_badge(rating.level, rating.rated))
        badge.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        badge.unsetCursor()
        heading = QHBoxLayout()
        heading.addWidget(badge)
        heading.addWidget(ElidedLabel(rating.site, "section"), 1)
        self.reason = label(rating.reason, wrap=True)
        self.buttons = {}
        choices = QHBoxLayout()
        choices.setSpacing(6)
        for choice, (name, effect) in CHOICES.items():
            each = self.buttons[choice] = button(tr(name), on_click=partial(self._choose, choice))
            each.setCheckable(True)
            each.setChecked(choice == rating.choice)
            each.setEnabled(bool(rating.site))
            each.setToolTip(plain_tip(tr(effect)))
            each.setAccessibleDescription(tr(effect))
            choices.addWidget(each)
        self.column.addLayout(heading)
        self.column.addWidget(self.reason)
        self.column.addWidget(label(tr("A rating is about the site, not about this page."), "caption", wrap=True))
        self.column.addSpacing(2)
        self.column.addLayout(choices)

    def _choose(self, choice: "Choice") -> None:
        undoing = choice == self._rating.choice
        self._services.spawn(choose(self._services, self._rating.site, None if undoing else choice))
        if choice == "block" and not undoing:
            self._services.notice.emit(
                tr("{site} is blocked. You can undo that in Settings, under Research.", site=self._rating.site)
            )
        self.close()


def show_rating(services: Services, url: str, parent: QWidget, place: QPoint) -> None:
    async def show() -> None:
        research = await services.research()
        RatingPopup(services, await off_loop(research.ratings.rate, url), parent).open_at(place)

    services.spawn(show(), parent)
