import asyncio
import html

import pytest
from markdown_it import MarkdownIt

from hindsift import Library
from hindsift.errors import LimitError
from hindsift.research import page_cache
from hindsift.research.options import EXCERPTS, PRIVATE, REWRITE
from hindsift.research.service import CitedClaim, Research
from hindsift.research.trail_entries import page_blocks
from hindsift.web.errors import FetchError
from hindsift.web.options import ALLOWED_HOSTS
from tests.support.logs import write_dsh
from tests.support.loopback import Reply
from tests.support.pages import POOLS, RUST_TALK
from tests.support.providers import serve

TRUE = "A pool holds at most 100 connections by default."


@pytest.fixture
def library(home):
    with Library.open(home) as opened:
        yield opened


@pytest.fixture
async def research(server, settings, library):
    settings.set(ALLOWED_HOSTS, ["127.0.0.1"])
    server.routes["/pools"] = POOLS
    serve(server, "searxng", [(f"{server.url}/pools", "Connection pools", "About pool limits")])
    async with Research(settings, library) as opened:
        yield opened


def sent(server):
    return [request.query["q"] for request in server.requests if request.path.startswith("/searxng")]


def add_session(library, folder, session_id, turns):
    write_dsh(folder, session_id, turns)
    library.add_source(folder)
    library.sync()


async def test_what_is_sent_is_what_the_user_kept(research, library, server, settings, tmp_path):
    add_session(library, tmp_path, "rust", [*RUST_TALK, "Now, about Go and goroutines"])
    history = research.context("rust", until=1)
    assert [turn.text for turn in history] == RUST_TALK
    assert research.suggest("error handling", history).added == ["Rust"]
    await research.search("error handling", history=history, added=[])
    assert sent(server) == ["error handling"]
    findings = await research.search("error handling", history=history, deep=True, fresh=True)
    assert (
        set(sent(server)[1:])
        == set(findings.queries)
        == {"error handling", research.suggest("error handling", history).query}
    )
    settings.set(REWRITE, False)
    assert (await research.search("error handling", history=history)).queries == ("error handling",)


async def test_results_are_tied_to_sessions_but_not_to_trails(research, library, server, settings, tmp_path):
    add_session(library, tmp_path, "cites", ["What about pool limits?", f"See {server.url}/pools#limits."])
    add_session(library, tmp_path, "apart", ["The carpool has its limits"])
    await research.search("pool limits")
    settings.set(EXCERPTS, 1)
    findings = await research.search("the pool limits", deep=True)
    assert [use.session.session_id for use in findings.results[0].cited_in] == ["cites"]
    assert [hit.session_id for hit in findings.discussed] == ["cites"]
    assert "saves a handshake" in findings.results[0].excerpt
    assert (await research.search("pool limits", origin="cites")).discussed == []
    assert (await research.search("what is the pool")).discussed == []


async def test_each_page_is_fetched_once_and_a_saved_check_shows_what_changed(research, server):
    page, told = f"{server.url}/pools", {}
    claims = [
        CitedClaim(TRUE, (page + "#a",)),
        CitedClaim(TRUE.replace("100", "10"), (page,)),
        CitedClaim(TRUE, (page + "x",)),
    ]
    checks = await research.check(claims, told.__setitem__)
    assert [check.status for check in checks] == ["supported", "contradicted", "unreachable"]
    assert told == dict(enumerate(checks))
    assert checks[0].passage in (await research.read(page)).article.text
    assert [request.path for request in server.requests].count("/pools") == 1
    server.routes["/pools"] = POOLS.replace("100", "10")
    changes = await research.check_again(research.trail.session)
    assert [(change.after.status, change.changed) for change in changes] == [
        ("contradicted", True),
        ("supported", True),
        ("unreachable", False),
    ]
    with pytest.raises(LimitError, match="limit is 10"):
        await research.check(claims * 4)


async def test_a_page_read_once_is_found_and_opened_offline(research, library, server, settings):
    page = f"{server.url}/pools"
    reading = await research.read(page)
    await research.read(page)
    library.clear_index()
    [hit] = library.find('"Limits(max_connections=100)"')
    assert (hit.source, hit.matches) == ("hindsift", 1)
    server.routes["/pools"] = Reply("gone", 500)
    async with Research(settings, library) as later:
        offline = await later.read(page)
        assert (offline.offline, offline.article) == (True, reading.article)
        library.forget(hit)
        with pytest.raises(FetchError):
            await later.read(page)
    await research.search("pools")
    assert [session.title for session in library.sessions()] == ["pools"]


async def test_any_phrase_of_a_page_is_found_and_its_export_stays_text(research, library, server):
    phrase = r"def __init__(self, *args) -> Vec<T> in C:\temp, see ![x](https://example.org/x.png)"
    server.routes["/pools"] = POOLS.replace("saves a handshake", f"saves a handshake {html.escape(phrase)}")
    article = (await research.read(f"{server.url}/pools")).article
    [hit] = library.find(f'"{phrase}"')
    assert library.find("")[0].snippet.startswith(article.title)
    [entry] = library.transcript(hit)
    title, *blocks, _ = (entry.text[block.start : block.end] for block in page_blocks(entry.text, entry.detail))
    assert (title, blocks) == (article.title, [article.text[block.start : block.end] for block in article.blocks])
    assert html.escape(phrase) in MarkdownIt().render(library.export(hit).text)


async def test_forgetting_a_session_names_the_trails_made_from_it(research, library, server, tmp_path):
    for session_id in ("searched", "checked"):
        add_session(library, tmp_path, session_id, ["Hello"])
    await research.search("pools", origin="searched")
    research.trail.session = None
    await research.check([CitedClaim(TRUE, (f"{server.url}/pools",))], origin="checked")
    named = [[trail.title for trail in library.forget(one).still_in] for one in ("searched", "checked")]
    assert named == [["pools"], [TRUE]]


async def test_forgetting_a_trail_erases_its_requests_and_cached_results(research, library, server, home):
    await research.search("pools")
    research.trail.session = None
    serve(server, "searxng", [("https://example.org/", "Marsupials", "Found on Rottnest")])
    await research.search("quokka husbandry")
    assert len(await research.web.requests()) == 2
    library.forget(research.trail.session)
    assert [request.query for request in await research.web.requests()] == ["pools"]
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(text in content for content in files for text in (b"quokka", b"Rottnest"))


async def test_forgetting_a_session_erases_the_requests_of_its_agent(research, library, tmp_path):
    await research.web.search("quokka")
    [request] = await research.web.requests()
    turns = [("tool_call:mcp__hindsift__web_search", '{"query": "quokka"}'), ("tool_result", "{}"), ("user", "Thanks")]
    write_dsh(tmp_path, "asked", turns, start_ms=int(request.time.timestamp() * 1000) - 500)
    add_session(library, tmp_path, "silent", ["Hello"])
    library.forget("silent")
    assert await research.web.requests() == [request]
    library.forget("asked")
    assert await research.web.requests() == []


async def test_routes_of_a_single_page_site_are_different_pages(research, server):
    await research.read(f"{server.url}/pools#/other", html=POOLS.replace("100", "999"))
    assert "999" not in (await research.read(f"{server.url}/pools#/limits")).article.text


async def test_a_route_read_in_a_browser_is_checked_however_long_ago_that_was(research, server, monkeypatch):
    route = f"{server.url}/app#/limits"
    await research.read(route, html=POOLS)
    monkeypatch.setattr(page_cache, "_FRESH_MS", 0)
    checks = await research.check([CitedClaim(TRUE, (route,)), CitedClaim(TRUE, (f"{server.url}/app#/other",))])
    assert [check.status for check in checks] == ["supported", "unreachable"]


async def test_each_page_is_one_hit_under_its_own_title(research, library, server, settings):
    await research.search("quokka")
    title = (await research.read(f"{server.url}/pools")).article.title
    async with Research(settings, library) as later:
        await later.brief([f"{server.url}/pools#limits"], "quokka")
    server.routes["/pools"] = POOLS.replace("100", "10")
    await research.read(f"{server.url}/pools", fresh=True)
    [page] = [session for session in library.sessions() if session.title == title]
    assert [message.tool for message in library.transcript(page)] == ["page", "page"]
    assert title in [hit.title for hit in library.find("handshake")]


async def test_private_mode_leaves_nothing(research, library, server, settings, home):
    settings.set(PRIVATE, True)
    findings = await research.search("quokka husbandry")
    await research.brief(research.top_urls(findings), "quokka husbandry")
    await research.check([CitedClaim(TRUE, (f"{server.url}/pools",))])
    assert not (await research.read(f"{server.url}/pools")).saved
    assert library.sessions() == []
    files = [path.read_bytes() for path in home.rglob("*") if path.is_file()]
    assert not any(text in content for content in files for text in (b"quokka", b"About pool"))


async def test_a_time_limit_keeps_what_arrived(research, server):
    serve(server, "tavily", [], delay=60)
    findings = await research.search("pools", deep=True, seconds=3)
    assert (len(findings.results), findings.waiting) == (1, ("tavily",))


async def test_a_cancelled_search_reports_nothing_more(research):
    await research.search("pools")
    late = []

    def report(findings):
        if searching.cancelling():
            late.append(findings)

    for turns in range(20):  # cached results take a few turns of the loop, and the cancel meets each of them
        searching = asyncio.ensure_future(research.search("pools", on_update=report))
        for _ in range(turns):
            await asyncio.sleep(0)
        searching.cancel()
        await asyncio.wait([searching])
    assert not late
