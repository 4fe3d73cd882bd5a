"""A model's table of word vectors, kept on disk as bytes.

It is four fifths of a multilingual model, and a text needs a few hundred of its 250,000 rows. Reading only those
leaves the table in the system's file cache, which all processes share.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ROWS_AT_ONCE = 8192


def write_word_table(tensor: Any, target: Path) -> None:
    """`tensor` is a safetensors slice, so the float table is never whole in memory."""
    from hindsift.models.graph import quantize

    count, width = tensor.get_shape()
    with target.open("wb") as file:
        for start in range(0, count, _ROWS_AT_ONCE):
            levels, scales = quantize(tensor[start : min(count, start + _ROWS_AT_ONCE)].astype(np.float32))
            rows = np.empty(len(levels), _row(width))
            rows["scale"], rows["levels"] = scales, levels
            file.write(rows.tobytes())


def read_word_vectors(table: Path, width: int, ids: NDArray[np.int64]) -> NDArray[np.float32]:
    """A vector for each id, along a new last axis."""
    row = _row(width)
    distinct, places = np.unique(ids, return_inverse=True)
    stored = bytearray()
    with table.open("rb", buffering=0) as file:
        for number in distinct.tolist():
            file.seek(number * row.itemsize)
            stored += file.read(row.itemsize)
    rows = np.frombuffer(stored, row)
    return np.asarray(rows["levels"] * rows["scale"], np.float32)[places]


def _row(width: int) -> np.dtype[np.void]:
    return np.dtype([("scale", "<f4", 1), ("levels", "i1", width)])
