"""Any reply gives clean hits or a ProviderError, and any query can be worded."""

import json
from contextlib import suppress
from functools import partial
from importlib import import_module

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hindsift.text.urls import is_web_url
from hindsift.web import PROVIDERS, WebFilters
from hindsift.web.errors import ProviderError
from hindsift.web.providers import bing, tool_results, wikipedia, zai
from hindsift.web.providers.base import ProviderRequest, Reply
from hindsift.web.providers.parsing import asked_wait
from tests.support.providers import ROUTES, pages_about

READERS = {
    "bing": partial(bing.read, query="tides"),
    "wikipedia": partial(wikipedia.read, site="en.wikipedia.org"),
    "zai": zai.read_plain,
    "zai_messages": zai.read_messages,
    "exa_mcp": tool_results.read,
    "parallel": tool_results.read,
}
FIELDS = [
    "error",
    "code",
    "message",
    "detail",
    "url",
    "link",
    "title",
    "content",
    "text",
    "type",
    "results",
    "items",
    "date",
    "published_date",
    "isError",
]
TEXT = st.text(max_size=8) | st.sampled_from(
    ["http://[", "https://a.example/\ud800", "[{'url': '", "&#99999999999;", "9999-99-99", "1e999", "tool_result", "\0"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=3),
    max_leaves=6,
)


def reader(name):
    return READERS.get(name) or import_module(f"hindsift.web.providers.{name}").read


@st.composite
def damaged(draw, value):
    """The value with one part, at any depth, replaced."""
    if isinstance(value, str) and value:
        start = draw(st.integers(0, len(value)))
        return value[:start] + draw(TEXT) + value[start + draw(st.integers(0, len(value))) :]
    if not (isinstance(value, dict | list) and value) or draw(st.integers(0, 3)) == 0:
        return draw(VALUES)
    if isinstance(value, list):
        return [draw(damaged(value[0]) | VALUES), *value[1:]]
    name = draw(st.sampled_from([*value, *value, *FIELDS]))
    return value | {name: draw(damaged(value.get(name)) | VALUES)}


def read_cleanly(name, body, status=200):
    with suppress(ProviderError):
        for hit in reader(name)(Reply(status, body)):
            assert is_web_url(hit.url) and hit.title and len(hit.snippet) <= 400
            assert "\0" not in f"{hit.url}{hit.title}{hit.snippet}".encode().decode()


@pytest.mark.parametrize("name", ROUTES)
@given(data=st.data(), status=st.sampled_from([200, 200, 200, 202, 302, 400, 403, 429, 500]))
def test_a_damaged_reply(name, data, status):
    body = data.draw(damaged(ROUTES[name][1](pages_about("tides", 2))))
    read_cleanly(name, (body if isinstance(body, str) else json.dumps(body)).encode(errors="replace"), status)


@pytest.mark.parametrize("name", ROUTES)
def test_a_reply_nested_without_end(name):
    for opening in ("[", '{"results":', "<div>", "'\\"):
        text = opening * 50_000
        read_cleanly(name, text.encode())
        read_cleanly(name, json.dumps({"content": [{"type": "tool_result", "content": text, "text": text}]}).encode())


@given(st.dictionaries(st.sampled_from(["retry-after", "date", "x-ratelimit-reset", "x-ratelimit-remaining"]), TEXT))
@example({"retry-after": "Fri, 31 Dec 9999 23:59:59 -2359", "date": "Mon, 01 Jan 0001 00:00:00"})
def test_any_headers_give_a_wait_or_none(headers):
    assert (asked_wait(Reply(429, b"", headers)) or 0) >= 0


@given(st.text(st.sampled_from('ab :"!?-潮') | st.characters(codec="utf-8"), min_size=1).filter(str.strip))
def test_any_query_can_be_worded(settings, query):
    filters = WebFilters("year", tuple(f"site{n}.example" for n in range(40)), "zh")
    for provider in PROVIDERS.values():
        calls = provider.request(ProviderRequest(query, 8, filters, "http://127.0.0.1", settings, "key"))
        assert all(0 < len(call.query) <= 1000 for call in calls)
