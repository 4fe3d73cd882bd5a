"""Asking the judge, and keeping its key."""

import asyncio
from collections.abc import Sequence
from urllib.parse import urlsplit

from hindsift.errors import InputError
from hindsift.i18n import tr
from hindsift.research.articles import article_from_text
from hindsift.research.judge.protocol import JudgeError, Ruling, request_body, ruling_in
from hindsift.research.options import JUDGE_ADDRESS, JUDGE_MODEL, JUDGE_SECONDS
from hindsift.research.passages import Passage, find_passages
from hindsift.settings.credentials import Credentials, KeyStatus, is_sendable, tidy_key
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.web.errors import FetchError
from hindsift.web.search.transport import CallTransport

KEY_VARIABLE = "HINDSIFT_JUDGE_KEY"
_AT_ONCE = 4
_TRIAL_PAGE = "The ferry leaves at noon. It does not run on Sundays."
_TRIAL_CLAIM = "The ferry runs on Sundays."


class Judge:
    def __init__(self, settings: Settings, credentials: Credentials) -> None:
        self._settings, self._credentials = settings, credentials
        self._transport = CallTransport(settings, None)
        self._turns = asyncio.Semaphore(_AT_ONCE)

    @property
    def model(self) -> str:
        return self._settings.get(JUDGE_MODEL)

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def rule(
        self, claim: str, passages: Sequence[Passage], seconds: float | None = None, key: str = ""
    ) -> Ruling:
        """Raises JudgeError. `seconds` shortens the time that the settings allow, and `key` replaces the saved one."""
        address = self._settings.get(JUDGE_ADDRESS)
        if not (address and self.model):
            raise JudgeError(tr("It needs an address and a model’s name in Settings."))
        body = await off_loop(request_body, self.model, claim, passages)
        try:
            async with asyncio.timeout(seconds), self._turns, asyncio.timeout(self._settings.get(JUDGE_SECONDS)):
                reply = await (await self._transport.http_client()).exchange(
                    f"{address}/chat/completions",
                    guard=None,  # the user configured this address
                    follows=lambda _: False,  # a redirect would carry the key elsewhere
                    headers=await self._authorization(address, key),
                    json=body,
                )
        except TimeoutError:
            raise JudgeError(tr("It did not answer in time.")) from None
        except FetchError as error:
            raise JudgeError(error.message) from error
        if reply.status != 200:
            raise JudgeError(_refusal(reply.status))
        return await off_loop(ruling_in, reply.json, passages)

    async def test(self, typed_key: str = "") -> None:
        """One invented claim, whether or not the judge is on. Raises JudgeError unless the verdict is right."""
        passages = await off_loop(lambda: find_passages(_TRIAL_CLAIM, [article_from_text(_TRIAL_PAGE, "")], 1))
        if (await self.rule(_TRIAL_CLAIM, passages, key=tidy_key(typed_key))).status != "contradicted":
            raise JudgeError(tr("It answers, but got an easy example wrong. Choose a larger model."))

    async def key_status(self) -> KeyStatus:
        address = self._settings.get(JUDGE_ADDRESS)
        return await self._credentials.status(_key_name(address), (KEY_VARIABLE,)) if address else KeyStatus()

    async def save_key(self, key: str) -> KeyStatus:
        if not (address := self._settings.get(JUDGE_ADDRESS)):
            raise InputError(tr("Give the judge’s address first: a key is kept for one address."))
        return await self._credentials.save(_key_name(address), key)

    async def remove_key(self) -> KeyStatus:
        await self._credentials.remove(_key_name(self._settings.get(JUDGE_ADDRESS)))
        return await self.key_status()

    async def _authorization(self, address: str, key: str) -> dict[str, str]:
        """A server on the user's own machine needs no key."""
        if not key:
            status = await self._credentials.key_for_request(_key_name(address), (KEY_VARIABLE,), needed=False)
            if status.unreadable and not status.key:
                raise JudgeError(status.problem)
            key = status.key
        if not is_sendable(key):
            raise JudgeError(tr("That does not look like a key. Copy it again from the provider's page."))
        return {"Authorization": f"Bearer {key}"} if key else {}


def _key_name(address: str) -> str:
    """A saved key belongs to one origin, so that a change of address never sends it to another."""
    parts = urlsplit(address)
    return f"judge {parts.scheme}://{parts.netloc}"


def _refusal(status: int) -> str:
    """The service's own words are left out: they can quote the key."""
    if status in (401, 403):
        return tr("It refused the key.")
    if status in (402, 429):
        return tr("It reports no credit, or too many requests.")
    return tr("It answered with status {status}. Check the address and the model’s name.", status=status)
