"""Bing's result page. Its keyed API was retired in 2025."""

import base64
import re
from datetime import date
from functools import partial

from hindsift.i18n import phrase, tr
from hindsift.text.urls import host_of, site_of, within
from hindsift.text.words import terms
from hindsift.web.errors import Blocked
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Provider,
    ProviderRequest,
    Reply,
)
from hindsift.web.providers.parsing import (
    challenged,
    document,
    hit,
    present,
    require_success,
    select,
    text_at,
    unreadable,
)
from hindsift.web.providers.query_syntax import (
    language_of,
    market,
    site_operator,
    with_operators,
)
from hindsift.web.records import ProviderHit

_RECENT = {"day": "ez1", "week": "ez2", "month": "ez3"}


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(ask.query, [site_operator(ask.filters)], 500)
    locale = market(language_of(ask.query, ask.filters))
    params = {"q": query, "mkt": locale, "adlt": "moderate"}
    if since := ask.filters.since:
        first = (since - date(1970, 1, 1)).days
        period = _RECENT.get(ask.filters.time_range, f"ez5_{first}_{first + 365}")
        params["filters"] = f'ex1:"{period}"'
    return [
        HttpCall(
            query=query,
            read=partial(read, query=ask.query),
            url=f"{ask.base_url}/search",
            params=params,
            headers={"Accept-Language": locale},
            as_browser=True,
            follows_within=site_of(ask.base_url),  # in China it moves to cn.bing.com
        )
    ]


def read(reply: Reply, query: str) -> list[ProviderHit]:
    page = document(reply)
    if not select(page, "//*[@id='b_results']") and select(page, "//div[.captcha] | //*[@id='turnstile-widget']"):
        raise challenged()
    require_success(reply)
    found = []
    for row in select(page, "//*[@id='b_results']/li[.b_algo][not(contains(@class, 'b_ad'))]"):
        for ornament in select(row, ".//span[.algoSlug_icon] | .//span[.news_dt]"):
            ornament.drop_tree()
        for link in select(row, ".//h2//a")[:1]:
            snippet = text_at(row, ".//p").lstrip(" ·\xa0\u2002")
            found.append(hit(_target(link.get("href", "")), link.text_content(), snippet))
    organic = present(found)
    if not organic and not select(page, "//*[.b_no]"):
        raise unreadable()
    if organic and not _on_topic(organic, query):
        raise Blocked(tr("Its results had little to do with the query, as happens when it suspects a robot."), wait=0)
    return organic


def _target(link: str) -> str | None:
    """The page behind the click counter; None for an advertisement."""
    if not link.startswith("/") and not within(host_of(link), "bing.com"):
        return link
    packed = re.search(r"/ck/a\?.*?\bu=a1([\w-]+)", link)
    try:
        return base64.urlsafe_b64decode(packed[1] + "==").decode() if packed else None
    except ValueError:
        return None


def _on_topic(found: list[ProviderHit], query: str) -> bool:
    """A suspected robot gets a normal page of hits that match one word of the query, or none."""
    wanted = set(terms(re.sub(r"\b(?:site|filetype):\S+", "", query)))
    needed = min(2, 0.6 * len(wanted))

    def matches(page: ProviderHit) -> bool:
        return len(wanted.intersection(terms(f"{page.title} {page.snippet} {page.url}"))) >= needed

    return sum(map(matches, found)) >= len(found) / 5


PROVIDER = Provider(
    name="bing",
    label="Bing",
    about=phrase("Free, with no key. Pages of unrelated results, which it gives to suspected robots, are rejected."),
    request=request,
    address="https://www.bing.com",
    on=True,
    rate=20,
)
