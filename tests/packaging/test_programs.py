"""The smoke test of an install, from the outside.

HINDSIFT_TEST_PROGRAMS names the folder that holds `hindsift` and `hindsift-desktop`: the frozen app's, or the one
that `uv tool` or `pipx` links into. Without it, this environment's own programs are tried.
"""

import json
import os
import shutil
import subprocess
import sysconfig
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from mcp import Client, StdioServerParameters

from tests.support.logs import write_dsh
from tests.support.models import with_models  # noqa: F401
from tests.support.pages import POOLS, RUST_TALK
from tests.support.providers import serve
from tests.support.secret_service import secret_service  # noqa: F401

PROGRAMS = Path(os.environ.get("HINDSIFT_TEST_PROGRAMS") or sysconfig.get_path("scripts")).absolute()
CLAIM = "A pool holds at most 500 connections by default."


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def page(server):
    server.routes["/pools"] = POOLS
    hindsift("config", "set", "fetch.allowed_hosts", "127.0.0.1")
    return f"{server.url}/pools"


def hindsift(*arguments, stdin=""):
    ran = subprocess.run(
        [PROGRAMS / "hindsift", *arguments, "--json"], input=stdin, capture_output=True, encoding="utf-8"
    )
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Warning" not in ran.stderr and "Traceback" not in ran.stderr
    return json.loads(ran.stdout)


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


def xdotool(*arguments):
    return subprocess.run(["xdotool", *arguments], capture_output=True, encoding="utf-8").stdout.split()


def enter(shortcut, text):
    xdotool("key", shortcut, "ctrl+a")
    xdotool("type", text)
    xdotool("key", "Return")


@pytest.fixture
def display(monkeypatch):
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("xvfb and xdotool are not installed")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        monkeypatch.setenv("DISPLAY", ":" + screen.stdout.readline().strip())
        monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
        yield
        screen.terminate()


@contextmanager
def window(home, *arguments):
    with (
        Path("errors").open("w+") as errors,
        psutil.Popen([PROGRAMS / "hindsift-desktop", *arguments], stderr=errors) as app,
    ):
        try:
            found = wait_for(lambda: app.poll() is not None or xdotool("search", "--onlyvisible", "--name", "Hindsift"))
            assert app.poll() is None, Path("errors").read_text()
            xdotool("windowfocus", "--sync", found[0])
            yield
        finally:
            if app.poll() is None:
                app.terminate()
            print(Path("errors").read_text())
        assert app.wait(60) == 0
    assert "Traceback" not in Path("errors").read_text() and not list(home.glob("*.log"))


def test_find_through_a_built_index(home):
    write_dsh(Path.home() / ".dsh", "pools", ["连接池满了", *(f"Filler {number} " * 400 for number in range(400))])
    hindsift("index", "--rebuild")
    assert [hit["session_id"] for hit in hindsift("find", "连接池")["hits"]] == ["pools"]
    assert list(home.rglob("*.toc")), "Whoosh wrote no index"


def test_research_has_its_word_lists_site_rules_and_weights(server, page):
    write_dsh(Path.home() / ".dsh", "rust", [*RUST_TALK, "连接池满了以后请求会超时。"])
    serve(server, "searxng", [(page, "Connection pools", "Limits"), ("https://docs.python.org/3/", "Python", "Docs")])
    results = hindsift("web", "它的错误处理", "--session", "rust", "--provider", "searxng")["results"]
    assert {result["credibility"] for result in results} == {"medium", "high"}
    assert "100 connections" in json.dumps(hindsift("brief", page))
    assert hindsift("verify", CLAIM, page)["status"] == "contradicted"


@pytest.mark.usefixtures("with_models")
def test_the_local_models_run(page):
    checked = hindsift("verify", CLAIM, page)
    assert checked["status"] == "contradicted"
    assert "model" not in checked["detail"]  # one that cannot run is named there


def test_a_key_goes_through_the_real_keyring(server, secret_service):  # noqa: F811
    key = "tvly-" + "0123456789abcdefghijklmn"
    serve(server, "tavily", [("https://example.org/", "Example", "text")])
    hindsift("keys", "set", "tavily", stdin=key)
    assert secret_service.secrets() == [key]
    hindsift("web", "example", "--provider", "tavily")
    assert server.requests[-1].headers["Authorization"] == f"Bearer {key}"


async def test_an_agent_can_start_the_server_that_connect_wrote_down(tmp_path):
    write_dsh(Path.home() / ".dsh", "mine", ["The ferry is late."], cwd=str(tmp_path))
    hindsift("connect", "claude", "--share-source", "dsh", "--yes")
    written = json.loads((Path.home() / ".claude.json").read_text(encoding="utf-8"))["mcpServers"]["hindsift"]
    start = StdioServerParameters(command=written["command"], args=written["args"], env=os.environ | written["env"])
    async with Client(start) as client:
        reply = await client.call_tool("session_search", {"query": "ferry"})
    assert [hit["session_id"] for hit in json.loads(reply.content[0].text)["hits"]] == ["mine"]


@pytest.mark.usefixtures("display")
def test_the_window_finds_a_sample_and_runs_a_live_page(home, server):
    server.routes["/live"] = "<p>Live</p><script>fetch('/script-ran')</script>"

    def opens_a_session():
        enter("ctrl+k", "UserById")
        time.sleep(1)
        return "—" in xdotool("getwindowfocus", "getwindowname")

    with window(home, "--demo"):
        wait_for(opens_a_session)
        xdotool("key", "ctrl+3", "Tab", "Tab", "space")  # the Live switch
        enter("ctrl+3", f"{server.url}/live")
        wait_for(lambda: any(request.path == "/script-ran" for request in server.requests))
