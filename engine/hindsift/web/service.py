"""The web layer's interface: searching, fetching, keys, channels and the request log."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.settings.credentials import Credentials, KeyStatus, tidy_key
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.text.urls import typed_url
from hindsift.web.errors import FetchError
from hindsift.web.http.fetch import fetch_page
from hindsift.web.options import DEEP_HITS, DEEP_KEPT, DEEP_QUERIES, RESULTS
from hindsift.web.records import Asker, Fused, LoggedRequest, Page, ProviderOutcome, WebFilters
from hindsift.web.search.channels import CHANNELS, Channel, channels_of, is_secret_variable
from hindsift.web.search.dispatch import Dispatcher
from hindsift.web.search.keys import secret_name
from hindsift.web.search.provider_query import ProviderQuery
from hindsift.web.search.provider_selection import provider_named, providers_to_ask
from hindsift.web.search.quick_and_deep import WebSearch
from hindsift.web.search.singleflight import SingleFlight
from hindsift.web.search.transport import CallTransport

if TYPE_CHECKING:
    from hindsift.web.http.connections import Dialer

LONGEST_QUERY = 100_000
_QUERY_SENT = 2000  # no provider takes more
_UNSENDABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")


class Web:
    """Use it on one event loop. `private` says whether requests must leave nothing on disk."""

    def __init__(
        self,
        settings: Settings,
        credentials: Credentials | None = None,
        private: Callable[[], bool] = lambda: False,
        *,
        dialer: "Dialer | None" = None,
    ) -> None:
        self.settings = settings
        self.credentials = credentials or Credentials(settings.home)
        self._transport = CallTransport(settings, dialer)
        self._dispatcher = Dispatcher(settings, self._transport, private)
        self._searches: SingleFlight[Fused] = SingleFlight()
        self._fetches: SingleFlight[Page] = SingleFlight()
        self._closed = False

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        """Cancels whatever is under way."""
        if not self._closed:
            self._closed = True
            for part in (self._searches, self._fetches, self._dispatcher, self._transport):
                await part.aclose()

    async def search(
        self,
        queries: str | Sequence[str],
        *,
        deep: bool = False,
        providers: Sequence[str] = (),
        filters: WebFilters | None = None,
        fresh: bool = False,
        public_only: bool = False,
        count: int | None = None,
        asker: Asker | None = None,
        on_update: Callable[[Fused], object] | None = None,
    ) -> Fused:
        """A provider's failure is an outcome, never an exception.

        Naming `providers` uses them even when they are off, and with any key that the environment has for them.
        `public_only` is for agents: it leaves such keys unused, and any key that sees private results.
        """
        get = self.settings.get
        tidy = _tidy_queries([queries] if isinstance(queries, str) else queries, get(DEEP_QUERIES))
        kept = max(1, count or get(DEEP_KEPT if deep else RESULTS))
        provider_query = ProviderQuery(
            self.settings,
            self.credentials,
            self._dispatcher,
            count=get(DEEP_HITS) if deep else kept,
            filters=filters or WebFilters(),
            named=bool(providers) and not public_only,
            fresh=fresh,
            public_only=public_only,
            asker=asker or Asker(),
        )
        search = WebSearch(provider_query, tidy, providers_to_ask(self.settings, providers, deep), kept, on_update)
        return await self._searches.share(search, lambda: search.run(deep))

    async def fetch(self, url: str) -> Page:
        """Raises FetchError."""
        return await self._fetch(url, trust_host=False)

    async def fetch_text(self, url: str) -> str:
        """A file whose address the user typed, which may therefore be on a private host."""
        return (await self._fetch(url, trust_host=True)).text

    async def _fetch(self, typed: str, *, trust_host: bool) -> Page:
        url = typed_url(typed)
        if url is None:
            raise FetchError(tr("Only http and https addresses can be read."), "refused")
        http_client = await self._transport.http_client()
        return await self._fetches.share(
            (url, trust_host), lambda: fetch_page(http_client, self.settings, url, trust_host=trust_host)
        )

    async def key_status(self, name: str) -> KeyStatus:
        provider = provider_named(self.settings, name)
        if provider.key == "none":
            return KeyStatus()
        return await self.credentials.status(provider.name, provider.variables)

    async def save_key(self, name: str, key: str) -> KeyStatus:
        provider = provider_named(self.settings, name)
        if provider.key == "none":
            raise InputError(tr("{provider} takes no key.", provider=provider.label))
        return await self.credentials.save(provider.name, key)

    async def remove_key(self, name: str) -> KeyStatus:
        """What is left afterwards, which may be a key in the environment."""
        await self.credentials.remove(provider_named(self.settings, name).name)
        return await self.key_status(name)

    async def test_key(self, name: str, typed: str = "") -> ProviderOutcome:
        """One request, past the cache and any cooldown, with the `typed` key or else the one in use.

        A typed key is not saved. A provider without a key is simply tried.
        """
        trial_key = tidy_key(typed)
        if not trial_key:
            await self.key_status(name)  # waits for a slow keyring, as a search would not
        provider_query = ProviderQuery(
            self.settings,
            self.credentials,
            self._dispatcher,
            count=1,
            named=True,
            asker=Asker(known=True),
            trial_key=trial_key,
        )
        return await provider_query.test(provider_named(self.settings, name))

    async def keyring_problem(self) -> str:
        return await self.credentials.problem()

    async def requests(self, limit: int = 500) -> list[LoggedRequest]:
        """Newest first."""
        return await self._dispatcher.log.latest(limit)

    async def name_session(self, asker: Asker, session: str) -> None:
        """Put a finished search's requests under one more session, such as the trail that it began."""
        await self._dispatcher.log.name_session(asker, session)

    async def clear_requests(self) -> None:
        """Erase the request log, and the cached results with it."""
        await self._dispatcher.log.clear()
        await self._dispatcher.cache.clear()

    async def save_channel(self, channel: Channel, secrets: Mapping[str, str] | None = None) -> list[KeyStatus]:
        """Add or replace a channel. Variables that hold keys go to the keyring with `secrets`."""
        given = {name: value for name, value in channel.env.items() if is_secret_variable(name, value)} | dict(
            secrets or {}
        )
        before = self._secret_names(channel.name)
        listed = [*channel.secrets, *given]
        channel = replace(
            channel,
            env={name: value for name, value in channel.env.items() if name not in listed},
            secrets=tuple(dict.fromkeys([*(name for name in before if name in listed), *listed])),
        )
        await off_loop(self.settings.set, CHANNELS, {**self.settings.get(CHANNELS), channel.name: channel.stored()})
        after = self._secret_names(channel.name)
        for variable, name in before.items():
            if after.get(variable) != name:
                if variable in after and not given.get(variable):
                    given[variable] = (await self.credentials.status(name)).key
                await self.credentials.remove(name)
        return [await self.credentials.save(after[variable], value) for variable, value in given.items() if value]

    async def remove_channel(self, name: str) -> None:
        for secret in self._secret_names(name).values():
            await self.credentials.remove(secret)
        others = {other: fields for other, fields in self.settings.get(CHANNELS).items() if other != name}
        await off_loop(self.settings.set, CHANNELS, others)

    def _secret_names(self, name: str) -> dict[str, str]:
        """A channel's variables, with the name that the keyring has each under."""
        variables = next((channel.secrets for channel in channels_of(self.settings) if channel.name == name), ())
        return {variable: secret_name(name, variable) if at else name for at, variable in enumerate(variables)}


def _tidy_queries(queries: Sequence[str], most: int) -> list[str]:
    if any(len(query) > LONGEST_QUERY for query in queries):
        raise LimitError(tr("A web query can have at most {count} characters.", count=LONGEST_QUERY))
    lines = (" ".join(_UNSENDABLE.sub(" ", query).replace("\ufeff", "").split())[:_QUERY_SENT] for query in queries)
    tidy = list(dict.fromkeys(line for line in lines if line))
    if not tidy:
        raise InputError(tr("Type something to search for."))
    if len(tidy) > most:
        raise LimitError(tr("One search can have at most {count} queries.", count=most))
    return tidy
