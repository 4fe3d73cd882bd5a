import json
import os
import socket
import subprocess
import time

import httpx
import pytest

from hindsift import Library
from hindsift.research.judge.client import KEY_VARIABLE
from hindsift.research.judge.protocol import JudgeError
from hindsift.research.options import JUDGE_ADDRESS, JUDGE_ENABLED, JUDGE_MODEL, JUDGE_SECONDS
from hindsift.research.service import CitedClaim, Research
from hindsift.web.options import ALLOWED_HOSTS
from tests.support.loopback import Reply

SENTENCE = "A pool holds at most 100 connections by default."
SECRET = "ghp_" + "a1B2" * 9
PAGE = f"<h2>Limits</h2><p>{SENTENCE}</p><h2>Access</h2><p>Give the pool a token such as {SECRET} to connect.</p>"
CLAIM = "Pools stop growing at a hundred sockets."
CHAT = "/v1/chat/completions"


def answer(content):
    return Reply({"choices": [{"message": {"content": content if isinstance(content, str) else json.dumps(content)}}]})


@pytest.fixture
async def research(server, settings, home):
    server.routes["/pools"] = PAGE
    server.routes[CHAT] = answer({"verdict": "supported", "quote": SENTENCE})
    values = {ALLOWED_HOSTS: ["127.0.0.1"], JUDGE_ENABLED: True, JUDGE_ADDRESS: f"{server.url}/v1", JUDGE_MODEL: "wise"}
    for setting, value in values.items():
        settings.set(setting, value)
    with Library.open(home) as library:
        async with Research(settings, library) as opened:
            yield opened


async def check(research, server, claim=CLAIM):
    [checked] = await research.check([CitedClaim(claim, (f"{server.url}/pools",))])
    return checked


def asked(server):
    return [request for request in server.requests if request.path == CHAT]


async def test_nothing_is_sent_while_it_is_off_or_for_a_name_that_the_page_lacks(research, server, settings):
    assert (await check(research, server, "`pool_cap` is 100.")).status == "not_found"
    settings.set(JUDGE_ENABLED, JUDGE_ENABLED.default)
    assert (await check(research, server)).judge == ""
    assert not asked(server)


async def test_it_gets_the_masked_claim_and_passages_and_its_quotation_decides(research, server):
    server.routes[CHAT] = answer(f'<think>{{}}</think>```json\n{{"verdict": "Supported", "quote": "{SENTENCE}"}}```')
    checked = await check(research, server)
    assert (checked.status, checked.judge, checked.section, checked.sentence) == (
        "supported",
        "wise",
        "Limits",
        SENTENCE,
    )
    await check(research, server, f"The pool connects with {SECRET} as its token.")
    for request in asked(server):
        data = json.loads(request.json()["messages"][1]["content"])
        assert set(data) == {"claim", "passages"} and len(data["passages"]) == 2
        assert SECRET.encode() not in request.body and b"127.0.0.1" not in request.body
        assert "Authorization" not in request.headers
    assert len(asked(server)) == 2


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (answer({"verdict": "supported", "quote": SENTENCE.replace("100", "a hundred")}), "not on the page"),
        (answer({"verdict": "supported", "quote": "pool"}), "not on the page"),
        (answer({"verdict": "supported", "quote": ""}), "not on the page"),
        (answer({"verdict": "supported"}), "form asked for"),
        (answer({"verdict": "true", "quote": SENTENCE}), "form asked for"),
        (answer("Supported!"), "form asked for"),
        (Reply({"choices": []}), "no chat message"),
        (Reply("<html>"), "no chat message"),
        (Reply("no", 401), "refused the key"),
        (Reply("no", 429), "too many requests"),
        (Reply("", 307, {"Location": "/elsewhere"}), "status 307"),
        (Reply("", delay=5), "in time"),
    ],
)
async def test_a_failure_gives_the_local_verdict_and_says_so(research, server, settings, reply, reason):
    server.routes[CHAT] = reply
    settings.set(JUDGE_SECONDS, 1 if reply.delay else 30)
    checked = await check(research, server, SENTENCE.replace("100", "10"))
    assert (checked.status, checked.judge) == ("contradicted", "")
    assert "local verdict" in checked.detail and reason in checked.detail
    assert "/elsewhere" not in [request.path for request in server.requests]


async def test_a_key_goes_only_to_the_address_that_it_was_saved_for(research, server, settings):
    judge = await research.judge()
    await judge.save_key("sk-invented-for-this-test")
    await check(research, server)
    settings.set(JUDGE_ADDRESS, f"{server.url}/v1".replace("127.0.0.1", "localhost"))
    await check(research, server)
    assert [request.headers["Authorization"] for request in asked(server)] == ["Bearer sk-invented-for-this-test", None]


async def test_its_test_needs_the_right_verdict(research, server):
    server.routes[CHAT] = answer({"verdict": "supported", "quote": "It does not run on Sundays."})
    with pytest.raises(JudgeError, match="easy example"):
        await (await research.judge()).test()


@pytest.fixture
def llama_server():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [os.environ["HINDSIFT_TEST_LLAMA"], "-m", os.environ["HINDSIFT_TEST_GGUF"], "--port", str(port)]
    options = ["--api-key", "sk-llama", "--threads", "1", "--parallel", "1", "--ctx-size", "1024"]
    with subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with httpx.Client(transport=httpx.HTTPTransport(retries=8)) as client:
                while client.get(f"http://127.0.0.1:{port}/health").status_code != 200:
                    time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


if "HINDSIFT_TEST_LLAMA" in os.environ:  # llama-server, with a small chat model in HINDSIFT_TEST_GGUF

    async def test_the_protocol_on_a_real_llama_server(research, server, settings, llama_server, monkeypatch):
        """So small a model may be wrong, or misquote. Its answer must still arrive, as a verdict or a voided one."""
        settings.set(JUDGE_ADDRESS, llama_server)
        settings.set(JUDGE_SECONDS, 300)
        assert "refused the key" in (await check(research, server)).detail
        monkeypatch.setenv(KEY_VARIABLE, "sk-llama")
        checked = await check(research, server, SENTENCE)
        print(checked.judge, checked.detail)
        assert checked.judge or "not on the page" in checked.detail or "form asked for" in checked.detail
