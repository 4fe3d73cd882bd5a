"""An agent that has kept its history in more than one way."""

from collections.abc import Iterator
from pathlib import Path

from hindsift.sessions.sources.appended import AppendedFormat
from hindsift.sessions.sources.base import Annotation, Chunk, Format, Log, ReadRules
from hindsift.sessions.sources.catalog import Listing
from hindsift.sessions.sources.databases import DatabaseFormat
from hindsift.sessions.sources.rewritten import RewrittenFormat

Store = AppendedFormat | DatabaseFormat | RewrittenFormat


class CombinedFormat(Format):
    """Hands each root and each log to the store that it belongs to."""

    stores: tuple[type[Store], ...]

    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self._stores = [store(listing) for store in self.stores]
        self.version = sum(store.version for store in self._stores)
        self.folders = tuple(dict.fromkeys(folder for store in self._stores for folder in store.folders))

    def watched(self, root: Path) -> list[Path]:
        return list(dict.fromkeys(path for store in self._stores_in(root) for path in store.watched(root)))

    def is_import(self, root: Path) -> bool:
        return root.is_file() and self._store_of(root).is_import(root)

    def recognises(self, path: Path) -> bool:
        return any(store.recognises(path) for store in self._stores)

    def logs(self, root: Path) -> Iterator[Log]:
        for store in self._stores_in(root):
            yield from store.logs(root)

    def read(self, path: Path, rules: ReadRules, cursor: str | None = None, only: str | None = None) -> Iterator[Chunk]:
        return self._store_of(path).read(path, rules, cursor, only)

    def annotations(self, root: Path) -> dict[str, Annotation]:
        return {name: note for store in self._stores_in(root) for name, note in store.annotations(root).items()}

    def resume_from(self, session_id: str, log: Path | None) -> list[str] | None:
        return self._store_of(log).resume_from(session_id, log) if log else self.resume_command(session_id)

    def _stores_in(self, root: Path) -> list[Store]:
        if root.is_file():
            return [self._store_of(root)]
        return [store for store in self._stores if store.log_folders(root) != [root]] or self._stores

    def _store_of(self, path: Path) -> Store:
        """By the file's name, or by its content if it was renamed."""
        named = [store for store in self._stores if store.pick([path.name])]
        return (
            named or [store for store in self._stores if path.is_file() and store.recognises(path)] or self._stores
        )[0]
