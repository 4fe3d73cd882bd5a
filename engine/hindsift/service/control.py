"""Starting and stopping the service of a state folder, and asking how it is."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hindsift.errors import HindsiftError, InputError
from hindsift.i18n import tr
from hindsift.service import connection
from hindsift.service.connection import Connection
from hindsift.service.options import USE_SERVICE
from hindsift.settings.store import Settings
from hindsift.system.state_folder import private_folder, write_atomically

_KEPT_FILE = "service.kept"
_START_SECONDS, _HIDDEN_SECONDS, _STOP_SECONDS, _POLL_SECONDS = 20, 2, 10, 0.02


class ServiceStatus(NamedTuple):
    running: bool = False
    pid: int | None = None
    version: str | None = None
    kept: bool = False  # it stays without clients
    clients: int = 0  # windows and agents
    socket: str | None = None


def status(home: Path) -> ServiceStatus:
    if os.name == "posix":
        with suppress(OSError), Connection(home) as service:
            return ServiceStatus(*service.ask("status"))
    return ServiceStatus()


def obstacle(settings: Settings) -> str:
    """Why no service may be started from this process, or nothing."""
    if os.name != "posix":
        return tr("There is no service on this system. The window and the agents keep the index current themselves.")
    if not connection.is_allowed():
        return tr("The service is switched off by the variable {name}.", name=connection.SWITCH_VARIABLE)
    if not settings.get(USE_SERVICE):
        return tr("The service is switched off by the setting {key}.", key=USE_SERVICE.key)
    if not _can_write(settings.home):
        return tr("The service cannot run, because {path} cannot be written.", path=settings.home)
    try:
        Path(connection.socket_folder()).mkdir(mode=0o700, exist_ok=True)
        connection.socket_path(settings.home)
    except OSError:
        return tr("The service cannot run, because {path} is not a private folder.", path=connection.socket_folder())
    return ""


def _can_write(home: Path) -> bool:
    """A limit on the size of files would be inherited, and then fail other clients."""
    import resource

    return os.access(home, os.W_OK) and resource.getrlimit(resource.RLIMIT_FSIZE)[0] == resource.RLIM_INFINITY


def start_for_later() -> None:
    """For the next command. It does not wait, and never fails."""
    with suppress(OSError, HindsiftError):
        settings = Settings()
        if not obstacle(settings) and not _is_claimed(settings.home):
            launch(settings.home)


def start(settings: Settings) -> bool:
    """Whether a service answers, be it one that was running already."""
    if obstacle(settings):
        return False
    begun, process = time.monotonic(), None
    while not status(settings.home).running:
        try:
            is_claimed = _is_claimed(settings.home)
            if not is_claimed and process and process.returncode:
                return False
            if not is_claimed and (process is None or process.returncode is not None):
                process = launch(settings.home)
        except OSError:
            return False
        # One that another has started listens as soon as it has the folder, unless a sandbox hides its socket.
        if time.monotonic() - begun > (_START_SECONDS if process else _HIDDEN_SECONDS):
            return False
        time.sleep(_POLL_SECONDS)
    return True


def keep(settings: Settings) -> ServiceStatus:
    """Start it, and have it and its successors stay and follow the sources until `stop`."""
    home = private_folder(settings.home)
    if reason := obstacle(settings):
        raise InputError(reason)
    write_atomically(home / _KEPT_FILE, connection.folder_identity(home).encode())
    with suppress(OSError), Connection(home) as service:
        service.ask("keep")
    if not start(settings):
        (home / _KEPT_FILE).unlink(missing_ok=True)
        raise HindsiftError(tr("The service did not start. `hindsift service run` shows why."))
    return status(home)


def is_kept(home: Path) -> bool:
    """A copy of the folder is not."""
    try:
        return (home / _KEPT_FILE).read_bytes() == connection.folder_identity(home).encode()
    except OSError:
        return False


def stop_keeping(home: Path) -> None:
    (home / _KEPT_FILE).unlink(missing_ok=True)


def stop(home: Path) -> bool:
    """Whether one was running. Returns once it has ended."""
    stop_keeping(home)
    deadline, was_running = time.monotonic() + _STOP_SECONDS, False
    while os.name == "posix" and home.exists() and _is_claimed(home):
        was_running = True
        if time.monotonic() > deadline:
            raise HindsiftError(tr("The service cannot be reached from here, so it was not stopped."))
        with suppress(OSError), Connection(home) as service:
            service.ask("stop")
        time.sleep(_POLL_SECONDS)
    return was_running


def claim(home: Path, shared: bool = False) -> int | None:
    """A descriptor of the folder, locked until it is closed. None if a service has it."""
    import fcntl

    descriptor = os.open(home, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except OSError as error:
        os.close(descriptor)
        if isinstance(error, BlockingIOError):
            return None
        raise
    return descriptor


def _is_claimed(home: Path) -> bool:
    if (descriptor := claim(home, shared=True)) is not None:
        os.close(descriptor)
    return descriptor is None


def command_line(*arguments: str) -> list[str]:
    """`hindsift` of this very installation."""
    if getattr(sys, "frozen", False):
        return [str(Path(sys.executable).with_stem("hindsift")), *arguments]
    return [sys.executable, "-P", "-m", "hindsift", *arguments]


def launch(home: Path) -> "subprocess.Popen[bytes]":
    """It holds nothing of its starter's: no stream, folder, terminal or key."""
    process = subprocess.Popen(
        command_line("service", "run"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env=connection.environment() | {"HINDSIFT_HOME": str(home), "MALLOC_ARENA_MAX": "2"},
        start_new_session=True,
    )
    threading.Thread(target=process.wait, name="hindsift-service", daemon=True).start()
    return process
