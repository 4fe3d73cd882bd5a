"""Keys: in the OS keyring, from the environment, or held for this run. Never in a file."""

import asyncio
import os
import re
import threading
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from hindsift.errors import HindsiftError, InputError, StorageError
from hindsift.i18n import tr
from hindsift.system.state_folder import StrPath, state_folder, write_atomically
from hindsift.system.threads import in_background, off_loop

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

T = TypeVar("T")

SERVICE = "hindsift"
LONGEST_KEY = 4096
_PROBE_SECONDS = 0.5
_UNSAFE_BACKEND = re.compile(r"^keyrings\.alt\.|^keyring\.backends\.(fail|null)\.|plaintext", re.IGNORECASE)
_INVISIBLE = re.compile(r"[\s\u200b-\u200f\u2060\ufeff]")


class KeyringUnusable(HindsiftError):
    """The keyring is locked, silent or broken."""


class NoKeyring(KeyringUnusable):
    """The system has no keyring that is safe to use."""


@dataclass(frozen=True)
class KeyStatus:
    origin: Literal["keyring", "environment", "run", "none"] = "none"
    key: str = field(default="", repr=False)
    variable: str = ""
    problem: str = ""  # why the keyring could not be used
    unreadable: bool = False  # there is a keyring, which may hold a key

    @property
    def masked(self) -> str:
        return "••••••••" + (self.key[-4:] if len(self.key) >= 20 else "") if self.key else ""

    @property
    def summary(self) -> str:
        if self.unreadable and not self.key:
            return self.problem
        return {
            "keyring": tr("Saved in the system keyring."),
            "environment": tr("Taken from the environment variable {variable}.", variable=self.variable),
            "run": tr("Kept only until Hindsift quits."),
            "none": tr("No key."),
        }[self.origin]


def tidy_key(text: str) -> str:
    """A key as pasted: wrapped over lines, in quotes, or with the `Bearer` or `NAME=` that came before it."""
    text = re.sub(r"^\s*(?:Bearer\s+|(?:export\s+)?[A-Z_]+(?:KEY|TOKEN)=)", "", text)
    return _INVISIBLE.sub("", text).strip("\"'“”‘’`")


def is_sendable(key: str) -> bool:
    return key.isascii() and key.isprintable() and len(key) <= LONGEST_KEY


class Credentials:
    """A saved key wins over the environment's.

    Asking a locked keyring puts a prompt on the screen, so a marker file notes which names have a saved key, and
    a search that can do without one never asks. The marker also tells other processes that a key has changed.
    """

    def __init__(self, home: StrPath | None = None, *, timeout: float = 15) -> None:
        self._markers = state_folder(home) / "saved-keys"
        self._timeout = timeout
        self._for_this_run: dict[str, str] = {}
        self._readings: dict[str, tuple[bytes, Future[str | None]]] = {}
        self._turn = threading.Lock()
        self._left_unanswered = False  # a caller stopped waiting for the keyring
        self._timed_out = False  # and had waited the whole timeout

    async def status(self, name: str, variables: Sequence[str] = ()) -> KeyStatus:
        """Asks the keyring afresh."""
        if name in self._readings and self._readings[name][1].done():
            del self._readings[name]
        return await self._find(name, variables, self._timeout)

    async def key_for_request(self, name: str, variables: Sequence[str] = (), *, needed: bool) -> KeyStatus:
        """Waits only briefly for the keyring when the request can go without it."""
        fallback = _from_environment(variables)
        can_do_without = not needed or bool(fallback.key)
        if can_do_without and name not in self._for_this_run and not self._marker(name):
            return fallback
        return await self._find(name, variables, min(2, self._timeout) if can_do_without else self._timeout)

    async def save(self, name: str, text: str) -> KeyStatus:
        key = tidy_key(text)
        if not key:
            raise InputError(tr("The key is empty."))
        if not is_sendable(key):
            raise InputError(tr("That does not look like a key. Copy it again from the provider's page."))

        def write(backend: "KeyringBackend") -> None:
            backend.set_password(SERVICE, name, key)
            self._mark(name)

        await self._abandon_stuck_calls()
        try:
            await self._wait(in_background(self._use_keyring, write), self._timeout)
        except KeyringUnusable as error:
            self._for_this_run[name] = key
            return KeyStatus("run", key, problem=error.message)
        self._for_this_run.pop(name, None)
        return KeyStatus("keyring", key)

    async def remove(self, name: str) -> None:
        """Raises KeyringUnusable when a saved key could not be removed."""

        def erase(backend: "KeyringBackend") -> None:
            if backend.get_password(SERVICE, name) is not None:
                backend.delete_password(SERVICE, name)
            self._marker_path(name).unlink(missing_ok=True)

        self._for_this_run.pop(name, None)
        await self._abandon_stuck_calls()
        try:
            await self._wait(in_background(self._use_keyring, erase), self._timeout)
        except KeyringUnusable:
            if self._marker(name):
                raise
        finally:
            self._readings.pop(name, None)

    async def problem(self) -> str:
        """Why the keyring cannot be used; empty when it can."""
        return (await self.status("keyring-check")).problem

    async def _find(self, name: str, variables: Sequence[str], timeout: float) -> KeyStatus:
        if name in self._for_this_run:
            return KeyStatus("run", self._for_this_run[name])
        await self._abandon_stuck_calls()
        try:
            saved = await self._wait(self._reading(name), timeout)
            if key := tidy_key(saved or ""):
                if not self._marker(name):
                    with suppress(StorageError):
                        await off_loop(self._mark, name)
                return KeyStatus("keyring", key)
        except KeyringUnusable as error:
            unreadable = not isinstance(error, NoKeyring)
            return replace(_from_environment(variables), problem=error.message, unreadable=unreadable)
        return _from_environment(variables)

    async def _abandon_stuck_calls(self) -> None:
        """A call can wait for ever on a prompt, even after the keyring was unlocked elsewhere.

        While the keyring is known to be locked the call stays, so that prompts do not pile up.
        """
        if not self._left_unanswered:
            return
        locked = await _is_locked()
        if self._left_unanswered and (locked is False or (locked is None and self._timed_out)):
            self._left_unanswered = self._timed_out = False
            self._turn = threading.Lock()
            self._readings = {name: known for name, known in self._readings.items() if known[1].done()}

    def _reading(self, name: str) -> Future[str | None]:
        """One question to the keyring serves all who ask until the key changes. A failure is not remembered."""
        marker = self._marker(name)
        known, reading = self._readings.get(name, (b"", None))
        if reading is None or known != marker or (reading.done() and reading.exception()):
            reading = in_background(self._use_keyring, lambda backend: backend.get_password(SERVICE, name))
            self._readings[name] = (marker, reading)
        return reading

    def _marker_path(self, name: str) -> Path:
        return self._markers / name.encode().hex()

    def _marker(self, name: str) -> bytes:
        try:
            return self._marker_path(name).read_bytes()
        except OSError:
            return b""

    def _mark(self, name: str) -> None:
        write_atomically(self._marker_path(name), uuid.uuid4().hex.encode())

    async def _wait(self, answer: Future[T], seconds: float) -> T:
        try:
            async with asyncio.timeout(seconds):
                return await asyncio.wrap_future(answer)
        except TimeoutError:
            self._timed_out |= seconds >= self._timeout
            raise KeyringUnusable(await why_keyring_waits()) from None
        finally:
            self._left_unanswered |= not answer.done()

    def _use_keyring(self, action: "Callable[[KeyringBackend], T]") -> T:
        from keyring.errors import KeyringLocked

        # Backends raise whatever their platform does, and the text of that may quote the key.
        try:
            with self._turn:
                return action(_safe_backend())
        except HindsiftError:
            raise
        except KeyringLocked:
            raise KeyringUnusable(_locked_message()) from None
        except Exception as error:
            raise KeyringUnusable(
                tr(
                    "The system keyring failed ({kind}). Check that it is running and unlocked.",
                    kind=type(error).__name__,
                )
            ) from None


async def why_keyring_waits() -> str:
    """In words, for a keyring that has not answered."""
    if await _is_locked():
        return _locked_message()
    return tr("The system keyring is not answering. If it is locked, unlock it and try again.")


def _locked_message() -> str:
    return tr("The system keyring is locked. Unlock it and try again.")


async def _is_locked() -> bool | None:
    """Asked without a prompt, which only the Secret Service allows. None where it cannot be told."""

    def ask() -> bool | None:
        if type(_safe_backend()).__module__ != "keyring.backends.SecretService":
            return None
        secretstorage = import_module("secretstorage")  # installed on Linux only
        with closing(secretstorage.dbus_init()) as bus:
            return bool(secretstorage.Collection(bus).is_locked())

    try:
        return await asyncio.wait_for(off_loop(ask), _PROBE_SECONDS)
    except Exception:  # whatever the platform raises, the answer is unknown
        return None


def _safe_backend() -> "KeyringBackend":
    import keyring

    chosen = keyring.get_keyring()
    candidates: list[KeyringBackend] = getattr(chosen, "backends", [chosen])  # a chain, where several are installed
    for backend in candidates:
        if not _UNSAFE_BACKEND.search(f"{type(backend).__module__}.{type(backend).__name__}"):
            return backend
    raise NoKeyring(
        tr("No secure system keyring was found. Install GNOME Keyring or KWallet, or use an environment variable.")
    )


def _from_environment(variables: Sequence[str]) -> KeyStatus:
    for variable in variables:
        if key := tidy_key(os.environ.get(variable, "")):
            return KeyStatus("environment", key, variable)
    return KeyStatus()
