"""Numbers with their units, compared by value: 1,200 = 1.2k = 一千二百, but 3.11 is not 3.1 and 5 s is not 5 ms."""

import math
from dataclasses import dataclass
from typing import Literal

Bound = Literal["", "about", "over", "under"]

_DATE_PARTS = ("year", "month", "day", "decade")
# Conversions that writers round: 1 GB for 1,024 MB, 5 miles for 8 km.
_SLACK = {"data": 0.025, "length": 0.01, "mass": 0.01}
_ABOUT = 0.05


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    amount: float
    dimension: str = ""  # of the unit, or year, month, day, decade or rank; none for a bare number
    unit: float = 1  # in the dimension's base unit
    parts: tuple[str, ...] = ()  # of a bare dotted number, which may be a version: 3.10 is not 3.1
    step: float = 0  # what a rounded figure was rounded to: 100 for 1.2k
    bound: Bound = ""
    idiomatic: bool = False  # "one" and "first" are often no count, so a page need not repeat them
    is_limit: bool = False  # "up to 20" names the very limit, where "under 20" only rounds

    @property
    def value(self) -> float:
        return self.amount * self.unit

    @property
    def is_date(self) -> bool:
        return self.dimension in _DATE_PARTS

    def follows_from(self, stated: "Quantity") -> bool:
        """Whether a page that gives `stated` gives this."""
        if {self.bound, stated.bound} == {"over", "under"}:
            return False
        if self.parts and stated.parts:
            return self.parts == stated.parts[: len(self.parts)] or _trimmed(self.parts) == _trimmed(stated.parts)
        if len(_trimmed(self.parts + stated.parts)) > 2:
            return False
        if (self.dimension, stated.dimension) == ("decade", "year"):
            return 0 <= stated.amount - self.amount < 10
        if self.dimension != stated.dimension:
            either = {self.dimension, stated.dimension}
            return (
                ("" in either or either == {"day", "rank"}) and "month" not in either and self.amount == stated.amount
            )
        slack = _ABOUT if self.bound == "about" and not self.is_date else 1e-9
        if self.unit != stated.unit:
            slack = max(slack, _SLACK.get(self.dimension, 0))
        if math.isclose(self.value, stated.value, rel_tol=slack, abs_tol=self.step * self.unit * 0.499):
            return True
        # "Over 100" reports 120, but not 5,000, which more likely counts something else.
        low, high = (self.value, stated.value) if self.bound == "over" else (stated.value, self.value)
        return self.bound in ("over", "under") and not (self.is_limit or stated.is_limit) and low < high < low * 1.5

    def competes_with(self, stated: "Quantity") -> bool:
        """Whether the two could answer the same question, so that a difference is a disagreement."""
        if self.dimension == stated.dimension:
            satisfied = "over" if self.value < stated.value else "under"
            if self.bound == satisfied and not (stated.bound or self.is_limit):
                return False
            return not (stated.parts and not self.parts and stated.parts[0] == f"{self.amount:g}" and self.amount < 10)
        either = {self.dimension, stated.dimension}
        return either == {"year", "decade"} or (self.amount == stated.amount and not either & set(_DATE_PARTS))


def _trimmed(parts: tuple[str, ...]) -> tuple[str, ...]:
    while parts and not parts[-1].strip("0"):
        parts = parts[:-1]
    return parts
