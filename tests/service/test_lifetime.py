"""When a service starts, stays, leaves and is replaced."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hindsift import Library
from hindsift.service import connection, control
from hindsift.service.options import USE_SERVICE
from hindsift.settings.store import Settings
from tests.support.commands import hindsift
from tests.support.libraries import eventually, found, is_alive
from tests.support.logs import append_claude
from tests.support.services import service_of, services

IMPATIENT = """
import sys
from hindsift.cli.main import main
from hindsift.service import server
server.IDLE_SECONDS, server._TICK_SECONDS = 0.5, 0.1
main(["service", "run"])
"""


def test_a_search_starts_one_which_leaves_with_its_folder(log, home):
    assert hindsift("find", "walrus").status == 0  # it returns, so the service holds none of its pipes
    service = service_of(home)
    assert hindsift("find", "walrus").status == 0
    assert services() == [service]
    assert os.stat(connection.socket_folder()).st_mode & 0o777 == 0o700
    shutil.rmtree(home)
    eventually(lambda: not is_alive(service))
    assert (home.exists(), os.listdir(connection.socket_folder())) == (False, [])


def test_one_that_is_kept_reads_logs_without_a_client_until_it_is_stopped(log, home):
    state = hindsift("service", "start", "--json").json
    assert (state["running"], state["kept"]) == (True, True)
    with Library.open(home) as library:
        append_claude(log, ["walrus three"])
        eventually(lambda: found(library, "walrus") == {"s1": 2})
    assert hindsift("status", "--json").json["service"]["pid"] == state["pid"]
    assert not hindsift("service", "stop", "--json").json["running"]
    eventually(lambda: not services())


def test_an_idle_one_leaves_and_a_kept_one_is_renewed(log, home):
    hindsift("index")
    assert subprocess.run([sys.executable, "-c", IMPATIENT], timeout=60).returncode == 0
    assert services() == []
    (home / "service.kept").write_text(connection.folder_identity(home))
    with subprocess.Popen([sys.executable, "-c", IMPATIENT]) as first:
        service_of(home)
        hindsift("find", "walrus")
    assert service_of(home).pid != first.pid
    assert control.status(home).kept


@pytest.mark.parametrize("blow", ["SIGKILL", "SIGSTOP"])
def test_a_dead_or_stuck_one_is_replaced_unnoticed(log, home, blow):
    expected = hindsift("find", "walrus")
    first = service_of(home)
    first.send_signal(getattr(signal, blow))
    assert hindsift("find", "walrus") == expected
    assert service_of(home) != first
    assert not is_alive(first)


def test_a_newer_client_replaces_it_and_an_older_one_does_not(settings, monkeypatch):
    assert control.start(settings)
    first = service_of(settings.home)
    monkeypatch.setattr(connection, "BUILD", ((0,), 0))
    with connection.Connection(settings.home) as service, pytest.raises(connection.NotServed):
        service.ask("attach")
    assert service_of(settings.home) == first
    monkeypatch.setattr(connection, "BUILD", ((99,), 0))
    with connection.Connection(settings.home) as service, pytest.raises(connection.NotServed):
        service.ask("attach")
    eventually(lambda: not is_alive(first))


def test_services_of_many_folders_do_not_pile_up(settings, tmp_path):
    kept = control.keep(settings).pid
    for number in range(4):
        (home := tmp_path / ("long" * 50) / str(number)).mkdir(parents=True)
        assert control.start(Settings(home))
    eventually(lambda: len(services()) == 4)
    assert control.status(settings.home).pid == kept


@pytest.mark.parametrize("obstacle", ["variable", "setting", "shared folder"])
def test_all_works_where_none_may_run(log, settings, monkeypatch, obstacle):
    if obstacle == "variable":
        monkeypatch.setenv("HINDSIFT_SERVICE", "0")
    elif obstacle == "setting":
        settings.set(USE_SERVICE, False)
    else:
        os.chmod(connection.socket_folder(), 0o755)
    assert hindsift("find", "walrus").status == 0
    refused = hindsift("service", "start")
    assert (refused.status, obstacle.split()[-1] in refused.err, services()) == (2, True, [])


def test_a_library_that_has_become_too_new_is_refused(log, home):
    hindsift("find", "walrus")
    service_of(home)
    hindsift("find", "walrus")
    with closing(sqlite3.connect(home / "library.sqlite")) as library:
        library.execute("PRAGMA user_version = 99")
    assert "newer Hindsift" in hindsift("find", "walrus").err


@pytest.mark.skipif(sys.platform != "linux", reason="reads an XDG entry")
def test_starting_at_login_is_an_entry_that_comes_and_goes(tmp_path, monkeypatch):
    monkeypatch.setenv("HINDSIFT_HOME", str(tmp_path / '100% "mine"'))
    assert hindsift("service", "start", "--at-login", "--json").json["at_login"]
    [entry] = (Path.home() / ".config/autostart").iterdir()
    assert rf'"HINDSIFT_HOME={tmp_path}/100%% \\"mine\\"" "{sys.executable}"' in entry.read_text()
    assert not hindsift("service", "stop", "--no-at-login", "--json").json["at_login"]
    assert not entry.exists()
