"""Carrying out a command, in its own process or in the service."""

import errno
import gc
import io
import os
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from importlib import import_module

from hindsift.cli import terminal
from hindsift.cli.arguments.parser import parse
from hindsift.errors import HindsiftError, InputError, NotFoundError
from hindsift.sessions.repairs import last_repair
from hindsift.sessions.store.damage import DamagedLibrary
from hindsift.system.state_folder import state_folder


def run_alone(words: list[str]) -> int:
    """In a process that is the command's own."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Start-up makes many objects and no garbage, and NumPy's idle threads take time to start: together, a
    # quarter of a short command's time.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # httpx would load its own command line, with rich, click and Pygments.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    try:
        return run(words)
    finally:
        gc.freeze()  # spares the collections at exit


def run(words: list[str]) -> int:
    try:
        options = parse(words)
    except InputError as error:
        terminal.fail(error.message, "--json" in words)
        return 2
    module = options.module
    try:
        status = _run(getattr(import_module(f"hindsift.cli.{module}"), options.command), options)
        sys.stdout.flush()
    except HindsiftError as error:
        terminal.fail(error.message, options.json)
        return 1 if isinstance(error, NotFoundError) and module in ("search", "sessions", "work", "marks") else 2
    except OSError as error:
        if _is_closed_pipe(error):  # such as `| head`; Python would report it again when it flushes at exit
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        terminal.fail(str(error), options.json)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        import traceback

        from hindsift.system.error_log import log_error

        log_error(state_folder(), error, options.command)
        traceback.print_exc()
        terminal.fail(f"An unexpected {type(error).__name__}. Please report it with the lines above.", options.json)
        return 2  # Python's own 1 would read as "nothing found"
    return status


def _run(command: Callable[[Namespace], int], options: Namespace) -> int:
    """A command that meets damage is run again, since opening the library then repairs it."""
    begun_ms = time.time_ns() // 1_000_000
    try:
        try:
            return command(options)
        except DamagedLibrary:
            return command(options)
    finally:
        if (repair := last_repair(state_folder())) and begun_ms <= repair.time_ms <= time.time_ns() // 1_000_000:
            terminal.note(repair.summary())


def _is_closed_pipe(error: OSError) -> bool:
    return error.errno == errno.EPIPE or (os.name == "nt" and error.errno == errno.EINVAL and not error.filename)
