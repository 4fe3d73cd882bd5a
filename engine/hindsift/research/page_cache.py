"""Pages read lately, so that a verdict or a quotation opens at once on the very text that it came from."""

import asyncio
import time
from collections.abc import Iterable
from concurrent.futures import Future
from typing import NamedTuple

from hindsift.errors import HindsiftError, InputError
from hindsift.i18n import tr
from hindsift.research import articles
from hindsift.research.articles import Article
from hindsift.system.threads import in_background, off_loop
from hindsift.text.urls import typed_url
from hindsift.web.records import Page
from hindsift.web.service import Web

_KEPT_PAGES = 40
_FRESH_MS = 10 * 60_000


class CachedPage(NamedTuple):
    article: Article
    read_ms: int


class PageCache:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._copies: dict[str, CachedPage] = {}
        self._warming: Future[Article] | None = None

    async def get(self, url: str, fresh: bool = False) -> CachedPage:
        address = web_address(url)
        known = self._copies.get(_page_of(address))
        if known and not fresh and now_ms() - known.read_ms < _FRESH_MS:
            return known
        if not self._warming:
            self._warming = in_background(lambda: articles.extract("<p>The reader loads meanwhile.</p>"))
        return await self.put(await self._web.fetch(address), asked=address)

    async def put(self, page: Page, asked: str = "") -> CachedPage:
        copy = CachedPage(await off_loop(lambda: articles.article_of(page)), now_ms())
        for address in filter(None, (asked, page.url)):
            self._copies.pop(_page_of(address), None)
            self._copies[_page_of(address)] = copy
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


def _page_of(url: str) -> str:
    """Without the fragment, unless that is the route of a single-page site."""
    address, _, fragment = url.partition("#")
    return url if fragment.startswith(("/", "!")) else address


def now_ms() -> int:
    return time.time_ns() // 1_000_000
