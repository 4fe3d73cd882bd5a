"""Real replies of the services, served on loopback."""

import json

import pytest

from hindsift.web import PROVIDERS
from hindsift.web.providers import github, zai
from tests.support.loopback import Reply
from tests.support.providers import route
from tests.support.shared import DATA, needs_shared

FOLDERS = {"anthropic-format": "zai_messages"} | {name: name for name in PROVIDERS}
RECORDINGS = [
    pytest.param(FOLDERS[index.parent.name], index.with_name(file), expected, id=f"{index.parent.name}/{file}")
    for index in sorted(DATA.glob("providers/*/expected.json"))
    if index.parent.name in FOLDERS
    for file, expected in json.loads(index.read_bytes()).items()
]


@needs_shared
@pytest.mark.parametrize(("name", "path", "expected"), RECORDINGS)
async def test_a_recording_gives_its_expected_result(name, path, expected, web, server, settings, monkeypatch):
    provider = PROVIDERS[name.partition("_")[0]]
    for variable in provider.variables:
        monkeypatch.setenv(variable, "recorded-key")
    settings.set(zai.ROUTE, "messages")
    reply = Reply(path.read_bytes(), expected["status"] or 200)
    route(server, name, lambda _: reply)
    if name == "github":
        kind = path.stem.partition("_")[0]
        settings.set(github.KINDS, [kind])
        server.routes[f"/github/search/{kind}"] = reply

    found = await web.search("does caffeine affect sleep", providers=[provider.name])

    assert found.outcomes[0].outcome == {"challenge": "blocked"}.get(expected["outcome"], expected["outcome"])
    assert len(found.results) == expected["count"]
    assert [{"url": result.url, "title": result.title} for result in found.results[:5]] == expected["first"]
    assert not any("<b>" in result.snippet or "<span" in result.snippet for result in found.results)


@needs_shared
@pytest.mark.parametrize("query", ["rust borrow checker", "sleep apnea surgery cost", "大麦协议"])
async def test_bings_real_page_is_rejected_for_another_query(query, web, server):
    route(server, "bing", lambda _: (DATA / "providers/bing/results.html").read_bytes())
    found = await web.search(query, providers=["bing"])
    assert (found.results, found.outcomes[0].outcome) == ([], "blocked")
