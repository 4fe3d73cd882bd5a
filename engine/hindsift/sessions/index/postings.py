"""A gram's payload: which of a part's messages hold it, as a bitmap or as gaps of one or two bytes."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from hindsift.sessions.index.arrays import Flags, Numbers

# The first byte of a payload. A gap's largest value means "this far, and go on".
_BITMAP, _NARROW, _WIDE = 0, 1, 2
_GAP_TYPES: dict[int, np.dtype[np.unsignedinteger]] = {_NARROW: np.dtype("u1"), _WIDE: np.dtype("<u2")}
# Reading a list costs more than checking this many times fewer messages against their text.
_LIST_BYTES_PER_CANDIDATE = 400


def encode(positions: Numbers, edges: Numbers, size: int) -> Iterator[tuple[int, bytes]]:
    """Each gram's number and payload. Gram `n` is in the messages `positions[edges[n] : edges[n + 1]]`."""
    starts, counts = edges[:-1], np.diff(edges)
    gaps = np.diff(positions, prepend=positions[:1])
    gaps[starts] = positions[starts]
    narrow_bytes = counts + np.add.reduceat(gaps // 255, starts)
    kinds = np.where(narrow_bytes < 2 * counts, _NARROW, _WIDE)
    kinds[np.minimum(narrow_bytes, 2 * counts) * 8 > size] = _BITMAP

    for gram in np.flatnonzero(kinds == _BITMAP).tolist():
        members = np.zeros(size, bool)
        members[positions[edges[gram] : edges[gram + 1]]] = True
        yield gram, bytes([_BITMAP]) + np.packbits(members).tobytes()
    for kind, gap_type in _GAP_TYPES.items():
        chosen = kinds == kind
        if not chosen.any():
            continue
        largest = np.iinfo(gap_type).max
        chosen_gaps = gaps[chosen.repeat(counts)]
        strides = chosen_gaps // largest
        ends = (strides + 1).cumsum()
        stream = np.full(ends[-1], largest, gap_type)
        stream[ends - 1] = chosen_gaps - strides * largest
        tag, packed = bytes([kind]), stream.tobytes()
        cuts = [0, *(ends[counts[chosen].cumsum() - 1] * gap_type.itemsize).tolist()]
        for gram, (start, end) in zip(np.flatnonzero(chosen).tolist(), pairwise(cuts), strict=True):
            yield gram, tag + packed[start:end]


def intersect(payloads: list[bytes], size: int) -> Numbers:
    """The positions in every payload, in order. Where that is cheaper, it leaves in some that are not."""
    bitmaps = [np.frombuffer(payload, np.uint8, offset=1) for payload in payloads if payload[0] == _BITMAP]
    lists = sorted((payload for payload in payloads if payload[0] != _BITMAP), key=len)
    if bitmaps:
        in_bitmaps = np.unpackbits(np.bitwise_and.reduce(bitmaps), count=size).view(bool)
        if not lists:
            return in_bitmaps.nonzero()[0]
    positions = _decode(lists[0])
    if bitmaps:
        positions = positions.compress(in_bitmaps.take(positions))
    for payload in lists[1:]:
        if len(positions) * _LIST_BYTES_PER_CANDIDATE < len(payload):
            break
        members = np.zeros(size, bool)
        members[_decode(payload)] = True
        positions = positions.compress(members.take(positions))
    return positions


def without(payloads: Iterable[bytes], erased: Flags) -> Iterator[bytes | None]:
    """Each payload less the erased messages; None where it has no other."""
    size, spared = len(erased), np.packbits(~erased)
    for payload in payloads:
        if payload[0] == _BITMAP:
            bits = np.frombuffer(payload, np.uint8, offset=1) & spared
            yield payload[:1] + bits.tobytes() if bits.any() else None
        else:
            positions = _decode(payload)
            positions = positions.compress(~erased.take(positions))
            yield next(encode(positions, np.array([0, len(positions)]), size))[1] if len(positions) else None


def _decode(payload: bytes) -> Numbers:
    gap_type = _GAP_TYPES[payload[0]]
    gaps = np.frombuffer(payload, gap_type, offset=1)
    return gaps.astype(np.int64).cumsum().compress(gaps != (1 << 8 * gap_type.itemsize) - 1)
