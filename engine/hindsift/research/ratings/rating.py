"""A site's rating, and what it does to a list of results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, TypeVar

from hindsift.i18n import phrase, tr

T = TypeVar("T")
Level = Literal["high", "medium", "low"]
Choice = Literal["block", "lower", "raise", "pin"]

LEVEL_LABELS: dict[Level, str] = {"high": phrase("High"), "medium": phrase("Medium"), "low": phrase("Low")}
UNRATED_LABEL = phrase("Unrated")
_SHAPES: dict[Level, str] = {"high": "●", "medium": "◐", "low": "○"}
CHOICES: dict[Choice, tuple[Level, str]] = {
    "block": ("low", phrase("You blocked {site}.")),
    "lower": ("low", phrase("You lowered {site}.")),
    "raise": ("high", phrase("You raised {site}.")),
    "pin": ("high", phrase("You pinned {site}.")),
}
_PLACES_RAISED = 3


@dataclass(frozen=True, slots=True)
class Rating:
    level: Level
    reason: str
    site: str = ""
    choice: Choice | None = None
    rated: bool = True  # False when nothing is known of the site; its level is then medium

    @property
    def label(self) -> str:
        return tr(LEVEL_LABELS[self.level])

    @property
    def badge(self) -> str:
        """As plain text."""
        return f"{_SHAPES[self.level]} {self.label}" if self.rated else f"– {tr(UNRATED_LABEL)}"

    @property
    def pinned(self) -> bool:
        return self.choice == "pin"


def arrange(items: Iterable[T], rating_of: Callable[[T], Rating]) -> list[T]:
    """Blocked items go, pinned ones come first, raised ones gain three places and lowered ones come last."""
    placed = [
        ((choice != "pin", choice == "lower", place - (_PLACES_RAISED + 0.5) * (choice == "raise")), item)
        for place, item in enumerate(items)
        if (choice := rating_of(item).choice) != "block"
    ]
    return [item for _, item in sorted(placed, key=lambda pair: pair[0])]
