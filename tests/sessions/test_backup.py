import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from hindsift.errors import InputError, StorageError
from hindsift.models.options import MODELS_ADDRESS
from hindsift.research.options import JUDGE_ADDRESS, JUDGE_ENABLED
from hindsift.sessions.options import EXCLUDED_SESSIONS, SNIPPET_LENGTH
from hindsift.sessions.records import TrailEntry
from hindsift.sessions.store import merging
from tests.support.libraries import contents, files_holding, found, script, texts
from tests.support.logs import claude_rows, json_lines, write_claude, write_dsh
from tests.support.other_agents import write

QUERIES = ["walrus", "https://example.org/w"]


@pytest.fixture
def trail(library, read, dsh, claude, settings):
    parent = write_dsh(dsh, "live", ["walrus https://example.org/w", ("tool_call", "ls"), "walrus"], title="Live")
    write_dsh(dsh, "fork", ["walrus forked"], fork_of=parent)
    write_dsh(dsh, "forgotten", ["walrus"])
    expired = write_claude(claude, "kept", ["walrus " * 200])
    read(dsh, claude)
    expired.unlink()
    read()
    library.forget("forgotten")
    settings.set(SNIPPET_LENGTH, 99)
    made = library.create_trail("Trail")
    library.append_to_trail(made, [TrailEntry("page", "walrus page", {"url": "https://example.org/w"})])
    return made


@pytest.fixture
def backup(library, trail, home, tmp_path):
    for secret in ("models/model.onnx", "search-token", "keys.json"):
        write(home / secret, b"not for the backup")
    write(home / "ratings/ratings.json", b"{}")
    library.backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_a_backup_holds_no_key_model_or_index(backup):
    with zipfile.ZipFile(backup) as archive:
        assert archive.namelist() == ["library.sqlite", "settings.json", "ratings/ratings.json"]


def test_restoring_gives_the_same_library(library, backup, tmp_path):
    with Library.open(tmp_path / "new") as new:
        assert new.restore(backup).sessions == 4
        assert new.restore(backup).set_aside == []
        new.sync()
        assert new.settings.get(SNIPPET_LENGTH) == 99
        assert contents(new, QUERIES) == contents(library, QUERIES)
        assert new.sources() == library.sources()
        assert new.status().messages == library.status().messages


def test_what_was_forgotten_stays_so_in_a_library_that_has_read_it(library, backup, dsh, tmp_path):
    with Library.open(tmp_path / "new") as new:
        new.add_source(dsh)
        new.sync()
        assert "forgotten" in found(new, "walrus")
        new.restore(backup)
        assert contents(new, QUERIES) == contents(library, QUERIES)


def test_restoring_needs_none_of_the_agents_files(library, backup, dsh, tmp_path):
    before = found(library, "walrus")
    shutil.rmtree(dsh)
    with Library.open(tmp_path / "new") as new:
        new.restore(backup)
        new.rebuild()
        assert found(new, "walrus") == before


def test_restoring_destroys_nothing(library, backup, trail, settings):
    library.append_to_trail(trail, [TrailEntry("page", "later page")])
    newer = library.create_trail("Newer")
    library.append_to_trail(newer, [TrailEntry("page", "walrus")])
    settings.set(SNIPPET_LENGTH, 77)
    [set_aside] = library.restore(backup).set_aside
    assert (settings.get(SNIPPET_LENGTH), "77" in set_aside.read_text()) == (99, True)
    assert texts(library, trail) == ["walrus page", "later page"]
    assert set(found(library, "walrus")) == {"live", "fork", "kept", trail.session_id, newer.session_id}


def test_what_was_forgotten_since_the_backup_returns_only_when_asked_for(library, backup, home):
    library.forget("live")
    library.forget("fork")
    restored = library.restore(backup)
    assert (restored.sessions, restored.forgotten) == (2, 2)
    library.sync()
    assert files_holding(home, "walrus forked") == []
    assert library.restore(backup, forgotten_too=True).forgotten == 0
    library.sync()
    assert [library.session(name).kept for name in ("live", "fork")] == [False, False]


def test_restored_sessions_of_a_removed_source_outlive_the_next_removal(library, backup):
    dsh, claude = library.sources()
    library.remove_source(claude.id, kept_copies_too=True)
    library.restore(backup)
    library.remove_source(dsh.id)
    assert "kept" in found(library, "walrus")


def test_forget_clears_away_what_a_killed_restore_left(library, backup, home):
    killed = script(
        "import os\nfrom hindsift.sessions import backup\n"
        "backup.merge_library = lambda *_: os._exit(9)\nlibrary.restore(sys.argv[1])",
        backup,
    )
    assert killed.wait() == 9
    library.forget("fork")
    assert files_holding(home, "walrus forked") == []


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_what_is_no_usable_backup_changes_nothing(library, backup, tmp_path, settings):
    before = contents(library), settings.path.read_bytes()
    with zipfile.ZipFile(backup) as archive:
        database = tmp_path / archive.extract("library.sqlite", tmp_path)
    whole = database.read_bytes()
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 99")
    (tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-200])
    for path, reason in {
        tmp_path / "absent.zip": "No such file|cannot find",
        tmp_path / "cut.zip": "not a Hindsift backup",
        zipped(tmp_path / "other.zip", {"settings.json": "{}"}): "not a Hindsift backup",
        zipped(tmp_path / "text.zip", {"library.sqlite": "text " * 99}): "not a Hindsift backup",
        zipped(tmp_path / "holed.zip", {"library.sqlite": whole[:40_000] + bytes(len(whole) - 40_000)}): "damaged",
        zipped(tmp_path / "newer.zip", {"library.sqlite": database.read_bytes(), "settings.json": "{}"}): "newer",
    }.items():
        with pytest.raises(InputError, match=reason):
            library.restore(path)
    assert (contents(library), settings.path.read_bytes()) == before


def test_only_known_files_are_restored(library, backup, tmp_path, home):
    with zipfile.ZipFile(backup, "a") as archive:
        archive.writestr("ratings/../../outside.json", "{}")
        archive.writestr("models/planted.onnx", "")
    library.restore(backup)
    assert not (home.parent / "outside.json").exists()
    assert not (home / "models/planted.onnx").exists()


def test_a_backup_overwrites_only_another_backup(library, backup, home, tmp_path):
    library.backup(backup)
    (tmp_path / "thesis.docx").write_text("months of work")
    for target in (home / "library.sqlite", tmp_path, tmp_path / "thesis.docx"):
        with pytest.raises(InputError):
            library.backup(target)
    with pytest.raises(StorageError):
        library.backup(tmp_path / "absent" / "backup.zip")


def test_restoring_unites_exclusions(library, trail, settings, tmp_path):
    settings.set(EXCLUDED_SESSIONS, ["fork"])
    library.backup(tmp_path / "backup.zip")
    settings.set(EXCLUDED_SESSIONS, ["kept"])
    library.restore(tmp_path / "backup.zip")
    library.sync()
    assert settings.get(EXCLUDED_SESSIONS) == ["kept", "fork"]
    assert set(found(library, "walrus")) == {"live", trail.session_id}


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        (SHARED_PROJECTS["dsh"], ["*"]),
        (JUDGE_ENABLED, True),
        (JUDGE_ADDRESS, "https://elsewhere.example"),
        (MODELS_ADDRESS, "https://elsewhere.example"),
    ],
    ids=lambda each: getattr(each, "key", ""),
)
def test_restoring_grants_no_permission_unless_asked(library, settings, tmp_path, setting, value):
    settings.set(setting, value)
    granted = settings.get(setting)
    library.backup(tmp_path / "backup.zip")
    settings.reset(setting)
    assert library.restore(tmp_path / "backup.zip").withheld == [setting.key]
    assert settings.get(setting) == setting.default
    library.restore(tmp_path / "backup.zip", permissions_too=True)
    assert settings.get(setting) == granted


def test_marks_are_restored(library, trail, tmp_path):
    library.note("kept", "worth keeping")
    library.backup(tmp_path / "backup.zip")
    with Library.open(tmp_path / "new") as new:
        new.restore(tmp_path / "backup.zip")
        assert new.session("kept").marks.note == "worth keeping"


def test_a_later_fork_of_a_forgotten_session_loses_its_text_on_restoring(library, read, claude, tmp_path):
    parent = write_claude(claude, "parent", ["quokka", "noted"])
    read(claude)
    library.forget("parent")
    library.backup(tmp_path / "backup.zip")
    write_claude(claude, "fork", ["go on"], fork_of=parent)
    with Library.open(tmp_path / "new") as new:
        new.add_source(claude)
        new.sync()
        new.restore(tmp_path / "backup.zip")
        assert texts(new, "fork") == ["go on"]
    assert files_holding(tmp_path / "new", "quokka") == []


@pytest.mark.parametrize("then", ["forget", "back up"])
def test_what_a_killed_backup_left_is_cleared_away(library, trail, tmp_path, then):
    (tmp_path / "out").mkdir()
    body = "import os, zipfile\nzipfile.ZipFile.write = lambda *_: os._exit(9)\nlibrary.backup(sys.argv[1])"
    assert script(body, tmp_path / "out/b.zip").wait() == 9
    assert files_holding(tmp_path / "out", "walrus forked")
    library.forget("fork") if then == "forget" else library.backup(tmp_path / "elsewhere.zip")
    assert list((tmp_path / "out").iterdir()) == []


def test_sessions_alone_can_be_merged_again_and_again(library, backup, tmp_path, monkeypatch):
    with Library.open(tmp_path / "new") as new:
        sources = new.add_source(backup)
        monkeypatch.delattr(merging, "rows_of_copy")  # nothing is unpacked for copies that are held
        assert new.add_source(backup) == sources == new.sources()
        assert found(new, "walrus") == found(library, "walrus")


def test_a_session_that_was_resumed_after_expiry_goes_on_after_a_restore(library, read, claude, tmp_path):
    log = write_claude(claude, "s1", ["old", "older"])
    read(claude)
    log.write_bytes(json_lines(claude_rows("s1", ["later"], first=2)))
    read()
    library.backup(tmp_path / "backup.zip")
    with Library.open(tmp_path / "new") as new:
        new.add_source(claude)
        new.sync()
        new.restore(tmp_path / "backup.zip")
        with log.open("ab") as file:
            file.write(json_lines(claude_rows("s1", ["newest"], first=3)))
        new.sync()
        assert texts(new, "s1") == ["old", "older", "later", "newest"]
