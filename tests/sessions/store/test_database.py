import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.errors import StorageError
from hindsift.sessions.records import TrailEntry
from tests.support.libraries import texts
from tests.support.logs import write_dsh


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_newer_library_is_refused_untouched(home):
    Library.open(home).close()
    with closing(sqlite3.connect(home / "library.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = files_in(home)
    with pytest.raises(StorageError, match="newer Hindsift"):
        Library.open(home)
    assert files_in(home) == before


def test_a_file_that_is_no_library_is_refused_untouched(home):
    (home / "library.sqlite").write_text("not a database " * 99)
    before = files_in(home)
    with pytest.raises(StorageError, match="damaged"):
        Library.open(home)
    assert files_in(home) == before


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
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
