"""Paths as agents recorded them, perhaps on another system."""

import re

from hindsift.sessions.machines import split_folder
from hindsift.sessions.scope import folder_parts, is_within

_ABSOLUTE = re.compile(r"[/~]|\\\\|[A-Za-z]:[/\\]")
_WINDOWS = re.compile(r"\\\\|[A-Za-z]:")
# Where tools keep worktrees inside a repository.
_INNER_WORKTREE = re.compile(r"(?:\.(?:worktrees?|trees|conductor)|\.\w+/worktrees)/[^/]+/")


def is_absolute(path: str) -> bool:
    return bool(_ABSOLUTE.match(path))


def absolute(path: str, folder: str | None) -> str:
    """As it is if it is absolute already, or if the folder is not known."""
    if is_absolute(path) or not folder:
        return path
    folder = split_folder(folder)[1]
    if _WINDOWS.match(folder):
        import ntpath

        return ntpath.normpath(ntpath.join(folder, path))
    import posixpath

    return posixpath.normpath(posixpath.join(folder, path))


def written_parts(path: str) -> list[str]:
    """As `folder_parts`, but in the case in which they were written."""
    written = [part for part in re.split(r"[/\\]" if _WINDOWS.match(path) else "/", path) if part not in ("", ".")]
    parts = folder_parts(path)
    return list(parts) if ".." in written or len(written) < len(parts) else written[len(written) - len(parts) :]


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def relative(path: str, *folders: str | None) -> str:
    """An absolute path from the top of its checkout, which is the first folder that holds it or a worktree in that.

    It stays absolute if no folder holds it.
    """
    folders = tuple(folder and split_folder(folder)[1] for folder in folders)
    for index, folder in enumerate(folders):
        if folder and is_within(path, folder):
            inner = "/".join(written_parts(path)[len(folder_parts(folder)) :])
            if not (worktree := _INNER_WORKTREE.match(inner)):
                return inner or "."
            # A worktree's name can have slashes, so a later folder knows better where it ends.
            deeper = [each for each in folders[index + 1 :] if each and len(each) > len(folder) + 1]
            return relative(path, *deeper) if any(is_within(path, each) for each in deeper) else inner[worktree.end() :]
    return path
