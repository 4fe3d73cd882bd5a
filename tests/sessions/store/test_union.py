"""What a log no longer holds, or only another copy holds, stays in its session with a label."""

import shutil

import pytest

from tests.support.libraries import found
from tests.support.logs import START_MS, append_claude, claude_rows, json_lines, write_claude, write_dsh

TALK = ["one", "two", ("tool_result", "output"), ("user", "three"), ("assistant", "four")]


def labelled(library):
    return [f"{event.text} {event.aside}".strip() for event in library.events("s1")]


def keep_lines(log, kept):
    log.write_bytes(b"".join(log.read_bytes().splitlines(keepends=True)[kept]))


def append(log, turns, first, **options):
    """As after a rewind: new rows that follow the last one, with ids of their own."""
    rows = claude_rows("s1", turns, first=first, **options)
    rows[0]["parentUuid"] = "elsewhere"
    with log.open("ab") as file:
        file.write(json_lines(rows))


@pytest.mark.parametrize("keep", [True, False])
def test_a_cut_log_takes_nothing_away(library, read, claude, keep):
    log = write_claude(claude, "s1", TALK)
    library.set_keep(library.add_source(claude)[0].id, keep)
    read()
    citation = library.transcript("s1")[-1].citation
    keep_lines(log, slice(2))
    read()
    append(log, ["five"], 10)
    library.rebuild()
    assert labelled(library) == ["one", "two", "output removed", "three removed", "four removed", "five"]
    assert library.resolve(citation).message.text == "four"
    assert [(hit.matches, hit.aside) for hit in library.find("four")] == [(1, "removed")]
    assert library.log_path("s1") == log


def test_a_log_that_is_whole_again_loses_its_labels(library, read, claude):
    log = write_claude(claude, "s1", TALK)
    whole = log.read_bytes()
    read(claude)
    keep_lines(log, slice(3, None))
    read()
    assert labelled(library) == ["one removed", "two removed", "output removed", "three", "four"]
    assert library.session("s1").title == "one"
    log.write_bytes(whole)
    read()
    assert labelled(library) == ["one", "two", "output", "three", "four"]


def test_an_emptied_log_is_not_a_deleted_one(library, read, dsh):
    log = write_dsh(dsh, "s1", TALK)
    write_dsh(dsh, "other", ["other"])
    read(dsh)
    log.write_bytes(b"")
    read()
    assert found(library, "four") == {"s1": 1}
    log.unlink()
    read()
    assert found(library, "four") == {}


def test_copies_that_went_different_ways_are_both_found(library, read, claude, tmp_path):
    log = write_claude(claude, "s1", ["one", "two"])
    second = shutil.copytree(claude, tmp_path / "second") / log.relative_to(claude)
    append(log, ["left", "left again"], 10)
    append(second, ["right"], 20)
    read(claude, tmp_path / "second")
    assert labelled(library) == ["one", "two", "right diverged", "left", "left again"]
    assert found(library, "right left") == {"s1": 3}


def test_a_session_goes_on_after_its_log_expired_whatever_the_clock_said(library, read, claude):
    log = write_claude(claude, "s1", ["old"])
    append_claude(log, [("assistant", "from the future")], start_ms=START_MS * 2)
    read(claude)
    log.write_bytes(b"")
    append(log, ["new", "newer", "newest"], 10)
    read()
    assert labelled(library) == ["old", "from the future", "new", "newer", "newest"]


def test_an_answer_that_grew_is_not_kept_twice(library, read, claude):
    write_claude(claude, "s1", ["one", "half an"])
    read(claude)
    write_claude(claude, "s1", ["one", "half an answer"])
    read()
    assert labelled(library) == ["one", "half an answer"]


def test_a_fork_made_after_forget_does_not_bring_the_text_back(library, read, claude):
    log = write_claude(claude, "s1", TALK)
    read(claude)
    library.forget("s1")
    write_claude(claude, "fork", ["go on"], fork_of=log)
    read()
    assert [event.text for event in library.events("fork")] == ["go on"]
