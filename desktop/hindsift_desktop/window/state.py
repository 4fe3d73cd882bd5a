"""How the window was left."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from hindsift.errors import StorageError
from hindsift.system.state_folder import write_atomically

_FILE = "window.json"


@dataclass(slots=True)
class WindowState:
    version: int = 1
    geometry: str = ""
    sidebar_width: int = 340
    browser_width: int = 480
    sidebar_shown: bool = True
    overview_shown: bool = True
    text_size: int = 14
    session: str = ""
    citation: str = ""  # of the top message, unless the reader was at the end

    @classmethod
    def load(cls, home: Path) -> "WindowState":
        """Nothing here is worth an error: whatever cannot be used gives way to the defaults."""
        defaults = asdict(cls())
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = json.loads((home / _FILE).read_bytes())
            if stored["version"] == defaults["version"]:
                return cls(**{name: type(default)(stored.get(name, default)) for name, default in defaults.items()})
        return cls()

    def save(self, home: Path) -> None:
        with suppress(StorageError):
            write_atomically(home / _FILE, json.dumps(asdict(self)).encode())
