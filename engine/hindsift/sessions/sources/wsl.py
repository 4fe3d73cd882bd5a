"""The homes inside the Linux systems that Windows runs."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from hindsift.sessions.machines import machine_named_after

SHARE = "\\\\wsl$\\{name}\\"
_LISTING_SECONDS = 5


def wsl_homes() -> Iterator[tuple[str, Path]]:
    """Each with the name of its machine. Only of running systems, since looking into another would start it."""
    for name in _running():
        root = Path(SHARE.format(name=name))
        with suppress(OSError):
            for home in [root / "root", *root.glob("home/*")]:
                yield machine_named_after(f"wsl-{name.lower()}"), home


def _running() -> list[str]:
    try:
        listed = subprocess.run(
            ["wsl.exe", "--list", "--running", "--quiet"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LISTING_SECONDS,
            check=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ).stdout
    except (OSError, subprocess.SubprocessError):  # WSL is not installed, or nothing is running
        return []
    return listed.decode("utf-16-le" if b"\0" in listed else "utf-8", "ignore").lstrip("\ufeff").split()
