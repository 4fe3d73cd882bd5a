import asyncio

import pytest

from hindsift.errors import InputError, LimitError
from hindsift.web import PROVIDERS, Web, WebFilters, options
from tests.support.loopback import Reply
from tests.support.providers import MOCK_QUERIES, challenge, pages_about, query_of, route, serve
from tests.support.searx import searx  # noqa: F401
from tests.web.waiting import until


def outcomes(found):
    return [(outcome.name, outcome.outcome) for outcome in found.outcomes]


def use(settings, *names):
    settings.set(options.ORDER, list(names))
    for name, provider in PROVIDERS.items():
        settings.set(provider.enabled, name in names)


async def test_quick_falls_back_down_the_order_and_reports_each(web, server, settings):
    settings.set(options.HEDGE, 60.0)
    use(settings, "duckduckgo", "searxng", "tavily", "bing", "arxiv")
    challenge(server, "duckduckgo")
    serve(server, "tavily", [])
    serve(server, "bing", pages_about("tides", 12))
    unasked = serve(server, "arxiv")
    found = await web.search("tides")
    assert outcomes(found) == [
        ("duckduckgo", "blocked"),
        ("searxng", "error"),
        ("tavily", "empty"),
        ("bing", "results"),
    ]
    assert [result.url for result in found.results] == [url for url, _, _ in pages_about("tides", 10)]
    assert not unasked and not found.failed


async def test_quick_starts_a_free_provider_early_but_never_a_paid_one(web, server, settings, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "brave-key")
    await web.save_key("tavily", "tavily-key")
    use(settings, "searxng", "brave", "tavily", "duckduckgo")
    settings.set(options.HEDGE, 0.01)
    serve(server, "searxng", delay=60)
    paid = serve(server, "brave"), serve(server, "tavily")
    serve(server, "duckduckgo", delay=0.2)
    assert outcomes(await web.search("tides")) == [("searxng", "error"), ("duckduckgo", "results")]
    assert paid == ([], [])


async def test_a_paid_provider_is_asked_once_those_before_it_have_failed(web, server, settings, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "brave-key")
    use(settings, "searxng", "brave")
    settings.set(options.HEDGE, 0.0)
    serve(server, "searxng", [], delay=0.2)
    serve(server, "brave")
    assert outcomes(await web.search("tides")) == [("searxng", "empty"), ("brave", "results")]


@pytest.mark.parametrize("deep", [False, True])
async def test_keys_in_the_environment_spend_no_money(web, server, settings, monkeypatch, deep):
    settings.set(PROVIDERS["exa"].enabled, True)
    for provider in PROVIDERS.values():
        for variable in provider.variables:
            monkeypatch.setenv(variable, "found-key")
    assert (await web.search("tides", deep=deep)).failed
    asked = {request.path.split("/")[1] for request in server.requests}
    assert asked == {"searxng", "tavily", "duckduckgo", "bing", "exa_mcp"}
    assert not any("found-key" in str(request.headers) for request in server.requests)


async def test_the_user_can_choose_the_key_in_the_environment(web, server, settings, monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", "found-key")
    asked = serve(server, "tavily")
    await web.search("one")
    await web.search("two", providers=["Tavily"])
    settings.set(PROVIDERS["tavily"].uses_environment_key, True)
    await web.search("three")
    assert [request.headers["Authorization"] for request in asked] == [None, "Bearer found-key", "Bearer found-key"]
    assert [request.headers["X-Tavily-Access-Mode"] for request in asked] == ["keyless", None, None]


async def test_a_key_goes_to_its_own_provider_alone(web, server, monkeypatch):
    keyed = [name for name, provider in PROVIDERS.items() if provider.variables]
    for name in keyed:
        monkeypatch.setenv(PROVIDERS[name].variables[0], f"key-of-{name}")
    await web.search("tides", deep=True, providers=[*keyed, "bing", "searxng"])
    carried = {
        (r.path.split("/")[1], name) for r in server.requests for name in keyed if f"key-of-{name}" in str(r.headers)
    }
    assert carried == {(name, name) for name in keyed}


async def test_a_missing_key_is_said_at_once(web, server):
    [outcome] = (await web.search("tides", providers=["brave"])).outcomes
    assert outcome.outcome == "error" and "BRAVE_API_KEY" in outcome.detail
    assert not server.requests


async def test_searxng_is_used_once_it_has_an_address(web, server, settings, monkeypatch):
    serve(server, "searxng")
    settings.reset(PROVIDERS["searxng"].base_url)
    assert "searxng" not in dict(outcomes(await web.search("tides")))
    assert "base_url" in (await web.search("tides", providers=["searxng"])).outcomes[0].detail
    monkeypatch.setenv("SEARXNG_URL", f"{server.url}/searxng/")
    assert outcomes(await web.search("tides")) == [("searxng", "results")]
    monkeypatch.delenv("SEARXNG_URL")
    settings.set(PROVIDERS["searxng"].base_url, f" {server.url.removeprefix('http://')}/searxng/search?q=copied ")
    assert outcomes(await web.search("tides")) == [("searxng", "results")]


async def test_deep_streams_and_keeps_what_arrived_in_time(web, server, settings):
    settings.set(options.SEARCH_SECONDS, 3.0)
    serve(server, "searxng", lambda query: pages_about(query, 9))
    serve(server, "tavily", lambda query: pages_about(query, 2)[1:])
    serve(server, "duckduckgo", delay=60)
    updates = []
    found = await web.search(
        MOCK_QUERIES, deep=True, providers=["searxng", "tavily", "duckduckgo"], on_update=updates.append
    )
    assert [(o.outcome, o.count) for o in found.outcomes] == [("results", 64), ("results", 8), ("error", 0)]
    assert len(found.results) == 20
    assert [result.providers for result in found.results[:9]] == [("searxng", "tavily")] * 8 + [("searxng",)]
    assert (updates[0].results, updates[0].waiting) == ([], ("searxng", "tavily", "duckduckgo"))
    assert (updates[-2].results, updates[-2].waiting, updates[-2].done) == (found.results, ("duckduckgo",), False)
    assert updates[-1] == found


async def test_a_provider_that_fails_some_queries_says_so(web, server):
    route(server, "tavily", lambda request: {"results": []} if query_of(request) == "one" else Reply(status=500))
    assert outcomes(await web.search(["one", "two"], deep=True, providers=["tavily"])) == [("tavily", "error")]


async def test_results_outside_the_chosen_sites_are_dropped(web, server):
    serve(server, "tavily", [(f"https://{host}/", "Tides", "") for host in ("docs.a.example", "nota.example")])
    unasked = serve(server, "wikipedia")
    filters = WebFilters(sites=("https://www.A.example/path",))
    found = await web.search("tides", deep=True, providers=["tavily", "wikipedia"], filters=filters)
    assert [result.url for result in found.results] == ["https://docs.a.example/"]
    assert not unasked


async def test_closing_ends_a_search(web, server):
    asked = serve(server, "searxng", delay=60)
    search = asyncio.create_task(web.search("tides"))
    await until(lambda: asked)
    await web.aclose()
    with pytest.raises(asyncio.CancelledError):
        await search


@pytest.mark.parametrize("steps", range(0, 16, 2))
async def test_closing_waits_for_a_search_that_was_just_cancelled(web, server, settings, steps):
    asked = serve(server, "searxng", delay=60)
    search = asyncio.create_task(web.search("tides"))
    await until(lambda: asked)
    search.cancel()
    for _ in range(steps):
        await asyncio.sleep(0)
    await web.aclose()
    async with Web(settings) as reopened:
        assert [entry.outcome for entry in await reopened.requests()] == ["cancelled"]


async def test_a_query_as_pasted_is_sent_clean(web, server):
    asked = serve(server, "searxng")
    await web.search(["\ufeff tide\r\ntables\u3000\ud800", "tide tables", ""])
    assert [query_of(request) for request in asked] == ["tide tables"]


async def test_bad_input_is_refused_with_its_cause(web, settings):
    with pytest.raises(InputError, match="Type something"):
        await web.search(" ")
    with pytest.raises(LimitError, match="8 queries"):
        await web.search([*MOCK_QUERIES, "ninth"])
    with pytest.raises(LimitError, match="100000 characters"):
        await web.search("a" * 100_001)
    with pytest.raises(InputError, match="no provider “gogle”"):
        await web.search("tides", providers=["gogle"])
    for filters in ({"time_range": "hour"}, {"language": "en/../"}, {"sites": ("a b",)}):
        with pytest.raises(InputError):
            WebFilters(**filters)
    use(settings)
    with pytest.raises(InputError, match="switched off"):
        await web.search("tides")


async def test_a_real_searx_server(web, request):
    engine = request.getfixturevalue("searx")

    async def search(query):
        return await web.search(query, providers=["searxng"])

    found = await search("潮汐 & tides")
    assert [(result.url, result.title, result.snippet) for result in found.results] == pages_about("潮汐 & tides")
    assert outcomes(await search("!!w tides")) == [("searxng", "results")]
    engine.pages = []
    assert outcomes(await search("nothing")) == [("searxng", "empty")]
    engine.pages = Reply(status=429)
    [outcome] = (await search("down")).outcomes
    assert outcome.outcome == "error" and "alpha" in outcome.detail
