"""What stays when files go, and what Rebuild and Delete index leave."""

import os
import shutil

import pytest

from hindsift.errors import NotFoundError
from hindsift.sessions import options
from hindsift.sessions.records import TrailEntry
from tests.support.libraries import contents, files_holding, found, texts
from tests.support.logs import append_claude, claude_rows, json_lines, write_claude, write_dsh
from tests.support.other_agents import WRITERS, codex_rows, write

TALK = ["walrus one", "walrus two"]


def test_discovery_follows_the_environment_and_is_remembered(library, dsh, claude, monkeypatch):
    write_dsh(dsh, "s1", TALK)
    write_claude(claude, "s2", TALK)
    with monkeypatch.context() as patch:
        patch.setenv("DSH_HOME", str(dsh))
        patch.setenv("CLAUDE_CONFIG_DIR", str(claude))
        library.sync()
        assert library.sources() == []
        first, second = library.discover()
        assert [(each.format, each.keep) for each in (first, second)] == [("dsh", False), ("claude-code", True)]
        library.remove_source(second.id)
        assert library.discover() == []
    library.sync()
    assert found(library, "walrus") == {"s1": 2}
    assert library.add_source(claude)[0].id == second.id
    library.sync()
    assert [source.sessions for source in library.sources()] == [1, 1]


@pytest.mark.parametrize(
    ("write_log", "keep", "stays"),
    [(write_dsh, None, False), (write_dsh, True, True), (write_claude, None, True), (write_claude, False, False)],
)
def test_a_deleted_log_leaves_a_kept_copy_if_its_source_keeps(library, read, tmp_path, write_log, keep, stays):
    log = write_log(tmp_path, "s1", TALK)
    read(tmp_path)
    if keep is not None:
        library.set_keep(library.sources()[0].id, keep)
    log.unlink()
    assert read().sessions_removed == (not stays)
    assert [hit.kept for hit in library.find("walrus")] == [True] * stays


def test_a_kept_copy_is_live_again_when_its_file_returns(library, read, claude):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    log.unlink()
    read()
    assert library.resume_command("s1") is None
    append_claude(write_claude(claude, "s1", TALK), ["walrus three"])
    read()
    assert [(hit.kept, hit.matches) for hit in library.find("walrus")] == [(False, 3)]


@pytest.mark.parametrize("noticed", [True, False])
def test_a_log_that_expired_while_its_session_was_open_goes_on_from_the_kept_text(library, read, claude, noticed):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    log.unlink()
    if noticed:
        read()
    log.write_bytes(json_lines(claude_rows("s1", ["walrus three"], first=2)))
    read()
    assert found(library, "walrus") == {"s1": 3}
    library.rebuild()
    library.clear_index()
    assert texts(library, "s1") == [*TALK, "walrus three"]
    read()
    assert texts(library, "s1") == [event.text for event in library.events("s1")] == [*TALK, "walrus three"]
    assert (library.session("s1").kept, library.status().messages) == (False, 3)


def leave_empty(folder):
    folder.mkdir()


def leave_link(folder):
    folder.symlink_to(folder.with_name("absent drive"))


@pytest.mark.parametrize("part", [".", "sessions"])
@pytest.mark.parametrize("leave", [lambda folder: None, leave_empty, leave_link])
def test_a_missing_or_unmounted_folder_is_not_a_deletion(library, read, dsh, tmp_path, part, leave):
    write_dsh(dsh, "s1", TALK)
    read(dsh)
    folder = dsh / part
    folder.rename(tmp_path / "away")
    leave(folder)
    read()
    library.rebuild()
    library.clear_index()
    assert found(library, "walrus") == {"s1": 2}
    assert "not mounted" in library.sources()[0].problem
    (tmp_path / "away").replace(folder) if not folder.is_symlink() else (tmp_path / "away").rename(folder.readlink())
    read()
    assert (library.sources()[0].problem, found(library, "walrus")) == (None, {"s1": 2})


@pytest.mark.parametrize("leave", [lambda folder: None, leave_empty])
def test_one_missing_folder_of_logs_among_others_is_not_a_deletion(library, read, tmp_path, leave):
    WRITERS["codex"](tmp_path)
    write(tmp_path / "archived_sessions/rollout-c2.jsonl", json_lines(codex_rows("c2")))
    read(tmp_path)
    shutil.rmtree(tmp_path / "sessions")
    leave(tmp_path / "sessions")
    read()
    assert found(library, "question") == {"c1": 1, "c2": 1}


@pytest.mark.parametrize("keep", [True, False])
def test_an_emptied_folder_of_expiring_logs_loses_nothing(library, read, claude, keep):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    library.set_keep(library.sources()[0].id, keep)
    shutil.rmtree(log.parent)
    read()
    assert [hit.kept for hit in library.find("walrus")] == [keep]


def test_an_export_on_a_missing_drive_is_not_a_deletion(library, read, tmp_path):
    read(WRITERS["chatgpt"](tmp_path / "drive"))
    library.set_keep(library.sources()[0].id, False)
    shutil.rmtree(tmp_path / "drive")
    read()
    assert library.count() == 1


def test_a_folder_that_cannot_be_listed_hides_no_other(library, read, claude, monkeypatch):
    def scandir(folder, listing=os.scandir):
        if str(folder).endswith("locked"):
            raise PermissionError(13, "Permission denied", folder)
        return listing(folder)

    for number in range(9):
        write_claude(claude, f"s{number}", TALK, cwd=f"/{number}")
        write_claude(claude, f"l{number}", TALK, cwd=f"/{number}/locked")
    monkeypatch.setattr(os, "scandir", scandir)
    read(claude)
    assert library.count() == 9
    assert "Permission denied" in library.sources()[0].problem


def test_deleting_the_index_erases_sessions_that_had_left_already(library, read, dsh, home):
    log = write_dsh(dsh, "s1", ["quokka"])
    read(dsh)
    log.unlink()
    read()
    library.clear_index()
    assert files_holding(home, "quokka") == []


def test_a_deleted_project_leaves_while_others_remain(library, read, dsh):
    log = write_dsh(dsh, "s1", TALK, cwd="/one")
    write_dsh(dsh, "s2", TALK, cwd="/two")
    read(dsh)
    shutil.rmtree(log.parent.parent)
    read()
    assert found(library, "walrus") == {"s2": 2}


@pytest.fixture
def everything(library, read, dsh, claude, tmp_path):
    """A live session, a kept copy, an import and a trail."""
    write_dsh(dsh, "live", ["walrus quokkalive"], title="quokkatitle")
    expired = write_claude(claude, "kept", TALK)
    read(dsh, claude, WRITERS["chatgpt"](tmp_path / "export"))
    expired.unlink()
    trail = library.create_trail("Research")
    library.append_to_trail(trail, [TrailEntry("page", "walrus page")])
    return trail


def test_rebuilding_changes_nothing(library, everything):
    library.sync()
    before = contents(library, ["walrus", "question"])
    assert library.rebuild().read == 2
    assert contents(library, ["walrus", "question"]) == before


def test_deleting_the_index_erases_only_what_can_be_read_again(library, everything, home, settings):
    assert files_holding(home, "quokka")
    library.clear_index()
    assert library.status().paused
    assert files_holding(home, "quokka") == []
    assert found(library, "walrus") == {"kept": 2, everything.session_id: 1}
    assert texts(library, "o1") == ["question", "answer"]
    assert not library.catch_up(60)
    settings.set(options.PAUSED, False)
    assert library.catch_up(0)
    assert "live" in found(library, "walrus")


def test_deleting_the_index_keeps_what_an_expiring_log_no_longer_holds(library, read, claude):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    log.write_bytes(b"")
    library.clear_index()
    assert texts(library, "s1") == TALK


@pytest.mark.parametrize("kept_copies_too", [False, True])
def test_removing_a_source_spares_kept_copies_unless_asked(library, read, claude, kept_copies_too):
    write_claude(claude, "live", TALK)
    expired = write_claude(claude, "kept", TALK)
    read(claude)
    expired.unlink()
    read()
    source = library.sources()[0].id
    library.remove_source(source, kept_copies_too)
    read()
    assert (library.sources(), found(library, "walrus")) == ([], {} if kept_copies_too else {"kept": 2})
    with pytest.raises(NotFoundError):
        library.remove_source(source)


def test_the_index_moves_with_its_setting_and_leaves_nothing_behind(library, read, dsh, settings, tmp_path, home):
    write_dsh(dsh, "s1", TALK)
    read(dsh)
    settings.set(options.INDEX_FOLDER, str(tmp_path / "fast disk"))
    assert library.catch_up(60)
    status = library.status()
    assert status.index_folder.is_relative_to(tmp_path / "fast disk")
    assert (status.unindexed, status.index_damaged, list((home / "index").iterdir())) == (0, False, [])
    assert found(library, "walrus") == {"s1": 2}


def test_much_new_text_from_trails_is_indexed_by_the_next_command(library):
    library.append_to_trail(library.create_trail("Research"), [TrailEntry("page", "walrus " * 200_000)])
    assert library.status().unindexed == 1
    assert library.catch_up(60)
    assert library.status().unindexed == 0


def test_a_lost_index_is_rebuilt_by_the_next_command(library, read, dsh):
    write_dsh(dsh, "s1", TALK)
    read(dsh)
    shutil.rmtree(library.status().index_folder)
    assert library.status().index_damaged
    assert found(library, "walrus") == {"s1": 2}
    assert library.catch_up(60)
    assert not library.status().index_damaged
