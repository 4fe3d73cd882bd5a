"""Stored text and its checksum. Short text is a zero byte, its CRC-32 and its UTF-8; the rest is one zstd frame."""

import string
import threading
import zlib

import zstandard

from hindsift.sessions.store.damage import DamagedLibrary

_WORTH_COMPRESSING = 400  # bytes
_LEVEL = 3
_HEADER_BYTES = 5
_LARGEST_CONTENT = 1 << 30  # above any line of a log: a frame that claims more is damaged
_LINE_LENGTH = 100
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_-+="


class DamagedText(DamagedLibrary):
    pass


class _Codec(threading.local):
    def __init__(self) -> None:
        self.compress = zstandard.ZstdCompressor(level=_LEVEL, write_checksum=True).compress
        self.decompress = zstandard.ZstdDecompressor().decompress


_codec = _Codec()


def pack(content: bytes) -> bytes:
    return _header(content) + content if len(content) < _WORTH_COMPRESSING else _codec.compress(content)


def unpack(stored: bytes) -> bytes:
    """Raises DamagedText unless the content is just what was packed."""
    try:
        if stored[0] == 0:
            if stored[:_HEADER_BYTES] == _header(content := stored[_HEADER_BYTES:]):
                return content
        elif zstandard.frame_content_size(stored) <= _LARGEST_CONTENT:
            return _codec.decompress(stored)
    except (zstandard.ZstdError, IndexError, TypeError) as error:
        raise DamagedText from error
    raise DamagedText


def text_of(stored: bytes) -> str:
    return unpack(stored).decode()


def _header(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(_HEADER_BYTES)


def first_line(text: str) -> str:
    """The start of a text on one line, for a title or an outline."""
    line = " ".join(text.lstrip()[: 4 * _LINE_LENGTH].split())
    if len(line) <= _LINE_LENGTH:
        return line
    # Never in the middle of a word: half of a key would no longer be recognised and masked.
    return line[: _LINE_LENGTH - 1].rstrip(_WORD_CHARACTERS).rstrip() + "…"
