"""The `text` column of messages: short text as it is, long text compressed."""

import zstandard

_WORTH_COMPRESSING = 400  # bytes


class TextPacker:
    """For one thread."""

    def __init__(self) -> None:
        self._compress = zstandard.ZstdCompressor(level=1).compress

    def pack(self, text: str) -> tuple[int, str | bytes]:
        """Its size in UTF-8, and what to store."""
        encoded = text.encode()
        return len(encoded), text if len(encoded) < _WORTH_COMPRESSING else self._compress(encoded)


def text_of(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else zstandard.decompress(stored).decode()
