"""A part without some of its messages, made from the part itself rather than from all its text."""

from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from hindsift.sessions.index.arrays import Flags, run_edges
from hindsift.sessions.index.batch import ROW, Rows
from hindsift.sessions.index.damage import reporting_damage
from hindsift.sessions.index.grams import GramCollector
from hindsift.sessions.index.part import ROWS_FILE, TEXT_FILE
from hindsift.sessions.index.postings import without
from hindsift.sessions.index.whoosh_index import PayloadReader, copy_grams

_COPIED_AT_ONCE = 1 << 20


def rows_of(folder: Path) -> Rows:
    with reporting_damage(folder):
        return np.fromfile(folder / ROWS_FILE, ROW)


def copy_without(source: Path, target: Path, erased: Flags, check: Callable[[], None]) -> None:
    """The erased messages keep their positions, as if they had always been empty."""
    rows, collector = rows_of(source), GramCollector()
    for text in _copy_text(source, target, rows, erased):
        collector.add(text)
    rows["size"][erased] = rows["time_ms"][erased] = 0
    (target / ROWS_FILE).write_bytes(rows.data)
    with reporting_damage(source), closing(PayloadReader(source)) as reader:
        payloads = {gram: payload for gram, _ in collector.payloads() if (payload := reader.payload(gram))}
    copy_grams(source, target, dict(zip(payloads, without(payloads.values(), erased), strict=True)), check)


def _copy_text(source: Path, target: Path, rows: Rows, erased: Flags) -> Iterator[str]:
    """Gives the texts that it leaves out."""
    edges = run_edges(erased.view(np.int8)).tolist()
    with (source / TEXT_FILE).open("rb") as old, (target / TEXT_FILE).open("wb") as new:
        for start, end in pairwise(edges):
            sizes = rows["size"][start:end]
            if erased[start]:
                with reporting_damage(source):
                    texts = [old.read(size).decode() for size in sizes.tolist()]
                yield from texts
            else:
                for left in range(int(sizes.sum()), 0, -_COPIED_AT_ONCE):
                    new.write(old.read(min(left, _COPIED_AT_ONCE)))
