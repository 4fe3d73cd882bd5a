import asyncio
import json
from dataclasses import replace

import psutil
import pytest

from hindsift.errors import InputError
from hindsift.web import Channel, channels_of, options
from hindsift.web.errors import ProviderError
from hindsift.web.providers import molasearch, tool_results
from hindsift.web.providers.base import Reply
from hindsift.web.search.channels import CHANNELS
from tests.support.providers import serve, tool_text
from tests.web.search.channel_server import notes_channel
from tests.web.waiting import until

PAGE = {"title": "Tides", "url": "https://a.example/Tide_(sea)", "snippet": "Twice a day"}


@pytest.fixture
def processes(tmp_path):
    (tmp_path / "processes").touch()
    return tmp_path / "processes"


@pytest.fixture
def notes(processes):
    return notes_channel(processes, NOTES_TOKEN="notes_token")


async def test_a_real_stdio_server_is_a_channel(web, notes, processes, home, monkeypatch):
    monkeypatch.setenv("BRAVE_API_KEY", "brave_api_key")
    await web.save_channel(notes, {"SECOND_SECRET": "second_secret"})
    found = await web.search(["潮汐", "moon", "nothing"], deep=True)
    assert [(o.name, o.count) for o in found.outcomes if o.ok] == [("notes", 16)]
    assert found.results[0].title == "潮汐"
    [process] = set(processes.read_text().split())
    await until(lambda: not psutil.pid_exists(int(process)))
    assert b"notes_token" not in (home / "settings.json").read_bytes()
    # The server names the keys that it was given: its own two, and no other provider's.
    assert found.results[0].snippet == "NOTES_TOKEN SECOND_SECRET"


async def test_cancelling_ends_a_busy_server(web, notes, processes):
    await web.save_channel(notes)
    search = asyncio.create_task(web.search("hang", providers=["notes"]))
    await until(processes.read_text)
    search.cancel()
    await until(lambda: not psutil.pid_exists(int(processes.read_text())))


@pytest.mark.parametrize(
    ("change", "query", "words"),
    [({}, "crash", "stopped"), ({"tool": "other"}, "tides", "Unknown tool"), ({"args": ("-V",)}, "tides", "speak MCP")],
)
async def test_a_faulty_server_is_an_outcome(web, notes, change, query, words):
    await web.save_channel(replace(notes, **change))
    assert words in (await web.search(query, providers=["notes"])).outcomes[0].detail


async def test_a_program_that_is_not_installed(web, settings, tmp_path):
    settings.set(molasearch.COMMAND, str(tmp_path / "molasearch"))
    assert "could not be started" in (await web.test_key("molasearch")).detail


async def test_a_channel_by_url_gets_its_header(web, server, settings):
    asked = serve(server, "exa_mcp")
    channel = Channel("remote", "search", url=f"{server.url}/exa_mcp/mcp")
    await web.save_channel(channel, {"X-Team": "team-secret", "Authorization": "Bearer remote-secret"})
    await web.save_channel(replace(channel, secrets=("Authorization",)))
    assert (await web.search("tides", providers=["remote"])).results
    assert (asked[0].headers["Authorization"], asked[0].headers["X-Team"]) == ("Bearer remote-secret", None)
    await web.remove_channel("remote")
    assert channels_of(settings) == []
    assert (await web.credentials.status("remote")).origin == "none"


@pytest.mark.parametrize(
    "channels",
    [
        {"bing": {"tool": "t", "command": "c"}},
        {"two words": {"tool": "t", "command": "c"}},
        {"mine": {"tool": "t"}},
        {"mine": {"command": "c"}},
        {"mine": "text"},
        {"mine": {"tool": "t", "command": "c", "args": "a b"}},
        {"mine": {"tool": "t", "command": "c", "limit": "n"}},
        {"mine": {"tool": "t", "command": "c", "env": {"MY_API_KEY": "x"}}},
        {"mine": {"tool": "t", "command": "c", "args": ["--token=x"]}},
        {"mine": {"tool": "t", "url": "https://a.example/mcp?apiKey=x"}},
    ],
)
def test_a_faulty_or_leaky_channel_is_not_saved(settings, channels):
    with pytest.raises(InputError):
        settings.set(options.CHANNELS, channels)


def read(result):
    return tool_results.read(Reply(200, json.dumps(result).encode()))


@pytest.mark.parametrize(
    "result",
    [
        tool_text("<xml/>", structuredContent={"citations": [PAGE], "other": [{"url": "https://b.example"}]}),
        tool_text(json.dumps(json.dumps([PAGE]))),
        tool_text(json.dumps({"url": "https://search.example/?q=tides", "results": [PAGE]})),
        tool_text("Title: Tides\nURL: https://a.example/Tide_(sea)\nPublished: N/A\nText: Twice a day\n\n---\n"),
        tool_text("Title: Tides\nDescription: Twice a day\nURL: https://a.example/Tide_(sea)"),
        tool_text("1. Tides\n   URL: https://a.example/Tide_(sea)\n   Summary: Twice a day\n"),
        tool_text(
            "Found:\n1. **[Tides](https://a.example/Tide_(sea))** - Twice a day\n![logo](https://a.example/l.png)"
        ),
        {"content": [{"type": "resource_link", "uri": PAGE["url"], "name": "Tides", "description": "Twice a day"}]},
    ],
)
def test_the_shapes_that_tools_answer_in(result):
    assert [{"title": hit.title, "url": hit.url, "snippet": hit.snippet} for hit in read(result)] == [PAGE]


def test_a_rule_in_free_text_does_not_start_a_record():
    [hit] = read(tool_text("Title: A\nURL: https://a.example\nHighlights:\none\n---\ntwo"))
    assert hit.snippet == "one --- two"


def test_molasearch_says_why_it_declines():
    refusal = {"verdict": "ABSTAIN", "citations": [], "abstainReason": "The query is against policy"}
    with pytest.raises(ProviderError, match="against policy"):
        read(tool_text("<none/>", isError=True, structuredContent=refusal))


def test_a_saved_channel_that_the_detector_now_objects_to_still_opens(settings):
    old = {"old": {"command": "notes", "tool": "search", "env": {"DB_PASS": "hunter" + "22"}}}
    settings.home.mkdir(parents=True, exist_ok=True)
    settings.path.write_text(json.dumps({CHANNELS.key: old}))
    settings.set(CHANNELS, old | {"new": {"command": "notes", "tool": "search"}})
    with pytest.raises(InputError, match="would leave a key"):
        settings.set(CHANNELS, {"renamed": old["old"]})


def test_molasearch_abstains_when_it_finds_nothing():
    assert read(tool_text("<none/>", isError=True, structuredContent={"verdict": "ABSTAIN", "citations": []})) == []
