"""The `text` column of messages: short text as it is, long text compressed."""

import string
import threading

import zstandard

from hindsift.errors import StorageError
from hindsift.i18n import tr

_WORTH_COMPRESSING = 400  # bytes
_LINE_LENGTH = 100
_WORD_CHARACTERS = string.ascii_letters + string.digits + "_-+="


class TextPacker:
    """For one thread."""

    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1).compress

    def pack(self, text: str) -> tuple[int, str | bytes]:
        """Its size in UTF-8, and what to store."""
        encoded = text.encode()
        return len(encoded), text if len(encoded) < _WORTH_COMPRESSING else self._compress(encoded)


class _Unpacker(threading.local):
    def __init__(self) -> None:
        self.decompress = zstandard.ZstdDecompressor().decompress


_unpacker = _Unpacker()


def text_of(stored: str | bytes) -> str:
    try:
        return stored if isinstance(stored, str) else _unpacker.decompress(stored).decode()
    except (zstandard.ZstdError, UnicodeError) as error:
        raise StorageError(
            tr("A message in the library is damaged. Delete the index and refresh, so that it is read again.")
        ) from error


def first_line(text: str) -> str:
    """The start of a text on one line, for a title or an outline."""
    line = " ".join(text.lstrip()[: 4 * _LINE_LENGTH].split())
    if len(line) <= _LINE_LENGTH:
        return line
    # Never in the middle of a word: half of a key would no longer be recognised and masked.
    return line[: _LINE_LENGTH - 1].rstrip(_WORD_CHARACTERS).rstrip() + "…"
