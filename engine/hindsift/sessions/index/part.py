"""A part of the index: a folder with the grams, words, folded text and rows of one range of messages."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import pairwise, repeat
from pathlib import Path

import numpy as np
from stringzilla import contains

from hindsift.sessions.index.arrays import Numbers, run_edges
from hindsift.sessions.index.batch import ROW, Batch, Candidates, Rows
from hindsift.sessions.index.damage import reporting_damage
from hindsift.sessions.index.grams import GramCollector, grams_of
from hindsift.sessions.index.postings import intersect
from hindsift.sessions.index.whoosh_index import PayloadReader, write_payloads
from hindsift.sessions.index.word_files import StoredWords

TEXT_FILE, ROWS_FILE = "folded.utf8", "rows.bin"
_MOST_GRAMS = 1_500_000  # Whoosh holds about 200 bytes for each while it writes
_GAP_WORTH_A_SEEK = 8192
_LONGEST_READ = 1 << 18


class TooManyGrams(Exception):
    """The messages must be split between two parts."""


def write_part(folder: Path, rows: Rows, folded_texts: Iterable[str], check: Callable[[], None]) -> None:
    """The rows are grouped by session and the texts follow them. `check` is called often and may raise."""
    collector = GramCollector()
    sizes = []
    with (folder / TEXT_FILE).open("wb", buffering=_LONGEST_READ) as file:
        for folded in folded_texts:
            sizes.append(file.write(folded.encode()))
            collector.add(folded)
            if collector.gram_count > _MOST_GRAMS and len(rows) > 1:
                raise TooManyGrams
    rows = rows.copy()
    rows["size"] = sizes
    (folder / ROWS_FILE).write_bytes(rows.data)

    def payloads() -> Iterator[tuple[bytes, bytes]]:
        for payload in collector.payloads():
            check()
            yield payload

    write_payloads(folder, payloads(), check)


class Part(Batch):
    """Its files stay open, so it can be read even while another process replaces it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reporting_damage(self._folder), ExitStack() as files:
            super().__init__(np.fromfile(folder / ROWS_FILE, ROW))
            self._offsets = np.zeros(self.size + 1, np.int64)
            self.rows["size"].cumsum(out=self._offsets[1:])
            # Read, not mapped: mapped pages would count as our memory, and a truncated map kills the process.
            self._text = files.enter_context((folder / TEXT_FILE).open("rb", buffering=0))
            self._grams = PayloadReader(folder)
            files.callback(self._grams.close)
            self.words = StoredWords(folder)
            files.callback(self.words.close)
            self.close = files.pop_all().close

    def candidates(self, term: str) -> Candidates:
        grams = grams_of(term)
        payloads = []
        with reporting_damage(self._folder):
            for gram in grams:
                if not (payload := self._grams.payload(gram.encode())):
                    return Candidates(np.empty(0, np.int64), certain=True)
                payloads.append(payload)
            return Candidates(intersect(payloads, self.size), certain=grams == [term])

    def holding(self, term: str, positions: Numbers) -> Numbers:
        if not len(positions):
            return positions
        starts, ends = self._offsets.take(positions), self._offsets.take(positions + 1)
        # Messages that lie close together are read at once.
        reads = starts // _LONGEST_READ
        reads[1:] += (starts[1:] - ends[:-1] > _GAP_WORTH_A_SEEK).cumsum()
        edges = run_edges(reads)
        read_starts = starts.take(edges[:-1])
        origins = read_starts.repeat(edges[1:] - edges[:-1])
        lefts, rights = (starts - origins).tolist(), (ends - origins).tolist()

        needles, seek, read = repeat(term.encode()), self._text.seek, self._text.read
        found = bytearray()
        with reporting_damage(self._folder):
            for start, (first, last) in zip(read_starts.tolist(), pairwise(edges.tolist()), strict=True):
                seek(start)
                text = read(rights[last - 1])
                if len(text) != rights[last - 1]:
                    raise EOFError
                found.extend(map(contains, repeat(text), needles, lefts[first:last], rights[first:last]))
        return positions.compress(np.frombuffer(found, bool))
