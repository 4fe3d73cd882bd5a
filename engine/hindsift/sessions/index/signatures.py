"""The n-grams of steps, as one fixed-size signature for each stretch of text.

Tool output is ten times the size of talk and far more varied, so its grams are hashed rather than listed. A stretch's
signature has a bit set for the hash of each of its grams. Text can hold a term only where all the term's bits are set.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from hindsift.text.folding import fold_characters

SIGNATURE_BITS = 1 << 17
SHORTEST_TERM = 4  # bytes; a shorter one has no gram

_STRETCH_BYTES = 1 << 17
_LONGEST_PROBE = 64  # bytes of a term that are looked up. Stretches overlap by this much, so one holds them all.
_LONG_GRAM = 7  # tells apart identifiers that are made of common words
_WORD_BYTES = 8
_HASH_SHIFT = np.uint64(64 - 17)
_SHORT_MULTIPLIER, _LONG_MULTIPLIER = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F  # any odd numbers with well-mixed bits
_ASCII_SPACE = bytes(code for code in range(128) if chr(code).isspace())
_WIDE_SPACES = ("\x85", "\u1680", "\u2028", "\u2029")  # the only others that folding leaves


def squeezed(text: str) -> bytes:
    """Folded and without any white space, so that a term is found however it was wrapped or indented."""
    if not text.isascii():
        text = fold_characters(text)
        for space in _WIDE_SPACES:
            text = text.replace(space, "")
    return text.encode().translate(None, _ASCII_SPACE).lower()


def signatures_of(texts: Iterable[str]) -> Iterator[NDArray[np.bool_]]:
    """One for each stretch of the texts. Usually they make one stretch."""
    content = b"\n".join(map(squeezed, texts))
    for start in range(0, max(len(content) - _LONGEST_PROBE, 1), _STRETCH_BYTES):
        signature = np.zeros(SIGNATURE_BITS, bool)
        for hashes in _hashes(content[start : start + _STRETCH_BYTES + _LONGEST_PROBE]):
            signature[hashes] = True
        yield signature


def bits_of(term: str) -> list[int]:
    """The bits that are set wherever the term occurs, the most telling first. Empty for a very short term."""
    short, long = _hashes(squeezed(term)[:_LONGEST_PROBE])
    # Neighbouring grams say nearly the same, so every third comes first.
    ordered = [bit for hashes in (long, short) for start in range(3) for bit in hashes[start::3].tolist()]
    return list(dict.fromkeys(ordered))


def _hashes(content: bytes) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Of each short gram and each long one."""
    # The eight bytes from each offset on, as one little-endian number.
    words = np.ndarray((len(content),), "<u8", content + bytes(_WORD_BYTES), strides=(1,)).copy()

    def hashed(size: int, multiplier: int) -> NDArray[np.int64]:
        # Shifting the multiplier pushes the bytes after the gram out of the product, which spares masking them.
        shifted = np.uint64((multiplier << 8 * (_WORD_BYTES - size)) % (1 << 64))
        hashes: NDArray[np.uint64] = words[: max(len(words) - size + 1, 0)] * shifted
        hashes >>= _HASH_SHIFT
        return hashes.view(np.int64)

    return hashed(SHORTEST_TERM, _SHORT_MULTIPLIER), hashed(_LONG_GRAM, _LONG_MULTIPLIER)
