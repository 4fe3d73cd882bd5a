"""`hindsift service`, and how the service carries out other commands."""

import io
import os
from argparse import Namespace
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import TYPE_CHECKING, Any

from hindsift.cli import terminal
from hindsift.service import control, login
from hindsift.service.connection import NotServed
from hindsift.settings.store import Settings
from hindsift.system.state_folder import state_folder

if TYPE_CHECKING:
    from hindsift.service.hosted_library import HostedLibrary


def service(options: Namespace) -> int:
    settings = Settings()
    if options.action == "run":
        from hindsift.service.server import Server

        Server(settings, _run_for_client).serve()
    if options.action == "start":
        from hindsift.sessions.library import Library

        with Library(settings) as library:
            library.discover()  # by this shell's variables, which a running service may lack
        control.keep(settings)
    elif options.action == "stop":
        control.stop(settings.home)
    if options.at_login is not None:
        login.start_at_login(settings.home, options.at_login)
    return terminal.report(options.json, of_service(settings), described(settings))


def of_service(settings: Settings) -> dict[str, object]:
    return control.status(settings.home)._asdict() | {"at_login": login.starts_at_login(settings.home)}


def described(settings: Settings) -> str:
    state = control.status(settings.home)
    at_login = " It starts at login." if login.starts_at_login(settings.home) else ""
    if not state.running:
        reason = control.obstacle(settings) if settings.home.exists() else ""
        return (reason or "The service is not running. It starts when it is needed.") + at_login
    stay = "stays until `hindsift service stop`" if state.kept else "leaves when it is no longer used"
    clients = terminal.counted(state.clients, "client")
    return f"The service is running as process {state.pid}, with {clients}, and {stay}.{at_login}"


class _Output(io.StringIO):
    def __init__(self, is_terminal: bool) -> None:
        super().__init__()
        self._is_terminal = is_terminal

    def isatty(self) -> bool:
        return self._is_terminal

    def content(self) -> bytes:
        return self.getvalue().encode(errors="replace")


def _run_for_client(library: "HostedLibrary", request: Any) -> tuple[int, bytes, bytes]:
    """With the client's variables, folder and kind of streams. These are the process's, so one runs at a time."""
    from hindsift.cli.open_library import LENT_LIBRARY
    from hindsift.cli.running import run
    from hindsift.sessions.store.damage import is_repair_due

    words, environment, folder, *are_terminals = request
    output, notes = map(_Output, are_terminals)
    # The name is bound anew, since changing the real variables is not safe beside other threads.
    own_environment, os.environ = os.environ, environment
    LENT_LIBRARY.set(library)
    try:
        with chdir(folder), redirect_stdout(output), redirect_stderr(notes):
            if state_folder() != library.home or not library.is_ready_for(environment):
                raise NotServed
            status = run(words)
            if is_repair_due(library.home):  # it met damage, which the client repairs before it tries again
                raise NotServed
            return status, output.content(), notes.content()
    except SystemExit:  # after --help, whose width is the terminal's
        raise NotServed from None
    finally:
        os.environ = own_environment  # noqa: B003
