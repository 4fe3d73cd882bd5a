"""The user's choices and subscriptions on disk: one small index, and a file of patterns for each list."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

import msgspec

from hindsift.errors import StorageError
from hindsift.i18n import tr
from hindsift.research.ratings.lists import SiteList
from hindsift.research.ratings.rating import Choice, Level
from hindsift.system.state_folder import private_folder, write_atomically

T = TypeVar("T")
VERSION = 1


@dataclass(frozen=True, slots=True)
class Subscription:
    source: str
    name: str
    level: Level
    rules: int
    skipped: int  # lines that were not understood
    updated: float


class _Versioned(msgspec.Struct):
    version: int = VERSION


class Saved(_Versioned):
    choices: dict[str, Choice] = msgspec.field(default_factory=dict)
    lists: dict[str, Subscription] = msgspec.field(default_factory=dict)


class RatingStore:
    """Readers take no lock, since every file is replaced whole."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._index = folder / "ratings.json"
        self._cache: dict[Path, tuple[object, object]] = {}
        self._list_files: dict[str, Path] = {}

    def saved(self) -> Saved:
        return self._current(self._index, Saved)

    def site_list(self, source: str) -> SiteList:
        return self._current(self._list_file(source), SiteList)

    @contextmanager
    def editing(self) -> Iterator[Saved]:
        from filelock import FileLock

        with FileLock(private_folder(self._folder) / "ratings.lock", mode=0o600):
            saved = _read(self._index, Saved)
            yield saved
            write_atomically(self._index, msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
            for unused in set(self._folder.glob("list-*.json")) - set(map(self._list_file, saved.lists)):
                unused.unlink(missing_ok=True)
        self._cache.clear()

    def subscribe(self, subscription: Subscription, sites: SiteList) -> None:
        with self.editing() as saved:
            write_atomically(self._list_file(subscription.source), msgspec.json.encode(sites))
            saved.lists[subscription.source] = subscription

    def _list_file(self, source: str) -> Path:
        if source not in self._list_files:
            self._list_files[source] = self._folder / f"list-{sha256(source.encode()).hexdigest()[:16]}.json"
        return self._list_files[source]

    def _current(self, path: Path, shape: type[T]) -> T:
        try:
            status = path.stat()
        except OSError:
            return shape()
        stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
        known, content = self._cache.get(path, (None, None))
        if known != stamp or not isinstance(content, shape):
            content = _read(path, shape)
            self._cache[path] = stamp, content
        return content


def _read(path: Path, shape: type[T]) -> T:
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Versioned).version > VERSION:
            raise StorageError(tr("{path} was written by a newer Hindsift. Update Hindsift to use it.", path=path))
        return msgspec.json.decode(content, type=shape)
    except FileNotFoundError:
        return shape()
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise StorageError(
            tr("Cannot use {path} ({reason}). Correct it, or delete it to use the defaults.", path=path, reason=error)
        ) from error
