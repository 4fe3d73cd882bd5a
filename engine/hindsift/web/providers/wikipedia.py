"""Wikipedia, in the language of the query."""

from functools import partial
from typing import Any
from urllib.parse import quote

from hindsift.messages import phrase
from hindsift.urls import host_of, within
from hindsift.web.providers.base import Ask, Call, HttpCall, Provider, Reply
from hindsift.web.providers.reading import (
    dig,
    failure,
    hit,
    hits,
    plain,
    require_success,
    without_markup,
)
from hindsift.web.providers.wording import keywords, language_of, shorten
from hindsift.web.records import Hit


def request(ask: Ask) -> list[Call]:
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


def read(reply: Reply, site: str) -> list[Hit]:
    if dig(reply.json, "error", "code") == "ratelimited":
        raise failure(reply, 429)
    require_success(reply)

    def article(row: dict[str, Any]) -> Hit | None:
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
