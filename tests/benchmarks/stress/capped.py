"""A child process under a cap on time and memory."""

import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

MOST_SECONDS, MOST_MEGABYTES = 120, 2000


@dataclass
class Ended:
    status: int | str  # or the cap that it met
    out: str
    err: str
    cpu_seconds: float
    megabytes: int


def _children_cpu():
    times = psutil.Process().cpu_times()
    return times.children_user + times.children_system


def run_capped(command, stdin=b""):
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        given.write(stdin)
        given.seek(0)
        before, deadline, peak, cap = _children_cpu(), time.monotonic() + MOST_SECONDS, 0, ""
        child = psutil.Popen(list(map(str, command)), stdin=given, stdout=out, stderr=err)
        while child.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, child.memory_info().rss >> 20)
            if peak > MOST_MEGABYTES or time.monotonic() > deadline:
                cap = f"over {MOST_MEGABYTES} MB" if peak > MOST_MEGABYTES else f"over {MOST_SECONDS} s"
                child.kill()
            with suppress(psutil.TimeoutExpired, subprocess.TimeoutExpired):
                child.wait(0.01)
        out.seek(0)
        err.seek(0)
        texts = (file.read().decode(errors="replace") for file in (out, err))
        return Ended(cap or child.returncode, *texts, _children_cpu() - before, peak)
