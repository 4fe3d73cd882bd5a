import asyncio
import subprocess
import sys
import time
from email.utils import formatdate

import pytest

from hindsift.web import PROVIDERS, Web, WebFilters, options
from hindsift.web.search.state_db import FILE_NAME
from tests.support.loopback import Reply
from tests.support.providers import challenge, route, serve, unpaced
from tests.web.waiting import until

NOW = 1_800_000_000


async def ask(web, query="tides", name="tavily", **more):
    return (await web.search(query, providers=[name], **more)).outcomes[0]


@pytest.fixture
def clock(monkeypatch):
    """Moves the wall clock by `clock[0]` seconds."""
    offset, real = [0], time.time
    monkeypatch.setattr(time, "time", lambda: real() + offset[0])
    return offset


async def test_the_cache_is_shared_expires_and_can_be_bypassed(web, server, settings, clock):
    asked = serve(server, "tavily")
    assert not (await ask(web)).cached
    async with Web(settings) as another:
        assert (await ask(another)).cached
    assert len(asked) == 1
    await ask(web, fresh=True)
    await ask(web, filters=WebFilters(time_range="day"))
    clock[0] = 301
    await ask(web)
    assert len(asked) == 4


@pytest.mark.parametrize(("setting", "value"), [(options.CACHE_SECONDS, 0.0), (options.CACHE_ENTRIES, 0)])
async def test_zero_turns_the_cache_off(web, server, settings, setting, value):
    serve(server, "tavily")
    await ask(web)
    settings.set(setting, value)
    assert not (await ask(web)).cached


async def test_each_provider_keeps_its_newest_entries(web, server, settings):
    settings.set(options.CACHE_ENTRIES, 2)
    serve(server, "tavily")
    serve(server, "searxng")
    await ask(web, name="searxng")
    assert [(await ask(web, query)).cached for query in "abccba"] == [False, False, False, True, True, False]
    assert (await ask(web, name="searxng")).cached


async def test_failures_are_not_cached(web, server):
    assert not (await ask(web)).ok
    serve(server, "tavily")
    assert (await ask(web)).ok


async def test_identical_requests_share_one_fetch_that_outlives_a_cancelled_caller(web, server):
    asked = serve(server, "tavily", delay=0.5)
    first, second = (asyncio.create_task(ask(web)) for _ in range(2))
    await until(lambda: asked)
    first.cancel()
    assert (await second).outcome == "results"
    assert len(asked) == 1


async def test_pacing_is_shared_between_processes(web, server, settings):
    asked = serve(server, "tavily")
    settings.set(PROVIDERS["tavily"].per_minute, 0.1)
    settings.set(PROVIDERS["tavily"].burst_size, 5)
    program = """
import asyncio, sys
from hindsift.settings.store import Settings
from hindsift.web import Web
async def main():
    async with Web(Settings()) as web:
        await web.search([sys.argv[1] + str(n) for n in range(4)], deep=True, providers=["tavily"])
asyncio.run(main())
"""
    children = [subprocess.Popen([sys.executable, "-c", program, name]) for name in "ab"]
    assert [await asyncio.to_thread(child.wait) for child in children] == [0, 0]
    outcome = await ask(web)
    assert outcome.outcome == "blocked" and "rate limit" in outcome.detail
    assert len(asked) == 5


async def test_requests_beyond_the_burst_wait_for_their_tokens(web, server, settings):
    serve(server, "tavily")
    settings.set(PROVIDERS["tavily"].per_minute, 600.0)
    settings.set(PROVIDERS["tavily"].burst_size, 2)
    before = time.time()
    assert (await ask(web, list("abcde"), deep=True)).count == 15
    assert (await web.requests())[0].time.timestamp() >= before + 0.3


@pytest.mark.parametrize(("token", "allowed"), [("", 10), ("github-token", 30)])
async def test_githubs_minute_is_never_exceeded(web, server, settings, monkeypatch, clock, token, allowed):
    monkeypatch.setenv("GITHUB_TOKEN", token)
    settings.set(options.LONGEST_WAIT, 0.0)
    serve(server, "github")
    for clock[0] in range(0, 48, 2):
        await ask(web, f"at {clock[0]}", "github")
    assert len(server.requests) == allowed


async def test_a_blocked_provider_rests_until_its_time_is_up_or_a_test_passes(web, server, clock):
    asked = challenge(server, "duckduckgo")
    await ask(web, name="duckduckgo")
    outcome = await ask(web, "other", "duckduckgo")
    assert outcome.outcome == "blocked" and "human check" in outcome.detail and "rest" in outcome.detail
    assert len(asked) == 1
    clock[0] = 601
    await ask(web, name="duckduckgo")
    assert len(asked) == 2
    serve(server, "duckduckgo")
    assert (await web.test_key("duckduckgo")).ok
    assert (await ask(web, name="duckduckgo")).ok


@pytest.mark.parametrize(
    ("status", "requests", "outcome"),
    [(429, 2, "blocked"), (403, 2, "blocked"), (502, 2, "error"), (503, 2, "error"), (504, 2, "error")]
    + [(status, 1, "error") for status in (400, 402, 432, 433, 500)],
)
async def test_only_throttling_is_retried_and_only_once(web, server, status, requests, outcome):
    asked = route(server, "tavily", lambda _: Reply({"detail": {"error": "no"}}, status, {"Retry-After": "0"}))
    assert ((await ask(web)).outcome, len(asked)) == (outcome, requests)


async def test_the_retry_waits_as_long_as_asked(web, server):
    route(server, "tavily", lambda _: Reply({}, 429, {"Retry-After": "0.3"}))
    await ask(web)
    second, first = await web.requests()
    assert (second.time - first.time).total_seconds() >= 0.3


@pytest.mark.parametrize(
    ("name", "reply", "seconds"),
    [
        ("tavily", Reply({}, 503, {"Retry-After": formatdate(NOW + 90, usegmt=True)}), 90),
        ("tavily", Reply({"error": {"code": "daily_cap_reached", "message": "Pay", "retry_after_seconds": 777}}), 777),
        ("github", Reply({}, 403, {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": NOW + 42}), 42),
        ("github", Reply({"message": "You have exceeded a secondary rate limit"}, 403), 60),
        ("exa", Reply({}, 429, {"X-RateLimit-Reset": NOW + 33}), 33),
        ("brave", Reply({}, 429, {"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 1419704"}), 1419704),
        ("brave", Reply({}, 429, {"X-RateLimit-Remaining": "0, 900", "X-RateLimit-Reset": "11, 1419704"}), 11),
        ("stackexchange", Reply({"error_name": "throttle_violation", "error_message": "in 4321 seconds"}, 400), 4321),
    ],
)
async def test_a_long_wait_fails_at_once_and_says_how_long(web, server, monkeypatch, name, reply, seconds):
    monkeypatch.setattr(time, "time", lambda: NOW)
    if PROVIDERS[name].variables:
        monkeypatch.setenv(PROVIDERS[name].variables[0], "some-key")
    asked = route(server, name, lambda _: reply)
    detail = (await ask(web, name=name)).detail
    assert f"wait of {seconds} s" in detail and "Pay" not in detail
    assert len(asked) == 1


async def test_stack_exchanges_backoff_is_obeyed(web, server):
    route(server, "stackexchange", lambda _: {"items": [], "backoff": 30})
    assert [(await ask(web, query, "stackexchange")).outcome for query in "ab"] == ["empty", "blocked"]


async def test_the_log_has_the_query_as_sent_and_can_be_erased(web, server, home):
    serve(server, "duckduckgo")
    await ask(web, "!important zebra", "duckduckgo", filters=WebFilters(sites=("pages.example",)))
    [entry] = await web.requests()
    assert (entry.provider, entry.query, entry.outcome) == (
        "duckduckgo",
        '"!important" zebra site:pages.example',
        "results",
    )
    assert sys.platform == "win32" or (home / FILE_NAME).stat().st_mode & 0o077 == 0
    await web.clear_requests()
    assert not await web.requests()
    assert not any(b"zebra" in path.read_bytes() for path in home.iterdir())


async def test_private_mode_leaves_no_words_on_disk(server, settings, home):
    serve(server, "tavily")
    async with Web(settings, private=lambda: True) as web:
        assert [(await ask(web, "zebra")).cached for _ in range(2)] == [False, True]
        assert not await web.requests()
    assert not any(b"zebra" in path.read_bytes() for path in home.iterdir())


async def test_a_damaged_ledger_is_replaced(web, server, settings, home):
    (home / FILE_NAME).write_bytes(b"not a database" * 100)
    serve(server, "tavily")
    assert (await ask(web)).ok and await web.requests()
    async with Web(settings) as another:
        assert (await ask(another)).cached


async def test_searching_goes_on_when_the_ledger_cannot_be_written(web, server, settings, home):
    (home / FILE_NAME).mkdir()
    unpaced(settings, "tavily")
    serve(server, "tavily")
    assert [(await ask(web)).cached for _ in range(2)] == [False, True]
