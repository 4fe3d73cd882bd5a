"""What an agent may read: its own sessions in the project it is working in, and whatever the user has shared."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from hindsift.agents.options import ALL, SHARED_PROJECTS, SHARED_SOURCES
from hindsift.sessions.scope import Scope, folder_parts, is_within
from hindsift.sessions.work.checkouts import main_checkout, repository_root
from hindsift.settings.store import Settings
from hindsift.text.masking import mask

NOTHING = Scope(frozenset(), (), mask)


@dataclass(frozen=True)
class AgentScope(Scope):
    """`projects` are those that the user has shared."""

    folders: frozenset[tuple[str, ...]] = frozenset()  # visible without what is below them
    repositories: tuple[str, ...] = ()  # visible with what is below them, except other repositories
    nested: frozenset[str] = frozenset()  # other repositories that were below them once, and may be gone now
    _is_own: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)

    def allows(self, source: str, cwd: str | None) -> bool:
        if Scope.allows(self, source, cwd):
            return True
        if not cwd or not (self.sources is None or source in self.sources):
            return False
        if cwd not in self._is_own:
            self._is_own[cwd] = folder_parts(cwd) in self.folders or self._is_in_own_repository(cwd)
        return self._is_own[cwd]

    def allows_turn(self, source: str, start: str | None, folder: str | None) -> bool:
        """A plain folder's session that steps into a subfolder stays in its project, unless that is a repository."""
        if self.allows(source, folder):
            return True
        if not (start and folder and self.allows(source, start) and is_within(folder, start)):
            return False
        # A folder that is gone may have been a repository.
        return not self.repositories and os.path.isdir(folder) and repository_root(Path(folder)) is None

    def _is_in_own_repository(self, cwd: str) -> bool:
        """A worktree inside the repository is part of it. A clone or a submodule there is not."""
        own = next((root for root in self.repositories if is_within(cwd, root)), None)
        if own is None or any(is_within(cwd, root) for root in self.nested):
            return False
        nearest = repository_root(Path(os.path.normpath(os.path.expanduser(cwd))))
        return nearest is not None and _clone_of(nearest) == _clone_of(Path(own))


def scope_of(
    agent: str | None, settings: Settings, cwd: str | None, known_repositories: Mapping[str, str] | None = None
) -> Scope:
    """A project is a repository with all its folders. Any other folder stands alone: ~/code is not one project.

    Without a `cwd`, only what is shared. `known_repositories` is from `Reader.repositories`.
    """
    if agent is None:
        return NOTHING
    sources, projects = settings.get(SHARED_SOURCES[agent]), settings.get(SHARED_PROJECTS[agent])
    spellings = sorted({cwd, os.path.realpath(cwd)}) if cwd else []
    repositories = [root for spelling in spellings if (root := repository_root(Path(spelling)))]
    nested = frozenset(
        inner
        for inner, main in (known_repositories or {}).items()
        for root in repositories
        if Path(inner) != root and is_within(inner, str(root)) and os.path.realpath(main) != _clone_of(root)
    )
    return AgentScope(
        None if ALL in sources else frozenset({agent, *sources}),
        None if ALL in projects else tuple(projects),
        mask,
        frozenset(map(folder_parts, spellings)),
        tuple(map(str, repositories)),
        nested,
    )


def _clone_of(root: Path) -> str:
    return os.path.realpath(main_checkout(root))
