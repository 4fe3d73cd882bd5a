import json
from pathlib import Path

import pytest

from hindsift.cli.main import main
from tests.support.work import answer, edit, run, write, write_work

KEY = "sk-" + "planted0123456789abcdefKEY"
TEXT = "import os\n\x1b[2Jprint(os.name, 'is the system')\n"


@pytest.fixture
def command(capfd):
    def run_main(*words):
        status = main(list(map(str, words)))
        out, err = capfd.readouterr()
        return status, json.loads(out) if "--json" in words else out, err

    return run_main


@pytest.fixture
def script(tmp_path):
    file = tmp_path / "shop" / "tool.py"
    steps = [write(file, "import os\npass\n"), edit(file, "pass\n", TEXT[10:]), run("black .", "\x9b31m \u202edone")]
    write_work(Path.home() / ".claude", "s1", [f"Write a tool with {KEY}", *steps, answer("Done.")], cwd=file.parent)
    return file


def test_a_deleted_script_is_got_back_and_blamed(command, script):
    assert command("files", "s1", "--json")[1]["files"][0]["on_disk"] is False
    status, out, err = command("recover", script)
    assert (status, out, "may have changed the file: black ." in err) == (0, TEXT, True)
    assert command("recover", script, "-o", script)[0] == 0
    assert command("recover", script, "-o", script)[::2] == (
        2,
        f"hindsift: {script} exists already, and was left as it is. --force replaces it.\n",
    )
    [found] = command("blame", f"{script}:2", "--json")[1]["sessions"]
    assert (found["session_id"], found["prompt"]["text"][:12]) == ("s1", "Write a tool")
    assert [change["added"] for change in command("history", script, "--json")[1]["changes"]] == [1, 2]
    assert "\x1b" not in command("history", script)[1]
    status, _, err = command("blame", script, "--text", "nobody wrote this")
    assert (status, err.startswith("Unknown")) == (1, True)


def test_marks(command, script):
    for words in (
        ["star", "s1"],
        ["rename", "s1", "The", "tool"],
        ["tag", "s1", "a", "b"],
        ["tag", "s1", "--remove", "a"],
    ):
        assert command(*words)[0] == 0
    assert command("note", "s1", "Keep it")[1] == "★ The tool\nTags: b\nNote: Keep it\n"
    assert len(command("bookmark", "s1:1", "--json")[1]["bookmarks"]) == 1
    assert command("note", "s1", "--json")[1]["note"] == "Keep it"


def test_export_and_handoff_mask_secrets(command, script, tmp_path):
    _, out, err = command("export", "s1")
    assert (KEY in out, "--keep-secrets" in err) == (False, True)
    assert KEY in command("export", "s1", "--keep-secrets", "--json")[1]["markdown"]
    assert command("export", "s1", "--html", "--steps", "-o", tmp_path)[0] == 0
    assert "<details>" in (tmp_path / "Write a tool with.html").read_text()
    assert "Write a tool with [secret]" in command("handoff", "s1")[1]
    assert command("handoff", "s1", "--to", "claude")[1].startswith("claude ")
    assert "tool.py +3 -1" in command("overview", "s1")[1]


def test_events_carry_their_fields_and_json_cannot_drive_a_terminal(command, script, capfd):
    events = command("events", "s1", "--json")[1]["events"]
    assert (events[3]["type"], events[3]["event_type"]) == ("tool_call", "edit")
    assert events[3]["action"]["changes"] == [{"path": str(script), "old": "pass\n", "new": TEXT[10:]}]
    assert events[6]["text"] == "\x9b31m \u202edone"
    main(["events", "s1", "--json"])
    assert not set("\x1b\x9b\u202e") & set(capfd.readouterr().out)
    [match] = command("grep", "black .", "--json")[1]["matches"]
    line = command("grep", "black .")[1]
    assert (match["time"][:4] in line, "Write a tool" in line, " · s1\t" in line) == (True, True, True)
