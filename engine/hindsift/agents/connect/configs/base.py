"""What connecting needs to know about an agent."""

import os
from abc import ABC, abstractmethod
from pathlib import Path

from hindsift.agents.connect.launch import Launch
from hindsift.sessions.sources import FORMATS


class AgentConfig(ABC):
    """The methods take and give a file's text with plain line ends, and raise ValueError if it is not understood."""

    name: str
    source: str
    home_variable: str

    @property
    def label(self) -> str:
        return FORMATS[self.source].label

    @property
    def home(self) -> Path:
        return FORMATS[self.source].default_roots(os.environ, Path.home())[0].absolute()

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


def launch_in(entry: object) -> Launch | None:
    if not isinstance(entry, dict):
        return None
    return Launch(str(entry.get("command", "")), tuple(entry.get("args", ())), dict(entry.get("env", {})))


def ending_a_line(text: str) -> str:
    return text if not text or text.endswith("\n") else text + "\n"
