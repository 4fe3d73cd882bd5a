"""Files change in every way, and the library neither duplicates nor loses a message."""

import json
import os
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
import zstandard

from hindsift.errors import Cancelled, InputError, NotFoundError
from hindsift.sessions import options
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.upkeep import ingest
from tests.support.libraries import contents, found, texts
from tests.support.logs import START_MS, append_claude, append_dsh, claude_rows, json_lines, write_claude, write_dsh
from tests.support.other_agents import WRITERS, chatgpt_conversation, write

TALK = ["walrus one", "walrus two", "walrus three", "walrus four"]


def test_only_what_changed_is_read_again(library, read, dsh):
    log = write_dsh(dsh, "s1", TALK[:2])
    write_dsh(dsh, "s2", ["other"])
    assert read(dsh).read == 2
    revision = library.revision()
    assert (read().read, library.revision()) == (0, revision)
    append_dsh(log, TALK[2:])
    counts = read()
    assert (counts.files, counts.read, counts.messages_added) == (2, 1, 2)
    assert library.revision() > revision
    assert texts(library, "s1") == TALK


@pytest.mark.parametrize("write_log", [write_dsh, write_claude])
def test_a_log_torn_anywhere_is_completed_later(library, read, tmp_path, write_log):
    log = write_log(tmp_path, "s1", [f"walrus {number}" for number in range(20)])
    whole = log.read_bytes()
    library.add_source(tmp_path)
    for end in [*range(0, len(whole), len(whole) // 9), len(whole)]:
        log.write_bytes(whole[:end])
        assert read().unreadable == 0
    assert texts(library, "s1") == [f"walrus {number}" for number in range(20)]
    assert found(library, "walrus") == {"s1": 20}


def test_a_rewritten_log_replaces_its_text(library, read, dsh):
    write_dsh(dsh, "s1", TALK)
    read(dsh)
    write_dsh(dsh, "s1", ["walrus one", "narwhal"])
    read()
    assert texts(library, "s1") == ["walrus one", "narwhal"]
    assert (found(library, "walrus"), library.status().messages) == ({"s1": 1}, 2)


def test_a_migrated_log_takes_over_once_it_is_whole(library, read, dsh):
    write_dsh(dsh, "s1", TALK, version=0, compressed=False)
    read(dsh)
    write_dsh(dsh, "s1", TALK[:1])
    read()
    assert texts(library, "s1") == TALK
    log = write_dsh(dsh, "s1", [*TALK, "walrus five"])
    read()
    assert (found(library, "walrus"), library.log_path("s1")) == ({"s1": 5}, log)
    shutil.rmtree(log.parent)
    read()
    assert library.status().messages == 0


def test_a_log_that_is_moved_and_then_compressed_stays_one_session(library, read, tmp_path):
    log = WRITERS["codex"](tmp_path)
    read(tmp_path)
    before = list(library.transcript("c1"))
    moved = write(tmp_path / "archived_sessions" / log.name, log.read_bytes())
    log.unlink()
    assert read().messages_added == 0
    assert library.session("c1").archived
    write(moved.with_suffix(".jsonl.zst"), zstandard.compress(moved.read_bytes()))
    moved.unlink()
    assert read().messages_added == 0
    assert (list(library.transcript("c1")), library.session("c1").kept) == (before, False)


@pytest.mark.parametrize("order", [1, -1])
def test_a_shorter_copy_never_replaces_a_longer_one(library, read, tmp_path, order):
    short = write_dsh(tmp_path / "short", "s1", TALK[:2])
    write_dsh(tmp_path / "long", "s1", TALK[:3])
    for name in ["short", "long"][::order]:
        read(tmp_path / name)
    assert found(library, "walrus") == {"s1": 3}
    append_dsh(short, TALK[2:])
    read()
    assert (found(library, "walrus"), texts(library, "s1")) == ({"s1": 4}, TALK)


def test_an_older_export_saved_over_a_newer_one_loses_nothing(library, read, tmp_path):
    newer, other = chatgpt_conversation(), chatgpt_conversation("second") | {"id": "o2"}
    export = write(tmp_path / "conversations.json", json.dumps([newer, other]).encode())
    read(export)
    export.write_text(json.dumps([newer | {"current_node": "asked"}]))
    read()
    assert texts(library, "o1") == ["question", "answer"]
    assert library.session("o2").kept


def test_a_repeated_row_is_one_message(library, read, claude):
    log = write_claude(claude, "s1", TALK[:2])
    log.write_bytes(log.read_bytes() * 2)
    read(claude)
    log.write_bytes(log.read_bytes() * 2)
    read()
    assert texts(library, "s1") == TALK[:2]


def test_a_corrupt_log_is_counted_and_left_alone_until_it_changes(library, read, dsh):
    write_dsh(dsh, "good", TALK)
    bad = write_dsh(dsh, "bad", TALK)
    whole = bad.read_bytes()
    bad.write_bytes(b"\x00garbage\n" * 50)
    assert read(dsh).unreadable == 1
    [unreadable] = library.status().unreadable
    assert (unreadable.path, bool(unreadable.reason)) == (bad, True)
    assert (read().read, found(library, "walrus")) == (0, {"good": 4})
    bad.write_bytes(whole)
    read()
    assert (library.status().unreadable, found(library, "walrus")) == ([], {"good": 4, "bad": 4})


@pytest.mark.parametrize("intact", [0, 700])
def test_a_log_that_becomes_corrupt_keeps_its_text(library, read, claude, intact):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    log.write_bytes(log.read_bytes()[:intact] + b"\x00garbage\n" * 50)
    read()
    library.clear_index()
    assert texts(library, "s1") == TALK


@pytest.mark.parametrize(("error", "retried"), [(PermissionError(13, "Permission denied"), True), (KeyError(), False)])
def test_a_failing_reader_stops_nothing_else(library, read, dsh, claude, monkeypatch, error, retried):
    def fail(*_):
        raise error

    write_dsh(dsh, "s1", TALK)
    write_claude(claude, "s2", TALK)
    with monkeypatch.context() as patch:
        patch.setattr(type(FORMATS["dsh"]), "read", fail)
        assert read(dsh, claude).unreadable == 1
    assert found(library, "walrus") == {"s2": 4}
    assert read().read == retried


def test_a_blank_session_is_hidden_until_it_is_used(library, read, dsh):
    log = write_dsh(dsh, "s1", [("injected", "context")])
    read(dsh)
    assert (library.sessions(), library.count(), list(library.find(""))) == ([], 0, [])
    append_dsh(log, ["  the first\nprompt "])
    read()
    assert [session.title for session in library.sessions()] == ["the first prompt"]


def test_archiving_is_followed_although_the_log_is_untouched(library, read, dsh):
    write_dsh(dsh, "s1", TALK)
    read(dsh)
    for archived in (["s1"], []):
        write(dsh / "storages/workspace.json", json.dumps({"global": {"archivedSessionIds": archived}}).encode())
        assert library.catch_up(60)
        assert library.find("walrus")[0].archived == bool(archived)


def test_reading_rules_apply_to_old_logs_and_spare_kept_copies(library, read, dsh, claude, settings):
    write_dsh(
        dsh, "s1", [("user", "NOTICE walrus"), ("injected", "walrus context"), ("user", "bot-7 walrus"), "walrus"]
    )
    expired = write_claude(claude, "s2", TALK)
    read(dsh, claude)
    expired.unlink()
    for setting, value, matches in [
        (options.INJECTED_PREFIXES, ["NOTICE"], 2),
        (options.INJECTED_PATTERNS, [r"bot-\d"], 1),
        (options.HUMAN_KINDS, [], 2),
    ]:
        settings.set(setting, value)
        assert library.catch_up(60)
        assert found(library, "walrus") == {"s1": matches, "s2": 4}
    with pytest.raises(InputError, match="regular expression"):
        settings.set(options.INJECTED_PATTERNS, ["("])


def test_no_pattern_can_hold_up_reading(library, read, claude, settings):
    log = write_claude(claude, "s1", ["a" * 99_999 + "!", ("user", "aaa"), ("user", "cut CUT")])
    log.write_bytes(log.read_bytes().replace(b"CUT", rb"\ud83d"))
    settings.set(options.INJECTED_PATTERNS, ["^(a|aa)+$"])
    read(claude)
    assert [text[:3] for text in texts(library, "s1")] == ["aaa", "cut"]
    with pytest.raises(InputError, match="Look-around"):
        settings.set(options.INJECTED_PATTERNS, ["a(?=b)"])


def test_tools_are_stored_apart_from_talk_but_never_hindsifts_own_replies(library, read, dsh):
    own = [("tool_call:mcp__hindsift__session_search", "narwhal"), ("tool_result", "a quoted narwhal")]
    write_dsh(dsh, "s1", ["go", ("tool_call", "ls narwhal"), ("tool_result", "narwhal.py"), *own, ("assistant", "ok")])
    read(dsh)
    assert (found(library, "narwhal"), found(library, "narwhal", tools=True)) == ({}, {"s1": 2})
    assert texts(library, "s1") == ["go", "ok"]
    assert [each.text for each in library.events("s1", ["tool_result"])] == ["narwhal.py", "[Hindsift's own reply]"]


@pytest.fixture
def short_batches(monkeypatch):
    monkeypatch.setattr(ingest, "_FIRST_BATCH_SECONDS", -1)


def test_the_newest_come_first_and_a_cancelled_sync_goes_on_later(library, dsh, short_batches):
    for number in range(5):
        os.utime(write_dsh(dsh, f"s{number}", TALK), (0, START_MS / 1000 + number))
    library.add_source(dsh)
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        library.sync(lambda progress: cancel.set(), cancel)
    assert found(library, "walrus") == {"s4": 4}
    stages = []
    library.sync(lambda progress: stages.append(progress.stage))
    assert list(dict.fromkeys(stages)) == ["reading", "indexing"]
    assert found(library, "walrus") == {f"s{number}": 4 for number in range(5)}


def test_catching_up_waits_only_for_the_first_import(library, claude, short_batches):
    logs = [write_claude(claude, f"s{number}", TALK[:2]) for number in range(3)]
    library.add_source(claude)
    assert library.catch_up(0)
    assert (library.count(), library.status().unindexed) == (3, 0)
    for log in logs:
        append_claude(log, TALK[2:])
    assert [library.catch_up(0) for _ in range(3)] == [False, False, True]
    assert set(found(library, "walrus").values()) == {4}


def test_while_paused_only_a_refresh_reads(library, read, dsh, settings):
    log = write_dsh(dsh, "s1", TALK[:2])
    read(dsh)
    settings.set(options.PAUSED, True)
    append_dsh(log, TALK[2:])
    assert not library.catch_up(60)
    assert found(library, "walrus") == {"s1": 2}
    read()
    assert found(library, "walrus") == {"s1": 4}


def test_agents_files_are_never_changed(library, read, dsh, tmp_path):
    write_dsh(dsh, "s1", TALK)
    WRITERS["opencode"](tmp_path / "opencode")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    read(dsh, tmp_path / "opencode")
    library.rebuild()
    library.forget("s1")
    library.clear_index()
    assert {path: path.read_bytes() for path in before} == before


def test_a_dsh_export_outlives_the_live_session(library, read, dsh, tmp_path):
    log = write_dsh(dsh, "s1", TALK, compressed=False)
    export = tmp_path / "export.zip"
    with zipfile.ZipFile(export, "w") as archive:
        archive.write(log, log.name)
    read(dsh, export)
    before = contents(library, ["walrus"])
    export.unlink()
    read()
    assert contents(library, ["walrus"]) == before
    log.unlink()
    read()
    assert (texts(library, "s1"), library.session("s1").kept) == (TALK, True)


def test_a_session_deleted_from_a_shared_database_leaves(library, read, tmp_path):

    path = WRITERS["opencode"](tmp_path)
    read(tmp_path)
    assert texts(library, "p1") == ["question", "answer"]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("DELETE FROM session")
    read()
    with pytest.raises(NotFoundError):
        library.session("p1")


@pytest.mark.parametrize("lost", ["the first", "make tusks"])
def test_a_newer_reader_loses_nothing_of_a_log_that_was_edited_in_the_middle(library, read, claude, monkeypatch, lost):
    log = write_claude(claude, "s1", ["the first", ("tool_call", "make tusks"), ("assistant", "the last")])
    read(claude)
    rows = [line for line in log.read_bytes().splitlines(keepends=True) if lost.encode() not in line]
    log.write_bytes(b"".join(rows) + json_lines(claude_rows("s1", ["more " * 200], first=3)))
    format_ = type(FORMATS["claude-code"])
    monkeypatch.setattr(format_, "version", format_.version + 1)
    read()
    assert [event.aside for event in library.events("s1") if lost in event.text] == ["removed"]


def test_new_reading_rules_apply_to_a_log_that_has_grown_meanwhile(library, read, claude, settings):
    log = write_claude(claude, "s1", ["hello", "hi", "[bot] noise"])
    read(claude)
    append_claude(log, ["more"])
    settings.set(options.INJECTED_PREFIXES, ["[bot]"])
    read()
    assert texts(library, "s1") == ["hello", "hi", "more"]


def test_a_newer_reader_loses_nothing_of_a_log_that_was_replaced_meanwhile(library, read, claude, monkeypatch):
    log = write_claude(claude, "s1", ["old"])
    read(claude)
    log.write_bytes(json_lines(claude_rows("s1", ["new", "and longer"], first=1)))
    format_ = type(FORMATS["claude-code"])
    monkeypatch.setattr(format_, "version", format_.version + 1)
    read()
    assert texts(library, "s1") == ["old", "new", "and longer"]
