"""What an agent may read: its own sessions in the project it is working in, and whatever the user has shared."""

import os
from dataclasses import dataclass
from pathlib import Path

from hindsift.agents.options import ALL, SHARED_PROJECTS, SHARED_SOURCES
from hindsift.sessions.scope import Scope, folder_parts
from hindsift.settings.store import Settings
from hindsift.text.masking import mask

NOTHING = Scope(frozenset(), (), mask)


@dataclass(frozen=True)
class AgentScope(Scope):
    folders: frozenset[tuple[str, ...]] = frozenset()  # visible without what is below them

    def allows(self, source: str, cwd: str | None) -> bool:
        own_folder = cwd and folder_parts(cwd) in self.folders
        return Scope.allows(self, source, cwd) or bool(own_folder and (self.sources is None or source in self.sources))


def scope_of(agent: str | None, settings: Settings, cwd: str) -> Scope:
    """A project is a repository with all its folders. Any other folder stands alone: ~/code is not one project."""
    if agent is None:
        return NOTHING
    sources, projects = settings.get(SHARED_SOURCES[agent]), settings.get(SHARED_PROJECTS[agent])
    spellings = sorted({cwd, os.path.realpath(cwd)})
    repositories = [str(root) for spelling in spellings if (root := _repository(Path(spelling)))]
    return AgentScope(
        None if ALL in sources else frozenset({agent, *sources}),
        None if ALL in projects else (*repositories, *projects),
        mask,
        frozenset(map(folder_parts, spellings)),
    )


def _repository(folder: Path) -> Path | None:
    for candidate in (folder, *folder.parents):
        if Path.home().is_relative_to(candidate):  # people keep their whole home under git
            return None
        if os.path.exists(candidate / ".git"):
            return candidate
    return None
