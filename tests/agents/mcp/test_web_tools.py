import asyncio
import socket
import time
from pathlib import Path

import httpx
import pytest

from hindsift import Library
from hindsift.agents.connect.launch import TOKEN_VARIABLE
from hindsift.agents.options import CONTEXT_WORDS
from hindsift.research import extract
from hindsift.research.options import BADGES, BRIEF_PAGES
from hindsift.settings.store import Settings
from hindsift.web import PROVIDERS, Web
from hindsift.web.options import ALLOWED_HOSTS, RESULTS
from tests.support.commands import Refused, hindsift, mcp_tools
from tests.support.logs import write_dsh
from tests.support.pages import POOLS, RUST_TALK
from tests.support.providers import pages_about, serve

KEY = "sk-" + "planted0123456789abcdefKEY"


def queries(server):
    return [request.query["q"] for request in server.requests if request.path.startswith("/searxng")]


async def test_search_brief_and_verify(tmp_path, server, settings):
    page = f"{server.url}/pools"
    server.routes["/pools"] = POOLS
    serve(server, "searxng", [("https://docs.python.org/3/pools", "Pools", "About pools"), (page, "Limits", "pools")])
    async with mcp_tools(tmp_path, "--agent", "dsh") as call:
        found = await call("web_search", query="pools")
        assert {result["url"]: result["credibility"] for result in found["results"]}[
            "https://docs.python.org/3/pools"
        ] == "high"
        assert (await call("deep_search", queries=["pools", "limits"]))["queries"] == ["pools", "limits"]
        claim = {"claim": "A pool holds at most 100 connections by default.", "url": page}
        assert (await call("deep_verify", claims=[claim]))["verdicts"][0]["status"] == "unreachable"
        assert "/pools" not in [request.path for request in server.requests]
        settings.set(ALLOWED_HOSTS, ["127.0.0.1"])
        assert (await call("deep_verify", claims=[claim]))["verdicts"][0]["status"] == "supported"
        assert (await call("deep_verify", **claim))["verdicts"][0]["status"] == "supported"
        brief = await call("web_summarize", url=page)
        assert brief["points"]
        assert all(quote["text"] in extract(POOLS, page).text for quote in brief["points"])
    with Library.open() as library:
        assert library.sessions() == []


async def test_the_tools_follow_the_settings(tmp_path, server, settings):
    settings.set(RESULTS, 2)
    settings.set(BRIEF_PAGES, 1)
    settings.set(BADGES, False)
    settings.set(ALLOWED_HOSTS, ["127.0.0.1"])
    for number in range(4):
        server.routes[f"/pools{number}"] = POOLS
    serve(server, "searxng", [(f"{server.url}/pools{number}", "Pools", "pools") for number in range(4)])
    async with mcp_tools(tmp_path) as call:
        results = (await call("web_search", query="pools", sites=["null"], count="null", language="null"))["results"]
        assert len(results) == 2 and "credibility" not in results[0]
        assert (await call("web_search", query="null"))["query"] == "null"
        brief = await call("web_summarize", query="pool connections")
        assert len(brief["sources"]) == 1 and brief["sources"][0]["url"] in brief["markdown"]
        deep = await call("deep_search", queries="pools", channels="searxng", excerpts=1)
        assert ["excerpt" in result for result in deep["results"]] == [True, False, False, False]
        assert [provider["name"] for provider in deep["providers"]] == ["searxng"]
        asked = len(queries(server))
        await call("deep_search", queries="pools", providers=["searxng"], fresh=True)
        assert len(queries(server)) == asked + 1
        with pytest.raises(Refused, match="not among the user's providers"):
            await call("deep_search", queries="pools", providers=["brave"])


async def test_a_markdown_brief_holds_no_token(tmp_path, server, settings):
    body = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    settings.set(ALLOWED_HOSTS, ["127.0.0.1"])
    server.routes["/pools"] = POOLS.replace("100", f"ghp_{body}")
    async with mcp_tools(tmp_path) as call:
        brief = await call("web_summarize", url=f"{server.url}/pools", query="how many connections does a pool hold")
    assert "[secret]" in brief["markdown"] and body not in str(brief)


async def test_the_request_log_names_the_calling_session(tmp_path, server):
    serve(server, "searxng", pages_about("pools"))
    turns = ["Look it up", ("tool_call:mcp__hindsift__web_search", '{"query": "pools"}')]
    write_dsh(Path.home() / ".dsh", "asking", turns, cwd=str(tmp_path), start_ms=int(time.time() * 1000))
    assert hindsift("index").status == 0
    async with mcp_tools(tmp_path, "--agent", "dsh") as call:
        await call("session_search", query="look")
        await call("web_search", query="pools")
    async with Web(Settings()) as web:
        assert [request.session for request in await web.requests()] == ["dsh:asking"]


async def test_no_key_travels_in_a_query_or_a_result(tmp_path, server, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "token-of-the-user")
    Settings().set(PROVIDERS["github"].enabled, True)
    serve(server, "searxng", [("https://example.org/a", f"Leaked {KEY}", f"It was {KEY}")])
    async with mcp_tools(tmp_path, "--agent", "dsh") as call:
        assert (await call("deep_search", query=f"invalid key {KEY}"))["query"] == "invalid key"
        with pytest.raises(Refused, match="not sent"):
            await call("web_search", query=KEY)
    assert any(request.path.startswith("/github") for request in server.requests)
    sent = [f"{request.query} {request.headers} {request.body}" for request in server.requests]
    assert not any(secret in text for text in sent + call.replies for secret in (KEY, "token-of-the-user"))


@pytest.mark.parametrize(("arguments", "visible"), [((), []), (("--agent", "dsh"), ["mine"])])
async def test_results_are_tied_only_to_sessions_that_the_agent_may_read(tmp_path, server, arguments, visible):
    serve(server, "searxng", [("https://example.org/pools", "Pools", "limits")])
    for session_id, cwd in (("mine", str(tmp_path)), ("next-door", "/elsewhere")):
        write_dsh(Path.home() / ".dsh", session_id, ["pool limits are in https://example.org/pools"], cwd=cwd)
    assert hindsift("index").status == 0
    async with mcp_tools(tmp_path, *arguments) as call:
        reply = await call("web_search", query="pool limits")
    assert [hit["session_id"] for hit in reply["discussed"]] == visible
    assert len(reply["results"][0]["cited_in"]) == len(visible)


async def test_a_search_that_no_provider_answers_is_an_error_with_the_causes(tmp_path, server):
    async with mcp_tools(tmp_path) as call:
        with pytest.raises(Refused, match=r"No search provider answered.*SearXNG"):
            await call("web_search", query="pools")


async def test_context_words_need_the_users_consent_and_a_readable_session(tmp_path, server, settings):
    serve(server, "searxng", [("https://example.org/a", "A", "a")])
    write_dsh(Path.home() / ".dsh", "rust", RUST_TALK, cwd=str(tmp_path), start_ms=int(time.time() * 1000))
    write_dsh(Path.home() / ".dsh", "hidden", RUST_TALK, cwd="/elsewhere")
    async with mcp_tools(tmp_path, "--agent", "dsh") as call:
        await call("web_search", query="error handling", session="rust")
        assert queries(server) == ["error handling"]
        settings.set(CONTEXT_WORDS["dsh"], True)
        with pytest.raises(Refused):
            await call("web_search", query="error handling", session="hidden")
        reply = await call("web_search", query="error handling", session="rust")
        assert "Rust" in reply["query"]
        assert queries(server) == ["error handling", reply["query"]]


async def test_the_search_route_wants_its_token_and_outlives_its_first_server(tmp_path, server):
    serve(server, "searxng", [(f"https://docs.python.org/3/?{KEY}", f"Docs {KEY}", f"The manual {KEY}")])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments, env = ("--agent", "dsh", "--search-port", str(port)), {TOKEN_VARIABLE: "local"}

    async def ask(token, body):
        async with httpx.AsyncClient() as client, asyncio.timeout(20):
            while True:
                try:
                    headers = {"Authorization": f"Bearer {token}"}
                    return await client.post(
                        f"http://127.0.0.1:{port}/tools/search", json=body, headers=headers, timeout=20
                    )
                except httpx.ConnectError:
                    await asyncio.sleep(0.05)

    started, leave = asyncio.Event(), asyncio.Event()

    async def first():
        async with mcp_tools(tmp_path, *arguments, env=env):
            started.set()
            await leave.wait()

    holder = asyncio.create_task(first())
    await asyncio.wait_for(started.wait(), 60)
    async with mcp_tools(tmp_path, *arguments, env=env):
        assert (await ask("guess", {"query": "manual"})).status_code == 401
        assert (await ask("local", {"query": 3})).status_code == 400
        assert server.requests == []
        leave.set()
        await holder
        [result] = (await ask("local", {"query": "manual", "count": 8})).json()["results"]
    assert result == {
        "url": "https://docs.python.org/3/?[secret]",
        "title": "Docs [secret]",
        "snippet": "[High credibility] The manual [secret]",
        "date": None,
    }
