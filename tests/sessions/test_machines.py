"""Sessions from other machines: homes, WSL and backups."""

import os
import sys
from pathlib import Path

import pytest

from hindsift import Library
from hindsift.agents.options import SHARED_PROJECTS
from hindsift.agents.sharing import scope_of
from hindsift.errors import InputError
from hindsift.sessions.options import EXCLUDED_PROJECTS, EXCLUDED_SESSIONS
from hindsift.sessions.sources import wsl
from hindsift.sessions.store import roots
from tests.support.commands import hindsift
from tests.support.logs import append_claude, write_claude
from tests.support.samples import SAMPLES

APP = "/home/dev/app"


@pytest.fixture
def laptop(tmp_path):
    write_claude(tmp_path / "laptop/.claude", "there", ["walrus there", "ok"], cwd=APP)
    SAMPLES["qwen"].write(tmp_path / "laptop/.qwen")
    return tmp_path / "laptop"


def machines(library, query="walrus"):
    return {hit.session_id: hit.machine for hit in library.find(query)}


def given_to_agent(library):
    reader = library.scoped(scope_of("claude-code", library.settings, APP))
    found = {hit.session_id for hit in reader.find("walrus")}
    assert found == {session.session_id for session in reader.sessions()}
    return found


def test_a_home_is_added_whole_and_its_paths_are_not_taken_for_ours(library, laptop):
    write_claude(Path.home() / ".claude", "here", ["walrus here", "ok"], cwd=APP)
    assert [source.machine for source in library.add_source(Path.home())] == [""]
    added = library.add_source(laptop)
    assert {source.format: source.machine for source in added} == {"claude-code": "laptop", "qwen": "laptop"}
    library.sync()
    assert machines(library, "walrus machine:laptop") == {"there": "laptop"}
    assert given_to_agent(library) == {"here"}
    assert library.session("there").project == library.session("here").project
    library.settings.set(SHARED_PROJECTS["claude-code"], [f"laptop:{APP}"])
    assert given_to_agent(library) == {"here", "there"}


def test_naming_a_machine_later_takes_effect_at_once_and_can_be_undone(library, laptop):
    library.add_source(laptop / ".claude")
    library.sync()
    for machine, given in (("work-pc", set()), ("", {"there"})):
        library.add_source(laptop / ".claude", machine)
        assert (machines(library), given_to_agent(library)) == ({"there": machine}, given)
    with pytest.raises(InputError, match="cannot name a machine"):
        library.add_source(laptop, "C")


def test_a_session_on_both_machines_is_one_and_is_ours(library, laptop):
    library.add_source(laptop)
    write_claude(Path.home() / ".claude", "there", ["walrus there", "ok"], cwd=APP)
    library.discover()
    library.sync()
    assert (machines(library), given_to_agent(library)) == ({"there": ""}, {"there"})


def test_an_excluded_project_is_excluded_on_every_machine(library, laptop):
    library.settings.set(EXCLUDED_PROJECTS, [APP])
    library.add_source(laptop)
    library.sync()
    assert library.count() == 0


def test_backups_are_imported_again_and_again_as_sessions_only(library, laptop, tmp_path):
    for name in ("forgotten", "excluded"):
        write_claude(laptop / ".claude", name, [f"walrus {name}"], cwd=APP)
    with Library.open(tmp_path / "their state") as theirs:
        theirs.add_source(laptop / ".claude")
        theirs.sync()
        theirs.settings.set(EXCLUDED_SESSIONS, ["excluded"])
        theirs.sync()
        theirs.backup(tmp_path / "one.zip")
        append_claude(next(laptop.rglob("there.jsonl")), ["walrus later"], cwd=APP)
        theirs.sync()
        theirs.backup(tmp_path / "two.zip")
    library.add_source(tmp_path / "one.zip", "laptop")
    library.forget("forgotten")
    for name in ("two.zip", "one.zip", "two.zip"):
        library.add_source(tmp_path / name, "laptop")
    library.sync()
    assert [message.text for message in library.transcript("there")] == ["walrus there", "ok", "walrus later"]
    assert (machines(library), given_to_agent(library)) == ({"there": "laptop"}, set())
    assert [(source.sessions, source.problem) for source in library.sources()] == [(1, None)]
    assert library.settings.get(EXCLUDED_SESSIONS) == []
    assert library.resume_command("there") == f"cd {APP} && claude --resume there"


def test_machines_survive_a_backup_and_a_restore(library, laptop, tmp_path):
    library.add_source(laptop)
    library.sync()
    library.backup(tmp_path / "backup.zip")
    with Library.open(tmp_path / "new") as new:
        new.restore(tmp_path / "backup.zip")
        assert (machines(new), given_to_agent(new)) == ({"there": "laptop"}, set())


def test_the_commands_say_where_a_session_lives(laptop):
    assert "Qwen Code on my-laptop" in hindsift("add", str(laptop), "--machine", "my-laptop").out
    resumed = hindsift("resume", "there")
    assert (resumed.out, "on my-laptop" in resumed.err) == (f"cd {APP} && claude --resume there\n", True)
    assert len(hindsift("remove", str(laptop), "--json").json["removed"]) == 2


@pytest.mark.skipif(os.name == "nt", reason="stands in for wsl.exe with a script")
def test_the_homes_of_running_wsl_systems_are_discovered(library, tmp_path, monkeypatch):
    write_claude(tmp_path / "Ubuntu-24.04/home/dev/.claude", "inside", ["walrus"])
    program = tmp_path / "wsl.exe"
    listed = "Ubuntu-24.04\r\ndocker-desktop\r\n".encode("utf-16-le")
    program.write_text(f"#!{sys.executable}\nimport sys\nsys.stdout.buffer.write({listed!r})")
    program.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(roots, "_HAS_WSL", True)
    monkeypatch.setattr(wsl, "SHARE", str(tmp_path / "{name}"))
    assert [source.machine for source in library.discover()] == ["wsl-ubuntu-24.04"]
