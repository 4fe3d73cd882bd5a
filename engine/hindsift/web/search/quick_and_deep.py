"""Quick and Deep: whom to ask when, and the results so far."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from hindsift.i18n import tr
from hindsift.web.errors import ProviderError
from hindsift.web.options import HEDGE, SEARCH_SECONDS
from hindsift.web.providers.base import Provider
from hindsift.web.records import Fused
from hindsift.web.search.fusion import RankedList, fuse
from hindsift.web.search.provider_query import Answer, ProviderQuery, outcome_of
from hindsift.web.search.singleflight import cancel_all


class WebSearch:
    def __init__(
        self,
        provider_query: ProviderQuery,
        queries: Sequence[str],
        providers: Sequence[Provider],
        kept: int,
        on_update: Callable[[Fused], object] | None,
    ) -> None:
        self._provider_query, self._queries, self._providers = provider_query, queries, providers
        self._kept, self._on_update = kept, on_update
        self._answers: dict[tuple[Provider, str], Answer | None] = {}  # None while awaited
        self._update: asyncio.Handle | None = None

    async def run(self, deep: bool) -> Fused:
        if deep:
            work = [self._ask(provider, query) for query in self._queries for provider in self._providers]
        else:
            work = [self._go_down_the_order(query) for query in self._queries]
        tasks = [asyncio.create_task(piece) for piece in work]
        seconds = self._provider_query.settings.get(SEARCH_SECONDS)
        try:
            finished, _ = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_EXCEPTION)
        finally:
            on_update, self._on_update = self._on_update, None
            await cancel_all(tasks)
        for task in finished:
            task.result()
        late = tr("The search ended after {seconds} s, before it answered.", seconds=f"{seconds:g}")
        for (provider, query), answer in self._answers.items():
            if answer is None:
                self._answers[provider, query] = await self._unanswered(provider, late)
        fused = self._so_far(done=True)
        if on_update:
            on_update(fused)
        return fused

    async def _ask(self, provider: Provider, query: str) -> bool:
        self._note(provider, query, None)
        answer = await self._provider_query.ask(provider, query)
        self._note(provider, query, answer)
        return bool(answer.pages)

    async def _go_down_the_order(self, query: str) -> bool:
        """The first results win. A free provider may start early; a paid one waits until all before it have failed."""
        queue = list(self._providers)
        running: dict[asyncio.Task[bool], Provider] = {}
        hedge = self._provider_query.settings.get(HEDGE)
        try:
            while queue or running:
                if provider := await self._next_to_start(queue, list(running.values())):
                    queue.remove(provider)
                    running[asyncio.create_task(self._ask(provider, query))] = provider
                timeout = max(hedge, 0 if provider else 0.1) if queue else None
                finished, _ = await asyncio.wait(running, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
                winners = [running[task] for task in finished if task.result()]
                running = {task: provider for task, provider in running.items() if task not in finished}
                if winners:
                    await cancel_all(running)
                    await self._drop_overtaken(query, min(winners, key=self._providers.index))
                    return True
            return False
        finally:
            await cancel_all(running)

    async def _next_to_start(self, queue: list[Provider], running: list[Provider]) -> Provider | None:
        position = self._providers.index
        for provider in queue:
            if provider is queue[0] and all(position(other) > position(provider) for other in running):
                return provider
            with suppress(ProviderError):
                if not await self._provider_query.bills(provider):
                    return provider
        return None

    async def _drop_overtaken(self, query: str, winner: Provider) -> None:
        """Of providers after the winner only failures are kept. Those before it that are still awaited get a reason."""
        slow = tr("It was slow, so {provider} answered instead.", provider=winner.label)
        for position, provider in enumerate(self._providers):
            if (provider, query) not in self._answers:
                continue
            answer = self._answers[provider, query]
            if position > self._providers.index(winner):
                if answer is None or answer.pages:
                    del self._answers[provider, query]
            elif answer is None:
                self._answers[provider, query] = await self._unanswered(provider, slow)

    async def _unanswered(self, provider: Provider, reason: str) -> Answer:
        """A provider whose key never came is not to blame."""
        return Answer(errors=(ProviderError(await self._provider_query.keyring_delay(provider) or reason),))

    def _note(self, provider: Provider, query: str, answer: Answer | None) -> None:
        self._answers[provider, query] = answer
        if self._on_update and not self._update:  # replies that arrive together make one update
            self._update = asyncio.get_running_loop().call_soon(self._publish)

    def _publish(self) -> None:
        self._update = None
        if self._on_update:
            self._on_update(self._so_far(done=False))

    def _so_far(self, *, done: bool) -> Fused:
        """In the user's order, whatever order the replies came in."""
        rankings, outcomes, waiting = [], [], []
        for provider in self._providers:
            asked = {
                query: self._answers[provider, query] for query in self._queries if (provider, query) in self._answers
            }
            answers = {query: answer for query, answer in asked.items() if answer}
            family = provider.family or provider.name
            rankings += [RankedList(provider.name, family, query, answer.pages) for query, answer in answers.items()]
            if len(answers) < len(asked):
                waiting.append(provider.name)
            elif answers:
                outcomes.append(outcome_of(provider, list(answers.values())))
        return Fused(fuse(rankings, self._kept), outcomes, tuple(waiting), done)
