"""What connecting needs to know about an agent."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from hindsift.agents.connect.launch import Launch
from hindsift.sessions.sources import CATALOG


class AgentConfig(ABC):
    """The methods take and give a file's text with plain line ends, and raise ValueError if it is not understood."""

    name: str
    source: str
    variables: tuple[str, ...]  # those that move its history

    @property
    def label(self) -> str:
        return CATALOG[self.source].label

    @property
    def home(self) -> Path:
        return CATALOG[self.source].default_roots(os.environ, Path.home())[0].absolute()

    @property
    def is_installed(self) -> bool:
        return self.home.is_dir() or self.path.exists() or self.source in agents_in_use()

    @property
    def environment(self) -> dict[str, str]:
        """A server inherits few of the agent's variables, and needs these to find the agent's history."""
        return {name: os.environ[name] for name in self.variables if os.environ.get(name)}

    @property
    @abstractmethod
    def path(self) -> Path: ...

    @abstractmethod
    def registered(self, text: str) -> Launch | None: ...

    @abstractmethod
    def added(self, text: str, launch: Launch) -> str:
        """`text` holds no registration."""

    @abstractmethod
    def removed(self, text: str) -> str: ...


def agents_in_use() -> list[str]:
    """The sources of the agents that have left a history on this computer."""
    return [name for name, listing in CATALOG.items() if any(listing.roots_in_use(os.environ, Path.home()))]


def launch_in(entry: object) -> Launch | None:
    if not isinstance(entry, dict):
        return None
    return Launch(str(entry.get("command", "")), tuple(entry.get("args", ())), dict(entry.get("env", {})))


def ending_a_line(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
