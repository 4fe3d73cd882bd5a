"""A part of the index of steps: a Whoosh index of the signatures of one range of blocks.

Signatures are stored by bit, so that a search reads only the bits of its term. A Whoosh term stands for 128 bits, and
its payload is a bitmap of the stretches for each.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hindsift.sessions.index.damage import reporting_damage
from hindsift.sessions.index.signatures import SIGNATURE_BITS
from hindsift.sessions.index.whoosh_index import PayloadReader, write_payloads

_BITS_A_TERM = 128
_BLOCKS_TERM = b"blocks"  # its payload is the block of each stretch
_BLOCK_ID = "<i8"
_MOST_BITS_READ = 24


def write_step_part(
    folder: Path, stretches: Iterable[tuple[int, NDArray[np.bool_]]], check: Callable[[], None]
) -> None:
    """Each stretch is its block's id and its signature. `check` is called often and may raise."""
    blocks: list[int] = []
    columns = [np.zeros(SIGNATURE_BITS, np.uint8)]  # each holds eight stretches, one in each bit of its bytes
    for index, (block, signature) in enumerate(stretches):
        if index == 8 * len(columns):
            columns.append(np.zeros(SIGNATURE_BITS, np.uint8))
        columns[-1] |= signature.view(np.uint8) << index % 8
        blocks.append(block)
    table = np.stack(columns)

    def payloads() -> Iterator[tuple[bytes, bytes]]:
        yield _BLOCKS_TERM, np.array([len(blocks), *blocks], _BLOCK_ID).tobytes()
        for first in range(0, SIGNATURE_BITS, _BITS_A_TERM):
            yield _term_of(first), table[:, first : first + _BITS_A_TERM].T.tobytes()

    write_payloads(folder, payloads(), check)


class StepPart:
    """For one thread at a time. Every method raises DamagedPart if the files are not as they were written."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reporting_damage(folder):
            self._grams = PayloadReader(folder)
            try:
                self._blocks = np.frombuffer(self._payload(_BLOCKS_TERM), _BLOCK_ID)[1:]
            except Exception:
                self.close()
                raise

    def blocks_with(self, bits: list[int]) -> set[int]:
        """The blocks that have a stretch in which all these bits are set."""
        stretches = (1 << len(self._blocks)) - 1
        with reporting_damage(self._folder):
            for bit in bits[:_MOST_BITS_READ]:
                payload = self._payload(_term_of(bit))
                width = len(payload) // _BITS_A_TERM
                start = bit % _BITS_A_TERM * width
                stretches &= int.from_bytes(payload[start : start + width], "little")
                if not stretches:
                    return set()
        bitmap = np.frombuffer(stretches.to_bytes(len(self._blocks) // 8 + 1, "little"), np.uint8)
        return set(self._blocks[np.unpackbits(bitmap, bitorder="little").nonzero()].tolist())

    def close(self) -> None:
        self._grams.close()

    def _payload(self, term: bytes) -> bytes:
        if (payload := self._grams.payload(term)) is None:
            raise LookupError("every part has every term")
        return payload


def _term_of(bit: int) -> bytes:
    return b"%03x" % (bit // _BITS_A_TERM)
