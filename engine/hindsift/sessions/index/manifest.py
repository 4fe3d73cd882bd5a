"""A part's files never change once written. A manifest records them, so that any change shows as damage."""

import os
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

Manifest = dict[str, list[int]]  # by file name: size, time of change, checksum

_DAMAGE_MARK = "damaged"


def finish_folder(folder: Path) -> Manifest:
    """Make the files private and durable, and record them."""
    manifest = {}
    for path in folder.iterdir():
        path.chmod(0o600)
        with path.open("r+b") as file:
            os.fsync(file.fileno())
        status = path.stat()
        manifest[path.name] = [status.st_size, status.st_mtime_ns, _checksum(str(path), status.st_mtime_ns)]
    return manifest


def is_intact(folder: Path, manifest: Manifest) -> bool:
    """Cheap enough for every search: only a file whose time has changed, as in a copied folder, is read."""
    prefix = f"{folder}{os.sep}"
    try:
        for name, (size, modified_ns, checksum) in manifest.items():
            status = os.stat(prefix + name)
            if status.st_size != size:
                return False
            if status.st_mtime_ns != modified_ns and _checksum(prefix + name, status.st_mtime_ns) != checksum:
                return False
    except OSError:
        return False
    return not os.access(prefix + _DAMAGE_MARK, os.F_OK)


def verify_part(folder: Path, manifest: Manifest) -> None:
    """Read every file, since rot changes neither size nor time, and mark the part if one differs."""
    with suppress(OSError):  # a missing file is noticed by every search
        if any(_read_checksum(str(folder / name)) != checksum for name, (_, _, checksum) in manifest.items()):
            mark_damaged(folder)


def mark_damaged(folder: Path) -> None:
    """Tell the process that keeps the index, without waiting for any lock."""
    with suppress(OSError):
        (folder / _DAMAGE_MARK).touch(mode=0o600)


@lru_cache(maxsize=4096)
def _checksum(path: str, _modified_ns: int) -> int:
    return _read_checksum(path)


def _read_checksum(path: str) -> int:
    checksum = 0
    with open(path, "rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
