"""A command gives the same through the service as without it."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.service import control, quiet_sources
from hindsift.service.connection import Connection, NotServed, environment
from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep import scan
from tests.support.commands import hindsift
from tests.support.logs import append_claude, write_claude


@pytest.fixture
def served(log, settings):
    """Runs a command in the service, or raises NotServed."""
    hindsift("index")
    assert control.start(settings)

    def run(*words, cwd="/", terminal=False, **variables):
        with Connection(settings.home) as service:
            request = list(words), dict(os.environ) | variables, str(cwd), terminal, terminal
            status, output, notes = service.ask("command", request)
        return status, output.decode(), notes.decode()

    return run


def test_output_errors_and_status_are_the_same(served, claude, tmp_path, monkeypatch):
    write_claude(claude, "here", ["walrus one"], cwd=str(tmp_path), start_ms=10**12)
    monkeypatch.setenv("HINDSIFT_SERVICE", "0")
    for words in (
        ["find", "walrus", "--sort", "matches"],
        ["recall", "海象", "--json"],
        ["find", "absent"],
        ["find", "--limit", "0", "--json"],
        ["show", "here:1", "--after", "1"],
        ["show", "absent:1"],
        *([command, "here"] for command in ("resume", "overview", "files", "handoff")),
        ["blame", "pool.py", "--json"],
    ):
        through = served(*words, cwd=tmp_path)
        alone = hindsift(*words, cwd=tmp_path)
        assert through == (alone.status, alone.out, alone.err)


def test_colour_follows_the_client(served):
    assert "\x1b[" in served("find", "walrus", terminal=True, TERM="xterm", NO_COLOR="")[1]
    assert "\x1b[" not in served("find", "walrus", terminal=True, NO_COLOR="1")[1]


def test_what_it_cannot_do_as_the_client_would_is_declined(served, tmp_path, monkeypatch):
    write_claude(tmp_path / "other", "s2", ["narwhal"])
    with pytest.raises(NotServed):
        served("find", "narwhal", CLAUDE_CONFIG_DIR=str(tmp_path / "other"))
    with pytest.raises(NotServed):
        served("find", "--help")
    monkeypatch.setenv("TZ", "Asia/Kathmandu")
    with pytest.raises(NotServed):
        served("find", "walrus")


def test_it_is_told_no_key(monkeypatch):
    monkeypatch.setenv("Brave_Api_Key", "private")
    assert "HOME" in environment() and "private" not in environment().values()


def test_a_log_is_seen_as_soon_as_it_is_written(served, log):
    for number in range(10):
        append_claude(log, [f"narwhal{number}"])
        assert served("find", f"narwhal{number}")[0] == 0


def test_the_client_loads_next_to_nothing(served):
    code = "import sys; from hindsift.cli.main import main; main(['find', 'walrus']); print(*sys.modules)"
    bare = os.environ | {"PYTHONPATH": ""}
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=bare).stdout
    assert "walrus one" in output
    assert not {"argparse", "numpy", "sqlite3", "json", "socket"} & set(output.splitlines()[-1].split())


def test_a_large_source_is_listed_only_after_a_change(log, claude, home, tmp_path, monkeypatch):
    if not quiet_sources._reports_changes(claude):
        pytest.skip("this file system is always listed")
    monkeypatch.setattr(quiet_sources, "LARGE_SOURCE_LOGS", 1)
    monkeypatch.setattr(quiet_sources, "_LATEST_LOGS", 0)
    monkeypatch.setattr(quiet_sources, "_BARRIER_MS", 500)
    listed, scan_root = [], scan._scan_root
    monkeypatch.setattr(scan, "_scan_root", lambda *arguments: listed.append(scan_root(*arguments)))
    (marker := tmp_path / "marker").touch()
    with Library.open(home) as library, closing(Database(home)) as database:
        library.add_source(claude)
        with closing(quiet_sources.QuietSources(database, str(marker))) as sources:
            for number in range(12):
                library.sync()
                assert not sources.scan()
                listed.clear()
                assert (bool(sources.scan()), listed) == (False, [])
                if number % 2:
                    append_claude(log, ["more"])
                else:
                    write_claude(claude, f"new{number}", ["new"], cwd=f"/new/project{number}")
                assert len(sources.scan().changed) == 1
