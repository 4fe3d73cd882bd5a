"""When the vectors of meaning are made."""

import sqlite3
import zipfile
from contextlib import closing

from tests.support.libraries import eventually
from tests.support.logs import append_claude, write_claude
from tests.support.models import link_models, need_models


def vectors_in(folder):
    with closing(sqlite3.connect(folder / "library.sqlite")) as connection:
        return connection.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_a_sync_and_the_background_process_make_them_and_a_command_does_not(library, claude, tmp_path):
    need_models()
    link_models(library.home)
    log = write_claude(claude, "s1", ["Why does the walrus grow tusks?"])
    library.add_source(claude)
    library.catch_up(60)
    assert vectors_in(library.home) == 0
    library.sync()
    assert vectors_in(library.home) == 1

    library.backup(tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    assert vectors_in(tmp_path / "unpacked") == 0

    library.watch()
    append_claude(log, ["And how long does a narwhal live?"])
    eventually(lambda: vectors_in(library.home) == 2)
    library.clear_index()
    assert vectors_in(library.home) == 0
