"""Ruling out a log by its bytes, which is many times faster than parsing it. In doubt, it is not ruled out."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import zstandard

from hindsift.text.folding import fold

_PIECE = 4 << 20
_OVERLAP = 256
_LONGEST_WORD = 40
_ASCII = bytes(range(128))
_HAN = re.compile("[\u4e00-\u9fff]+")  # never changed by folding
_ESCAPE = re.compile(rb"\\u[0-9a-f]{4}")


def telling_word(term: str) -> str:
    """A part of a folded term that JSON writes as it is; empty if there is none."""
    return max(re.findall(r"\w+", term), key=lambda word: len(word.encode()), default="")[:_LONGEST_WORD]


def may_hold(log: Path | None, word: str, cues: Sequence[bytes] = ()) -> bool:
    """False only if no text in this log holds the word once it is folded, and the log has none of the cues."""
    if not (word and log and log.name.endswith((".jsonl", ".jsonl.zstd"))):
        return True
    needles = [word.encode(), *cues]
    try:
        return any(any(needle in piece for needle in needles) or _may_disguise(piece, word) for piece in _pieces(log))
    except (OSError, zstandard.ZstdError):
        return True


def _pieces(log: Path) -> Iterator[bytes]:
    with log.open("rb") as file:
        packed = log.suffix == ".zstd"
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True) if packed else file
        tail = b""
        while piece := stream.read(_PIECE):
            yield tail + piece.lower()
            tail = piece[-_OVERLAP:].lower()


def _may_disguise(piece: bytes, word: str) -> bool:
    """Whether a letter of the word is there in another form: accented, full-width, or as an escape."""
    escaped = json.loads(b'"' + b"".join(_ESCAPE.findall(piece)) + b'"') if b"\\u" in piece else ""
    written = piece.translate(None, _ASCII).decode(errors="ignore")
    if not set(word).isdisjoint(escaped):
        return True
    return any(_may_become(character, word) for character in set(_HAN.sub("", written + escaped)))


@lru_cache(maxsize=4096)
def _may_become(character: str, word: str) -> bool:
    folded = fold(character)
    # Some characters vanish after a letter or merge with one: accents, voicing marks, the letters of Hangul.
    first = unicodedata.normalize("NFKD", character)[0]
    joins = bool(unicodedata.combining(first)) or "\u1160" <= first <= "\u11ff"
    return joins or (folded != character and not set(word).isdisjoint(folded))
