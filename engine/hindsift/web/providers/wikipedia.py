"""Wikipedia, in the language of the query."""

import re
from functools import partial
from typing import Any
from urllib.parse import quote

from hindsift.i18n import phrase
from hindsift.text.urls import host_of, within
from hindsift.web.providers.base import Call, HttpCall, Provider, ProviderRequest, Reply
from hindsift.web.providers.parsing import (
    dig,
    failure,
    hit,
    hits,
    plain,
    require_success,
    without_markup,
)
from hindsift.web.providers.query_syntax import keywords, language_of, shorten
from hindsift.web.records import ProviderHit

_EDITION = re.compile(r"([a-z]{2,12}(?:-[a-z]+)*)\.wikipedia\.org")
_BUSY = {"ratelimited": 429, "cirrussearch-too-busy-error": 503}


def request(ask: ProviderRequest) -> list[Call]:
    editions = [found[1] for site in ask.filters.sites if (found := _EDITION.fullmatch(site))]
    return [_search(ask, language) for language in dict.fromkeys(editions or [language_of(ask.query, ask.filters)])]


def _search(ask: ProviderRequest, language: str) -> Call:
    query = shorten(" ".join(keywords(ask.query)), 300)
    address = ask.base_url.replace("{lang}", language)
    site = host_of(address) if within(host_of(address), "wikipedia.org") else f"{language}.wikipedia.org"
    return HttpCall(
        query=query,
        read=partial(read, site=site),
        url=f"{address}/w/api.php",
        params={"action": "query", "list": "search", "format": "json", "srsearch": query, "srlimit": ask.count},
        headers={"Accept-Language": language},
    )


def read(reply: Reply, site: str) -> list[ProviderHit]:
    if meaning := _BUSY.get(plain(dig(reply.json, "error", "code"))):
        raise failure(reply, meaning)
    require_success(reply)

    def article(row: dict[str, Any]) -> ProviderHit | None:
        title = plain(row.get("title"))
        url = f"https://{site}/wiki/" + quote(title.replace(" ", "_"), safe="/():,!*;@$")
        return hit(url, title, without_markup(row.get("snippet")), row.get("timestamp")) if title else None

    return hits(dig(reply.json, "query", "search"), article)


PROVIDER = Provider(
    name="wikipedia",
    label="Wikipedia",
    about=phrase("Encyclopedia articles, free. {lang} in the address stands for the language of the query."),
    request=request,
    address="https://{lang}.wikipedia.org",
    rate=10,  # its allowance for a User-Agent with no contact address
    at_once=3,
    home=("wikipedia.org",),
    lacks=("time_range",),
)
