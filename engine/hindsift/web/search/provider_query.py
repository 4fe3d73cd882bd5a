"""Asking one provider one query."""

import asyncio
from dataclasses import dataclass, field
from itertools import islice, zip_longest

from hindsift.i18n import tr
from hindsift.settings.credentials import Credentials, why_keyring_waits
from hindsift.settings.store import Settings
from hindsift.text.urls import host_of, within
from hindsift.web.errors import ProviderError
from hindsift.web.providers.base import Provider, ProviderRequest
from hindsift.web.records import Asker, ProviderHit, ProviderOutcome, WebFilters
from hindsift.web.search.dispatch import Dispatcher, Job
from hindsift.web.search.fusion import distinct
from hindsift.web.search.keys import Access, access_to
from hindsift.web.search.provider_selection import address_of, lacks_address
from hindsift.web.search.singleflight import cancel_all


@dataclass(frozen=True)
class Answer:
    """A provider that makes several calls can have both pages and errors."""

    pages: dict[str, ProviderHit] = field(default_factory=dict)
    errors: tuple[ProviderError, ...] = ()
    note: str = ""
    cached: bool = False


@dataclass(frozen=True)
class ProviderQuery:
    """What all the requests of one search have in common."""

    settings: Settings
    credentials: Credentials
    dispatcher: Dispatcher
    count: int
    filters: WebFilters = field(default_factory=WebFilters)
    named: bool = False
    fresh: bool = False
    public_only: bool = False
    asker: Asker = field(default_factory=Asker)
    trial_key: str = field(default="", repr=False)  # a key that is being tested before it is saved
    _awaiting_key: set[str] = field(default_factory=set)  # providers whose key the keyring has not given

    async def ask(self, provider: Provider, query: str) -> Answer:
        """The provider's failures are in the answer, and never raised."""
        if not self._covers_sites(provider):
            return Answer(note=tr("It does not cover the chosen sites, so it was not asked."))
        try:
            ask, note = await self._prepare(provider, query)
            jobs = [Job(provider, ask, call, self.asker) for call in provider.request(ask)]
        except ProviderError as error:
            return Answer(errors=(error,))
        tasks = [asyncio.create_task(self._run(job)) for job in jobs]
        try:
            replies = [await asyncio.shield(task) for task in tasks]
        finally:
            await cancel_all(tasks)
        lists = [reply for reply in replies if isinstance(reply, tuple)]
        in_turn = (hit for row in zip_longest(*(hits for hits, _ in lists)) for hit in row if hit)
        # Several services treat a site as a hint.
        pages = distinct(hit for hit in in_turn if not self.filters.sites or self.filters.admits(host_of(hit.url)))
        return Answer(
            dict(islice(pages.items(), self.count)),
            tuple(reply for reply in replies if isinstance(reply, ProviderError)),
            note or self._ignored_filter(provider),
            cached=bool(lists) and all(cached for _, cached in lists),
        )

    async def keyring_delay(self, provider: Provider) -> str:
        """Why the provider has not been asked yet, if the keyring is the cause."""
        return await why_keyring_waits() if provider.name in self._awaiting_key else ""

    async def bills(self, provider: Provider) -> bool:
        """Whether asking the provider would cost money."""
        if not provider.paid or provider.key != "optional":
            return provider.paid
        access = await self._access(provider)
        return bool(access.key or access.note)

    async def test(self, provider: Provider) -> ProviderOutcome:
        try:
            ask, note = await self._prepare(provider, "wikipedia")
            calls = [provider.check(ask)] if provider.check and ask.key else provider.request(ask)
            await self.dispatcher.run(Job(provider, ask, calls[0], self.asker, is_test=True), fresh=True)
        except ProviderError as error:
            return ProviderOutcome(provider.name, error.outcome, error.message, label=provider.label)
        detail = tr("The key works.") if ask.key else note or tr("It answers without a key.")
        return ProviderOutcome(provider.name, "results", detail, label=provider.label)

    async def _prepare(self, provider: Provider, query: str) -> tuple[ProviderRequest, str]:
        if lacks_address(provider, self.settings):
            raise ProviderError(tr("It has no address yet. Set providers.{name}.base_url.", name=provider.name))
        access = await self._access(provider)
        address = address_of(provider, self.settings)
        ask = ProviderRequest(
            query, self.count, self.filters, address, self.settings, access.key, access.secrets, self.public_only
        )
        return ask, access.note

    async def _access(self, provider: Provider) -> Access:
        self._awaiting_key.add(provider.name)
        try:
            access = await access_to(
                provider,
                self.credentials,
                self.settings,
                named=self.named,
                public_only=self.public_only,
                trial_key=self.trial_key,
            )
        except ProviderError:
            self._awaiting_key.discard(provider.name)
            raise
        self._awaiting_key.discard(provider.name)  # not when cancelled: the search asks why afterwards
        return access

    async def _run(self, job: Job) -> tuple[list[ProviderHit], bool] | ProviderError:
        try:
            return await self.dispatcher.run(job, fresh=self.fresh)
        except ProviderError as error:
            return error

    def _covers_sites(self, provider: Provider) -> bool:
        pairs = [(site, home) for site in self.filters.sites for home in provider.home]
        return not pairs or any(within(site, home) or within(home, site) for site, home in pairs)

    def _ignored_filter(self, provider: Provider) -> str:
        if self.filters.time_range and "time_range" in provider.lacks:
            return tr("It cannot filter by time.")
        language = self.filters.language
        if language and "language" in provider.lacks:
            return tr("It cannot filter by language.")
        if language and provider.languages and language not in provider.languages:
            return tr("It cannot filter by this language.")
        return ""


def outcome_of(provider: Provider, answers: list[Answer]) -> ProviderOutcome:
    """One line for all of a provider's queries. "Empty" is said only when nothing failed."""
    count = len({key for answer in answers for key in answer.pages})
    errors = [error for answer in answers for error in answer.errors]
    if errors and not count:
        return ProviderOutcome(provider.name, errors[0].outcome, errors[0].message, label=provider.label)
    detail = next((answer.note for answer in answers if answer.note), "")
    if errors:
        detail = tr("Some of its requests failed. {reason}", reason=errors[0].message)
    cached = all(answer.cached for answer in answers)
    return ProviderOutcome(provider.name, "results" if count else "empty", detail, count, provider.label, cached)
