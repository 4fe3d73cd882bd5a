"""Wikipedia, in the language of the query."""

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


def request(ask: ProviderRequest) -> list[Call]:
    query, language = shorten(" ".join(keywords(ask.query)), 300), language_of(ask.query, ask.filters)
    address = ask.base_url.replace("{lang}", language)
    site = host_of(address) if within(host_of(address), "wikipedia.org") else f"{language}.wikipedia.org"
    return [
        HttpCall(
            query=query,
            read=partial(read, site=site),
            url=f"{address}/w/api.php",
            params={"action": "query", "list": "search", "format": "json", "srsearch": query, "srlimit": ask.count},
        )
    ]


def read(reply: Reply, site: str) -> list[ProviderHit]:
    if dig(reply.json, "error", "code") == "ratelimited":
        raise failure(reply, 429)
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
