"""The commands that look after the library."""

import sqlite3
from contextlib import closing

from tests.support.commands import hindsift
from tests.support.logs import json_lines, write_claude


def test_talk_only_is_switched_by_adding_the_source(tmp_path):
    write_claude(tmp_path / "claude", "s1", ["walrus", ("tool_call", "make tusks")])
    assert "talk only" in hindsift("add", str(tmp_path / "claude"), "--talk-only").out
    assert hindsift("find", "tusks", "--tools").status == 1
    hindsift("add", str(tmp_path / "claude"), "--no-talk-only")
    assert hindsift("find", "tusks", "--tools").status == 0


def test_records_of_unknown_kinds_are_reported(tmp_path):
    with write_claude(tmp_path / "claude", "s1", ["walrus"]).open("ab") as log:
        log.write(json_lines([{"type": "hologram"}] * 2))
    hindsift("add", str(tmp_path / "claude"))
    assert hindsift("status", "--json").json["unknown_records"] == {"claude-code": {"hologram": 2}}
    assert "hologram (2)" in hindsift("doctor").out


def test_a_command_that_meets_damage_repairs_it_and_says_so(tmp_path, home):
    write_claude(tmp_path / "claude", "s1", ["walrus"])
    hindsift("add", str(tmp_path / "claude"))
    with closing(sqlite3.connect(home / "library.sqlite")) as connection, connection:
        connection.execute("UPDATE messages SET text = x'00'")
    ran = hindsift("export", "s1")
    assert (ran.status, "walrus" in ran.out, "has been repaired" in ran.err) == (0, True, True)
    assert hindsift("status", "--json").json["last_repair"]["losses"] == []
