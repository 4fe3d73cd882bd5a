"""Logs that grow, tear, are rewritten, or are saved again by people."""

import io
import re
import shutil
import zipfile

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from hindsift.errors import InputError
from hindsift.sessions.sources import FORMATS, detect, files, lines
from hindsift.sessions.sources.base import SPOKEN, EventKind, ReadRules, UnreadableLog
from tests.support.logs import append_dsh, json_lines, read_dsh_rows, write_claude, write_dsh
from tests.support.reading import FIXTURES, gather, sessions_in, spoken

DSH = FORMATS["dsh"]
TURNS = ["第一 question", "answer\u2028one", ("tool_call:grep", "{}"), ("tool_result", "out"), "again 🙂", "done"]
SAID = [turn for turn in TURNS if isinstance(turn, str)]
WRITERS = {
    "dsh": lambda root: write_dsh(root, "s", TURNS),
    "dsh plain": lambda root: write_dsh(root, "s", TURNS, compressed=False),
    "claude": lambda root: write_claude(root, "s", TURNS),
}


@pytest.mark.parametrize("writer", WRITERS)
@given(cuts=st.lists(st.floats(0, 1), max_size=6))
def test_reading_a_growing_log_in_any_steps_equals_reading_it_once(tmp_path, writer, cuts):
    path = WRITERS[writer](tmp_path)
    [(format_, _)] = detect(path)
    whole, expected = path.read_bytes(), sessions_in(path)
    sessions, cursor = {}, None
    for cut in [*sorted(cuts), 1]:
        path.write_bytes(whole[: int(cut * len(whole))])
        chunks = list(format_.read(path, ReadRules(), cursor))
        gather(chunks, sessions)
        cursor = chunks[-1].cursor if chunks else cursor
    assert sessions == expected


def test_only_new_events_are_read_and_a_rewrite_starts_again(tmp_path):
    path = write_dsh(tmp_path, "s", ["one", "two"], compressed=False)
    [first] = DSH.read(path, ReadRules())
    append_dsh(path, ["three"])
    [second] = DSH.read(path, ReadRules(), first.cursor)
    assert (second.restart, [event.text for event in second.events]) == (False, ["three"])
    path.write_bytes(path.read_bytes().replace(b"two", b"TWO"))
    [third] = DSH.read(path, ReadRules(), second.cursor)
    assert (third.restart, [event.text for event in third.events]) == (True, ["one", "TWO", "three"])


def test_a_fork_of_a_fork_inherits_up_to_its_own_cut(tmp_path):
    child = write_dsh(tmp_path, "child", ["b"], fork_of=write_dsh(tmp_path, "root", ["a"]))
    grandchild = write_dsh(tmp_path, "grandchild", ["c"], fork_of=child)
    events = sessions_in(grandchild)["grandchild"][1]
    assert [(event.text, event.inherited) for event in events] == [("a", True), ("b", True), ("c", False)]
    assert events[1].key == sessions_in(child)["child"][1][1].key


def test_keys_survive_a_migration_that_renumbers():
    [folder] = FIXTURES.glob("dsh/upgraded/sessions/*/session-5ef*")
    rules = ReadRules(kinds=SPOKEN)
    [(_, old)] = sessions_in(folder / "session.jsonl.zstd", rules).values()
    [(_, new)] = sessions_in(folder, rules).values()
    assert [event.key for event in old] == [event.key for event in new[: len(old)]]
    assert [event.seq for event in old] != [event.seq for event in new[: len(old)]]


def test_keys_do_not_depend_on_the_kinds_asked_for(tmp_path):
    path = write_claude(tmp_path, "s", TURNS)
    everything = sessions_in(path)["s"][1]
    for kind in (EventKind.USER, EventKind.TOOL_RESULT):
        assert sessions_in(path, ReadRules(frozenset({kind})))["s"][1] == [e for e in everything if e.kind == kind]


RESAVED = {
    "crlf": lambda content: content.replace(b"\n", b"\r\n"),
    "bom": lambda content: b"\xef\xbb\xbf" + content,
    "no last newline": lambda content: content.rstrip(),
    "blank lines": lambda content: content.replace(b"\n", b"\n\n"),
    "one frame": zstandard.compress,
}


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("writer", ["dsh plain", "claude"])
def test_a_resaved_and_renamed_log_reads_the_same(tmp_path, writer, change):
    copy = tmp_path / "我的 copy (1).txt"
    copy.write_bytes(RESAVED[change](WRITERS[writer](tmp_path).read_bytes()))
    assert spoken(copy) == SAID
    assert list(sessions_in(copy)) == ["s"]


def test_a_rezipped_or_unpacked_export_reads_the_same(tmp_path):
    [export] = FIXTURES.glob("dsh/exports/*.zip")
    shutil.unpack_archive(export, tmp_path / "top" / "folder")
    (tmp_path / "top" / "folder" / "._session.v4.jsonl").write_bytes(b"\0\5")
    again = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "top")
    with zipfile.ZipFile(tmp_path / "nested", "w") as outer:
        outer.write(again, "inner.zip")
    expected = sessions_in(export)
    assert len(expected) == 3
    assert sessions_in(tmp_path / "again.zip") == sessions_in(tmp_path / "top") == expected
    assert sessions_in(tmp_path / "nested") == expected


def test_bad_lines_are_counted_and_half_an_emoji_is_kept(tmp_path):
    path = write_dsh(tmp_path, "s", ["cut HALF here", "fine"], compressed=False)
    header, first, second = path.read_bytes().splitlines(keepends=True)
    path.write_bytes(header + first.replace(b"HALF", rb"\ud83d") + b'{"torn\n[1]\n' + second)
    [chunk] = DSH.read(path, ReadRules())
    assert (chunk.bad_lines, [event.text for event in chunk.events]) == (2, ["cut \ufffd here", "fine"])


def test_damage_keeps_what_came_before(tmp_path):
    path = write_dsh(tmp_path, "s", ["kept"])
    path.write_bytes(path.read_bytes() + b"garbage, not a frame")
    chunks = DSH.read(path, ReadRules())
    assert [event.text for event in next(chunks).events] == ["kept"]
    with pytest.raises(UnreadableLog, match="damaged"):
        next(chunks)


def test_a_line_over_the_limit_is_skipped(monkeypatch):
    monkeypatch.setattr(lines, "LONGEST_LINE", 50)
    content = b"".join(
        block for block, _ in lines.blocks(io.BytesIO(b'{"a":1}\n' + b"x" * 500 + b'\n{"b":2}\n'), size=16)
    )
    assert [lines.row_of(line) for line in content.splitlines()] == [{"a": 1}, None, {"b": 2}]


def test_expansion_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_EXPANSION", 1000)
    with pytest.raises(InputError, match="expands to more than"):
        detect(next(FIXTURES.glob("dsh/exports/*.zip")))
    monkeypatch.setattr(lines, "LONGEST_LINE", 1 << 20)
    (tmp_path / "bomb").write_bytes(zstandard.compress(b"x" * (4 << 20)))
    with pytest.raises(UnreadableLog, match="longer than 1 MB"):
        list(DSH.read(tmp_path / "bomb", ReadRules()))


def test_provenance_decides_and_prefixes_stand_in_for_it(tmp_path):
    reminder = "<system-reminder> typed on purpose"
    path = write_dsh(
        tmp_path, "s", [("user", reminder), ("injected", "notice"), ("user", "[bot] hi")], compressed=False
    )
    assert spoken(path) == [reminder, "[bot] hi"]
    assert spoken(path, ReadRules(human_kinds=())) == [reminder, "notice", "[bot] hi"]
    assert spoken(path, ReadRules(injected_prefixes=("[bot]",))) == [reminder]
    assert spoken(path, ReadRules(injected_patterns=(re.compile("purpose"),))) == ["[bot] hi"]
    rows = read_dsh_rows(path)
    for row in rows[1:]:
        del row["data"]["source"]
    path.write_bytes(json_lines(rows))
    assert spoken(path) == ["notice", "[bot] hi"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"name,age\n", "Expected a home folder"),
        (b"", "empty"),
        (b'{"data_files": []}', "conversations-000.zip"),
        (b"PK\x03\x04cut short", "damaged or incomplete"),
    ],
)
def test_an_unrecognised_file_names_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        detect(tmp_path / "file")
