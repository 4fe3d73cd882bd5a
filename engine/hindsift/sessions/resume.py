"""A command that can be pasted into a terminal, whatever the folder and the id contain."""

import re
import shlex
import sys

from hindsift.sessions.machines import split_folder

_PLAIN = re.compile(r"[A-Za-z-][A-Za-z0-9_-]*")
_POWERSHELL_QUOTES = re.compile("['‘’‚‛]")


def shell_command(words: list[str], folder: str | None, platform: str = sys.platform) -> str:
    """For PowerShell on Windows, and for a POSIX shell elsewhere."""
    return _in_folder(_joined(words, platform), folder, platform)


def command_elsewhere(words: list[str], stored_folder: str | None) -> str:
    """For the shell of another machine, whose system shows in the folder's name."""
    folder = stored_folder and split_folder(stored_folder)[1]
    return shell_command(words, folder, "win32" if folder and not folder.startswith("/") else "linux")


def start_command(words: list[str], printing: list[str], folder: str | None, platform: str = sys.platform) -> str:
    """As `shell_command`, with the output of the command `printing` as one more argument."""
    inner = _joined(printing, platform)
    argument = f"(& {inner} | Out-String)" if platform == "win32" else f'"$({inner})"'
    return _in_folder(f"{_joined(words, platform)} {argument}", folder, platform)


def _joined(words: list[str], platform: str) -> str:
    if platform != "win32":
        return shlex.join(words)
    return " ".join(word if _PLAIN.fullmatch(word) else _powershell_quote(word) for word in words)


def _in_folder(command: str, folder: str | None, platform: str) -> str:
    if not folder:
        return command
    if platform != "win32":
        return f"cd {shlex.quote(folder)} && {command}"
    # The PowerShell that Windows ships has no &&.
    return f"Set-Location -LiteralPath {_powershell_quote(folder)}; if ($?) {{ {command} }}"


def _powershell_quote(text: str) -> str:
    return "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
