"""Writing for people and for pipes. Results go to standard output, all else to standard error."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

from hindsift.errors import Cancelled, InputError

_CODES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "blue": "34", "mark": "30;103"}
# Text from a transcript or a page must not drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.3


def safe(text: object) -> str:
    return _CONTROL.sub("\ufffd", str(text).replace("\r\n", "\n"))


def styled(text: object, style: str = "", stream: TextIO | None = None) -> str:
    coloured = style and text and (stream or sys.stdout).isatty() and not os.environ.get("NO_COLOR")
    return f"\x1b[{_CODES[style]}m{safe(text)}\x1b[0m" if coloured and _knows_colour() else safe(text)


def _knows_colour() -> bool:
    """Windows' classic console, which sets neither variable, would print the codes."""
    term = os.environ.get("TERM")
    return term != "dumb" and (os.name != "nt" or bool(term or os.environ.get("WT_SESSION")))


def marked(text: str, spans: Iterable[tuple[int, int]], style: str = "") -> str:
    pieces, at = [], 0
    for start, end in spans:
        pieces += [styled(text[at:start], style), styled(text[start:end], "mark")]
        at = end
    return "".join([*pieces, styled(text[at:], style)])


def facts(*parts: object) -> str:
    return styled(" · ".join(str(part) for part in parts if part), "dim")


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def local_time(time_ms: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(time_ms / 1000)) if time_ms else ""


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{size / 1e3:.0f} kB"


def print_json(value: object) -> None:
    """With every character that could drive a terminal escaped. JSON itself escapes only those below a space."""
    text = json.dumps(value, ensure_ascii=False, indent=2, default=str)
    print(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def report(as_json: bool, value: object, *lines: str) -> int:
    """The outcome of a command that succeeded, in one form or the other."""
    if as_json:
        print_json(value)
    else:
        print(safe("\n".join(filter(None, lines))))
    return 0


def note(text: str) -> None:
    print(styled(text, "yellow", sys.stderr), file=sys.stderr)


def fail(message: str, as_json: bool) -> None:
    print(styled("hindsift:", "red", sys.stderr), safe(message), file=sys.stderr)
    if as_json:
        print_json({"error": message})


def confirm(question: str) -> None:
    print(f"{safe(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    if not (answer := sys.stdin.readline()):
        raise InputError("There is nobody to ask. Add --yes to go ahead.")
    if answer.strip().lower() not in ("y", "yes", "是"):
        raise Cancelled("Nothing was changed.")


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Appears only on a terminal, and only once the work has proved long."""
    begun, bar = time.monotonic(), None

    def show(label: str, done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            if not sys.stderr.isatty() or time.monotonic() - begun < _QUIET_SECONDS:
                return
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            bar.add_task(label)
        bar.update(bar.task_ids[0], description=label, completed=done, total=total or None)

    with ExitStack() as stack:
        yield show
