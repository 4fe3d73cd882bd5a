"""A real gnome-keyring on a D-Bus of its own, for the test's scratch user."""

import gc
import os
import shutil
import subprocess
import tempfile
import time
import warnings
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from tests.support.needs import missing

# No service folders, so the bus can start nothing else: a locked keyring finds no prompter and stays locked.
_BUS = """<busconfig><type>session</type><listen>unix:dir={folder}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@dataclass
class SecretService:
    environment: dict  # for child processes
    daemon: subprocess.Popen

    @contextmanager
    def _collection(self):
        import secretstorage

        with mock.patch.dict(os.environ, self.environment), closing(secretstorage.dbus_init()) as bus:
            yield secretstorage.Collection(bus)

    def secrets(self):
        with self._collection() as collection:
            return [item.get_secret().decode() for item in collection.get_all_items()]

    def lock(self):
        with self._collection() as collection:
            collection.lock()

    def wait_until_unlocked(self):
        import secretstorage

        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                with self._collection() as collection:
                    if not collection.is_locked():
                        return
            except secretstorage.SecretStorageException:
                pass
            time.sleep(0.02)
        raise RuntimeError("gnome-keyring did not start")


@contextmanager
def running_secret_service():
    with ExitStack() as stack:

        def start(*command, **options):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL, text=True, **options))
            stack.callback(process.kill)
            return process

        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="bus")))  # a socket's path must be short
        (folder / "bus.conf").write_text(_BUS.format(folder=folder))
        bus = start(
            "dbus-daemon", "--nofork", "--print-address", f"--config-file={folder}/bus.conf", stdout=subprocess.PIPE
        )
        environment = {name: value for name, value in os.environ.items() if name != "PYTHON_KEYRING_BACKEND"}
        environment["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()
        daemon = start(
            *("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"),
            env=environment | {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
        )
        daemon.stdin.write("password")
        daemon.stdin.close()
        service = SecretService(environment, daemon)
        service.wait_until_unlocked()
        yield service


@contextmanager
def keyring_backend(backend):
    """`keyring` chooses its backend once for the process, so a test swaps the choice. None has it choose again."""
    from keyring.backend import get_all_keyring

    with mock.patch("keyring.core._keyring_backend", backend), mock.patch.dict(vars(get_all_keyring)):
        vars(get_all_keyring).pop("saved_result", None)
        yield backend


@pytest.fixture
def secret_service(home):
    if not (shutil.which("dbus-daemon") and shutil.which("gnome-keyring-daemon")):
        missing("dbus and gnome-keyring are not installed")
    with (
        running_secret_service() as service,
        mock.patch.dict(os.environ, service.environment, clear=True),
        keyring_backend(None),
    ):
        yield service
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        gc.collect()  # keyring leaves its D-Bus connection to the collector when the keyring is locked
