"""Where a service listens, and how to talk to it. A search command loads this alone, so it imports next to nothing.

A message is its length and then a marshalled (kind, value). A connection carries one request, whose value is
(build, context, arguments), and then any "partial" replies and one of "done" or "declined". Closing it cancels.
"""

import _socket
import marshal
import os
import sys
import time

import hindsift

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

SWITCH_VARIABLE, FOLDER_VARIABLE = "HINDSIFT_SERVICE", "HINDSIFT_SOCKET_FOLDER"
_LENGTH_BYTES = 4
_MARSHAL_VERSION = 4
_POLL_SECONDS = 0.02
_PATIENCE_SECONDS = 1  # of silence, after which the service is asked whether it is alive
_STUCK_SECONDS = 4
_KILL = 9
_SECRET_WORDS = ("KEY", "TOKEN", "SECRET", "PASSWORD", "PROXY")
_MACOS_PEER_PID = 0, 2  # SOL_LOCAL, LOCAL_PEERPID


class NotServed(OSError):
    """The work is to be done in the client's own process."""


def is_allowed() -> bool:
    return os.name == "posix" and os.environ.get(SWITCH_VARIABLE, "").lower() not in ("0", "false", "off", "no")


def usual_state_folder() -> str:
    """As `state_folder`, without its imports. The service declines a command for which the two differ."""
    data = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    chosen = os.environ.get("HINDSIFT_HOME") or os.path.join(os.environ.get("XDG_DATA_HOME") or data, "hindsift")
    return os.path.abspath(os.path.expanduser(chosen))


def socket_folder() -> str:
    """Not from XDG_RUNTIME_DIR or TMPDIR, which agents do not pass on to their servers."""
    return os.environ.get(FOLDER_VARIABLE) or f"/tmp/hindsift-{os.getuid()}"


def folder_identity(home: "str | os.PathLike[str]") -> str:
    """Short however long the path is, and another one for a folder that was deleted and made again."""
    status = os.stat(home)
    return f"{status.st_dev:x}-{status.st_ino:x}"


def socket_path(home: "str | os.PathLike[str]") -> str:
    folder = socket_folder()
    status = os.lstat(folder)
    if status.st_uid != os.getuid() or status.st_mode & 0o077:
        raise NotServed(f"{folder} is not private")
    return os.path.join(folder, folder_identity(home))


def build() -> tuple[tuple[int, ...], int]:
    """The version and when it was installed. Of two builds, the greater replaces the other's service."""
    version = tuple(int(part) for part in hindsift.__version__.split(".") if part.isdecimal())
    return version, os.stat(sys.executable if getattr(sys, "frozen", False) else hindsift.__file__).st_ctime_ns


def context(home: "str | os.PathLike[str]") -> tuple[object, ...]:
    """What a process cannot change for one request, and so must share with its clients."""
    mounts = os.readlink("/proc/self/ns/mnt") if os.path.islink("/proc/self/ns/mnt") else ""
    return os.path.abspath(home), os.path.expanduser("~"), os.environ.get("TZ"), sys.getfilesystemencoding(), mounts


def environment() -> dict[str, str]:
    """This process's variables, without keys or proxies. The service makes no request, so it needs none."""
    return {
        name: value for name, value in os.environ.items() if not any(word in name.upper() for word in _SECRET_WORDS)
    }


def send(channel: _socket.socket, kind: str, value: "Any" = None) -> None:
    content = marshal.dumps((kind, value), _MARSHAL_VERSION)
    channel.sendall(len(content).to_bytes(_LENGTH_BYTES) + content)


def receive(channel: _socket.socket, while_waiting: "Callable[[], None] | None" = None) -> "tuple[str, Any]":
    """Calls `while_waiting` whenever the channel's timeout passes. Without it, that raises TimeoutError."""

    def exactly(size: int) -> bytearray:
        content = bytearray()
        while len(content) < size:
            try:
                if not (piece := channel.recv(size - len(content))):
                    raise NotServed("the connection was closed")
                content += piece
            except TimeoutError:
                if not while_waiting:
                    raise
                while_waiting()
        return content

    kind, value = marshal.loads(exactly(int.from_bytes(exactly(_LENGTH_BYTES))))
    return kind, value


def peer_of(channel: _socket.socket) -> tuple[int, int]:
    """The process and user at the other end. The process is 0 if unknown; the private folder vouches for the user."""
    if sys.platform == "linux":
        process, user, _ = memoryview(channel.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)).cast("I")
        return process, user
    return channel.getsockopt(*_MACOS_PEER_PID) if sys.platform == "darwin" else 0, os.getuid()


def connect(path: str) -> _socket.socket:
    channel = _socket.socket(_socket.AF_UNIX)
    try:
        channel.settimeout(_STUCK_SECONDS)
        channel.connect(path)
        if peer_of(channel)[1] != os.getuid():
            raise NotServed("another user is listening")
    except BaseException:
        channel.close()
        raise
    return channel


class Connection:
    """For one request. Every failure, and a service that declines, is an OSError."""

    def __init__(self, home: "str | os.PathLike[str]") -> None:
        self._home, self._path = home, socket_path(home)
        self.channel = connect(self._path)

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.channel.close()

    def ask(
        self,
        kind: str,
        arguments: object = None,
        seconds: float = float("inf"),
        check: "Callable[[], None] | None" = None,
        on_partial: "Callable[[Any], None] | None" = None,
    ) -> "Any":
        """`check` is called often, and may raise to cancel. A service that has stopped answering is killed."""
        begun = heard = time.monotonic()

        def while_waiting() -> None:
            nonlocal heard
            if check:
                check()
            if time.monotonic() - begun > seconds:
                raise NotServed("no answer in time")
            if time.monotonic() - heard > _PATIENCE_SECONDS:
                self.kill_if_stuck()
                heard = time.monotonic()

        send(self.channel, kind, (BUILD, context(self._home), arguments))
        self.channel.settimeout(_POLL_SECONDS)
        while (reply := receive(self.channel, while_waiting))[0] == "partial":
            if on_partial:
                on_partial(reply[1])
        if reply[0] != "done":
            raise NotServed("declined")
        return reply[1]

    def kill_if_stuck(self) -> None:
        """Killing is safe, since all its writing is in transactions."""
        probe = connect(self._path)
        try:
            send(probe, "ping")
            receive(probe)
        except TimeoutError:
            if process := peer_of(probe)[0]:
                os.kill(process, _KILL)
            raise
        finally:
            probe.close()


BUILD = build()  # of the code that is running, whatever is installed later
