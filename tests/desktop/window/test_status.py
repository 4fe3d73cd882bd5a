"""What the window says when upkeep fails or the library is repaired."""

import sqlite3
from contextlib import closing

from hindsift.sessions.options import INDEX_FOLDER
from hindsift.sessions.upkeep.locks import upkeep_lock
from tests.desktop.browsing import until
from tests.desktop.steps import find
from tests.support.logs import claude_rows, json_lines


def test_a_failure_of_the_indexer_shows_until_it_passes(qtbot, window_on, library, settings, tmp_path):
    window = window_on(only=["walrus"])
    (tmp_path / "a file").touch()
    settings.set(INDEX_FOLDER, str(tmp_path / "a file"))
    summary = window.status.summary
    until(qtbot, lambda: "indexing has failed" in summary.text())
    assert "a file" in summary.toolTip()
    settings.reset(INDEX_FOLDER)
    library.sync()
    until(qtbot, lambda: "up to date" in summary.text())


def test_a_search_that_meets_damage_is_answered_and_the_repair_is_told(qtbot, window_on, home):
    window = window_on(only=["walrus"])
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.execute("UPDATE messages SET text = x'00'")
    assert find(qtbot, window, "walrus") == ["only"]
    until(qtbot, lambda: "has been repaired" in window.toast.text())


def test_a_new_library_is_not_up_to_date_before_its_sources_are_read(qtbot, library, open_window, tmp_path):
    (log := tmp_path / "new.jsonl").write_bytes(json_lines(claude_rows("new", ["walrus"], str(tmp_path))))
    library.add_source(log)
    with upkeep_lock(library.home):
        summary = open_window().status.summary
        until(qtbot, lambda: summary.text() == "0 sessions · reading…")
    until(qtbot, lambda: summary.text() == "1 session · up to date")
