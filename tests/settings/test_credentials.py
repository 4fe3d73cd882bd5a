import asyncio
import subprocess
import sys
import threading

import pytest
from keyring.backend import KeyringBackend

from hindsift.errors import InputError
from hindsift.settings.credentials import Credentials, KeyringUnusable
from hindsift.web import Web
from tests.support.providers import serve
from tests.support.secret_service import keyring_backend, secret_service  # noqa: F401

KEY = "tvly-dev-0123456789abcdefghij"


class MemoryKeyring(KeyringBackend):
    priority = 0
    viable = False  # never chosen by itself

    def __init__(self):
        self.passwords, self.questions, self.answering = {}, 0, threading.Event()
        self.answering.set()

    def get_password(self, service, username):
        self.questions += 1
        self.answering.wait()
        return self.passwords.get(username)

    def set_password(self, service, username, password):
        self.answering.wait()
        self.passwords[username] = password

    def delete_password(self, service, username):
        del self.passwords[username]


class PlaintextKeyring(MemoryKeyring):
    pass


@pytest.fixture
def backend():
    with keyring_backend(MemoryKeyring()) as memory:
        yield memory
        memory.answering.set()


@pytest.mark.usefixtures("secret_service")
async def test_a_key_in_the_real_keyring_reaches_its_provider_after_a_restart(server, settings, home):
    asked = serve(server, "tavily")
    async with Web(settings) as web:
        assert (await web.save_key("tavily", KEY)).origin == "keyring"
    program = """
import asyncio
from hindsift.settings.store import Settings
from hindsift.web import Web
async def main():
    async with Web(Settings()) as web:
        print((await web.key_status("tavily")).origin, len((await web.search("tides")).results))
asyncio.run(main())
"""
    child = await asyncio.to_thread(subprocess.run, [sys.executable, "-c", program], capture_output=True, text=True)
    assert (child.stdout.split(), child.stderr) == (["keyring", "3"], "")
    assert asked[0].headers["Authorization"] == f"Bearer {KEY}"
    assert not any(KEY.encode() in path.read_bytes() for path in home.parent.rglob("*") if path.is_file())


@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
async def test_replacing_removing_and_locking_in_the_real_keyring(request):
    service = request.getfixturevalue("secret_service")
    credentials, elsewhere = Credentials(), Credentials()
    for key in ("first-key", KEY):
        await credentials.save("exa", key)
        assert service.secrets() == [key]
        assert (await elsewhere.key_for_request("exa", needed=False)).key == key
    await credentials.remove("exa")
    assert service.secrets() == []
    assert (await elsewhere.key_for_request("exa", needed=True)).origin == "none"
    await credentials.save("exa", KEY)
    service.lock()
    assert "locked" in (await credentials.status("exa")).problem
    with pytest.raises(KeyringUnusable):
        await credentials.remove("exa")


async def test_without_a_keyring_a_key_lasts_for_this_run():
    credentials = Credentials()
    saved = await credentials.save("exa", KEY)
    assert saved.origin == "run" and "No secure system keyring" in saved.problem
    assert (await credentials.key_for_request("exa", needed=False)).key == KEY
    assert (await Credentials().status("exa")).origin == "none"
    await credentials.remove("exa")
    assert (await credentials.status("exa")).origin == "none"


async def test_a_plaintext_backend_is_never_used():
    with keyring_backend(PlaintextKeyring()) as plaintext:
        assert (await Credentials().save("exa", KEY)).origin == "run"
    assert plaintext.passwords == {}


@pytest.mark.parametrize(
    "pasted",
    [f"  {KEY}\r\n", f"{KEY[:9]}\n{KEY[9:]}", f"\ufeff{KEY}\u3000", f"Bearer {KEY}", f'export EXA_API_KEY="{KEY}"'],
)
async def test_a_key_works_as_it_is_pasted(backend, pasted):
    await Credentials().save("exa", pasted)
    assert backend.passwords == {"exa": KEY}


@pytest.mark.parametrize("pasted", [" \n", "密钥", "a\0b", "a" * 5000])
async def test_what_cannot_be_a_key_is_refused(backend, pasted):
    with pytest.raises(InputError):
        await Credentials().save("exa", pasted)


async def test_the_origin_is_shown_and_the_key_is_not(backend, monkeypatch):
    credentials = Credentials()
    monkeypatch.setenv("SECOND", f" {KEY}\n")
    status = await credentials.status("exa", ["FIRST", "SECOND"])
    assert (status.origin, status.key, status.masked) == ("environment", KEY, "••••••••ghij")
    assert "SECOND" in status.summary and KEY not in repr(status)
    await credentials.save("exa", "short")
    status = await credentials.status("exa", ["SECOND"])
    assert (status.origin, status.key, status.masked) == ("keyring", "short", "••••••••")


async def test_a_keyless_search_never_asks_the_keyring(backend, server, settings):
    serve(server, "tavily")
    async with Web(settings) as web:
        assert (await web.search("tides")).results
    assert backend.questions == 0


async def test_a_search_goes_on_without_a_saved_key_that_is_slow_to_come(backend, server, settings):
    asked = serve(server, "tavily")
    await Credentials().save("tavily", KEY)
    backend.answering.clear()
    async with Web(settings, Credentials(timeout=0.05)) as web:
        [outcome] = (await web.search("tides", providers=["tavily"])).outcomes
    assert outcome.outcome == "results" and "not answering" in outcome.detail
    assert "Authorization" not in asked[0].headers


def test_a_stalled_keyring_cannot_block_quitting():
    program = """
import asyncio, threading, keyring.backend
from hindsift.settings.credentials import Credentials
class Stalled(keyring.backend.KeyringBackend):
    priority = 1
    get_password = set_password = lambda *_: threading.Event().wait()
keyring.set_keyring(Stalled())
print(asyncio.run(Credentials(timeout=0.05).problem()))
"""
    assert "not answering" in subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60)
