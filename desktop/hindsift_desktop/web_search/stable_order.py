"""Re-ranking a list that somebody is already pointing at."""

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import TypeVar

T = TypeVar("T")


def steady_order(
    shown: Sequence[T], ranked: Sequence[T], held: Collection[int], key: Callable[[T], Hashable]
) -> list[T]:
    """The new ranking, except that the items at the `held` rows of `shown` stay in those rows."""
    latest = {key(item): item for item in ranked}
    staying = {row: latest.pop(key(shown[row]), shown[row]) for row in sorted(held) if 0 <= row < len(shown)}
    if not staying:
        return list(ranked)
    order = list(latest.values())
    # A ranking that shrank must still reach down to the last held row.
    missing = max(staying) + 1 - len(staying) - len(order)
    dropped = [item for row, item in enumerate(shown) if row not in staying and key(item) not in latest]
    order += dropped[: max(0, missing)]
    for row, item in staying.items():
        order.insert(row, item)
    return order
