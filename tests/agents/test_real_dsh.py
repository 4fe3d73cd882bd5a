"""The real dsh runtime, with a scripted model, using Hindsift's real server."""

import json
import sys
from pathlib import Path

from tests.support.commands import hindsift
from tests.support.dsh import ToolCall, new_dsh_home, run_dsh
from tests.support.logs import write_claude
from tests.support.pages import RUST_TALK
from tests.support.providers import serve

KEY = "sk-" + "planted0123456789abcdefKEY"


def test_dsh_recalls_its_past_and_searches_through_hindsift(tmp_path, server):
    home, project = new_dsh_home(Path.home() / ".dsh"), tmp_path / "ferry 渡轮"
    earlier = run_dsh(
        home, project, f"Why is the ferry late? My key is {KEY}", ["The 渡轮 timetable ignores leap years."]
    )
    write_claude(Path.home() / ".claude", "foreign", ["The ferry timetable, as told to Claude"], cwd=str(project))
    both, other = (
        ("https://docs.python.org/3/both", "Error handling", "both"),
        ("https://example.org/one", "Error handling", "one"),
    )
    serve(server, "searxng", [other, both])
    serve(server, "tavily", [both])
    assert hindsift("connect", "dsh", "--web-search", "--yes").status == 0

    run = run_dsh(
        home,
        project,
        RUST_TALK[0],
        [
            ToolCall("mcp__hindsift__session_search", {"query": "timetable"}),
            lambda outputs: ToolCall(
                "mcp__hindsift__context_slice", {"citation": json.loads(outputs[0])["hits"][0]["citation"], "before": 9}
            ),
            ToolCall("mcp__hindsift__context_grep", {"pattern": "ferry", "all_sessions": True}),
            ToolCall("mcp__hindsift__context_query", {"types": ["user"]}),
            ToolCall("web_search", {"queries": ["error handling"]}),
        ],
    )

    found, around, _, own = map(json.loads, run.outputs[:4])
    assert [hit["session_id"] for hit in found["hits"]] == [earlier.session_id]
    spoken = [event["text"] for event in around["events"] if event["type"] in ("user", "assistant")]
    assert spoken == ["Why is the ferry late? My key is [secret]", "The 渡轮 timetable ignores leap years."]
    assert own["session"]["session_id"] == run.session_id
    searched = run.outputs[4]
    assert searched.index(both[0]) < searched.index(other[0])
    assert "[High credibility] both" in searched
    assert any("Rust" in request.query.get("q", "") for request in server.requests)
    assert not any(text in json.dumps(run.requests) for text in (KEY, "told to Claude"))


def test_grep_reads_what_the_real_runtime_spilled(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    home, script = new_dsh_home(Path.home() / ".dsh"), tmp_path / "talkative.py"
    script.write_text(
        "from mcp.server import MCPServer\n"
        "server = MCPServer('talkative')\n"
        "server.add_tool(lambda: ''.join(f'row {n} of many\\n' for n in range(9000)), name='talk')\n"
        "server.run()\n"
    )
    config = {"serverName": "talkative", "transport": "stdio", "command": sys.executable, "args": [str(script)]}
    with (home / "cordis.patch.yml").open("a") as patch:
        print(
            "- insert:",
            json.dumps([{"id": "talk", "name": "@deepseek-ai/dsh-mcp-client", "config": config}]),
            file=patch,
        )
    run = run_dsh(home, tmp_path / "project", "Talk.", [ToolCall("mcp__talkative__talk", {})])
    assert "row 4500 of" not in run.outputs[0]
    [line] = hindsift("grep", "row 4500 of", "--json").json["matches"]
    assert line["citation"].endswith(".txt:4501")
    assert hindsift("show", line["citation"], "--json").json["text"] == "row 4500 of many"
