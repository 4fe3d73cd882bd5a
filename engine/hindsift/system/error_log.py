"""`errors.log`: where unexpected failures happened, in a form that is safe to share."""

import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path, PurePath

from hindsift import __version__
from hindsift.errors import HindsiftError
from hindsift.system.state_folder import write_atomically

FILE_NAME = "errors.log"
_LONGEST_LOG = 200_000


def report_of(error: BaseException) -> str:
    """Types and places only. An exception's message and a frame's values may hold keys or conversation text."""
    lines: list[str] = []
    seen: set[int] = set()
    pending = [error]
    while pending:
        if id(current := pending.pop()) in seen:
            continue
        seen.add(id(current))
        lines.append(f"{type(current).__module__}.{type(current).__qualname__}")
        for frame, number in traceback.walk_tb(current.__traceback__):
            lines.append(
                f"    {'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{number} {frame.f_code.co_name}"
            )
        pending += filter(None, (current.__cause__ or current.__context__,))
        if isinstance(current, BaseExceptionGroup):
            pending += current.exceptions
    return "\n".join(lines)


def log_error(home: Path, error: BaseException, program: str) -> None:
    """Never raises. A failure that repeats is written once in a row."""
    log, report = home / FILE_NAME, f"{report_of(error)}\n\n".encode()
    versions = f"Hindsift {__version__} ({program}), Python {sys.version.split()[0]}, {sys.platform}"
    with suppress(OSError, HindsiftError):
        earlier = log.read_bytes()[-_LONGEST_LOG:] if log.exists() else b""
        if not earlier.endswith(report):
            write_atomically(log, earlier + f"{time.strftime('%Y-%m-%d %H:%M:%S')} {versions}\n".encode() + report)
