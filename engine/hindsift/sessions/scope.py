"""What one reader may see."""

import os
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

Name = TypeVar("Name", str, str | None)

_EXTENDED = "\\\\?\\"  # Windows' prefix for long paths


@dataclass(frozen=True, slots=True)
class Scope:
    """An event is visible when both its source and its folder are. None allows any; empty allows none."""

    sources: frozenset[str] | None = None
    projects: tuple[str, ...] | None = None  # folders, each with all below it
    mask: Callable[[str], str] | None = None  # applied to every text before it is matched or returned

    @property
    def is_user(self) -> bool:
        """Whether nothing is hidden or masked, as for the library's owner."""
        return self.sources is None and self.projects is None and self.mask is None

    def allows(self, source: str, cwd: str | None) -> bool:
        if self.sources is not None and source not in self.sources:
            return False
        return self.projects is None or any(is_within(cwd, folder) for folder in self.projects)

    def allows_turn(self, source: str, start: str | None, folder: str | None) -> bool:
        """Whether an event is visible that happened in `folder`, in a session that began in `start`."""
        return self.allows(source, folder)

    def heading(self, source: str, title: str, folders: Sequence[str | None]) -> tuple[str, str | None] | None:
        """The title and folder under which a session is shown, or None if it worked in no folder that is allowed.

        A session that began in another project is shown without its title, which belongs to that project.
        """
        if self.allows(source, folders[0]):
            return self.masked(title), folders[0]
        return next((("", folder) for folder in folders[1:] if self.allows(source, folder)), None)

    def masked(self, text: str) -> str:
        return self.mask(text) if self.mask else text

    def masked_name(self, name: Name) -> Name:
        """As `masked`, and quicker for a folder or a branch, which every event repeats."""
        return _masked_once(self.mask, name) if self.mask and name else name


EVERYTHING = Scope()


@lru_cache(maxsize=4096)
def _masked_once(mask: Callable[[str], str], name: str) -> str:
    return mask(name)


@lru_cache(maxsize=4096)
def folder_parts(folder: str) -> tuple[str, ...]:
    """Comparable components of a directory that may have been recorded on another system."""
    path = unicodedata.normalize("NFC", os.path.expanduser(folder))
    if path.startswith(_EXTENDED):
        path = path.replace(_EXTENDED + "UNC", "\\", 1).removeprefix(_EXTENDED)
    if path[1:2] == ":" or path.startswith("\\\\"):
        path = path.casefold().replace("\\", "/")
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return tuple(parts)


def is_within(cwd: str | None, folder: str) -> bool:
    outer = folder_parts(folder)
    if not cwd or not (outer or folder.startswith("/")):
        return False
    return folder_parts(cwd)[: len(outer)] == outer
