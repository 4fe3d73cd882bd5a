"""The one mechanism behind every provider: cache, sharing, pacing, retries, cooldowns, timeouts and the log."""

import asyncio
import hashlib
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.web.errors import Blocked, NoCredit, ProviderError, Throttled, Transient, Unreachable
from hindsift.web.options import COOLDOWN_SECONDS, LONGEST_WAIT, PROVIDER_SECONDS, PROXY, RETRIES
from hindsift.web.providers.base import Call, Pace, Provider, ProviderRequest, Reply
from hindsift.web.providers.parsing import unreadable
from hindsift.web.records import Asker, ProviderHit
from hindsift.web.search.cache import Cache
from hindsift.web.search.pacing import Pacer
from hindsift.web.search.request_log import RequestLog
from hindsift.web.search.singleflight import SingleFlight
from hindsift.web.search.state_db import StateDatabase
from hindsift.web.search.transport import CallTransport

_UNSTATED_PAUSE = 1.0
_UNSTATED_COOLDOWN = 60.0
_SHORTEST_REAL_KEY = 8
_SMALL_JSON_BYTES = 32_000


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Job:
    """One call to one provider."""

    provider: Provider
    ask: ProviderRequest
    call: Call
    asker: Asker
    is_test: bool = False

    @cached_property
    def account(self) -> str:
        """What pacing and cooldowns are counted for. A new address, key or proxy starts afresh."""
        return _digest(self.provider.name, self.ask.base_url, self.ask.key, self.ask.settings.get(PROXY))

    @cached_property
    def key(self) -> str:
        """Equal for jobs that would get the same reply."""
        return _digest(self.account, self.ask.public_only, self.call.identity())


class Dispatcher:
    def __init__(self, settings: Settings, transport: CallTransport, private: Callable[[], bool]) -> None:
        self._settings, self._transport, self._private = settings, transport, private
        self._state_db = StateDatabase(settings.home)
        self.cache = Cache(settings, self._state_db)
        self.log = RequestLog(self._state_db)
        self._pacer = Pacer(self._state_db)
        self._in_flight: SingleFlight[list[ProviderHit]] = SingleFlight()
        self._slots: dict[str, asyncio.Semaphore] = {}
        self._rerouted: set[str] = set()  # accounts that only the second route serves

    async def run(self, job: Job, *, fresh: bool) -> tuple[list[ProviderHit], bool]:
        """The hits, and whether they came from the cache. Raises ProviderError."""
        private = self._private()
        if not fresh and (hits := await self.cache.get(job.key, private=private)) is not None:
            return hits, True
        identity = (job.key, private, job.asker.sessions)  # each session's request is logged under its own name
        return await self._in_flight.share(identity, lambda: self._fetch(job, private)), False

    async def aclose(self) -> None:
        await self._in_flight.aclose()
        await self._state_db.aclose()

    async def _fetch(self, job: Job, private: bool) -> list[ProviderHit]:
        await self._transport.prepare(job.call)
        hits = await self._by_suitable_route(job, private)
        if not job.is_test:
            self.cache.put(job.provider.name, job.key, hits, private=private or self._private())
        return hits

    async def _by_suitable_route(self, job: Job, private: bool) -> list[ProviderHit]:
        if job.call.otherwise is None:
            return await self._with_retries(job, private)
        if job.account not in self._rerouted or job.is_test:
            try:
                return await self._with_retries(job, private)
            except ProviderError as error:
                if not isinstance(error, NoCredit) and error.status not in (403, 404):
                    raise
        self._rerouted.add(job.account)
        try:
            return await self._with_retries(replace(job, call=job.call.otherwise), private)
        except ProviderError:
            self._rerouted.discard(job.account)
            raise

    async def _with_retries(self, job: Job, private: bool) -> list[ProviderHit]:
        policy = job.call.retry_policy
        retries = policy.retries if policy else self._settings.get(RETRIES)
        seconds = policy.seconds if policy else self._settings.get(PROVIDER_SECONDS)
        deadline = time.monotonic() + seconds
        while True:
            try:
                return await self._attempt(job, private, deadline, seconds)
            except ProviderError as error:
                pause = (policy.pause if policy else _UNSTATED_PAUSE) if error.wait is None else error.wait
                is_transient = isinstance(error, (Transient, Unreachable) if policy else Transient)
                if policy:
                    deadline = time.monotonic() + pause + seconds
                can_wait = pause <= self._settings.get(LONGEST_WAIT) and time.monotonic() + pause < deadline
                if not (retries and is_transient and can_wait):
                    raise self._give_up(job, error) from error
                if error.wait:  # the provider's other requests hold back too
                    self._pacer.cool_down(job.account, pause, error.message)
            retries -= 1
            await asyncio.sleep(pause)

    def _give_up(self, job: Job, error: ProviderError) -> ProviderError:
        """Start the cooldown that the error calls for, and return the error to report."""
        if error.status == 401 and not job.ask.key:
            return ProviderError(tr("It wants a key or a sign-in (401). Check this provider in Settings."))
        usual = 0.0
        if isinstance(error, Blocked):
            usual = self._settings.get(COOLDOWN_SECONDS)
        elif isinstance(error, Throttled):
            usual = min(self._settings.get(COOLDOWN_SECONDS), _UNSTATED_COOLDOWN)
        if seconds := usual if error.wait is None else error.wait:
            self._pacer.cool_down(job.account, seconds, error.message)
        if not error.wait:
            return error
        return type(error)(
            tr("{reason} It asked for a wait of {seconds} s.", reason=error.message, seconds=math.ceil(error.wait))
        )

    async def _attempt(self, job: Job, private: bool, deadline: float, seconds: float) -> list[ProviderHit]:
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
                    await self._pacer.wait_turn(job.account, paces, get(LONGEST_WAIT), despite_cooldown=job.is_test)
                    started = time.time()
                    reply = _without_keys(await self._transport.send(job.call), job.ask)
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
                self.log.add(job.asker, started, provider.name, job.call.query, outcome, detail)
        if job.is_test:
            self._pacer.end_cooldown(job.account)
        if job.call.backoff and (backoff := job.call.backoff(reply)):
            self._pacer.cool_down(job.account, backoff, tr("It asked for a pause."))
        return hits


async def _read(call: Call, reply: Reply) -> list[ProviderHit]:
    """A small JSON reply is read in less time than it takes to hand it to a thread."""
    is_small = len(reply.body) < _SMALL_JSON_BYTES and reply.body.startswith(b"{")
    try:
        return call.read(reply) if is_small else await off_loop(call.read, reply)
    except (ValueError, TypeError, LookupError, RecursionError) as error:  # one odd reply must not end the search
        raise unreadable() from error


def _without_keys(reply: Reply, ask: ProviderRequest) -> Reply:
    """Services quote a refused key back. Taking it out here keeps it from every message, result and file."""
    body = reply.body
    for key in (ask.key, *ask.secrets.values()):
        if key and (len(key) >= _SHORTEST_REAL_KEY or reply.status >= 400):
            for spelling in (key, key.replace("/", r"\/")):
                body = body.replace(spelling.encode(), b"***")
    return replace(reply, body=body)
