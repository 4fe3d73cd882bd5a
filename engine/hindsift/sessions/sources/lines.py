"""JSON Lines, plain or in zstd frames, as blocks of whole lines with a place to go on from."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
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
_PADDING = re.compile(r"[\s\0\ufeff]*")
_OPENING = re.compile(r'\{\s*"[\w$]{1,40}"')
_OPENINGS_SEEN, _OPENINGS_TRIED = 100_000, 200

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


def recover(line: bytes) -> tuple[list[Row], bool]:
    """The whole records in a line that is not JSON, and whether anything else in it was lost.

    A crash leaves NULs, or a cut record with the next one on its line; two writers leave two whole ones.
    """
    text = line.decode(errors="replace")
    rows, end = _run_of_rows(text, 0)
    if end == len(text):
        return rows, False
    first = _OPENING.match(text, end)
    openings = list(islice(_OPENING.finditer(text, end + 1), _OPENINGS_SEEN))
    # An object that follows one of these marks is most likely a part of the cut record. It is tried last, and only
    # if it opens as that record did.
    inner = {
        each.start()
        for each in openings
        if text[max(0, each.start() - 2) : each.start()].rstrip().endswith((":", ",", "["))
    }
    starts = [each.start() for each in openings if each.start() not in inner]
    starts += [each.start() for each in openings if each.start() in inner and first and each[0] == first[0]]
    for start in starts[:_OPENINGS_TRIED]:
        later, end = _run_of_rows(text, start)
        if end == len(text):
            return rows + later, True
    return rows, True


def _run_of_rows(text: str, start: int) -> tuple[list[Row], int]:
    """The records that follow one another from `start`, and where the first other thing begins."""
    rows: list[Row] = []
    with suppress(ValueError, RecursionError):
        while text.startswith("{", start := _after_padding(text, start)):
            row, start = json.JSONDecoder().raw_decode(text, start)
            rows.append(row)
    return rows, start


def _after_padding(text: str, start: int) -> int:
    padding = _PADDING.match(text, start)
    return padding.end() if padding else start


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
            # It is still being written, or its lines end in CR alone, which no JSON string holds.
            ended, line_end, unended = last.rpartition(b"\r")
            if row_of(unended):
                ended, unended = last, b""
            yield content[:whole] + (ended + line_end).replace(b"\r", b"\n"), file.tell() - len(unended)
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
