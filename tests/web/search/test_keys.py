import threading

import keyring.backend
import pytest

from hindsift.settings.credentials import Credentials, why_keyring_waits
from hindsift.web import Web
from hindsift.web.options import HEDGE
from tests.support.providers import serve
from tests.support.secret_service import keyring_backend, secret_service  # noqa: F401

KEY = "made-up-key-0123456789abcdef"


@pytest.fixture
def prompting():
    """While `locked`, a call waits on a prompt that nobody answers."""
    ended = threading.Event()

    class Prompting(keyring.backend.KeyringBackend):
        priority = 1
        viable = False  # never chosen by itself
        locked = True

        def get_password(self, *_):
            if self.locked:
                ended.wait(60)
            return KEY

        set_password = get_password

    with keyring_backend(Prompting()) as backend:
        yield backend
        ended.set()


async def test_a_provider_is_not_called_slow_while_its_key_is_awaited(prompting, web, server, settings):
    settings.set(HEDGE, 0.05)
    serve(server, "searxng")
    brave, searxng = (await web.search("tides", providers=["brave", "searxng"])).outcomes
    assert "keyring" in brave.detail and "slow" not in brave.detail and searxng.ok


async def test_a_stuck_prompt_does_not_outlast_unlocking(prompting, server, settings):
    serve(server, "brave")
    async with Web(settings, Credentials(timeout=0.5)) as web:
        assert (await web.search("tides", providers=["brave"])).failed
        prompting.locked = False
        assert not (await web.search("tides", providers=["brave"])).failed


@pytest.mark.filterwarnings("ignore:unclosed <socket:ResourceWarning")
async def test_a_locked_keyring_is_called_locked(request, server, settings):
    service = request.getfixturevalue("secret_service")
    await Credentials().save("brave", KEY)
    assert "not answering" in await why_keyring_waits()
    service.lock()
    assert "is locked." in await why_keyring_waits()
    async with Web(settings) as web:
        [outcome] = (await web.search("tides", providers=["brave"])).outcomes
        status = await web.key_status("brave")
    assert all("locked" in text and "a key" not in text for text in (outcome.detail, status.summary))
