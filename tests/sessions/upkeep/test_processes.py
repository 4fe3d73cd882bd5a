"""The background process, several processes at once, kills and a full disk."""

import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.errors import Cancelled, StorageError
from hindsift.sessions import options
from hindsift.sessions.store.database import Database
from hindsift.sessions.upkeep import daemon, ingest
from hindsift.sessions.upkeep.locks import is_erasure_waiting, upkeep_lock
from hindsift.sessions.upkeep.monitor import Monitor, Task
from hindsift.sessions.upkeep.performing import Performer
from hindsift.sessions.upkeep.tasks import Upkeep
from tests.support.libraries import contents, eventually, files_holding, found, indexers, is_alive, script, texts
from tests.support.logs import START_MS, append_dsh, write_claude, write_dsh

TALK = ["walrus one", "walrus two"]
QUERIES = ["walrus", "海象 7", '"s1 says"', "e"]


def write_history(dsh, claude, sessions=12, turns=12):
    for number in range(sessions):
        talk = [f"s{number} says walrus 海象 {turn} " * (1 + turn * 4) for turn in range(turns)]
        write_log, root = (write_claude, claude) if number % 2 else (write_dsh, dsh)
        log = write_log(root, f"s{number}", talk, start_ms=START_MS + number * 10**6)
        if number % 3 == 0:
            write_log(root, f"fork{number}", ["walrus forked"], fork_of=log, start_ms=START_MS + 10**9 + number)


def test_watching_follows_logs_sources_and_settings(library, dsh, claude, settings):
    log = write_dsh(dsh, "s1", TALK)
    library.add_source(dsh)
    library.watch()
    eventually(lambda: found(library, "walrus") == {"s1": 2})
    append_dsh(log, ["walrus three"])
    eventually(lambda: found(library, "walrus") == {"s1": 3})
    write_dsh(dsh, "s2", TALK, cwd="/new/project")
    log.unlink()
    eventually(lambda: found(library, "walrus") == {"s2": 2})
    write_claude(claude, "s3", ["NOTICE walrus", "walrus"])
    library.add_source(claude)
    eventually(lambda: found(library, "walrus") == {"s2": 2, "s3": 2})
    settings.set(options.INJECTED_PREFIXES, ["NOTICE"])
    eventually(lambda: found(library, "walrus") == {"s2": 2, "s3": 1})


def test_tasks_take_turns_with_a_window_that_is_watching(library, dsh, home, settings, monkeypatch):
    monkeypatch.setattr(daemon, "_REVIEW_SECONDS", 0)
    write_dsh(dsh, "s1", ["quokka"])
    write_dsh(dsh, "s2", TALK)
    library.add_source(dsh)
    with Library.open(home) as window:
        window.watch()
        library.sync()
        assert (library.count(), library.status().unindexed) == (2, 0)
        library.forget("s1")
        assert files_holding(home, "quokka") == []
        assert library.rebuild().files == 2
        shutil.rmtree(library.status().index_folder)
        eventually(lambda: not library.status().index_damaged)
        library.clear_index()
        write_dsh(dsh, "s3", TALK)
        window.forget(library.create_trail("a task of the window reads nothing while indexing is paused"))
        assert library.count() == 0
        settings.set(options.PAUSED, False)
        eventually(lambda: library.count() == 2)


def test_live_logs_are_read_in_the_midst_of_a_long_import(library, dsh, home, settings, monkeypatch):
    monkeypatch.setattr(ingest, "_FIRST_BATCH_SECONDS", -1)
    for number in range(50):
        os.utime(write_dsh(dsh, f"s{number}", TALK), (0, number))
    library.add_source(dsh)
    counts = []

    def interlude():
        if not counts:
            write_dsh(dsh, "live", ["narwhal"])
            upkeep.read_meanwhile([str(dsh)])
            counts.append((len(library.find("narwhal")), library.count()))

    with closing(Database(home)) as database:
        upkeep = Upkeep(database, settings)
        upkeep.run(Task.SYNC, Monitor(database, interlude))
    [(live, sessions)] = counts
    assert (live, sessions < 30) == (1, True)
    assert sum(found(library, "walrus").values()) == 100


def test_a_childs_error_reaches_the_caller(library, dsh, home, settings, tmp_path):
    write_dsh(dsh, "s1", TALK)
    library.add_source(dsh)
    (tmp_path / "a file").touch()
    settings.set(options.INDEX_FOLDER, str(tmp_path / "a file"))
    library.watch()
    with pytest.raises(StorageError, match="a file"):
        library.sync()
    assert "a file" in library.status().last_error
    assert found(library, "walrus") == {"s1": 2}
    settings.reset(options.INDEX_FOLDER)
    library.sync()
    assert library.status().last_error is None


def test_waiting_for_the_holder_can_be_cancelled_or_cut_short(library, read, dsh, home):
    log = write_dsh(dsh, "s1", TALK)
    read(dsh)
    append_dsh(log, TALK)
    cancel = threading.Event()
    with upkeep_lock(home):
        assert not library.catch_up(0.05)
        threading.Timer(0.05, cancel.set).start()
        with pytest.raises(Cancelled):
            library.sync(cancel=cancel)
    assert library.catch_up(60)


def test_a_long_task_gives_way_to_forget_and_begins_again(library, read, dsh, home, settings):
    write_dsh(dsh, "s1", ["quokka"])
    write_dsh(dsh, "s2", TALK)
    read(dsh)
    forgetting = threading.Thread(target=library.forget, args=("s1",))
    erased_first = []

    def on_progress(_):
        if forgetting.ident is None:
            forgetting.start()
            eventually(lambda: is_erasure_waiting(home))
            time.sleep(0.1)
        else:
            erased_first.append(not files_holding(home, "quokka"))

    with closing(Database(home)) as database:
        assert Performer(database, settings, bool, on_progress).perform(Task.REBUILD)
    forgetting.join()
    assert erased_first[0]
    assert found(library, "walrus") == {"s2": 2}


def test_the_indexer_dies_with_its_parent(library, home):
    with upkeep_lock(home), script("library.watch(); library.sync()") as window:
        [indexer, *_] = eventually(lambda: indexers(window.pid))
        window.kill()
        eventually(lambda: not is_alive(indexer))


def test_heavy_reading_goes_to_a_child_which_closing_ends(library, dsh, home):
    write_dsh(dsh, "s1", TALK)
    library.add_source(dsh)
    with upkeep_lock(home):
        library.watch()
        eventually(indexers)
        library.close()
        assert indexers() == []


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for the frozen program is a script")
def test_a_frozen_program_is_its_own_indexer(library, dsh, tmp_path, monkeypatch):
    program = tmp_path / "program"
    program.write_text(f"#!{sys.executable}\nfrom hindsift.sessions.upkeep.worker import run_if_asked\nrun_if_asked()")
    program.chmod(0o700)
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setattr(sys, "executable", str(program))
    write_dsh(dsh, "s1", TALK)
    library.add_source(dsh)
    library.watch()
    assert library.sync().files == 1


def test_a_window_and_three_commands_share_a_new_library(home, dsh, claude, tmp_path):
    write_history(dsh, claude)
    adding = "for path in sys.argv[1:]: library.add_source(path)\n"
    trail = "from hindsift.sessions.records import TrailEntry\ntrail = library.create_trail('Trail')\n"
    bodies = [
        "library.watch(); library.sync(); library.rebuild(); library.close()",
        "for _ in range(3): library.rebuild(); assert len(library.find('海象')) == 12",
        "for _ in range(30): library.catch_up(0.01); library.find('walrus'); library.status()",
        trail + "for n in range(30): library.append_to_trail(trail, [TrailEntry('page', str(n))])\n"
        "assert len(library.transcript(trail)) == 30; library.forget(trail)",
    ]
    processes = [script(adding + body, dsh, claude, stderr=subprocess.PIPE) for body in bodies]
    assert [process.communicate()[1] for process in processes] == [""] * 4
    with Library.open(home) as library, Library.open(tmp_path / "clean") as clean:
        clean.add_source(dsh)
        clean.add_source(claude)
        clean.sync()
        assert contents(library, QUERIES) == contents(clean, QUERIES)


KILLER = """
import os, shutil, signal, time
from hindsift.sessions.upkeep import ingest, tasks
library.close()
ingest._FIRST_BATCH_SECONDS = ingest._LONGEST_BATCH_SECONDS = 0.002
for line in sys.stdin:
    home, task, seconds = line.rstrip().split("\\t")
    begun = time.monotonic()
    if not (child := os.fork()):
        getattr(Library.open(home), task)()
        os._exit(0)
    if float(seconds):
        time.sleep(float(seconds))
        os.kill(child, signal.SIGKILL)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), time.monotonic() - begun, flush=True)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forking is what makes a hundred kills quick")
def test_a_hundred_kills_end_like_a_clean_build(library, read, dsh, claude, home, tmp_path):
    expired = write_claude(claude, "expired", TALK)
    moved = write_dsh(dsh, "s0", ["rewritten before the next sync"], version=3)
    read(dsh, claude)
    expired.unlink()
    moved.unlink()
    write_history(dsh, claude, sessions=7, turns=8)
    library.close()
    starts = {"sync": shutil.copytree(home, tmp_path / "behind")}
    with Library.open(home) as clean:
        clean.sync()
        expected = contents(clean, QUERIES)
        assert clean.session("expired").kept
    starts["rebuild"] = starts["clear_index"] = home
    victim, chance = tmp_path / "victim", random.Random(1)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "HINDSIFT_HOME": str(tmp_path / "unused")}

    with script(KILLER, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as killer:

        def run(task, seconds):
            shutil.rmtree(victim, ignore_errors=True)
            shutil.copytree(starts[task], victim)
            print(victim, task, seconds, sep="\t", file=killer.stdin, flush=True)
            status, taken = killer.stdout.readline().split()
            assert int(status) in (0, -signal.SIGKILL)
            return bool(int(status)), float(taken)

        lengths, kills = {task: run(task, 0)[1] for task in starts}, 0
        while kills < 100:
            task = chance.choice(["sync", "sync", "rebuild", "rebuild", "clear_index"])
            kills += run(task, chance.uniform(0.001, lengths[task]))[0]
            with Library.open(victim) as survivor:
                assert texts(survivor, "expired") == TALK
                survivor.sync()
                assert contents(survivor, QUERIES) == expected
                assert survivor.status().unindexed == 0


def test_a_full_disk_is_named_and_loses_nothing(library, read, dsh, claude, home, monkeypatch, tmp_path):
    expired = write_claude(claude, "expired", TALK)
    read(claude)
    expired.unlink()
    read()
    write_history(dsh, claude, turns=40)
    connect = Database.connect

    def connect_to_full_disk(database):
        connection = connect(database)
        connection.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the present size
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(Database, "connect", connect_to_full_disk)
        with Library.open(home) as cramped:
            assert not cramped.catch_up(60)
            with pytest.raises(StorageError, match="is full"):
                cramped.sync()
    assert found(library, '"walrus one"') == {"expired": 1}
    read(dsh)
    assert len(found(library, "海象")) == 12


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize("most_bytes", [40_000, 400_000])
def test_writes_that_the_system_refuses_are_explained_and_lose_nothing(library, read, dsh, claude, most_bytes):
    expired = write_claude(claude, "expired", TALK)
    read(claude)
    expired.unlink()
    write_history(dsh, claude, turns=40)
    library.add_source(dsh)
    body = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({most_bytes},) * 2); library.sync()"
    assert "StorageError: Cannot " in script(body, stderr=subprocess.PIPE).communicate()[1].splitlines()[-1]
    read()
    assert (texts(library, "expired"), len(found(library, "海象"))) == (TALK, 12)
