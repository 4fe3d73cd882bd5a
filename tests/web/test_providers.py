"""Each service's own syntax and quirks."""

import json
from urllib.parse import unquote_plus

import pytest

from hindsift.web import PROVIDERS, WebFilters
from hindsift.web.options import RETRIES
from hindsift.web.providers import github, zai
from tests.support.loopback import Reply
from tests.support.providers import ROUTES, query_of, route, serve

FILTERS = WebFilters("week", ("pages.example",), "zh-CN")
SINCE = FILTERS.since


@pytest.fixture(autouse=True)
def keys(home, monkeypatch):
    for provider in PROVIDERS.values():
        for variable in provider.variables:
            monkeypatch.setenv(variable, "provider-key")


@pytest.fixture
def messages(web, server, settings):
    """Search Z.AI's Messages route, which gives these replies in turn."""
    settings.set(zai.ROUTE, "messages")
    settings.set(zai.PAUSE, 0.0)

    async def search(*replies):
        remaining = iter(replies)
        route(server, "zai_messages", lambda _: next(remaining))
        return await web.search("tides", providers=["zai"])

    return search


def passes(*contents):
    return {"content": [{"type": "tool_result", "content": content} for content in contents]}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("searxng", ["site:pages.example", "time_range': 'week", "language': 'zh-CN"]),
        ("tavily", ['"include_domains":["pages.example"]', '"time_range":"week"', '"language":"zh"']),
        ("duckduckgo", ["site:pages.example", "df=w", "kl=cn-zh"]),
        ("bing", ["site:pages.example", 'ex1:"ez2"', "mkt': 'zh-CN"]),
        ("exa", ['"includeDomains":["pages.example"]', f'"startPublishedDate":"{SINCE}T']),
        ("brave", ["site:pages.example", "freshness': 'pw", "search_lang': 'zh-hans"]),
        ("deepseek", [f"tides site:pages.example lang:zh after:{SINCE}"]),
        ("zai", ['"search_domain_filter":"pages.example"', '"search_recency_filter":"oneWeek"']),
        ("github", [f"pushed:>={SINCE}"]),
        ("stackexchange", ["fromdate': '1"]),
        ("arxiv", [f"submittedDate:[{SINCE:%Y%m%d}0000 TO "]),
    ],
)
async def test_filters_map_to_each_providers_own(web, server, name, expected):
    asked = serve(server, name)
    await web.search("tides", providers=[name], filters=WebFilters("week") if PROVIDERS[name].home else FILTERS)
    sent = str(asked[0].query) + unquote_plus(asked[0].body.decode())
    assert [part for part in expected if part not in sent] == []


@pytest.mark.parametrize("query", [" ".join(f"word{n}" for n in range(500)), "潮汐" * 900], ids=["words", "Chinese"])
@pytest.mark.parametrize(
    ("name", "limit"), [("deepseek", 128), ("github", 256), ("brave", 400), ("tavily", 400), ("duckduckgo", 499)]
)
async def test_queries_are_shortened_with_their_operators(web, server, name, limit, query):
    asked = serve(server, name)
    await web.search(query, providers=[name], filters=WebFilters("week") if name == "github" else FILTERS)
    sent = query_of(asked[0])
    assert len(sent) <= limit and sent.startswith(query[:20])
    assert name != "brave" or len(sent.split()) <= 50
    assert name != "deepseek" or sent.endswith(f"after:{SINCE}")


async def test_advertisements_and_scripts_are_not_results(web, server):
    pages = [
        ("https://duckduckgo.com/y.js?ad=1", "Ad", ""),
        ("javascript:go()", "Script", ""),
        ("https://a.example/a+b%20c", "Real", ""),
    ]
    serve(server, "duckduckgo", pages)
    assert [result.url for result in (await web.search("tides", providers=["duckduckgo"])).results] == [pages[2][0]]


@pytest.mark.parametrize(
    ("query", "title"),
    [("installing pandas", "Install Pandas"), ("python 协程怎么取消", "Python 取消协程"), ("C++", "C++ reference")],
)
async def test_bings_relevant_pages_pass(web, server, query, title):
    serve(server, "bing", [("https://a.example/", title, "")])
    assert (await web.search(query, providers=["bing"])).results


async def test_bing_follows_a_redirect_on_its_own_site(web, server):
    server.routes["/bing/search"] = Reply(status=302, headers={"Location": "/cn/search?q=tides"})
    server.routes["/cn/search"] = ROUTES["bing"][1]([("https://a.example/", "Tides", "")])
    assert (await web.search("tides", providers=["bing"])).results


async def test_braves_bad_key_is_a_422(web, server):
    route(server, "brave", lambda _: Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": "no"}}, 422))
    assert "key was refused" in (await web.test_key("brave")).detail


async def test_wikipedia_follows_the_language_of_the_query(web, server, settings):
    settings.set(PROVIDERS["wikipedia"].base_url, server.url + "/{lang}")
    server.routes["/zh/w/api.php"] = ROUTES["wikipedia"][1]([("", "潮汐 (海)?", "")])
    [result] = (await web.search("潮汐", providers=["wikipedia"])).results
    assert result.url == "https://zh.wikipedia.org/wiki/%E6%BD%AE%E6%B1%90_(%E6%B5%B7)%3F"


async def test_github_searches_each_kind_with_keywords(web, server):
    serve(server, "github")
    await web.search("how do I parse a date NOT in repo:a/b?", providers=["github"])
    sent = {request.path.rpartition("/")[2]: request.query["q"] for request in server.requests}
    assert sent == {
        "repositories": "parse date repo:a/b",
        "issues": "parse date repo:a/b is:issue",
        "code": "parse date repo:a/b",
    }


async def test_agents_get_public_github_results_only(web, server, settings):
    def repositories(request):
        public = {"html_url": "https://github.com/a/open", "full_name": "a/open"}
        return {
            "items": [public, {"html_url": "https://github.com/a/closed", "full_name": "a/closed", "private": True}]
        }

    route(server, "github", repositories)
    assert len((await web.search("tides", providers=["github"])).results) == 2
    server.requests.clear()
    assert [r.title for r in (await web.search("tides", providers=["github"], public_only=True)).results] == ["a/open"]
    assert [request.headers["Authorization"] for request in server.requests] == [None, None]
    settings.set(github.KINDS, ["code"])
    assert (await web.search("tides", providers=["github"], public_only=True)).failed


async def test_zai_chooses_the_route_that_suits_the_key(web, server):
    plain = route(server, "zai", lambda _: Reply({"error": {"code": "1113", "message": "No balance"}}, 429))
    asked = serve(server, "zai_messages")
    for query in ("one", "two"):
        assert (await web.search(query, providers=["zai"])).results
    assert (len(plain), len(asked)) == (1, 2)
    body = asked[0].json()
    assert (body["model"], body["max_tokens"], body["tools"][0]["max_uses"]) == ("glm-5.3", 512, 3)


RECORD = {"title": 'Bob\'s "page" 🌊', "link": "https://a.example/x", "content": "line\n{two} \\ 潮", "refer": None}


@pytest.mark.parametrize(
    "content",
    [
        repr([{"text": [RECORD], "type": "text"}]),
        repr([RECORD]),
        repr([[RECORD]]),
        ascii([RECORD]),
        json.dumps([RECORD]),
        json.dumps(json.dumps([RECORD])),
        repr([{"text": json.dumps([RECORD]), "type": "text"}]),
        "[{'text': " + json.dumps([RECORD]) + ", 'type': 'text'}]",
        repr([RECORD, RECORD])[:-70],
        [{"type": "text", "text": repr([RECORD])}],
        [{"text": [RECORD]}],
    ],
)
async def test_zai_reads_literals_json_and_mixtures(messages, content):
    first = (await messages(passes(content))).results[0]
    assert (first.url, first.title, first.snippet) == (RECORD["link"], RECORD["title"], "line {two} \\ 潮")


async def test_zai_merges_passes_caps_snippets_and_ignores_prose(messages):
    reply = passes(repr([{**RECORD, "content": ""}]), repr([{**RECORD, "content": "long " * 200}]))
    reply["content"].append({"type": "text", "text": repr([{"link": "https://invented.example/"}])})
    [result] = (await messages(reply)).results
    assert 390 < len(result.snippet) <= 400


async def test_zai_retries_transient_failures_three_times(messages, server):
    inner = passes(repr([{"text": 'MCP error -429: {"error":{"code":"1302"}}', "type": "text"}]))
    failures = [inner, Reply(status=500), Reply({"error": {"message": "Internal Network Failure"}}, 400)]
    assert (await messages(*failures, failures[1], passes([RECORD]))).failed
    assert (await messages(*failures, passes([RECORD]))).results
    assert len(server.requests) == 8


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Reply({"error": {"code": "1211", "message": "Unknown model"}}, 400), "400: Unknown model"),
        (Reply({"error": {"code": 1310, "message": "Plan spent"}}, 429), "used up (429: Plan spent)"),
        (passes(repr([{"text": 'MCP error -429: {"error":{"code":"1310"}}'}])), "used up (429"),
        ({"content": [{"type": "text", "text": "See https://a.example"}]}, "without searching"),
        (passes({"type": "web_search_tool_result_error", "error_code": "query_too_long"}), "query_too_long"),
    ],
)
async def test_zai_shows_permanent_errors_without_retrying(messages, server, reply, words):
    assert words in (await messages(reply)).outcomes[0].detail
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("name", "query", "filters", "expected"),
    [
        ("duckduckgo", "tides", WebFilters(language="ja"), ["kl=jp-jp"]),
        ("duckduckgo", "tides", WebFilters(language="fa"), ["kl=wt-wt"]),
        ("bing", "tides", WebFilters(language="vi"), ["vi-VN"]),
        ("brave", "tides", WebFilters(language="no"), ["search_lang': 'nb"]),
        ("zai", "tides", WebFilters(), ['"search_intent":false']),
        ("arxiv", "BERT OR GPT", WebFilters(), ["'all:BERT OR all:GPT'"]),
        ("arxiv", "OR deep nets NOT vision", WebFilters(), ["'(all:deep AND all:nets) ANDNOT all:vision'"]),
        ("arxiv", 'au:Lee ti:"deep nets" cat:cs.CL', WebFilters(), ['au:Lee AND ti:"deep nets" AND cat:cs.CL']),
        ("wikipedia", "tides", WebFilters(sites=("de.wikipedia.org",)), ["'Accept-Language', 'de'"]),
        (
            "stackexchange",
            "tides",
            WebFilters(sites=("superuser.com", "mathoverflow.net")),
            ["superuser.com", "mathoverflow.net"],
        ),
    ],
)
async def test_requests_follow_each_services_rules(web, server, name, query, filters, expected):
    asked = serve(server, name)
    await web.search(query, providers=[name], filters=filters)
    sent = " ".join(f"{one.query} {one.body.decode()} {list(one.headers.items())}" for one in asked)
    assert [piece for piece in expected if piece not in sent] == []


async def test_brave_is_not_sent_a_language_that_it_refuses(web, server):
    asked = serve(server, "brave")
    [outcome] = (await web.search("tides", providers=["brave"], filters=WebFilters(language="el"))).outcomes
    assert "search_lang" not in asked[0].query and "cannot filter" in outcome.detail


_UNLIMITED_MONTH = {"X-RateLimit-Limit": "50, 0", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 900000"}


@pytest.mark.parametrize(
    ("name", "body", "status", "headers", "outcome", "words"),
    [
        ("brave", {}, 429, _UNLIMITED_MONTH, "blocked", "wait of 1 s"),
        ("searxng", "", 302, {"Location": "/searxng/"}, "blocked", "pass_ip"),
        ("searxng", "", 429, {}, "blocked", "pass_ip"),
        ("zai", {"error": {"code": "9999"}}, 429, {}, "blocked", "limiting"),
        ("zai", {"error": {"code": "1703"}}, 400, {}, "empty", ""),
        ("zai", {"error": {"code": "1318"}}, 429, {}, "error", "quota"),
        ("zai", "<html>", 200, {}, "error", "/api/paas/v4/web_search"),
        ("github", {"incomplete_results": True, "items": []}, 200, {}, "error", "timed out"),
        ("github", {"message": "Validation Failed", "errors": [{"message": "No such user"}]}, 422, {}, "error", "such"),
        ("wikipedia", {"error": {"code": "cirrussearch-too-busy-error"}}, 200, {}, "error", "unavailable"),
    ],
)
async def test_failures_are_named_by_their_cause(web, server, settings, name, body, status, headers, outcome, words):
    settings.set(RETRIES, 0)
    settings.set(github.KINDS, ["repositories"])
    settings.set(zai.ROUTE, "plain")
    route(server, name, lambda _: Reply(body, status, headers))
    [found] = (await web.search("tides", providers=[name])).outcomes
    assert found.outcome == outcome and words in found.detail
