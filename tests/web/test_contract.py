"""What every provider does, on every route."""

import asyncio
from dataclasses import dataclass

import psutil
import pytest

from hindsift.web import PROVIDERS, Web, options
from hindsift.web.providers import zai
from tests.support.loopback import Reply
from tests.support.providers import ROUTES, query_of, route, serve, tool_text, unpaced
from tests.web.waiting import until

KEY = "sk-contract-0123456789abcdef"
PAGES = [
    ("https://a.example/tides?x=1&y=%2F", "Tides & the moon", "Why <two> tides a day?"),
    ("https://b.example/wiki/Tide_(sea)", 'Bob\'s 潮汐 "tides"', "月球的引力"),
]
KEYLESS_ROUTES = {"exa_mcp", "tavily_keyless"}
ERRORS_IN_200 = {
    "searxng": {"results": [], "unresponsive_engines": [["alpha", "timeout"]]},
    "duckduckgo": '<form id="challenge-form"></form>',
    "bing": '<div class="captcha"></div>',
    "exa_mcp": tool_text("Search error (500): upstream", isError=True),
    "parallel": tool_text('{"error": "upstream"}'),
    "stackexchange": {"error_id": 500, "error_message": "upstream"},
    "zai_messages": {
        "content": [{"type": "tool_result", "content": "[{'text': 'MCP error -400: no', 'type': 'text'}]"}]
    },
    "arxiv": '<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Error</title></entry></feed>',
}


@dataclass
class Subject:
    route: str
    name: str
    web: Web

    async def search(self, query="tides", **more):
        return await self.web.search(query, providers=[self.name], **more)

    async def outcome(self):
        [outcome] = (await self.search()).outcomes
        return outcome


@pytest.fixture(params=[*ROUTES, "tavily_keyless"])
def subject(request, web, settings, monkeypatch):
    name = request.param.partition("_")[0]
    unpaced(settings, name)
    settings.set(zai.ROUTE, "messages" if request.param == "zai_messages" else "plain")
    settings.set(zai.RETRIES, 1)
    if PROVIDERS[name].variables and request.param not in KEYLESS_ROUTES:
        monkeypatch.setenv(PROVIDERS[name].variables[0], KEY)
    return Subject(request.param.removesuffix("_keyless"), name, web)


def test_every_provider_with_an_address_is_under_contract():
    assert {name for name, provider in PROVIDERS.items() if provider.base_url} <= set(ROUTES)


async def test_results(subject, server):
    asked = serve(server, subject.route, PAGES)
    found = await subject.search()
    assert [(outcome.name, outcome.outcome, outcome.count) for outcome in found.outcomes] == [
        (subject.name, "results", 2)
    ]
    assert [(result.title, result.snippet) for result in found.results] == [page[1:] for page in PAGES]
    assert subject.name == "wikipedia" or [result.url for result in found.results] == [page[0] for page in PAGES]
    assert [query_of(request) for request in asked] == ["tides"]
    assert KEY not in str(asked[0].query) + asked[0].body.decode()


async def test_empty(subject, server):
    serve(server, subject.route, [])
    assert (await subject.outcome()).outcome == "empty"


async def test_bad_key(subject, server, home):
    def refuse(request):
        return Reply({"error": {"message": f"Refused {request.headers.values()[::-1]}"}}, 401)

    asked = route(server, subject.route, refuse)
    outcome = await subject.outcome()
    assert outcome.outcome == "error" and "401" in outcome.detail
    assert len(asked) == 1
    assert KEY not in outcome.detail + str(await subject.web.requests())
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


async def test_throttled_once(subject, server):
    replies = iter([Reply({}, 429, {"Retry-After": "0"}), Reply(ROUTES[subject.route][1](PAGES))])
    route(server, subject.route, lambda _: next(replies))
    assert (await subject.outcome()).outcome == "results"


async def test_throttled_for_long(subject, server):
    asked = route(server, subject.route, lambda _: Reply({}, 429, {"Retry-After": "120"}))
    outcome = await subject.outcome()
    assert outcome.outcome == "blocked" and "120 s" in outcome.detail
    assert (await subject.outcome()).outcome == "blocked"
    assert len(asked) == 1


async def test_error_inside_a_200(subject, server):
    route(server, subject.route, lambda _: ERRORS_IN_200.get(subject.route, {"error": {"message": "upstream"}}))
    outcome = await subject.outcome()
    assert not outcome.ok and outcome.detail


@pytest.mark.parametrize("body", [b"", b'{"results": [{"url', "<html><p>Sign in to the Wi-Fi</html>", {"other": 1}])
async def test_malformed(subject, server, settings, body):
    settings.set(zai.RETRIES, 0)
    route(server, subject.route, lambda _: body)
    assert (await subject.outcome()).outcome == "error"


async def test_slow(subject, server, settings):
    settings.set(options.PROVIDER_SECONDS, 0.2)
    settings.set(zai.SECONDS, 0.2)
    settings.set(zai.RETRIES, 0)
    serve(server, subject.route, PAGES, delay=60)
    outcome = await subject.outcome()
    assert not outcome.ok and "0.2 s" in outcome.detail


async def test_cancelled(subject, server):
    def connections():
        return [c for c in psutil.Process().net_connections() if c.raddr and c.raddr.port == server.server_port]

    asked = serve(server, subject.route, PAGES, delay=60)
    server.routes |= {f"/github/search/{kind}": Reply(delay=60) for kind in ("issues", "code")}
    search = asyncio.create_task(subject.search())
    await until(lambda: asked)
    assert connections()
    search.cancel()
    with pytest.raises(asyncio.CancelledError):
        await search
    await until(lambda: not connections())
    assert {entry.outcome for entry in await subject.web.requests()} == {"cancelled"}


async def test_a_key_never_follows_a_redirect(subject, server):
    elsewhere = server.url.replace("127.0.0.1", "localhost") + "/elsewhere"
    route(server, subject.route, lambda _: Reply(status=307, headers={"Location": elsewhere}))
    assert (await subject.outcome()).outcome == "error"
    assert "/elsewhere" not in [request.path for request in server.requests]


async def test_the_key_test(subject, server):
    serve(server, subject.route)
    assert (await subject.web.test_key(subject.name)).ok
    server.routes = dict.fromkeys(server.routes, Reply({"error": "no"}, 401))
    assert not (await subject.web.test_key(subject.name)).ok
