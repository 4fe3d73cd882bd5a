"""A command that can be pasted into a terminal, whatever the folder and the id contain."""

import re
import shlex
import sys

_PLAIN = re.compile(r"[A-Za-z-][A-Za-z0-9_-]*")
_POWERSHELL_QUOTES = re.compile("['‘’‚‛]")


def shell_command(words: list[str], folder: str | None, platform: str = sys.platform) -> str:
    """For PowerShell on Windows, and for a POSIX shell elsewhere."""
    if platform != "win32":
        return f"cd {shlex.quote(folder)} && {shlex.join(words)}" if folder else shlex.join(words)
    command = " ".join(word if _PLAIN.fullmatch(word) else _powershell_quote(word) for word in words)
    # The PowerShell that Windows ships has no &&.
    return f"Set-Location -LiteralPath {_powershell_quote(folder)}; if ($?) {{ {command} }}" if folder else command


def _powershell_quote(text: str) -> str:
    return "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", text) + "'"
