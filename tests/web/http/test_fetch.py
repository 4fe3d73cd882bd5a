import asyncio
import gzip
import tracemalloc

import pytest

from hindsift.web import FetchError, options
from tests.support.loopback import Reply
from tests.support.pages import pdf

CHINESE = "潮汐的成因：镕"


@pytest.fixture
def fetch(web, server, settings):
    settings.set(options.ALLOWED_HOSTS, ["127.0.0.1"])

    def fetch_reply(body, content_type="text/html", path="/page", status=200, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        server.routes[path] = Reply(body, status, {"Content-Type": content_type, **headers})
        return web.fetch(server.url + path)

    return fetch_reply


async def failure(fetching):
    with pytest.raises(FetchError) as raised:
        await fetching
    return raised.value


async def test_loopback_is_refused_until_allowed(web, server):
    assert "fetch.allowed_hosts" in (await failure(web.fetch(server.url))).message
    assert not server.requests


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (CHINESE.encode("gbk"), "text/html; charset=GBK"),
        (CHINESE.encode("gbk"), 'text/plain; charset="gb2312"'),
        (f'<meta charset="gbk">{CHINESE}'.encode("gbk"), "text/html"),
        (f'<meta http-equiv="Content-Type" content="text/html; charset=gb2312">{CHINESE}'.encode("gbk"), "text/html"),
        (CHINESE.encode("utf-16"), "text/html; charset=iso-8859-1"),
        (CHINESE.encode("utf-8-sig"), "text/plain"),
        (CHINESE.encode(), "text/html; charset=nonsense"),
        (CHINESE.encode(), "text/plain"),
        (b" " * 100_000 + CHINESE.encode(), "text/html"),
    ],
    ids=range(9),
)
async def test_declared_encodings(fetch, body, content_type):
    text = (await fetch(body, content_type)).text
    assert text.endswith(CHINESE) and not text.startswith("\ufeff")


@pytest.mark.parametrize(
    ("body", "content_type", "path", "kind"),
    [
        ("<p>a", "application/xhtml+xml", "/page", "html"),
        ("<p>a", "", "/page", "html"),
        ("<p>a", "text/plain", "/page", "text"),
        ("{}", "application/json", "/page", "text"),
        ("# a", "text/markdown", "/page", "markdown"),
        ("# a", "text/plain", "/README.md", "markdown"),
        ("<p>a", "text/html", "/README.md", "html"),
    ],
)
async def test_kinds(fetch, body, content_type, path, kind):
    page = await fetch(body, content_type, path)
    assert (page.kind, page.text) == (kind, body)


@pytest.mark.parametrize("content_type", ["application/pdf", "application/octet-stream"])
async def test_a_pdf(fetch, content_type):
    page = await fetch(pdf("High water", "Low water"), content_type)
    assert (page.kind, page.title, page.text) == ("pdf", "Tide report", "High water\n\nLow water")


@pytest.mark.parametrize(
    ("body", "content_type", "words"),
    [
        (b"\x89PNG", "image/png", "image/png"),
        (b"PK\3\4\0\0", "application/octet-stream", "Only web pages"),
        (b"%PDF-1.7 torn", "application/pdf", "damaged"),
        (pdf(""), "application/pdf", "no text"),
        (pdf("Secret", password="x"), "application/pdf", "password"),
    ],
    ids=range(5),
)
async def test_what_cannot_be_read_says_why(fetch, body, content_type, words):
    error = await failure(fetch(body, content_type))
    assert error.kind == "type" and words in error.message


@pytest.mark.parametrize(("status", "try_live"), [(401, True), (402, True), (403, True), (404, False), (500, False)])
async def test_statuses(fetch, status, try_live):
    error = await failure(fetch("no", status=status))
    assert str(status) in error.message and error.try_live is try_live


async def test_redirects_carry_cookies_and_are_limited(fetch, server):
    server.routes["/end"] = lambda request: request.headers["Cookie"]
    page = await fetch("", status=302, Location="/end", Set_Cookie="seen=1")
    assert (page.url, page.text) == (f"{server.url}/end", "seen=1")
    server.requests.clear()
    assert (await failure(fetch("", status=302, Location="/page"))).kind == "limit"
    assert [request.headers["Cookie"] for request in server.requests] == [None] * 11


async def test_a_stub_page_is_followed_like_any_redirect(fetch, server):
    server.routes["/new"] = "Moved here"
    assert (await fetch('<meta http-equiv="refresh" content="0; url=new">')).text == "Moved here"
    assert (await fetch('<meta http-equiv="refresh" content="300; url=new">')).url.endswith("/page")


async def test_size_is_limited_after_decompression_without_inflating_it_all(fetch, settings):
    settings.set(options.FETCH_MEGABYTES, 1)
    assert (await fetch(gzip.compress(b"small"), Content_Encoding="gzip")).text == "small"
    assert (await failure(fetch(b"a" * 1_000_001))).kind == "limit"
    bomb = gzip.compress(b"a" * 50_000_000)
    tracemalloc.start()
    try:
        assert (await failure(fetch(bomb, Content_Encoding="gzip"))).kind == "limit"
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()
    assert "not asked for" in (await failure(fetch(gzip.compress(bomb), Content_Encoding="gzip, gzip"))).message


@pytest.mark.parametrize("body", [b"not gzip", gzip.compress(b"cut short " * 500)[:-20]], ids=["garbage", "cut"])
async def test_damaged_compression_is_not_taken_for_the_page(fetch, body):
    assert "damaged" in (await failure(fetch(body, Content_Encoding="gzip"))).message


async def test_a_body_that_never_ends_runs_out_of_time(fetch, settings):
    settings.set(options.FETCH_SECONDS, 0.2)
    assert "0.2 s" in (await failure(fetch("part", Content_Length=1000))).message


async def test_concurrent_fetches_of_one_page_share_a_request(fetch, server):
    await fetch("warm")
    assert [page.text for page in await asyncio.gather(fetch("once"), fetch("once"))] == ["once", "once"]
    assert len(server.requests) == 2
