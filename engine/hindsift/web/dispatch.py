"""The one mechanism behind every provider: cache, sharing, pacing, retries, rest, time limits and the log."""

import asyncio
import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from hindsift.messages import tr
from hindsift.settings import Settings
from hindsift.threads import off_loop
from hindsift.web.cache import Cache
from hindsift.web.errors import Blocked, NoCredit, ProviderError, Throttled, Transient, Unreachable
from hindsift.web.flights import Flights
from hindsift.web.ledger import Ledger
from hindsift.web.options import LONGEST_WAIT, PROVIDER_SECONDS, PROXY, REST_SECONDS, RETRIES
from hindsift.web.pacing import Pacer
from hindsift.web.providers.base import Ask, Call, Pace, Provider, Reply
from hindsift.web.providers.reading import unreadable
from hindsift.web.records import Hit
from hindsift.web.request_log import RequestLog
from hindsift.web.wire import Wire

_UNSTATED_PAUSE = 1.0
_UNSTATED_REST = 60.0
_SHORTEST_REAL_KEY = 8
_LITTLE_JSON = 32_000


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Job:
    provider: Provider
    ask: Ask
    call: Call
    is_test: bool = False

    @cached_property
    def account(self) -> str:
        """Whom the service limits. A new address, key or proxy starts afresh."""
        return _digest(self.provider.name, self.ask.base_url, self.ask.key, self.ask.settings.get(PROXY))

    @cached_property
    def key(self) -> str:
        return _digest(self.account, self.ask.public_only, self.call.identity())


class Dispatcher:
    def __init__(self, settings: Settings, wire: Wire, private: Callable[[], bool]) -> None:
        self._settings, self._wire, self._private = settings, wire, private
        self._ledger = Ledger(settings.home)
        self.cache = Cache(settings, self._ledger)
        self.log = RequestLog(self._ledger)
        self._pacer = Pacer(self._ledger)
        self._flights: Flights[list[Hit]] = Flights()
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._rerouted: set[str] = set()  # accounts that only the second route serves

    async def run(self, job: Job, *, fresh: bool) -> tuple[list[Hit], bool]:
        """The hits, and whether they came from the cache. Raises ProviderError."""
        private = self._private()
        if not fresh and (hits := await self.cache.get(job.key, private=private)) is not None:
            return hits, True
        return await self._flights.share((job.key, private), lambda: self._fetch(job, private)), False

    async def aclose(self) -> None:
        await self._flights.aclose()
        await self._ledger.aclose()

    async def _fetch(self, job: Job, private: bool) -> list[Hit]:
        await self._wire.prepare(job.call)
        hits = await self._by_suitable_route(job, private)
        if not job.is_test:
            self.cache.put(job.provider.name, job.key, hits, private=private or self._private())
        return hits

    async def _by_suitable_route(self, job: Job, private: bool) -> list[Hit]:
        if job.call.otherwise is None:
            return await self._persist(job, private)
        if job.account not in self._rerouted or job.is_test:
            try:
                return await self._persist(job, private)
            except ProviderError as error:
                if not isinstance(error, NoCredit) and error.status not in (403, 404):
                    raise
        self._rerouted.add(job.account)
        try:
            return await self._persist(replace(job, call=job.call.otherwise), private)
        except ProviderError:
            self._rerouted.discard(job.account)
            raise

    async def _persist(self, job: Job, private: bool) -> list[Hit]:
        own = job.call.patience
        retries = own.retries if own else self._settings.get(RETRIES)
        seconds = own.seconds if own else self._settings.get(PROVIDER_SECONDS)
        deadline = time.monotonic() + seconds
        while True:
            try:
                return await self._attempt(job, private, deadline, seconds)
            except ProviderError as error:
                pause = (own.pause if own else _UNSTATED_PAUSE) if error.wait is None else error.wait
                is_transient = isinstance(error, (Transient, Unreachable) if own else Transient)
                if own:
                    deadline = time.monotonic() + pause + seconds
                can_wait = pause <= self._settings.get(LONGEST_WAIT) and time.monotonic() + pause < deadline
                if not (retries and is_transient and can_wait):
                    raise self._give_up(job, error) from error
                if error.wait:  # the provider's other requests hold back too
                    self._pacer.rest(job.account, pause, error.message)
            retries -= 1
            await asyncio.sleep(pause)

    def _give_up(self, job: Job, error: ProviderError) -> ProviderError:
        if error.status == 401 and not job.ask.key:
            return ProviderError(tr("It wants a key or a sign-in (401). Check this provider in Settings."))
        rest = self._settings.get(REST_SECONDS)
        usual = rest if isinstance(error, Blocked) else min(rest, _UNSTATED_REST) if isinstance(error, Throttled) else 0
        if seconds := usual if error.wait is None else error.wait:
            self._pacer.rest(job.account, seconds, error.message)
        if not error.wait:
            return error
        return type(error)(
            tr("{reason} It asked for a wait of {seconds} s.", reason=error.message, seconds=math.ceil(error.wait))
        )

    async def _attempt(self, job: Job, private: bool, deadline: float, seconds: float) -> list[Hit]:
        provider, get = job.provider, self._settings.get
        rate = get(provider.per_minute_with_key if job.ask.key else provider.per_minute)
        paces = [Pace("all", rate, get(provider.burst_size)), *filter(None, [job.call.extra_pace])]
        started, outcome, detail = 0.0, "cancelled", ""
        try:
            try:
                async with (
                    asyncio.timeout(deadline - time.monotonic()),
                    self._slots.setdefault(provider.name, asyncio.Semaphore(provider.at_once)),
                ):
                    await self._pacer.wait_turn(job.account, paces, get(LONGEST_WAIT), despite_rest=job.is_test)
                    started = time.time()
                    reply = _without_keys(await self._wire.send(job.call), job.ask)
                    hits = await _read(job.call, reply)
            except TimeoutError:
                if not started:
                    raise Blocked(
                        tr("Its turn did not come within {seconds} s.", seconds=f"{seconds:g}"), wait=0
                    ) from None
                raise Unreachable(
                    tr(
                        "It did not answer within {seconds} s. Check your connection, or try again.",
                        seconds=f"{seconds:g}",
                    )
                ) from None
            outcome = "results" if hits or job.is_test else "empty"
        except ProviderError as error:
            outcome, detail = error.outcome, error.message
            raise
        finally:
            if started and not (private or self._private()):
                self.log.add(started, provider.name, job.call.query, outcome, detail)
        if job.is_test:
            self._pacer.end_rest(job.account)
        if job.call.backoff and (backoff := job.call.backoff(reply)):
            self._pacer.rest(job.account, backoff, tr("It asked for a pause."))
        return hits


async def _read(call: Call, reply: Reply) -> list[Hit]:
    """A little JSON is read in less time than it takes to hand it to a thread."""
    is_little = len(reply.body) < _LITTLE_JSON and reply.body.startswith(b"{")
    try:
        return call.read(reply) if is_little else await off_loop(call.read, reply)
    except (ValueError, TypeError, LookupError, RecursionError) as error:  # one odd reply must not end the search
        raise unreadable() from error


def _without_keys(reply: Reply, ask: Ask) -> Reply:
    """Services quote a refused key back. Taking it out here keeps it from every message, result and file."""
    body = reply.body
    for key in (ask.key, *ask.secrets.values()):
        if key and (len(key) >= _SHORTEST_REAL_KEY or reply.status >= 400):
            for spelling in (key, key.replace("/", r"\/")):
                body = body.replace(spelling.encode(), b"***")
    return replace(reply, body=body)
