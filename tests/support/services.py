"""Real services, in a socket folder of the test's own."""

import os
import tempfile
from contextlib import contextmanager, suppress
from unittest import mock

import psutil

from hindsift.service import control
from tests.support.libraries import eventually, is_alive


def services():
    """The processes of this socket folder."""
    found = []
    for process in psutil.process_iter(["cmdline"]):
        with suppress(psutil.Error):
            is_service = (process.info["cmdline"] or [])[-2:] == ["service", "run"] and is_alive(process)
            if is_service and process.environ().get("HINDSIFT_SOCKET_FOLDER") == os.environ["HINDSIFT_SOCKET_FOLDER"]:
                found.append(process)
    return found


def service_of(home):
    return psutil.Process(eventually(lambda: control.status(home).pid))


@contextmanager
def services_allowed():
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
        mock.patch.dict(os.environ, HINDSIFT_SERVICE="1", HINDSIFT_SOCKET_FOLDER=folder),
    ):
        try:
            yield
        finally:
            for process in services():
                with suppress(psutil.Error):
                    process.kill()
