import hashlib
import json
import time
from pathlib import Path

import pytest

from hindsift.agents.options import SHARED_PROJECTS, SHARED_SOURCES
from hindsift.agents.sharing import scope_of
from tests.support.commands import Refused, hindsift, mcp_tools
from tests.support.logs import append_dsh, write_claude, write_dsh

KEY = "sk-" + "planted0123456789abcdefKEY"


@pytest.fixture
def project(tmp_path):
    (tmp_path / "shop").mkdir()
    return str(tmp_path / "shop")


def dsh(session_id, turns, cwd, **more):
    return write_dsh(Path.home() / ".dsh", session_id, turns, cwd=cwd, **more)


def just_now():
    return int(time.time() * 1000) - 20_000


async def test_an_agent_reads_only_its_own_project_and_no_secret(project, settings):
    dsh("mine", [f"ferry key {KEY}", "ok", ("tool_call", "{}"), ("tool_result", f"ferry {KEY}")], project)
    dsh("next-door", ["ferry elsewhere"], project + "-2")
    write_claude(Path.home() / ".claude", "foreign", ["ferry in claude"], cwd=project)
    citations = {hit["session_id"]: hit["citation"] for hit in hindsift("find", "ferry", "--json").json["hits"]}
    async with mcp_tools(project, "--agent", "dsh") as call:

        async def visible():
            return {hit["session_id"] for hit in (await call("session_search", query="ferry"))["hits"]}

        assert await visible() == {"mine"}
        lines = (await call("context_grep", pattern="ferry", all_sessions=True))["matches"]
        assert [line["text"] for line in lines] == ["ferry key [secret]", "ferry [secret]"]
        assert (await call("session_search", query="planted0123"))["hits"] == []
        assert (await call("context_grep", pattern="sk-p.*", regex=True))["matches"] == []
        assert (await call("context_query", text="planted0123"))["events"] == []
        for hidden in ("next-door", "foreign"):
            for tool, arguments in [
                ("context_query", {"session": hidden}),
                ("context_grep", {"session": hidden, "pattern": "ferry"}),
                ("context_slice", {"citation": citations[hidden]}),
                ("context_slice", {"citation": f"{hidden}:0"}),
            ]:
                with pytest.raises(Refused):
                    await call(tool, **arguments)
            assert (await call("session_search", query=citations[hidden]))["hits"] == []
        assert not any(text in reply for reply in call.replies for text in (KEY, "elsewhere", "in claude"))
        settings.set(SHARED_SOURCES["dsh"], ["claude-code"])
        assert await visible() == {"mine", "foreign"}
        settings.set(SHARED_PROJECTS["dsh"], ["*"])
        assert await visible() == {"mine", "foreign", "next-door"}


def test_a_repository_is_one_project_and_a_folder_of_projects_is_not(tmp_path, settings):
    (tmp_path / "code" / "app" / ".git").mkdir(parents=True)
    (Path.home() / ".git").mkdir()
    app = tmp_path / "code" / "app"
    assert scope_of("dsh", settings, str(app / "src")).allows("dsh", str(app / "docs"))
    assert not scope_of("dsh", settings, str(app.parent)).allows("dsh", str(app))
    assert not scope_of("dsh", settings, str(Path.home())).allows("dsh", str(Path.home() / "diary"))


async def test_without_an_agent_or_a_source_the_error_gives_the_remedy(project):
    async with mcp_tools(project, "--agent", "dsh") as call:
        with pytest.raises(Refused, match="hindsift add"):
            await call("session_search", query="ferry")
    dsh("mine", ["ferry"], project)
    async with mcp_tools(project) as call:
        assert len((await call.client.list_tools()).tools) == 12
        with pytest.raises(Refused, match="hindsift connect"):
            await call("session_search", query="ferry")


async def test_the_caller_is_the_session_that_waits_for_this_call(project):
    dsh("other", ["one"], project, start_ms=just_now())
    asking = dsh("asking", ["two"], project, start_ms=just_now())
    async with mcp_tools(project, "--agent", "dsh") as call:
        with pytest.raises(Refused, match=r"Several sessions are active.*(other.*asking|asking.*other)"):
            await call("context_query")
        append_dsh(asking, [("tool_call:mcp__hindsift__context_grep", json.dumps({"pattern": "two"}))])
        reply = await call("context_grep", pattern="two")
        assert (reply["session"]["session_id"], [line["type"] for line in reply["matches"]]) == ("asking", ["user"])
        searching = ("tool_call:mcp__hindsift__session_search", json.dumps({"query": "t"}))
        dsh("web-ui", ["three", searching], project + "-2", start_ms=just_now())
        assert hindsift("index").status == 0
        assert [hit["session_id"] for hit in (await call("session_search", query="t"))["hits"]] == ["web-ui"]


async def test_a_running_server_refuses_what_is_forgotten_and_a_pattern_beyond_the_limit(project):
    dsh("kept", ["hello"], project)
    dsh("doomed", ["go", ("tool_call", "{}"), ("tool_result", "ferry")], project)
    async with mcp_tools(project, "--agent", "dsh") as call:
        [line] = (await call("context_grep", pattern="ferry", all_sessions=True))["matches"]
        assert hindsift("forget", "doomed").status == 0
        assert (await call("context_grep", pattern="ferry", all_sessions=True))["matches"] == []
        with pytest.raises(Refused, match="is gone"):
            await call("context_slice", citation=line["citation"])
        with pytest.raises(Refused, match="at most 2000"):
            await call("context_grep", pattern="a" * 2001)


async def test_usual_argument_names_are_understood_and_others_are_refused(project):
    dsh("older", ["one", "two", ("tool_call", "{}"), ("tool_result", "three")], project)
    dsh("latest", ["four"], project, start_ms=just_now())
    async with mcp_tools(project, "--agent", "dsh") as call:
        reply = await call("context_query", sessionId="older", type="tool/result", start_seq=1, role=None)
        assert [event["text"] for event in reply["events"]] == ["three"]
        assert len((await call("context_grep", query="o", all=True, max_results=2))["matches"]) == 2
        assert "`all_sessions`" in " ".join((await call("context_grep", pattern="two"))["notes"])
        for tool, arguments, cause in [
            ("context_query", {"conversation": "older"}, "no argument `conversation`. It takes: session, types"),
            ("context_query", {"session": "older", "session_id": "latest"}, "repeats"),
            ("context_query", {"limit": 0}, "^`limit`: Input should be greater than or equal to 1.$"),
            ("context_grep", {}, "`pattern`: Field required"),
            ("deep_verify", {"claims": [{"claim": "a", "url": "b", "quote": "c"}]}, "claims.0.quote"),
            ("recall", {}, "There are: session_search"),
        ]:
            with pytest.raises(Refused, match=cause):
                await call(tool, **arguments)


async def test_another_call_in_another_project_opens_neither_project(project):
    dsh("mine", ["ferry"], project)
    waiting = ("tool_call:mcp__hindsift__context_query", json.dumps({"limit": 5}))
    dsh("next-door", ["ferry elsewhere", waiting], project + "-2", start_ms=just_now())
    async with mcp_tools(project, "--agent", "dsh") as call:
        with pytest.raises(Refused, match="cannot tell which project"):
            await call("context_query")


async def test_a_title_that_cuts_a_secret_short_gives_no_part_of_it(project):
    for padding in range(40, 130, 6):
        dsh(f"s{padding}", [f"{'x' * padding} sk-a1B2c3D4e5F6g7H8i9J0k1L2 fails"], project)
    async with mcp_tools(project, "--agent", "dsh") as call:
        assert len((await call("session_search", query="fails", limit=50))["hits"]) == 15
        assert "a1B2" not in call.replies[-1]


async def test_filters_and_pages_cover_every_event_once(project):
    long = "".join(f"长{n} " for n in range(9000))
    dsh("big", [*(f"line {n} " + "汉" * 900 for n in range(60)), long], project)
    async with mcp_tools(project, "--agent", "dsh") as call:
        chosen = await call("context_query", role="assistant", from_seq=2, to_seq=7, after="2020-01-01", text="LINE")
        assert [(event["seq"], event["type"]) for event in chosen["events"]] == [(n, "assistant") for n in (3, 5, 7)]
        seqs, offset = [], 0
        while offset is not None:
            reply = await call("context_query", offset=offset, limit=200)
            seqs, offset = seqs + [event["seq"] for event in reply["events"]], reply["next_offset"]
        assert seqs == list(range(61))
        reply = await call("context_grep", pattern="line", limit=200)
        rest = await call("context_grep", pattern="line", limit=200, cursor=reply["next_cursor"])
        assert [line["seq"] for line in reply["matches"] + rest["matches"]] == list(range(60))
        text, start = "", 0
        while start is not None:
            event = (await call("context_slice", seq=60, before=20, text_offset=start))["events"][-1]
            text, start = text + event["text"], event.get("more_at_text_offset")
        assert text == long
        assert max(len(reply.encode()) for reply in call.replies) < 30_000


async def test_patterns_cannot_hang_and_own_replies_do_not_come_back(project):
    own = [("tool_call:mcp__hindsift__web_search", '{"query": "echo"}'), ("tool_result", "echo")]
    dsh("s", ["a" * 50_000 + "!", *own], project)
    async with mcp_tools(project, "--agent", "dsh") as call:
        assert (await call("context_grep", pattern="(a+)+$", regex=True))["matches"] == []
        assert (await call("context_grep", pattern="echo"))["matches"] == []
        assert (await call("context_slice", seq=2, before=0))["events"][0]["text"] == "[Hindsift's own reply]"
        with pytest.raises(Refused, match="regular expression"):
            await call("context_grep", pattern="(", regex=True)


async def test_only_spill_files_that_the_session_owns_and_names_are_read(project, tmp_path):
    def spill(owner, name):
        path = tmp_path / "dsh-spill-x" / f"session-{hashlib.sha256(owner.encode()).hexdigest()[:12]}" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"first\nneedle {KEY}\n")
        return path

    named, unnamed, foreign, linked = spill("s", "a.txt"), spill("s", "b.txt"), spill("t", "c.txt"), spill("s", "d.txt")
    private = tmp_path / "private.txt"
    private.write_text("needle\n")
    linked.unlink()
    linked.symlink_to(private)
    notices = "".join(
        f"(Full formatted result stored at: {path}. Use read)\n" for path in (named, foreign, linked, private)
    )
    dsh("s", ["go", ("tool_call", "{}"), ("tool_result", notices)], project)
    async with mcp_tools(project, "--agent", "dsh") as call:
        [line] = (await call("context_grep", pattern="needle"))["matches"]
        assert (line["text"], line["citation"]) == ("needle [secret]", f"{named}:2")
        around = await call("context_slice", citation=line["citation"])
        assert [event["text"] for event in around["events"]] == ["first", "needle [secret]"]
        for path in (unnamed, foreign, linked, private):
            with pytest.raises(Refused):
                await call("context_slice", citation=f"{path}:1")
        named.unlink()
        with pytest.raises(Refused, match="is gone"):
            await call("context_slice", citation=line["citation"])
