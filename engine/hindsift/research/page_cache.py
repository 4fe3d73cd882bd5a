"""Pages read lately, so that a verdict or a quotation opens at once on the very text that it came from."""

import asyncio
import math
import time
from collections.abc import Iterable
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from hindsift.errors import HindsiftError, InputError
from hindsift.i18n import tr
from hindsift.research import articles
from hindsift.research.articles import Article
from hindsift.system.threads import in_background, off_loop
from hindsift.text.urls import page_key, typed_url
from hindsift.web.records import Page
from hindsift.web.service import Web

_KEPT_PAGES = 40
_FRESH_MS = 10 * 60_000


class CachedPage(NamedTuple):
    article: Article
    read_ms: int


class PageCache:
    """A page is known by its `page_key`. One that a browser showed stays good, since fetching cannot replace it."""

    def __init__(self, web: Web) -> None:
        self._web = web
        self._copies: dict[str, tuple[CachedPage, float]] = {}  # each with the time until which it is good
        self._warming: Future[Article] | None = None

    async def get(self, url: str, fresh: bool = False) -> CachedPage:
        address = web_address(url)
        known, good_until = self._copies.get(page_key(address), (None, 0))
        if known and not fresh and now_ms() < good_until:
            return known
        if not self._warming:
            self._warming = in_background(lambda: articles.extract("<p>The reader loads meanwhile.</p>"))
        return await self._keep(await self._web.fetch(address), address, _FRESH_MS)

    async def put(self, url: str, html: str) -> CachedPage:
        """Keep a page as a browser shows it."""
        return await self._keep(Page(url, "html", html), url, math.inf)

    async def _keep(self, page: Page, asked: str, good_for_ms: float) -> CachedPage:
        whole_page = page.url.partition("#")[0]
        url = whole_page if page_key(whole_page) == page_key(page.url) else page.url
        copy = CachedPage(replace(await off_loop(lambda: articles.article_of(page)), url=url), now_ms())
        for key in (page_key(asked), page_key(url)):
            self._copies.pop(key, None)
            self._copies[key] = copy, copy.read_ms + good_for_ms
        while len(self._copies) > _KEPT_PAGES:
            del self._copies[next(iter(self._copies))]
        return copy

    async def attempt(self, url: str, fresh: bool = False, seconds: float | None = None) -> CachedPage | HindsiftError:
        try:
            return await asyncio.wait_for(self.get(url, fresh), seconds)
        except TimeoutError:
            return HindsiftError(tr("The page did not arrive in time."))
        except HindsiftError as error:
            return error

    async def attempt_all(self, urls: Iterable[str], seconds: float | None = None) -> list[CachedPage | HindsiftError]:
        return await asyncio.gather(*(self.attempt(url, seconds=seconds) for url in urls))


def web_address(typed: str) -> str:
    if address := typed_url(typed):
        return address
    raise InputError(tr("“{text}” is not a web address. Give one that starts with http:// or https://.", text=typed))


def now_ms() -> int:
    return time.time_ns() // 1_000_000
