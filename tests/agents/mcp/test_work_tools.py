import json
import time
from pathlib import Path

import pytest

from hindsift.agents.mcp.callers import _script_calls
from tests.support.commands import Refused, mcp_tools
from tests.support.logs import write_claude, write_dsh
from tests.support.work import answer, edit, run, write_work

KEY = "sk-" + "planted0123456789abcdefKEY"
CODE = 'print("a\\tb")\nreturn acquire(pool)'
DAY_MS = 86_400_000


@pytest.fixture
def projects(tmp_path):
    for name in "ab":
        (tmp_path / name / ".git").mkdir(parents=True)
    return tmp_path / "a", tmp_path / "b"


async def text_of(call, tool, **arguments):
    result = await call.client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text


async def test_an_agent_learns_what_a_long_session_did(projects):
    own, other = projects
    turns = [f"Mend the pool with {KEY}", edit(own / "pool.py", "pass", CODE)]
    for number in range(100):
        turns += [f"Now check part {number}", run(f"pytest {number}", "passed\n" * 50), answer("It passes. " * 30)]
    write_work(Path.home() / ".claude", "long", turns, cwd=own)
    write_work(Path.home() / ".claude", "foreign", ["Payroll", edit(other / "pay.py", "pass", CODE)], cwd=other, day=1)
    (own / "pool.py").write_text(CODE)
    async with mcp_tools(own, "--agent", "claude-code") as call:
        overview = await text_of(call, "session_overview", session="long")
        assert len(overview.encode()) <= 4000
        assert all(part in overview for part in ("with [secret]", "Ran 100 commands", "pool.py +2 -1", "part 99"))
        assert "pool.py +2 -1 hs-" in await text_of(call, "session_files")
        blamed = await text_of(call, "file_blame", path="pool.py", line=2)
        assert ("long · " in blamed, "Mend the pool with [secret]" in blamed, "foreign" in blamed) == (
            True,
            True,
            False,
        )
        assert "Unknown" in await text_of(call, "file_blame", path=str(other / "pay.py"))
        assert "## Goal" in await text_of(call, "session_handoff", session="long")
        assert CODE in await text_of(call, "context_slice", citation="session:2", session="long", plain=True)
        [event] = (await call("context_slice", citation="long:2", session="long", before=0, after=0))["events"]
        assert (event["type"], event["event_type"], event["action"]) == (
            "tool_call",
            "edit",
            {"paths": [str(own / "pool.py")]},
        )
        for tool in ("session_overview", "session_files", "session_handoff"):
            with pytest.raises(Refused, match="no session"):
                await call(tool, session="foreign")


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
