"""One name for all the worktrees and clones of a repository. It is stored, since worktrees are soon deleted.

A name only groups sessions for people. What an agent may read never depends on it.
"""

import re
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from hindsift.sessions.actions import Command, changes_of
from hindsift.sessions.citations import digest
from hindsift.sessions.work.checkouts import Checkout, checkout_by_path, checkout_of, name_of_origin, remote_of
from hindsift.sessions.work.paths import absolute, is_absolute, relative

if TYPE_CHECKING:
    from hindsift.sessions.sources.base import Event

_TALKS_TO_REMOTE = re.compile(r"\bgit (?:push|pull|fetch|remote -v)\b")
_GOES_ELSEWHERE = re.compile(r"\b(?:cd|pushd) |\bgit (?:push|pull|fetch) \S*[:/]|submodule")
_REMOTE_LINE = re.compile(r"^(?:To |From |origin\t)(\S+)", re.MULTILINE)
_SHALLOWEST_TELLING_PATH = 3  # components
_COMMON_FOLDER_NAMES = frozenset(
    [
        "api",
        "app",
        "backend",
        "client",
        "core",
        "docs",
        "frontend",
        "lib",
        "main",
        "server",
        "src",
        "test",
        "tests",
        "ui",
        "web",
    ]
)

_NOTE_FOLDER = """
INSERT INTO folders (path, root, main, name, origin, confirmed, project)
VALUES (:path, :root, :main, :name, :origin, :origin NOT NULL, :name)
ON CONFLICT DO UPDATE SET (root, main, name, origin, confirmed) = (:root, :main, :name, :origin, 1)
WHERE :origin NOT NULL AND (origin, root) IS NOT (:origin, :root) AND (:has_git OR origin IS NULL)
"""
_SHARING_A_FILE = """
SELECT main, name, confirmed FROM folder_files CROSS JOIN folders ON path = folder WHERE file = ?
"""


@dataclass(slots=True)
class FolderFacts:
    """What the disk and some events tell about one folder."""

    checkout: Checkout
    remote: str | None = None  # as git printed it
    files: set[str] = field(default_factory=set)  # deep ones that were changed, relative to the folder


def project_name(column: str | None, cwd: str | None) -> str:
    """From `lookup.PROJECT_COLUMN` and the session's folder."""
    return column or (checkout_by_path(cwd).name if cwd else "")


def folder_facts(events: Iterable["Event"]) -> dict[str, FolderFacts]:
    folders: dict[str, FolderFacts] = {}
    remote_calls = set()
    for event in events:
        if not event.cwd:
            continue
        facts = folders.get(event.cwd) or folders.setdefault(event.cwd, FolderFacts(checkout_of(event.cwd)))
        if isinstance(event.action, Command):
            if _TALKS_TO_REMOTE.search(event.action.command) and not _GOES_ELSEWHERE.search(event.action.command):
                remote_calls.add(event.call_id)
        elif event.call_id in remote_calls and (line := _REMOTE_LINE.search(event.text)):
            facts.remote = facts.remote or remote_of(line[1])
        for change in changes_of(event.action):
            path = relative(absolute(change.path, event.cwd), event.cwd)
            if not is_absolute(path) and path.count("/") + 1 >= _SHALLOWEST_TELLING_PATH:
                facts.files.add(path)
    return folders


def note_folders(connection: sqlite3.Connection, folders: dict[str, FolderFacts]) -> None:
    """The disk is believed first, then a remote that git printed, then a file in common, and last the path."""
    execute = connection.execute
    for path, facts in folders.items():
        checkout = facts.checkout
        before = execute("SELECT name FROM folders WHERE path = ?", (path,)).fetchone()
        has_git = checkout != checkout_by_path(path)._replace(origin=checkout.main)
        if execute(_NOTE_FOLDER, {"path": path, "has_git": has_git, **checkout._asdict()}).rowcount:
            _settle_names(connection, {checkout.name, *(before or ())})
            query = "SELECT name FROM folders WHERE main = ? AND confirmed ORDER BY origin IS NULL LIMIT 1"
            if named := execute(query, (checkout.main,)).fetchone():
                _confirm(connection, checkout.main, named[0])
        if facts.remote:
            _confirm(connection, checkout.main, name_of_origin(facts.remote))
        for file in facts.files:
            if execute("INSERT OR IGNORE INTO folder_files VALUES (?, ?)", (digest(file), path)).rowcount:
                _join_by_file(connection, file)


def _join_by_file(connection: sqlite3.Connection, file: str) -> None:
    """Folders that both changed `src/shop/cart.py` are clones of `shop`, if one of them has that name."""
    telling_names = set(file.split("/")[:-1]) - _COMMON_FOLDER_NAMES
    sharing = connection.execute(_SHARING_A_FILE, (digest(file),)).fetchall()
    if project := next((name for _, name, _ in sharing if name in telling_names), None):
        for main in {main for main, name, confirmed in sharing if not confirmed and name != project}:
            _confirm(connection, main, project)


def _confirm(connection: sqlite3.Connection, main: str, name: str) -> None:
    """Name those worktrees of a clone that have only a guess."""
    guessed = connection.execute("SELECT name FROM folders WHERE main = ? AND NOT confirmed", (main,)).fetchall()
    if guessed:
        connection.execute("UPDATE folders SET name = ?, confirmed = 1 WHERE main = ? AND NOT confirmed", (name, main))
        _settle_names(connection, {name, *(each for (each,) in guessed)})


def _settle_names(connection: sqlite3.Connection, names: set[str]) -> None:
    """Different repositories of one name are told apart by their owner or parent folder, as in `work/api`."""
    for name in names:
        rows = connection.execute("SELECT path, main, origin, project FROM folders WHERE name = ?", (name,)).fetchall()
        origins = {main: origin for _, main, origin, _ in rows if origin}
        is_ambiguous = len({origin.casefold() for origin in origins.values()}) > 1
        for path, main, _, before in rows:
            origin = origins.get(main) if is_ambiguous else None
            project = "/".join(re.split(r"[/\\]", origin)[-2:]) if origin else name
            if project != before:
                connection.execute("UPDATE folders SET project = ? WHERE path = ?", (project, path))
