"""A new user whose services are all on loopback, and the real window with a script as its user."""

import asyncio
import os
import runpy
import sys
import tempfile
import time
import traceback
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from hindsift.settings.store import Settings
from hindsift.web.options import ALLOWED_HOSTS
from tests.support.isolation import CHILD_SITE, point_services_at, scratch_environment
from tests.support.loopback import Loopback
from tests.support.models import MODELS_FOLDER, link_models

PATIENCE_SECONDS = 30


@contextmanager
def scratch_user():
    """Gives the user's folder and the server. Child processes are that user too.

    The user has the local models if HINDSIFT_TEST_MODELS names them.
    """
    with tempfile.TemporaryDirectory(prefix="hindsift-stress-") as name, Loopback() as server:
        folder = Path(name)
        environment = scratch_environment(os.environ, folder)
        if sys.platform == "linux" and not environment.get("DISPLAY"):
            environment["QT_QPA_PLATFORM"] = "offscreen"
        with mock.patch.dict(os.environ, environment, clear=True):
            runpy.run_path(str(CHILD_SITE / "sitecustomize.py"))
            point_services_at(environment["HINDSIFT_HOME"], server.url)
            if MODELS_FOLDER:
                link_models(environment["HINDSIFT_HOME"])
            Settings().set(ALLOWED_HOSTS, [server.url])
            yield folder, server
        assert not (folder / "escapes").exists(), (folder / "escapes").read_text()


async def until(condition, what="", seconds=PATIENCE_SECONDS):
    """`what` names the wait in a failure, and may be a function."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain: {what() if callable(what) else what}"
        await asyncio.sleep(0.004)
    return result


def run_in_window(script):
    """Start the program as its launcher does, await `script(window)`, and exit. Any error goes to standard error."""
    from hindsift_desktop import application, crash, main

    open_window, tasks = application.Application.open, []

    def finish(program, task):
        if task.exception():
            traceback.print_exception(task.exception())
            print("Still running:", *asyncio.all_tasks(task.get_loop()), sep="\n", file=sys.stderr)
        sys.stdout.flush()
        program.quit()

    def open_and_drive(program, demo):
        open_window(program, demo)
        program.window.activateWindow()
        tasks.append(asyncio.ensure_future(script(program.window)))
        tasks[0].add_done_callback(lambda task: finish(program, task))

    application.Application.open = open_and_drive
    crash.CrashNotice._notify = lambda _, error: traceback.print_exception(error)
    del sys.argv[1:]
    main.main()
