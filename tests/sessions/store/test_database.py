import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.errors import StorageError
from hindsift.sessions.actions import Command, FileChange
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.records import TrailEntry
from tests.support.libraries import found, texts
from tests.support.logs import write_dsh
from tests.support.reading import FIXTURES


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def tables_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return dict(connection.execute("SELECT name, sql FROM sqlite_master"))


def test_a_version_1_library_opens_whole(home, tmp_path):
    released_library(home, 1)
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.execute("UPDATE sources SET root = ?", [bytes(tmp_path / "absent")])
        connection.execute("UPDATE logs SET path = CAST(? || id AS BLOB)", [str(tmp_path / "absent/log")])
    with Library.open(home) as library, Library.open(tmp_path / "new") as new:
        assert tables_of(home / "library.sqlite") == tables_of(new.home / "library.sqlite"), "raise VERSION"
        write_dsh(tmp_path / "dsh", "forgotten", ["walrus secret"])
        library.add_source(tmp_path / "dsh")
        library.sync()
        trail = library.session("trail-")
        assert found(library, "walrus", all=True, filters=Filters(agents=("dsh", "claude-code"))) == {
            "parent": 2,
            "fork": 1,
            "helper": 1,
            "expired": 1,
        }
        assert texts(library, "fork") == ["walrus 大麦 question", "walrus answer " * 40, "walrus forked"]
        assert library.resolve("hs-886eb1787ed23a-649793aeb13be76d").message.text == "walrus kept"
        assert (library.session("expired").kept, library.session("helper").subagent) == (True, True)
        assert (trail.title, library.transcript(trail)[0].detail) == ("Research", {"url": "https://example.org/w"})
        assert [link.session.title for link in library.sessions_using("https://example.org/w")] == ["Walruses"]


def test_a_version_2_library_opens_whole(home, tmp_path):
    released_library(home, 2)
    with Library.open(home) as library, Library.open(tmp_path / "new") as new:
        assert tables_of(home / "library.sqlite") == tables_of(new.home / "library.sqlite"), "raise VERSION"
        library.check()
        assert library.last_repair() is None
        assert found(library, "walrus 大麦") == {"expired": 2}
        assert found(library, '"walrus output"', tools=True) == {"expired": 1}
        assert [hit.aside for hit in library.find("ibises")] == ["withdrawn"]
        edit = library.resolve("hs-c9933e1c6ea61e-19d70a0fa4a4d6a7").message
        assert edit.action.changes == (FileChange("/home/dev/app/greet.py", "helo", "hello"),)
        assert library.resolve("hs-c9933e1c6ea61e-539b957ad237a028").message.outcome.exit_status == 3
        marks = library.session("expired").marks
        assert (marks.starred, marks.tags, marks.note) == (True, ("mammals",), "worth keeping")
        assert list(marks.bookmarks) == ["hs-886eb1787ed23a-02f5a91d3fa2f48f"]
        assert library.transcript("trail-")[0].detail == {"url": "https://example.org/w"}


def test_a_newer_library_is_refused_untouched(home):
    Library.open(home).close()
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = files_in(home)
    with pytest.raises(StorageError, match="newer Hindsift"):
        Library.open(home)
    assert files_in(home) == before


def test_a_file_that_is_no_library_is_refused_untouched(home):
    (home / "library.sqlite").write_text("not a database " * 99)
    with pytest.raises(StorageError, match="damaged"):
        Library.open(home)
    assert (home / "library.sqlite").read_text() == "not a database " * 99


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_new_library_ignores_the_journal_of_one_that_was_moved_away(library, read, dsh, home, tmp_path):
    write_dsh(dsh, "s1", ["walrus"])
    read(dsh)
    (tmp_path / "crashed").mkdir()
    shutil.copy(home / "library.sqlite-wal", tmp_path / "crashed")
    with Library.open(tmp_path / "crashed") as new:
        assert new.sources() == []


def test_the_library_is_private(dsh, tmp_path):
    write_dsh(dsh, "s1", ["hello"])
    with Library.open(tmp_path / "new") as library:
        library.add_source(dsh)
        library.sync()
        library.backup(tmp_path / "backup.zip")
        files = [library.home, *library.home.iterdir(), tmp_path / "backup.zip"]
        assert [path.name for path in files if path.stat().st_mode & 0o077] == []


def test_threads_share_one_library(library):
    trail = library.create_trail("Trail")

    def work(number):
        library.append_to_trail(trail, [TrailEntry("page", f"entry {number}.")])
        library.sync()
        return len(library.find(f'"entry {number}."'))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(work, range(12))) == [1] * 12
    assert len(set(texts(library, trail))) == 12


def released_library(home, version, *statements):
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.executescript((FIXTURES / f"library-{version}.sql").read_text("utf-8"))
        for statement in statements:
            connection.execute(statement)


def test_tool_calls_that_version_1_stored_as_messages_become_steps(home):
    released_library(
        home,
        1,
        """INSERT INTO messages VALUES (20, 7, 1, 3, 5, 17, '{"command": "ls"}'), (21, 8, 1, 2, 6, 4, 'done')""",
        "INSERT INTO details VALUES (20, 'Bash', NULL)",
        "INSERT INTO entries VALUES (1, 1, 20, 2, 0, 0), (1, 2, 21, 3, 0, 0)",
        "INSERT INTO links VALUES (1, 2, 9, 0, 'https://example.org/done')",
        "UPDATE copies SET length = 3 WHERE id = 1",
    )
    with Library.open(home) as library:
        assert texts(library, "expired") == ["walrus kept", "done"]
        call = library.resolve("hs-886eb1787ed23a-0000000000000007").message
        assert (call.kind, call.action, call.position) == ("tool_call", Command("ls"), 1)
        assert [(link.url, link.position) for link in library.links_of("expired")] == [("https://example.org/done", 1)]


def test_a_migration_that_is_killed_leaves_the_old_library(home):
    released_library(home, 1)
    killed = "import os, hindsift.sessions.store.migration as m; m._COPIES_WITH_TOOLS = 'SELECT with_checksum(0)'\n"
    killed += "whole = m._with_checksum; m._with_checksum = lambda text: whole(text) if text else os._exit(9)\n"
    assert subprocess.run([sys.executable, "-c", killed + "import hindsift; hindsift.Library.open()"]).returncode == 9
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
    with Library.open(home) as library:
        assert found(library, "walrus kept") == {"expired": 1}


def test_a_version_1_backup_restores_whole(home, tmp_path):
    (tmp_path / "old").mkdir()
    released_library(tmp_path / "old", 1)
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.write(tmp_path / "old/library.sqlite", "library.sqlite")
    with Library.open(home) as restored, Library.open(tmp_path / "old") as upgraded:
        restored.restore(tmp_path / "backup.zip")
        sessions = upgraded.sessions(all=True)
        assert len(restored.sessions(all=True)) == len(sessions) > 0
        for message in (message for session in sessions for message in upgraded.transcript(session)):
            assert restored.resolve(message.citation).message.text == message.text
        upgraded.check()
        assert upgraded.last_repair() is None
