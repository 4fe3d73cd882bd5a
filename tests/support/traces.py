"""Looking for text on the disk, also where it is compressed."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing, suppress

import zstandard

_FRAME = re.compile(re.escape(zstandard.FRAME_HEADER))


def files_holding(folder, text):
    return [path.name for path in folder.rglob("*") if path.is_file() and _file_holds(path, text.encode())]


def _file_holds(path, needle):
    return _holds(path.read_bytes(), needle) or any(_holds(value, needle) for value in _stored_values(path))


def _holds(content, needle):
    return needle in content or any(_holds(inner, needle) for inner in _unpacked(content))


def _unpacked(content):
    """Frames are sought anywhere, so those in free pages and journals count too."""
    for frame in _FRAME.finditer(content):
        with suppress(zstandard.ZstdError):
            yield zstandard.ZstdDecompressor().decompressobj().decompress(memoryview(content)[frame.start() :])
    if content.startswith(b"PK"):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())


def _stored_values(path):
    """SQLite spreads a long frame over several pages."""
    if path.suffix != ".sqlite":
        return []
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as db:
        return [value for (value,) in db.execute("SELECT text FROM messages UNION ALL SELECT content FROM blobs")]
    return []
