"""Listing an agent's folders and the members of its archives."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING

from hindsift.i18n import tr
from hindsift.sessions.sources.base import Log, UnreadableLog

if TYPE_CHECKING:
    from zipfile import ZipFile

LARGEST_EXPANSION = 20 << 30
Picker = Callable[[list[str]], list[str]]  # the logs among the names in one folder


def log_at(path: Path) -> Log:
    status = path.stat()
    return Log(str(path), status.st_size, status.st_mtime_ns)


def walk(folders: Iterable[str | Path], pick: Picker, depth: int) -> Iterator[Log]:
    """The logs at most `depth` folders down. What cannot be listed hides nothing else: its error is raised last."""
    failures: list[OSError] = []
    for folder in folders:
        try:
            yield from _walk(folder, pick, depth, failures)
        except OSError as error:
            failures.append(error)
    if failures:
        raise failures[0]


def _walk(folder: str | Path, pick: Picker, depth: int, failures: list[OSError]) -> Iterator[Log]:
    with os.scandir(folder) as listing:
        entries = {entry.name: entry for entry in listing if not entry.name.startswith(".")}
    picked = set(pick(list(entries)))
    for name, entry in entries.items():
        try:
            if name in picked and entry.is_file():
                status = os.stat(entry.path)  # on Windows, a listing's size is stale while the log is open
                yield Log(entry.path, status.st_size, status.st_mtime_ns)
            elif depth and name not in ("node_modules", "__MACOSX") and entry.is_dir():
                yield from _walk(entry.path, pick, depth - 1, failures)
        except FileNotFoundError:
            continue  # it vanished on the way
        except OSError as error:
            failures.append(error)


def streams(path: Path, pick: Picker) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    """A plain file, or the picked members of a zip and of the zips in it. Nothing is unpacked to disk."""
    with path.open("rb") as file:
        if not is_zip(file):
            yield PurePosixPath(path.as_posix()), file
            return
        from zipfile import ZipFile

        with damaged_archives(), ZipFile(file) as archive:
            yield from _members(archive, pick, nested=False)


def is_zip(file: IO[bytes]) -> bool:
    return head(file, 4) == b"PK\x03\x04"


def head(file: IO[bytes], size: int) -> bytes:
    start = file.read(size)
    file.seek(0)
    return start


@contextmanager
def damaged_archives() -> Iterator[None]:
    from zipfile import BadZipFile
    from zlib import error as InflateError

    try:
        yield
    except (BadZipFile, InflateError, EOFError, NotImplementedError) as error:
        raise UnreadableLog(
            tr("The zip file is damaged or incomplete ({reason}). Download it again.", reason=error)
        ) from error


def _members(archive: "ZipFile", pick: Picker, nested: bool) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    from zipfile import ZipFile

    # Some Windows tools write backslashes; macOS adds a `._name` twin for every file.
    entries = {PurePosixPath(entry.filename.replace("\\", "/")): entry for entry in archive.infolist()}
    folders: dict[PurePosixPath, list[str]] = {}
    for name, entry in entries.items():
        if not entry.is_dir() and not name.name.startswith("."):
            folders.setdefault(name.parent, []).append(name.name)
    picked = sorted(folder / name for folder, names in folders.items() for name in pick(names))
    inner = (
        [] if nested else sorted(folder / n for folder, names in folders.items() for n in names if n.endswith(".zip"))
    )
    if sum(entries[name].file_size for name in picked) > LARGEST_EXPANSION:
        raise UnreadableLog(tr("The zip file expands to more than {size} GB of logs.", size=LARGEST_EXPANSION >> 30))
    for name in picked + inner:
        if entries[name].flag_bits & 1:
            raise UnreadableLog(tr("The zip file is protected by a password. Unpack it and add the folder."))
        with archive.open(entries[name]) as member:
            if name not in inner:
                yield name, member
            elif is_zip(member):
                with ZipFile(member) as inner_archive:
                    yield from _members(inner_archive, pick, nested=True)
