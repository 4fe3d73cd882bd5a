"""What a log no longer holds, or only another copy holds, stays in its session with a label."""

import random
import shutil

import pytest

from hindsift import Library
from hindsift.sessions.store import writer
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


@pytest.mark.parametrize("seed", range(6))
def test_a_union_that_is_extended_equals_one_that_is_made_anew(library, read, claude, tmp_path, monkeypatch, seed):
    chance, built, build = random.Random(seed), [], writer.build_union
    kinds = ["user", "assistant", "reasoning", "tool_call:WebFetch", "tool_result", "tool_result"]
    turns = [(chance.choice(kinds), f"walrus https://example.org/{number}") for number in range(40)]
    rows = claude_rows("s1", ["start", *turns])
    for row in rows:
        if "tool_result" in str(row) and chance.random() < 0.5:
            row["message"]["content"][0]["is_error"] = True
    log = write_claude(claude, "s1", ["start"])

    def seen(each):
        links = [(link.url, link.position) for link in each.links_of("s1")]
        return list(each.events("s1")), links, found(each, "walrus"), found(each, "walrus", tools=True)

    with Library.open(tmp_path / "other") as rebuilding:
        rebuilding.add_source(claude)
        for held in (rows[:16], rows[:6]):
            log.write_bytes(json_lines(held))
            read(claude)
            rebuilding.sync()
        later = rows[16:] if seed % 2 else rows[6:]  # the log goes on, or becomes whole again
        for start in range(0, len(later), 3):
            with log.open("ab") as file:
                file.write(json_lines(later[start : start + 3]))
            with monkeypatch.context() as patch:
                patch.setattr(writer, "build_union", lambda *given: built.append(given) or build(*given))
                read()
            with monkeypatch.context() as patch:
                patch.setattr(writer, "extend_union", lambda *given: None)
                rebuilding.sync()
            assert seen(library) == seen(rebuilding)
    assert bool(built) != bool(seed % 2)
