"""Work is stored whole, once, and without need of its log."""

import base64
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from hindsift.sessions.actions import Command, Edit, FileChange, Outcome
from hindsift.sessions.scope import Scope
from hindsift.sessions.sources import CATALOG, FORMATS
from hindsift.sessions.sources.base import Event, EventKind, SessionFacts
from hindsift.sessions.store import blocks
from hindsift.sessions.store.prepared_rows import prepare_rows
from hindsift.sessions.store.texts import DamagedText, pack, unpack
from hindsift.sessions.store.writer import writing_library
from hindsift.text.masking import MASK, mask
from tests.support.libraries import found, texts
from tests.support.logs import append_claude, claude_rows, json_lines, write_claude

WORK = ["Build it", ("tool_call", 'printf "a\\n"'), ("tool_result", "narwhal.py"), ("assistant", "Done")]


def count(library, table):
    with closing(sqlite3.connect(library.home / "library.sqlite")) as connection:
        return connection.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def store(library, *events):
    with writing_library(library._database) as writer:
        copy = writer.new_copy("claude-code", "made")
        writer.describe(copy, SessionFacts("made"))
        writer.append(copy, prepare_rows([Event(0, EventKind.USER, "go", 1, 1), *events], "claude-code"))


def test_a_kept_copy_has_its_commands_and_their_output(library, read, claude):
    log = write_claude(claude, "s1", WORK)
    read(claude)
    before = list(library.events("s1"))
    log.unlink()
    read()
    assert library.session("s1").kept and list(library.events("s1")) == before
    _, call, result, _ = before
    assert (call.type, call.action, call.call_id) == ("command", Command('printf "a\\n"'), result.call_id)
    assert call.cwd == "/home/dev/project"
    assert found(library, 'printf "a\\n"', tools=True) == found(library, "narwhal", tools=True) == {"s1": 1}
    assert library.resolve(result.citation).message == result


def test_neighbours_are_the_same_as_in_the_whole_list(library, read, claude, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 200)
    chance = random.Random(3)
    kinds = chance.choices(["user", "assistant", "tool_call", "tool_result", "reasoning"], k=300)
    write_claude(claude, "s1", [(kind, f"event {number}") for number, kind in enumerate(kinds)])
    read(claude)
    events = list(library.events("s1"))
    assert [event.kind for event in events] == kinds
    for at in [0, 299, *chance.sample(range(300), 20)]:
        before, after = chance.randrange(40), chance.randrange(40)
        assert library.around(events[at].citation, before, after)[1] == events[max(at - before, 0) : at + after + 1]


def test_a_second_copy_and_a_live_log_add_no_block(library, read, claude, tmp_path):
    log = write_claude(claude, "s1", WORK)
    read(claude)
    for number in range(5):
        append_claude(log, [("tool_call", f"make {number}"), ("tool_result", f"made {number}")])
        read()
    read(shutil.copytree(claude, tmp_path / "second"))
    assert count(library, "blobs") == 1
    assert [event.text for event in library.events("s1", ["tool_result"])][-2:] == ["made 3", "made 4"]


def test_an_image_is_stored_once_and_goes_with_its_session(library):
    picture = random.Random(1).randbytes(5000)
    store(library, *(Event(n, EventKind.IMAGE, "", 1, n, image=picture) for n in (2, 3)))
    transcript = library.transcript("made")
    assert [transcript.image(event) for event in transcript.events(["image"])] == [picture, picture]
    assert count(library, "blobs") == 2  # the image, and the block of its two steps
    library.forget("made")
    assert count(library, "blobs") == 0


def test_fields_are_masked_and_odd_ones_cost_no_text(library):
    secret = "ghp_" + base64.b32encode(random.Random(2).randbytes(25)).decode()[:36]
    edit = Edit((FileChange("a.py", "half \ud83d", f"token = '{secret}'"),))
    store(
        library,
        Event(2, EventKind.TOOL_CALL, "edit", 1, 2, action=edit),
        Event(3, EventKind.TOOL_RESULT, "huge", 1, 3, outcome=Outcome(exit_status=1 << 80)),
        Event(4, EventKind.TOOL_CALL, "odd", 1, 4, action=Command(7)),
    )
    _, edited, huge, odd = library.scoped(Scope(mask=mask)).events("made")
    assert edited.action == Edit((FileChange("a.py", "half \ufffd", f"token = '{MASK}'"),))
    assert (huge.text, huge.outcome, odd.text, odd.action) == ("huge", None, "odd", None)


def test_talk_only_erases_steps_and_can_be_undone(library, read, claude):
    write_claude(claude, "s1", WORK)
    read(claude)
    (source,) = library.sources()
    library.set_talk_only(source.id, True)
    library.rebuild()
    assert (count(library, "blobs"), texts(library, "s1")) == (0, ["Build it", "Done"])
    library.set_talk_only(source.id, False)
    read()
    assert found(library, "narwhal", tools=True) == {"s1": 1}


def test_a_mended_reader_reads_its_logs_again(library, read, claude, monkeypatch):
    reader = FORMATS["claude-code"]
    whole = reader.read

    def misreading(*arguments, **options):
        for chunk in whole(*arguments, **options):
            chunk.events[-1].text, chunk.events[-1].key = "garbled", 5
            yield chunk

    write_claude(claude, "s1", WORK)
    with monkeypatch.context() as faulty:
        faulty.setattr(type(reader), "read", staticmethod(misreading))
        read(claude)
    assert library.catch_up() and texts(library, "s1") == ["Build it", "garbled"]
    monkeypatch.setattr(type(reader), "version", reader.version + 1)
    assert library.catch_up(60) and texts(library, "s1") == ["Build it", "Done"]


def test_a_source_of_an_unknown_format_stays_searchable(library, read, claude, dsh, monkeypatch):
    write_claude(claude, "s1", WORK)
    read(claude)
    monkeypatch.delitem(CATALOG, "claude-code")
    library.rebuild()
    assert found(library, "build") == found(library, "narwhal", tools=True) == {"s1": 1}
    assert "Update Hindsift" in library.status().sources[0].problem
    assert library.resume_command("s1") is None
    library.remove_source(library.sources()[0].id)
    assert library.sources() == []


def test_a_scope_follows_each_turns_folder(library, read, claude):
    log = write_claude(claude, "s1", ["alpha plans", ("tool_result", "alpha output")], cwd="/w/a")
    with log.open("ab") as file:
        file.write(
            json_lines(claude_rows("s1", ["bravo https://b.example/x", ("tool_result", "bravo out")], "/w/b", 2))
        )
    read(claude)
    for folder, own, other in (("/w/a", "alpha", "bravo"), ("/w/b", "bravo", "alpha")):
        reader = library.scoped(Scope(projects=(folder,)))
        assert (found(reader, own, tools=True), found(reader, other, tools=True)) == ({"s1": 2}, {})
        assert found(reader, f"not:{other}") == {"s1": 0}
        transcript = reader.transcript("s1")
        seen = [reader.find(""), reader.sessions(), list(transcript), list(transcript.events()), transcript.outline()]
        assert own in repr(seen) and other not in repr(seen)
        assert bool(transcript.links()) == bool(reader.sessions_using("https://b.example/x")) == (own == "bravo")


@pytest.mark.parametrize("content", [b"", b"short", b"long enough to compress " * 40])
def test_no_flipped_bit_changes_stored_text_unnoticed(content):
    packed = pack(content)
    for bit in range(8 * len(packed)):
        flipped = (int.from_bytes(packed) ^ 1 << bit).to_bytes(len(packed))
        try:
            assert unpack(flipped) == content
        except DamagedText:
            continue
