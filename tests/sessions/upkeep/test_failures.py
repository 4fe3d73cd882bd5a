"""The machine or the program fails, and searching goes on."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from hindsift import Library
from hindsift.errors import StorageError
from hindsift.sessions.upkeep import daemon
from hindsift.sessions.upkeep.log_import import LogImport
from tests.support.libraries import eventually, found, script, texts
from tests.support.logs import append_claude, json_lines, write_claude

SEARCH = "library.catch_up(); print([hit.session_id for hit in library.find('walrus')])"


def test_an_unexpected_error_is_shown_and_logged_without_its_words(library, read, claude, home, monkeypatch):
    def fail(*_):
        raise KeyError("private words")

    write_claude(claude, "s1", ["walrus"])
    with monkeypatch.context() as patch:
        patch.setattr(LogImport, "store", fail)
        for _ in range(3):
            with pytest.raises(StorageError, match="unexpected KeyError"):
                read(claude)
    log = (home / "errors.log").read_text()
    assert (log.count("KeyError"), "ingest.py" in log, "private" in log) == (1, True, False)
    assert "KeyError" in library.status().last_error == library.last_error()
    read()
    assert library.last_error() is None


@pytest.mark.skipif(os.name == "nt", reason="needs a program that fails")
def test_an_indexer_that_cannot_start_is_shown_and_tried_ever_less_often(library, home, monkeypatch):
    waits = []
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    monkeypatch.setattr(daemon.Daemon, "_rest", lambda _, seconds: waits.append(seconds))
    library.watch()
    eventually(lambda: len(waits) >= 8)
    library.close()
    assert waits[:8] == [10, 20, 40, 80, 160, 320, 600, 600]
    assert "ChildProcessError" in (home / "errors.log").read_text()


def test_the_indexers_own_failure_is_logged_and_shown(library, home, settings):
    settings.path.write_text("{")
    library.watch()
    assert "settings.json" in eventually(library.last_error)
    assert "InputError" in (home / "errors.log").read_text()


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize("journal", [False, True])
def test_searching_works_when_not_a_byte_can_be_written(library, read, claude, journal):
    log = write_claude(claude, "s1", ["walrus"])
    library.add_source(claude)
    library.close()
    assert script("import os; library.sync(); " + ("os._exit(0)" if journal else "library.close()")).wait() == 0
    append_claude(log, ["more"])
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
    command = [sys.executable, "-B", "-c", f"{limit}from hindsift import Library\nlibrary = Library.open()\n{SEARCH}"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("['s1']\n", "")


def test_writing_goes_on_once_the_disk_has_room_again(library, read, claude, home, monkeypatch):
    log = write_claude(claude, "s1", ["walrus"])
    read(claude)
    library.close()
    connect = sqlite3.connect

    def connect_unless_writing(location, **options):
        if str(location).endswith("mode=rw"):
            return connect(f"{(home / 'absent').as_uri()}?mode=rw", uri=True)
        return connect(location, **options)

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_unless_writing)
        cramped = Library.open(home)
        assert found(cramped, "walrus") == {"s1": 1}
    with cramped:
        append_claude(log, ["walrus"])
        cramped.sync()
        assert found(cramped, "walrus") == {"s1": 2}


def test_a_prompt_that_stays_queued_is_read_once_its_log_is_quiet(library, read, claude, monkeypatch):
    log = write_claude(claude, "s1", ["walrus"])
    queued = {"type": "queue-operation", "operation": "enqueue", "content": "never sent", "sessionId": "s1"}
    with log.open("ab") as file:
        file.write(json_lines([queued | {"timestamp": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}]))
    read(claude)
    assert texts(library, "s1") == ["walrus"]
    later = time.time() + 7200
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "time_ns", lambda: int(later * 1e9))
    library.catch_up(60)
    assert texts(library, "s1") == ["walrus", "never sent"]
    assert read().read == 0
