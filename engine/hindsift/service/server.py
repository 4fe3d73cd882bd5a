"""The service: it answers each connection on a thread, follows the sources while that is wanted, and leaves in time."""

import gc
import os
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NoReturn

from hindsift import __version__
from hindsift.errors import HindsiftError, InputError, StorageError
from hindsift.i18n import tr
from hindsift.service import connection, control
from hindsift.service.calls import packed, unpacked
from hindsift.service.connection import NotServed, receive, send
from hindsift.service.hosted_library import HostedLibrary
from hindsift.service.options import USE_SERVICE
from hindsift.settings.store import Settings
from hindsift.system.error_log import log_error
from hindsift.system.state_folder import never_make_again

IDLE_SECONDS = 300.0
_TICK_SECONDS = 2
_DISCOVERY_SECONDS = 60
_CLAIM_TRIES, _CLAIM_SECONDS = 10, 0.02  # a client that only looks holds the lock for an instant
_REQUEST_SECONDS = 10
_TURN_SECONDS = 2  # a command that has waited this long for another runs in its own process
_MOST_OTHER_SERVICES = 2  # of other state folders, that nobody keeps or is attached to
_SWITCH_SECONDS = 0.001  # a keystroke's search gives up the interpreter often, and waits this long each time

RunCommand = Callable[[HostedLibrary, Any], object]  # may raise NotServed


class Server:
    def __init__(self, settings: Settings, run_command: RunCommand) -> None:
        self._settings, self._home, self._run_command = settings, settings.home, run_command
        self._claim()
        never_make_again(self._home)
        self._path, self._context = connection.socket_path(self._home), connection.context(self._home)
        self._listener = socket.socket(socket.AF_UNIX)
        Path(self._path).unlink(missing_ok=True)
        self._listener.bind(self._path)
        self._listener.listen()
        self._opened: HostedLibrary | None = None
        self._opening, self._command_turn = threading.RLock(), threading.Lock()
        self._attached: set[socket.socket] = set()
        self._working: set[socket.socket] = set()
        self._used, self._discovered = time.monotonic(), -float("inf")
        self._has_worked = False

    def serve(self) -> NoReturn:
        sys.setswitchinterval(_SWITCH_SECONDS)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._leave())
        for work in (self._accept, self._settle_in):
            threading.Thread(target=work, daemon=True).start()
        while True:
            time.sleep(_TICK_SECONDS)
            self._review()

    def _accept(self) -> None:
        try:
            while True:
                threading.Thread(target=self._answer, args=(self._listener.accept()[0],), daemon=True).start()
        finally:
            self._leave(with_successor=True)

    def _claim(self) -> None:
        if reason := control.obstacle(self._settings):
            raise InputError(reason)
        for _ in range(_CLAIM_TRIES):
            if (descriptor := control.claim(self._home)) is not None:
                self._descriptor = descriptor
                return
            time.sleep(_CLAIM_SECONDS)
        raise InputError(tr("The service is running already."))

    def _settle_in(self) -> None:
        self._dismiss_others()
        self._follow_sources()
        with suppress(HindsiftError, OSError):  # a client meets it too, where it can be shown
            self._library().prepare()
        gc.freeze()
        gc.set_threshold(20_000)

    def _dismiss_others(self) -> None:
        """Scripts that use many state folders must not leave a service for each."""
        with suppress(OSError):
            own = Path(self._path)
            others = [path for path in own.parent.iterdir() if path != own and path.is_socket()]
            for path in sorted(others, key=os.path.getmtime, reverse=True)[_MOST_OTHER_SERVICES:]:
                try:
                    with closing(connection.connect(str(path))) as other:
                        send(other, "dismiss")
                except ConnectionRefusedError:
                    path.unlink()

    def _library(self) -> HostedLibrary:
        with self._opening:
            if not self._is_at_home():
                raise NotServed
            self._opened = self._opened or HostedLibrary(self._settings, self._path)
            return self._opened

    def _is_at_home(self) -> bool:
        try:
            return os.path.samestat(os.stat(self._home), os.fstat(self._descriptor))
        except OSError:
            return False

    def _is_wanted(self) -> bool:
        return bool(self._attached) or control.is_kept(self._home)

    def _follow_sources(self) -> None:
        """One that only commands use reads when they ask, as they would themselves."""
        with self._opening, suppress(HindsiftError, OSError):
            if (is_wanted := self._is_wanted()) or self._opened:
                self._library().follow_sources(is_wanted)
            if time.monotonic() - self._discovered > _DISCOVERY_SECONDS and control.is_kept(self._home):
                self._discovered = time.monotonic()
                self._library().discover()

    def _review(self) -> None:
        if not self._is_at_home() or self._is_switched_off():
            self._leave(is_final=True)
        if not os.path.exists(self._path) or self._is_outdated():
            self._leave(with_successor=True)
        if self._opening.acquire(blocking=False):  # opening may take as long as a repair
            try:
                self._follow_sources()
            finally:
                self._opening.release()
        if self._working or time.monotonic() - self._used < IDLE_SECONDS:
            return
        # Only a new process gives back all the memory that searches and models took.
        has_grown = self._has_worked or "onnxruntime" in sys.modules
        is_resting = not self._opened or self._opened.idle_seconds() > IDLE_SECONDS
        if not self._is_wanted() or (has_grown and is_resting):
            self._leave(with_successor=True)

    def _is_switched_off(self) -> bool:
        with suppress(HindsiftError):  # a damaged file is reported by the upkeep
            return not self._settings.get(USE_SERVICE)
        return False

    def _is_outdated(self) -> bool:
        with suppress(OSError):
            return connection.build() != connection.BUILD
        return True

    def _leave(self, is_final: bool = False, with_successor: bool = False) -> NoReturn:
        """At once, since all writing is in transactions. Attached clients start another unless it `is_final`."""
        try:
            with suppress(OSError):
                os.unlink(self._path)
            for client in list(self._attached) if is_final else ():
                with suppress(OSError):
                    send(client, "stopped")
            if with_successor and control.is_kept(self._home):
                os.close(self._descriptor)
                with suppress(OSError):
                    control.launch(self._home)
        finally:
            os._exit(0)

    def _answer(self, client: socket.socket) -> None:
        with client, suppress(OSError):
            if connection.peer_of(client)[1] != os.getuid():
                return
            client.settimeout(_REQUEST_SECONDS)
            kind, request = receive(client)
            try:
                send(client, "done", self._reply(client, kind, request))
            except OSError:
                send(client, "declined")
            except Exception as error:  # the client does the work itself, and so meets and shows the error
                if not isinstance(error, HindsiftError) and self._is_at_home():
                    log_error(self._home, error, "service")
                send(client, "declined")

    def _reply(self, client: socket.socket, kind: str, request: Any) -> object:
        if kind == "ping":
            return None
        if kind == "stop":
            self._leave(is_final=True)
        if kind == "dismiss":
            return None if self._working or self._is_wanted() else self._leave()
        build, context, arguments = request
        if kind == "status":
            return True, os.getpid(), __version__, control.is_kept(self._home), len(self._attached), self._path
        if build > connection.BUILD:
            self._leave()  # the client starts its own
        if kind == "keep":
            self._follow_sources()
            return None
        if build != connection.BUILD or context != self._context or self._is_switched_off():
            raise NotServed
        if kind == "attach":
            self._attend(client)
            return None
        time.tzset()  # the machine may have moved to another zone
        self._working.add(client)
        try:
            return self._command(arguments) if kind == "command" else self._call(client, arguments)
        finally:
            self._used, self._has_worked = time.monotonic(), True
            self._working.discard(client)

    def _attend(self, client: socket.socket) -> None:
        """For as long as a window or an agent is there."""
        self._library()
        self._attached.add(client)
        try:
            self._follow_sources()
            send(client, "done")
            with suppress(HindsiftError):  # for the first keystroke
                self._library().load_index()
            client.settimeout(None)
            client.recv(1)
        finally:
            self._used = time.monotonic()
            self._attached.discard(client)
            self._follow_sources()

    def _command(self, arguments: object) -> object:
        if not self._command_turn.acquire(timeout=_TURN_SECONDS):
            raise NotServed
        try:
            with self._opening:
                if self._opened and self._opened.was_rewritten() and not self._is_wanted():
                    self._opened.close()
                    self._opened = None
            return self._run_command(self._library(), arguments)
        finally:
            self._command_turn.release()

    def _call(self, client: socket.socket, call: bytes) -> bytes:
        def pass_on(partial: object) -> None:
            send(client, "partial", packed(partial))

        try:
            return packed(unpacked(call).run(self._library(), _HangUp(client), pass_on))
        except StorageError:
            raise
        except HindsiftError as error:
            return packed(error)


class _HangUp:
    """Set once the client has closed the connection, which is how it cancels."""

    def __init__(self, client: socket.socket) -> None:
        self._client = client

    def is_set(self) -> bool:
        return bool(select.select([self._client], [], [], 0)[0])
