"""How far a site can be trusted, and why: the user's choices, then subscribed lists, then our own rules."""

from typing import TYPE_CHECKING

from hindsift.research.ratings.rating import CHOICES, LEVEL_LABELS, Choice, Level, Rating, arrange
from hindsift.system.lazy_exports import exporter

if TYPE_CHECKING:
    from hindsift.research.ratings.service import Ratings, credibility
    from hindsift.research.ratings.store import Subscription

__all__ = ["CHOICES", "LEVEL_LABELS", "Choice", "Level", "Rating", "Ratings", "Subscription", "arrange", "credibility"]
__getattr__ = exporter(__name__, {"Ratings": ".service", "credibility": ".service", "Subscription": ".store"})
