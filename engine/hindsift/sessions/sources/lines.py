"""JSON Lines, plain or in zstd frames, as blocks of whole lines with a place to go on from."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from functools import cache
from typing import IO, Any

from hindsift.i18n import tr
from hindsift.sessions.sources.base import Row, UnreadableLog
from hindsift.sessions.sources.files import head

BLOCK = 4 << 20
LONGEST_LINE = 128 << 20
_LONGEST_HELD_FRAME = 32 << 20
_FEED = 4096  # zstd can expand this to 128 MB at most, which bounds memory
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_OVERLONG = b"?\n"  # stands in for a line over the limit, to be counted as a bad one

Block = tuple[bytes, int | None]  # lines, and the file offset after them if reading can start there


def blocks(file: IO[bytes], offset: int = 0, size: int = BLOCK) -> Iterator[Block]:
    compressed = head(file, 4) == _ZSTD_MAGIC
    file.seek(offset)
    for content, end in (_frames if compressed else _plain)(file, offset, size):
        yield content.removeprefix(BOM_UTF8), end


@cache
def _fast_decoder() -> Callable[[bytes], Any]:
    import msgspec

    return msgspec.json.decode


def decode(line: bytes) -> Any:
    """Raises ValueError for anything but JSON."""
    try:
        return _fast_decoder()(line)
    except (ValueError, RecursionError):
        # JavaScript agents cut strings between the halves of an emoji, which only the lenient parser takes.
        try:
            return json.loads(line.decode(errors="replace"))
        except RecursionError as error:
            raise ValueError("nested too deeply") from error


def row_of(line: bytes) -> Row | None:
    try:
        row = decode(line)
    except ValueError:
        return None
    return row if isinstance(row, dict) else None


def first_rows(file: IO[bytes], count: int) -> list[Row]:
    content = next(blocks(file, size=1 << 16), (b"", None))[0]
    return [row for line in content.split(b"\n", count)[:count] if (row := row_of(line))]


def _plain(file: IO[bytes], offset: int, size: int) -> Iterator[Block]:
    while content := file.read(size):
        whole = content.rfind(b"\n") + 1
        last = content[whole:] + file.readline(LONGEST_LINE) if whole < len(content) else b""
        if len(last) > LONGEST_LINE:
            while not last.endswith(b"\n") and (last := file.readline(BLOCK)):
                pass
            yield content[:whole] + _OVERLONG, file.tell()
        elif last and not last.endswith(b"\n") and row_of(last) is None:
            yield content[:whole], file.tell() - len(last)  # still being written
            return
        else:
            yield content[:whole] + last, file.tell()


def _frames(file: IO[bytes], offset: int, size: int) -> Iterator[Block]:
    """A frame counts once it is whole: dsh rewrites a torn one. Only a huge frame is given out in parts."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor()
    frame = decompressor.decompressobj()
    content = bytearray()
    whole, whole_end, feed = 0, offset, b""
    while feed := feed or file.read(_FEED):
        try:
            content += frame.decompress(feed)
        except zstandard.ZstdError as error:
            if whole:
                yield bytes(content[:whole]), whole_end
            raise UnreadableLog(tr("The compressed data is damaged ({reason}).", reason=error)) from error
        feed = b""
        if frame.eof:
            feed, frame = frame.unused_data, decompressor.decompressobj()
            if content.endswith(b"\n") or row_of(bytes(content[content.rfind(b"\n") + 1 :])):
                whole, whole_end = len(content), file.tell() - len(feed)
            if whole >= size:
                yield bytes(content[:whole]), whole_end
                del content[:whole]
                whole = 0
        if len(content) > _LONGEST_HELD_FRAME and (cut := content.rfind(b"\n") + 1):
            yield bytes(content[:cut]), None
            del content[:cut]
            whole = 0
        if len(content) > LONGEST_LINE:
            raise UnreadableLog(tr("A line is longer than {size} MB.", size=LONGEST_LINE >> 20))
    if whole:
        yield bytes(content[:whole]), whole_end
