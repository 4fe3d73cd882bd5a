"""The server as a process, spoken to without the package's client."""

import json
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from tests.support.commands import HINDSIFT
from tests.support.logs import write_dsh
from tests.support.providers import serve


def until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("killed", [False, True])
def test_nothing_is_left_when_the_client_goes_in_the_middle_of_a_call(tmp_path, server, killed):
    write_dsh(Path.home() / ".dsh", "s", ["ferry"], cwd=str(tmp_path))
    serve(server, "searxng", [], delay=120)
    serve(server, "tavily", [], delay=120)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*HINDSIFT, "mcp", "--agent", "dsh"], cwd=tmp_path, text=True, **pipes) as process:

        def send(method, **fields):
            print(json.dumps({"jsonrpc": "2.0", "method": method, **fields}), file=process.stdin, flush=True)

        send("initialize", id=1, params=hello)
        assert json.loads(process.stdout.readline())["id"] == 1
        send("notifications/initialized")
        send("tools/call", id=2, params={"name": "deep_search", "arguments": {"queries": ["slow"]}})
        until(lambda: server.requests)
        children = psutil.Process(process.pid).children(recursive=True)
        if killed:
            process.kill()
        out, err = process.communicate(timeout=20)
    assert (err, [json.loads(line)["id"] for line in out.splitlines()] in ([], [2])) == ("", True)
    until(lambda: all(map(has_ended, children)))
