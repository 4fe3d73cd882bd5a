"""Starting the service at login: an XDG autostart entry, or a launchd agent on macOS."""

import os
import re
import sys
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.service.control import command_line
from hindsift.system.state_folder import write_atomically, write_failure

if TYPE_CHECKING:
    from hindsift.sessions.library import Library

IS_AVAILABLE = os.name == "posix"


def expiring_agents(library: "Library") -> list[str]:
    """The names of those in use that delete their old logs, and whose sessions are to be kept."""
    from hindsift.sessions.sources import FORMATS

    kept = [source for source in library.sources() if source.keep and source.format in FORMATS]
    return list(dict.fromkeys(source.label for source in kept if FORMATS[source.format].expires))


def starts_at_login(home: Path) -> bool:
    return os.path.exists(_entry_path(home))


def start_at_login(home: Path, wanted: bool) -> None:
    """The entry is all the state there is, so one that the user deletes is simply off."""
    path = _entry_path(home)
    if not wanted:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise write_failure(path, error) from error
        return
    if not IS_AVAILABLE:
        raise InputError(tr("Hindsift cannot start at login on this system."))
    words = ["/usr/bin/env", f"HINDSIFT_HOME={home}", *command_line("service", "start")]
    write_atomically(path, _launchd_agent(path.stem, words) if sys.platform == "darwin" else _desktop_entry(words))


def _entry_path(home: Path) -> Path:
    name = f"hindsift-service-{zlib.crc32(os.fsencode(home)):08x}"
    if sys.platform == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"{name}.plist"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "autostart" / f"{name}.desktop"


def _launchd_agent(label: str, words: list[str]) -> bytes:
    import plistlib

    return plistlib.dumps({"Label": label, "ProgramArguments": words, "RunAtLoad": True, "AbandonProcessGroup": True})


def _desktop_entry(words: list[str]) -> bytes:
    lines = ["[Desktop Entry]", "Type=Application", "Name=Hindsift", f"Exec={' '.join(map(_quoted, words))}"]
    return os.fsencode("\n".join([*lines, "Terminal=false", ""]))


def _quoted(word: str) -> str:
    """First as an argument of `Exec`, and then as any string of a desktop entry."""
    argument = re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%")
    return '"' + argument.replace("\\", "\\\\").replace("\n", "\\n") + '"'
