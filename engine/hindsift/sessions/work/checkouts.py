"""Which repository a folder belongs to, from git's files where it exists, and otherwise from its path."""

import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hindsift.sessions.machines import split_folder
from hindsift.sessions.work.paths import written_parts

_LARGEST_GIT_FILE = 1 << 16
_LONGEST_CHAIN_OF_CLONES = 4
_REMOTE_SECTION = re.compile(r'^\s*\[remote "([^"]*)"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)', re.MULTILINE)
_REMOTE_ADDRESS = re.compile(r"(?:\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+(?=/))?[:/]+([^\s?#]+?)(?:\.git)?/*")
_HOME = r"(?:/(?:home|Users)/[^/]+|/root|/\w:/Users/[^/]+)"
# How tools lay out worktrees. `main` is the folder that they have in common.
_WORKTREE_LAYOUTS = [
    re.compile(layout, re.IGNORECASE)
    for layout in (
        r".*/\.codex/worktrees/[^/]+/(?P<name>[^/]+)",
        rf"(?P<main>(?:{_HOME}/(?:\.\w+/|\.)?worktrees|.*/conductor/workspaces)/(?P<name>[^/]+))",
        r"(?P<main>.*?/(?P<name>[^/]+))/(?:\.(?:worktrees?|trees|conductor)|\.\w+/worktrees)/",
        r"(?P<main>.*?/(?P<name>[^/]+?))[._-]+worktrees/",
        r"(?P<main>.*?/(?P<name>[^/]+))/worktrees/",
    )
]


class Checkout(NamedTuple):
    root: str  # the top of the working tree, as far as it is known
    main: str  # the same for all worktrees of one clone
    name: str
    origin: str | None = None  # tells apart projects of one name: the remote, else `main`. None unless seen on disk.


def checkout_of(folder: str) -> Checkout:
    by_path = checkout_by_path(folder)
    if not (os.path.isabs(folder) and os.path.isdir(folder)):
        return by_path
    root = repository_root(Path(folder))
    if root is None:
        return by_path._replace(origin=by_path.main)
    main = main_checkout(root)
    origin = _origin(main)
    return Checkout(str(root), str(main), name_of_origin(origin), origin)


@lru_cache(maxsize=4096)
def checkout_by_path(folder: str) -> Checkout:
    parts = written_parts(split_folder(folder)[1])
    path = "/" + "/".join(parts)
    for layout in _WORKTREE_LAYOUTS:
        if found := layout.match(path):
            return Checkout(folder, found.groupdict().get("main") or found["name"], found["name"])
    return Checkout(folder, path, parts[-1] if parts else folder)


def repository_root(folder: Path) -> Path | None:
    """The nearest folder with a `.git`. Never the home folder or above: people keep their whole home under git."""
    for candidate in (folder, *folder.parents):
        if Path.home().is_relative_to(candidate):
            return None
        if os.path.exists(candidate / ".git"):
            return candidate
    return None


def main_checkout(root: Path) -> Path:
    """The clone that a worktree belongs to. For a clone or a submodule, itself."""
    pointer = _read(root / ".git").removeprefix("gitdir:").strip()
    git_folder = Path(os.path.normpath(root / pointer))
    if not pointer or git_folder.parent.name != "worktrees":
        return root
    common = git_folder.parent.parent
    return common.parent if common.name.startswith(".") else common  # a bare repository has no working tree


def remote_of(address: str) -> str | None:
    """`host/owner/name`, the same for every way of writing the address, and without credentials. None for a path."""
    found = _REMOTE_ADDRESS.fullmatch(address.strip())
    return f"{found[1]}/{found[2]}" if found and ":" in address and not address.startswith(("file:", ".")) else None


def name_of_origin(origin: str) -> str:
    return re.split(r"[/\\]", origin)[-1].removesuffix(".git") or origin


def _origin(main: Path) -> str:
    """A clone of a local repository has that one's origin."""
    for _ in range(_LONGEST_CHAIN_OF_CLONES):
        pointer = _read(main / ".git").removeprefix("gitdir:").strip()
        config = _read(main / (pointer or ".git") / "config") or _read(main / "config")
        remotes = dict(_REMOTE_SECTION.findall(config))
        address = (remotes.get("upstream") or remotes.get("origin") or next(iter(remotes.values()), "")).strip()
        if not address:
            break
        if remote := remote_of(address):
            return remote
        source = Path(os.path.normpath(main / address.removeprefix("file://")))
        main = main_checkout(source.parent if source.name == ".git" else source)
    return str(main)


def _read(path: Path) -> str:
    """Empty unless it is a readable file."""
    try:
        if path.is_file():
            with path.open(encoding="utf-8", errors="replace") as file:
                return file.read(_LARGEST_GIT_FILE)
    except (OSError, ValueError):
        pass
    return ""
