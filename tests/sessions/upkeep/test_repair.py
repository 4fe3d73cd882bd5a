"""Damage of every kind, and what is left afterwards."""

import os
import random
import shutil
import sqlite3
import time
import tracemalloc
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.errors import InputError
from hindsift.sessions import options
from hindsift.sessions.records import TrailEntry
from hindsift.sessions.repairs import Loss
from hindsift.sessions.store import copy_events
from hindsift.sessions.upkeep.repair import await_repair
from tests.support.libraries import contents, eventually, found, script, texts
from tests.support.logs import write_claude, write_dsh
from tests.support.traces import files_holding

WORK = ["walrus kept " * 99, ("tool_call", "make tusks"), ("tool_result", "ivory"), ("assistant", "done")]


@pytest.fixture
def before(library, read, dsh, claude, settings):
    """One session of each fate. The library is left closed."""
    write_dsh(dsh, "live", ["walrus live"])
    write_dsh(dsh, "forgotten", ["quokka " * 99])
    write_dsh(dsh, "excluded", ["numbat"])
    expired = write_claude(claude, "kept", WORK)
    read(dsh, claude)
    expired.unlink()
    library.note("forgotten", "quokka")
    library.forget("forgotten")
    settings.set(options.EXCLUDED_SESSIONS, ["excluded"])
    read()
    library.note("kept", "worth keeping")
    library.append_to_trail(library.create_trail("Trail"), [TrailEntry("page", "walrus page", {"url": "x"})])
    with library:
        return everything(library)


def everything(library):
    kept = list(library.events("kept")), library.session("kept").marks.note
    return contents(library, ["walrus", "quokka", "numbat"]), kept, library.sources()


def execute(home, statement):
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.execute(statement)


def overwrite(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


def ruin_table(home, table):
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", (table,)).fetchone()
    overwrite(home / "library.sqlite", (page - 1) * 8192, b"\xff" * 8192)


def cut_last_page(home):
    os.truncate(home / "library.sqlite", (home / "library.sqlite").stat().st_size - 8192)


def damage_kept_text(home):
    execute(home, "UPDATE messages SET text = substr(text, 1, 9) WHERE size > 500")


DAMAGE = {
    "a message": damage_kept_text,
    "a block": lambda home: execute(home, "UPDATE blobs SET content = x'00'"),
    "an owner": lambda home: execute(home, "UPDATE messages SET session = 99"),
    "lost rows": lambda home: execute(home, "DELETE FROM entries"),
    "a lost Forget": lambda home: execute(home, "DELETE FROM forgotten"),
    "the header": lambda home: overwrite(home / "library.sqlite", 0, bytes(100)),
    "the last page": cut_last_page,
    "an empty file": lambda home: os.truncate(home / "library.sqlite", 0),
    "a lost file": lambda home: (home / "library.sqlite").unlink(),
    "lost settings too": lambda home: [(home / name).unlink() for name in ("library.sqlite", "settings.json")],
    **{table: lambda home, table=table: ruin_table(home, table) for table in ("sessions", "sources", "steps")},
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_nothing_is_lost_and_nothing_comes_back(before, home, damage):
    damage(home)
    with Library.open(home) as library:
        library.sync()
        assert everything(library) == before
        assert library.last_repair().losses == []
    assert files_holding(home, "quokka") == files_holding(home, "numbat") == []


def test_a_sound_library_is_left_alone(before, home):
    (home / "library.needs-repair").touch()
    with Library.open(home) as library:
        library.sync()
        assert library.last_repair() is None


def test_a_search_that_meets_damage_repairs_and_answers(before, home):
    damage_kept_text(home)
    with Library.open(home) as library:
        assert found(library, '"walrus kept"') == {"kept": 1}


def test_the_background_process_repairs_and_others_follow_it(before, home, dsh):
    with Library.open(home) as window, Library.open(home) as command:
        window.watch()
        assert found(window, "live") == {"live": 1}
        window.sync()
        damage_kept_text(home)
        assert found(command, '"walrus kept"') == {"kept": 1}
        write_dsh(dsh, "later", ["live again"])
        eventually(lambda: found(window, "live") == {"live": 1, "later": 1})


@pytest.mark.parametrize("damage", [cut_last_page, DAMAGE["a message"]])
def test_without_a_safety_copy_sqlite_gives_what_it_can(before, home, damage):
    for path in (home / "safety").iterdir():
        overwrite(path, 20, b"rot")
    damage(home)
    with Library.open(home) as library:
        library.sync()
        assert texts(library, "kept")[-1] == "done"
        assert found(library, "quokka") == {}


def test_a_loss_is_named_protects_the_backup_and_is_mended_by_it(before, home, tmp_path):
    backup = tmp_path / "backup.zip"
    with Library.open(home) as library:
        library.backup(backup)
    good = backup.read_bytes()
    shutil.rmtree(home / "safety")
    damage_kept_text(home)
    with Library.open(home) as library:
        with pytest.raises(InputError, match="Restore it first"):
            library.backup(backup)
        assert backup.read_bytes() == good
        assert library.last_repair().losses == [Loss("claude-code:kept", 1)]
        for _ in range(2):
            library.backup(tmp_path / "other.zip")
        library.restore(tmp_path / "other.zip")
        assert library.last_repair().losses
        library.restore(backup)
        assert everything(library) == before
        library.backup(backup)


def test_forget_erases_the_damaged_file_that_a_repair_kept(before, home):
    shutil.rmtree(home / "safety")
    damage_kept_text(home)
    with Library.open(home) as library:
        library.sync()
        assert "library.damaged.sqlite" in files_holding(home, "ivory")
        library.forget("kept")
    assert files_holding(home, "ivory") == []


@pytest.mark.parametrize("step", ["_read_logs", "_losses", "FileLock", "end_repair"])
def test_a_killed_repair_is_done_again(before, home, step):
    damage_kept_text(home)
    body = f"import os\nfrom hindsift.sessions.upkeep import repair\nrepair.{step} = lambda *_, **__: os._exit(9)\n"
    assert script(body + "library.sync()").wait() == 9
    with Library.open(home) as library:
        library.sync()
        assert everything(library) == before


def test_a_damaged_safety_copy_is_written_again(before, home):
    for path in (home / "safety").iterdir():
        overwrite(path, 20, b"rot")
    with Library.open(home) as library:
        library.sync()
    (home / "library.sqlite").unlink()
    with Library.open(home) as library:
        assert everything(library) == before


@pytest.mark.parametrize(("days", "steps"), [(1, 0), (29, 2), (90, 0)])
def test_a_live_session_has_its_talk_saved_and_its_steps_near_expiry(library, read, claude, home, days, steps):
    log = write_claude(claude, "s1", ["walrus", ("tool_call", "dump"), ("tool_result", os.urandom(50_000).hex())])
    os.utime(log, (time.time() - days * 86_400,) * 2)
    read(claude)
    library.close()
    log.unlink()
    (home / "library.sqlite").unlink()
    with Library.open(home) as repaired:
        assert (texts(repaired, "s1"), repaired.session("s1").step_count) == (["walrus"], steps)
        assert repaired.last_repair().losses == ([] if steps else [Loss("claude-code:s1", 2)])


def test_steps_are_saved_when_their_log_grows_old(library, read, claude, home, monkeypatch):
    write_claude(claude, "s1", ["walrus", ("tool_call", "dump"), ("tool_result", os.urandom(50_000).hex())])
    read(claude)
    assert files_holding(home / "safety", "dump") == []
    later = time.time() + 25 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    monkeypatch.setattr(time, "time_ns", lambda: int(later * 1e9))
    library.catch_up(60)
    assert files_holding(home / "safety", "dump")


def test_rot_in_the_index_is_noticed_by_the_next_sync(before, home):
    part = next(home.glob("index/*/folded.utf8"))
    status = part.stat()
    overwrite(part, part.read_bytes().index(b"walrus live") + 3, b"x")
    os.utime(part, ns=(status.st_atime_ns, status.st_mtime_ns))
    with Library.open(home) as library:
        library.check()
        assert library.status().index_damaged
        library.sync()
        assert (found(library, '"walrus live"'), library.status().index_damaged) == ({"live": 1}, False)


def test_a_session_is_saved_and_repaired_without_being_held_in_memory(library, read, claude, home, monkeypatch):
    chance, size = random.Random(1), 8 << 20
    outputs = [("tool_result", chance.randbytes(size // 128).hex()) for _ in range(128)]
    log = write_claude(claude, "s1", ["walrus", *outputs])
    read(claude)
    log.unlink()
    monkeypatch.setattr(copy_events, "_BYTES_AT_ONCE", size // 16)
    tracemalloc.start()
    try:
        read()
        library.close()
        (home / "library.sqlite").unlink()
        await_repair(library.settings)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < size
    with Library.open(home) as repaired:
        assert [event.text for event in repaired.events("s1", {"tool_result"})] == [text for _, text in outputs]
