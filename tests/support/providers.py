"""Each provider's wire format, served from a Loopback at `/<name>`. The replies are written from the services' docs.

A page is `(url, title, snippet)`. Bing's pages must share words with the query, or Hindsift rejects them. Wikipedia
sends titles only, so its results have addresses of their own.
"""

import base64
import json
import re
import time
from html import escape
from urllib.parse import parse_qsl, quote

from hindsift.web.options import DEEP_PROVIDERS
from hindsift.web.providers import PROVIDERS
from tests.support.loopback import Reply


def pages_about(query, count=3, site="pages.example"):
    slug = quote(query.replace(" ", "-"))
    return [(f"https://{site}/{slug}/{n}", f"{query}, part {n}", f"What is known of {query}.") for n in range(count)]


def _rows(pages, *names, **constants):
    return [dict(zip(names, page, strict=True), **constants) for page in pages]


def _duckduckgo(pages):
    rows = "".join(
        f'<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg={quote(url, safe="")}'
        f'&amp;rut=1">{escape(title)}</a></h2><a class="result__snippet">{escape(snippet)}</a></div>'
        for url, title, snippet in pages
    )
    return '<div id="links">' + (rows or '<div class="no-results">No results.</div>') + "</div>"


def _bing(pages):
    rows = "".join(
        '<li class="b_algo"><h2><a href="https://www.bing.com/ck/a?!&amp;p=1&amp;u=a1'
        f'{base64.urlsafe_b64encode(url.encode()).decode().rstrip("=")}&amp;ntb=1">{escape(title)}</a></h2>'
        f'<p><span class="algoSlug_icon">WEB</span>{escape(snippet)}</p></li>'
        for url, title, snippet in pages
    )
    return '<ol id="b_results">' + (rows or '<li class="b_no">There are no results.</li>') + "</ol>"


def _arxiv(pages):
    entries = "".join(
        f'<entry><title>{escape(title)}</title><link rel="alternate" href="{escape(url)}"/>'
        f"<summary>{escape(snippet)}</summary></entry>"
        for url, title, snippet in pages
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


def _escaped(pages):
    return [(url, escape(title), escape(snippet)) for url, title, snippet in pages]


def tool_text(text, **more):
    return {"content": [{"type": "text", "text": text}], **more}


def _exa_mcp(pages):
    records = [f"Title: {t}\nURL: {url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n{s}" for url, t, s in pages]
    return tool_text("\n\n---\n\n".join(records) or "No search results found. Please try a different query.")


def _zai_messages(pages):
    literal = repr([{"text": _rows(pages, "link", "title", "content", refer="ref_1"), "type": "text"}])
    return {"content": [{"type": "server_tool_use"}, {"type": "tool_result", "content": literal}]}


# Route name: its path, and its reply for some pages.
ROUTES = {
    "searxng": (
        "/searxng/search",
        lambda p: {"results": _rows(p, "url", "title", "content"), "unresponsive_engines": []},
    ),
    "tavily": ("/tavily/search", lambda p: {"results": _rows(p, "url", "title", "content")}),
    "duckduckgo": ("/duckduckgo/html/", _duckduckgo),
    "bing": ("/bing/search", _bing),
    "exa": ("/exa/search", lambda p: {"results": _rows([(u, t, [s]) for u, t, s in p], "url", "title", "highlights")}),
    "exa_mcp": ("/exa_mcp/mcp", _exa_mcp),
    "brave": (
        "/brave/res/v1/web/search",
        lambda p: (
            {"type": "search"}
            | (
                {"web": {"results": _rows([(u, t, escape(s)) for u, t, s in p], "url", "title", "description")}}
                if p
                else {}
            )
        ),
    ),
    "deepseek": ("/deepseek/v1/tools/search", lambda p: {"results": _rows(p, "url", "title", "snippet", date=None)}),
    "zai": ("/zai/api/paas/v4/web_search", lambda p: {"search_result": _rows(p, "link", "title", "content")}),
    "zai_messages": ("/zai/api/anthropic/v1/messages", _zai_messages),
    "parallel": (
        "/parallel/mcp",
        lambda p: tool_text(json.dumps({"results": _rows([(u, t, [s]) for u, t, s in p], "url", "title", "excerpts")})),
    ),
    "github": ("/github/search/repositories", lambda p: {"items": _rows(p, "html_url", "full_name", "description")}),
    "stackexchange": (
        "/stackexchange/2.3/search/advanced",
        lambda p: {"items": _rows(_escaped(p), "link", "title", "body")},
    ),
    "wikipedia": (
        "/wikipedia/w/api.php",
        lambda p: {"query": {"search": _rows([(t, escape(s)) for _, t, s in p], "title", "snippet")}},
    ),
    "arxiv": ("/arxiv/api/query", _arxiv),
}
_KEY_CHECKS = {"tavily": "/tavily/usage", "github": "/github/rate_limit", "deepseek": "/deepseek/user/balance"}


def query_of(request):
    if "json" not in request.headers.get("Content-Type", ""):
        fields = request.query | dict(parse_qsl(request.body.decode()))
    elif "messages" in (fields := request.json()):
        return fields["messages"][0]["content"].partition(": ")[2]
    fields = fields.get("params", {}).get("arguments", fields)
    query = next(fields[name] for name in ("q", "query", "search_query", "srsearch", "objective") if name in fields)
    return re.sub(r"\ball:|\bAND ", "", query)


def route(server, name, answer):
    """Answer the provider's searches with `answer(request)`: a Reply or a body. Returns the list of those requests.

    For an MCP route, the handshake is taken care of, and a dict with status 200 is the tool's result.
    """
    path, asked = ROUTES[name][0], []

    def search(request):
        asked.append(request)
        reply = answer(request)
        return reply if isinstance(reply, Reply) else Reply(reply)

    def mcp(request):
        if request.method != "POST":
            return Reply(status=405)
        message = request.json()
        if "id" not in message:
            return Reply(status=202)
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": name, "version": "1"}}
        reply = Reply(greeting) if message["method"] == "initialize" else search(request)
        if reply.status == 200 and isinstance(reply.body, dict):
            return Reply({"jsonrpc": "2.0", "id": message["id"], "result": reply.body}, delay=reply.delay)
        return reply

    server.routes[path] = mcp if path.endswith("/mcp") else search
    if name == "github":
        server.routes |= {f"/github/search/{kind}": {"items": []} for kind in ("issues", "code")}
    if name in _KEY_CHECKS:
        server.routes[_KEY_CHECKS[name]] = {"is_available": True}
    return asked


def serve(server, name, pages=pages_about, delay=0):
    """`pages` is a list, or a function of the query. Returns the list of search requests."""

    def answer(request):
        return Reply(ROUTES[name][1](pages(query_of(request)) if callable(pages) else pages), delay=delay)

    return route(server, name, answer)


def challenge(server, name):
    """DuckDuckGo's or Bing's human check."""
    pages = {
        "duckduckgo": Reply('<form id="challenge-form"><div class="anomaly-modal__title"></div></form>', 202),
        "bing": Reply('<div class="captcha"><div id="turnstile-widget"></div></div>'),
    }
    return route(server, name, lambda _: pages[name])


def unpaced(settings, *names):
    for name in names:
        for rate in {PROVIDERS[name].per_minute, PROVIDERS[name].per_minute_with_key}:
            settings.set(rate, 1_000_000.0)
        settings.set(PROVIDERS[name].burst_size, 10_000)


MOCK_DELAYS = {"searxng": 0.05, "tavily": 0.15, "duckduckgo": 0.3, "bing": 0.5, "stackexchange": 0.8, "arxiv": 3600}
MOCK_QUERIES = [
    f"tide tables {word}" for word in ["north", "south", "east", "west", "spring", "neap", "lunar", "solar"]
]


def serve_mock_providers(server, delays=MOCK_DELAYS):
    """Six keyless providers whose hits partly agree. Returns, by provider, when each reply is due (`time.time`)."""
    due = {name: [] for name in delays}
    for name, delay in delays.items():

        def pages(query, name=name, delay=delay):
            due[name].append(time.time() + delay)
            return pages_about(query, 4) + pages_about(query, 4, f"{name}.example")

        serve(server, name, pages, delay)
    return due


def mock_providers(server, settings, delays=MOCK_DELAYS):
    """Make those six the providers of a Deep search. The last one hangs unless `delays` says otherwise."""
    settings.set(DEEP_PROVIDERS, list(delays))
    unpaced(settings, *delays)
    return serve_mock_providers(server, delays)
