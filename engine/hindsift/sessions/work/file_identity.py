"""Which recorded paths stand for the file that a user asks about, in whichever worktree or clone."""

import os
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.sessions.scope import folder_parts
from hindsift.sessions.work.checkouts import checkout_by_path, checkout_of, repository_root
from hindsift.sessions.work.paths import absolute, file_name, is_absolute, relative
from hindsift.system.state_folder import StrPath

Parts = tuple[str, ...]


class Kinship(IntEnum):
    """How surely a recorded path is the wanted file."""

    NONE = 0
    SAME_NAME = 1
    SAME_ENDING = 2  # the same place in a checkout that is not known to be of the same project
    SAME_PROJECT = 3  # the same place in another worktree or clone
    SAME_PATH = 4


@dataclass(frozen=True, slots=True)
class WantedFile:
    path: str  # absolute
    spellings: frozenset[Parts]  # with and without links followed
    typed_ending: Parts  # the path as typed, if it was relative and names no file here
    in_repository: Parts  # from the top of its repository; empty if it is in none
    repository: str

    @property
    def name(self) -> str:
        return file_name(self.path)

    def kinship(self, path: str, name: str, repository: str) -> Kinship:
        """Of a recorded path, which has this name from the top of a checkout of that repository."""
        parts, inner = folder_parts(path), folder_parts(name)
        if parts in self.spellings:
            return Kinship.SAME_PATH
        if _folded(parts[-1:]) != _folded((self.name,)):
            return Kinship.NONE
        own = folder_parts(self.path)
        if not is_absolute(name) and _ends_with(own, inner) and len(inner) >= len(self.in_repository):
            top = "/".join(own[: len(own) - len(inner)])
            if repository.casefold() == (self.repository or checkout_by_path("/" + top).name).casefold():
                return Kinship.SAME_PROJECT
            if len(inner) > 1:
                return Kinship.SAME_ENDING
        return Kinship.SAME_ENDING if self.typed_ending and _ends_with(parts, self.typed_ending) else Kinship.SAME_NAME


def wanted_file(typed: StrPath, folder: str | None = None) -> WantedFile:
    """A relative path starts from `folder`, else from the working folder. The file need not exist."""
    typed = os.path.expanduser(os.fspath(typed).encode(errors="replace").decode())
    if not typed.strip() or "\0" in typed:
        raise InputError(tr("Give the path of a file."))
    path = typed if is_absolute(typed) else absolute(typed, folder or os.getcwd())
    if os.path.isdir(path):
        raise InputError(tr("{path} is a folder. Give the path of a file.", path=path))
    is_local = os.path.isabs(path)
    root = repository_root(Path(path).parent) if is_local else None
    return WantedFile(
        path,
        frozenset(map(folder_parts, [path, os.path.realpath(path) if is_local else path])),
        () if is_absolute(typed) or os.path.exists(path) else folder_parts(typed),
        folder_parts(relative(path, str(root))) if root else (),
        checkout_of(str(root)).name if root else "",
    )


def _ends_with(parts: Parts, ending: Parts) -> bool:
    return _folded(parts[-len(ending) :]) == _folded(ending)


def _folded(parts: Parts) -> Parts:
    return tuple(part.casefold() for part in parts)
