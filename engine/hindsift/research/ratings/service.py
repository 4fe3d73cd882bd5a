"""Rating a URL, and changing how sites are rated."""

import json
import os
import re
import time
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import Path

from hindsift.errors import InputError, LimitError, NotFoundError, os_reason
from hindsift.i18n import tr
from hindsift.research.ratings.address import Address, address_of
from hindsift.research.ratings.kinds import KINDS
from hindsift.research.ratings.lists import parse_list
from hindsift.research.ratings.rating import CHOICES, LEVEL_LABELS, Choice, Level, Rating
from hindsift.research.ratings.store import RatingStore, Saved, Subscription
from hindsift.research.ratings.table import Rule, table
from hindsift.system.state_folder import StrPath, state_folder
from hindsift.text.urls import is_web_url

FetchText = Callable[[str], Awaitable[str]]
LARGEST_LIST_MB = 32
_SEVERITY = {"high": 0, "medium": 1, "low": 2}


class Ratings:
    """Safe to share between threads. A change by any process shows in the next lookup."""

    def __init__(self, home: StrPath | None = None) -> None:
        self._store = RatingStore(state_folder(home) / "ratings")

    def rate(self, url: str) -> Rating:
        address = address_of(url)
        if address is None:
            return Rating("medium", tr("This is not a web address, so it is not rated."), rated=False)
        saved = self._store.saved()
        if site := _chosen_site(saved, address):
            level, reason = CHOICES[saved.choices[site]]
            return Rating(level, tr(reason, site=site), site, saved.choices[site])
        rule = table().rule_for(address)
        if listing := self._listing(saved, address, rule):
            reason = tr("{site} is on “{name}”, a list that you subscribe to.", site=address.site, name=listing.name)
            return Rating(listing.level, reason, address.site)
        kind = KINDS[rule.kind]
        return Rating(
            kind.level, tr(kind.reason, site=rule.domain, name=rule.name), address.site, rated=rule.kind != "unknown"
        )

    def choices(self) -> dict[str, Choice]:
        return dict(self._store.saved().choices)

    def choose(self, url_or_site: str, choice: Choice | None) -> None:
        """A choice covers the site's subdomains. None removes the one that is in force."""
        address = address_of(url_or_site)
        if address is None:
            raise InputError(tr("“{text}” is not a site. Give one such as example.com.", text=url_or_site))
        if choice is not None and choice not in CHOICES:
            raise InputError(tr("A site can be given block, lower, raise or pin, not “{value}”.", value=choice))
        with self._store.editing() as saved:
            if choice:
                saved.choices[address.site] = choice
            elif site := _chosen_site(saved, address):
                del saved.choices[site]

    def lists(self) -> list[Subscription]:
        return list(self._store.saved().lists.values())

    async def subscribe(self, source: str, level: Level = "low", *, fetch: FetchText) -> Subscription:
        """Give `level` to the sites listed at a URL or in a file. A failure leaves the earlier copy in use."""
        from asyncio import to_thread

        source = _tidied(source)
        if not is_web_url(source):
            return await to_thread(self.import_file, source, level)
        return await to_thread(self._keep, source, level, await fetch(source))

    def import_file(self, path: StrPath, level: Level = "low") -> Subscription:
        source = _tidied(os.fspath(path))
        try:
            with open(source, "rb") as file:
                content = file.read((LARGEST_LIST_MB << 20) + 1)
        except OSError as error:
            raise InputError(tr("Cannot read {path}: {reason}.", path=source, reason=os_reason(error))) from error
        if len(content) > LARGEST_LIST_MB << 20:
            raise LimitError(tr("A list may be {size} MB at most.", size=LARGEST_LIST_MB))
        return self._keep(source, level, content.decode(json.detect_encoding(content), "replace"))

    async def refresh(self, source: str, *, fetch: FetchText) -> Subscription:
        known = _subscription(self._store.saved(), source)
        return await self.subscribe(known.source, known.level, fetch=fetch)

    def unsubscribe(self, source: str) -> None:
        with self._store.editing() as saved:
            del saved.lists[_subscription(saved, source).source]

    def _keep(self, source: str, level: Level, text: str) -> Subscription:
        if level not in LEVEL_LABELS:
            raise InputError(tr("A list can give high, medium or low, not “{value}”.", value=level))
        sites = parse_list(text)
        name = sites.name or re.split(r"[/\\]", source.partition("?")[0].rstrip("/"))[-1]
        subscription = Subscription(source, name, level, sites.rules, sites.skipped, time.time())
        self._store.subscribe(subscription, sites)
        return subscription

    def _listing(self, saved: Saved, address: Address, rule: Rule) -> Subscription | None:
        """The list that names the address most closely, and of those the most severe."""
        kind, matches = KINDS[rule.kind], []
        for listing in saved.lists.values():
            if not (closeness := self._store.site_list(listing.source).match(address)):
                continue
            length, names_path = closeness
            overridden = kind.firm and length <= len(rule.domain)
            # Praise for a site does not reach its forums and personal pages.
            corner = rule.kind != "unknown" and (length < len(rule.domain) or rule.path != "/")
            if names_path or not (overridden or (corner and _SEVERITY[listing.level] < _SEVERITY[kind.level])):
                matches.append((closeness, _SEVERITY[listing.level], listing))
        return max(matches, key=lambda match: match[:2])[2] if matches else None


def credibility(url: str) -> Rating:
    """The rating under the current state folder, the user's choices and lists included."""
    return _ratings_in(state_folder()).rate(url)


@lru_cache(maxsize=1)
def _ratings_in(home: Path) -> Ratings:
    return Ratings(home)


def _chosen_site(saved: Saved, address: Address) -> str | None:
    return next((domain for domain in address.domains if domain in saved.choices), None)


def _tidied(source: str) -> str:
    """Windows puts quotes around a copied path."""
    source = source.strip().strip('"')
    return source if is_web_url(source) else os.path.abspath(os.path.expanduser(source))


def _subscription(saved: Saved, source: str) -> Subscription:
    if found := saved.lists.get(source) or saved.lists.get(_tidied(source)):
        return found
    raise NotFoundError(tr("You do not subscribe to {source}.", source=source))
