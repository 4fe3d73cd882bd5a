"""Small operations on NumPy arrays."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Scores = NDArray[np.floating[Any]]


def flags_of(numbers: Numbers | Collection[int], size: int) -> Flags:
    """True at each of the numbers that is below `size`."""
    given = numbers if isinstance(numbers, np.ndarray) else np.fromiter(numbers, np.intp, len(numbers))
    flags = np.zeros(size, bool)
    flags[given[given < size]] = True
    return flags


def places_by(*keys: Numbers | Scores | Flags) -> Numbers:
    """Each item's place from 0 when all are sorted by the first key, then by the next."""
    places = np.empty(len(keys[0]), np.int64)
    places[np.lexsort(keys[::-1])] = np.arange(len(places))
    return places


def run_edges(values: Numbers) -> Numbers:
    """Where each run of equal values starts, followed by the array's length."""
    edges = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=edges[1:-1])
    return edges.nonzero()[0]


def first_maxima(values: Numbers, edges: Numbers) -> Numbers:
    """Where the largest value between each two edges first appears."""
    largest = np.maximum.reduceat(values, edges[:-1])
    places = np.flatnonzero(values == largest.repeat(np.diff(edges)))
    return places.take(places.searchsorted(edges[:-1]))


def distinct(ordered: Numbers) -> Numbers:
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return ordered.compress(first)


def ranges(starts: Numbers, ends: Numbers) -> Numbers:
    """All the numbers of each range, one range after another."""
    lengths = ends - starts
    shifts = (ends - lengths.cumsum()).repeat(lengths)
    numbers: Numbers = shifts + np.arange(len(shifts))
    return numbers


def union(lists: Sequence[Numbers], size: int) -> Numbers:
    """Of ordered lists of numbers below `size`."""
    if len(lists) == 1:
        return lists[0]
    members = np.zeros(size, bool)
    for numbers in lists:
        members[numbers] = True
    return members.nonzero()[0]
