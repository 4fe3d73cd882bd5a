"""A message's text is stored folded, for searching, with the original as a small difference from that."""

import zlib

_RAW_DEFLATE = -15
_WINDOW = 30_000


def pack_original(original: bytes, folded: bytes) -> bytes:
    """Deflate with the folded text as the dictionary, which leaves little but capitals and white space."""
    if original == folded:
        return b""
    packer = zlib.compressobj(1, zlib.DEFLATED, _RAW_DEFLATE, 5, zlib.Z_DEFAULT_STRATEGY, folded[:_WINDOW])
    return packer.compress(original) + packer.flush()


def original_text(folded: bytes, original: bytes) -> str:
    """The text as it was written, from the two columns of `messages`."""
    if not original:
        return folded.decode()
    return zlib.decompressobj(_RAW_DEFLATE, folded[:_WINDOW]).decompress(original).decode()
