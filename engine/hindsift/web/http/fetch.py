"""Fetching a page for the reader, a brief, a check or an agent."""

import asyncio
import threading
from typing import TYPE_CHECKING

from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.text.urls import host_of
from hindsift.web.errors import FetchError
from hindsift.web.http.documents import moved_to, page_of, require_readable
from hindsift.web.http.guard import Guard
from hindsift.web.options import ALLOWED_HOSTS, FETCH_REDIRECTS, FETCH_SECONDS
from hindsift.web.records import Page

if TYPE_CHECKING:
    from hindsift.web.http.client import HttpClient


async def fetch_page(network: "HttpClient", settings: Settings, url: str, *, trust_host: bool) -> Page:
    guard = Guard([*settings.get(ALLOWED_HOSTS), *([host_of(url)] if trust_host else [])])
    seconds, abandoned = settings.get(FETCH_SECONDS), threading.Event()
    try:
        async with asyncio.timeout(seconds):
            for _ in range(settings.get(FETCH_REDIRECTS) + 1):
                reply = await network.exchange(
                    url, guard=guard, follows=lambda _: True, inspect=require_readable, as_browser=True
                )
                page = await off_loop(page_of, reply, abandoned)
                if not (url := moved_to(page)):
                    return page
            raise FetchError(tr("{host} redirects too many times.", host=host_of(page.url)), "limit")
    except TimeoutError:
        message = tr("The page from {host} took longer than {seconds} s.", host=host_of(url), seconds=f"{seconds:g}")
        raise FetchError(message) from None
    finally:
        abandoned.set()
