import json
import time
from pathlib import Path

import pytest

from hindsift.agents.mcp.callers import _script_calls
from tests.support.commands import mcp_tools
from tests.support.logs import write_claude, write_dsh

KEY = "sk-" + "planted0123456789abcdefKEY"
CODE = 'print("a\\tb")\nreturn acquire(pool)'
DAY_MS = 86_400_000


@pytest.fixture
def projects(tmp_path):
    for name in "ab":
        (tmp_path / name / ".git").mkdir(parents=True)
    return tmp_path / "a", tmp_path / "b"


@pytest.mark.parametrize(
    ("waiting", "active", "visible"),
    [("bb", "", {"b"}), ("ab", "", set()), ("", "b", set()), ("", "a", {"a"})],
    ids=["two of one project", "two projects", "only another is active", "only its own is active"],
)
async def test_an_unrecognised_caller_gets_nothing_that_might_be_another_projects(projects, waiting, active, visible):
    folders, now = dict(zip("ab", map(str, projects), strict=True)), int(time.time() * 1000) - 20_000
    asking = ("tool_call:mcp__hindsift__session_search", json.dumps({"query": "payroll"}))
    for name, folder in folders.items():
        write_dsh(Path.home() / ".dsh", name, ["payroll"], cwd=folder)
    for number, name in enumerate(waiting + active):
        turns = ["look", asking] if waiting else ["look"]
        write_dsh(Path.home() / ".dsh", f"live{number}", turns, cwd=folders[name], start_ms=now)
    async with mcp_tools(folders["a"], "--agent", "dsh") as call:
        reply = await call("session_search", query="payroll")
    assert {hit["session_id"] for hit in reply["hits"]} == visible
    assert any("cannot tell" in note for note in reply["notes"]) == (not visible)


async def test_a_session_dated_in_the_future_is_not_the_current_one(projects):
    now = int(time.time() * 1000)
    for name, start_ms in {"future": now + 200 * DAY_MS, "latest": now - DAY_MS, "older": now - 2 * DAY_MS}.items():
        write_claude(Path.home() / ".claude", name, ["a question", "ok"], cwd=str(projects[0]), start_ms=start_ms)
    async with mcp_tools(projects[0], "--agent", "claude-code") as call:
        assert (await call("context_query"))["session"]["session_id"] == "latest"


def test_a_codex_script_must_name_the_tool_and_spell_out_each_text():
    script = 'await tools.mcp__hindsift__session_search({query: "say \\"hi\\"", limit: 3})'
    assert _script_calls(script, "session_search", {"query": 'say "hi"', "limit": 3})
    assert not _script_calls(script, "session_search", {"query": "other"})
    assert not _script_calls(script, "context_grep", {"pattern": "say"})
