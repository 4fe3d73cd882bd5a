"""DuckDuckGo's HTML page. Only the first page is read: asking for a later one gets the address blocked."""

import re
from urllib.parse import parse_qsl

from hindsift.i18n import phrase
from hindsift.text.urls import host_of, within
from hindsift.web.providers.base import Call, HttpCall, Provider, ProviderRequest, Reply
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
from hindsift.web.providers.query_syntax import language_of, market, quote_commands, site_operator, with_operators
from hindsift.web.records import ProviderHit

_NO_REGION = "wt-wt"
# Its own codes, by language. They follow no standard, and a language that is not here has none.
_REGIONS = {
    **{code: f"{code}-{code}" for code in "bg de es fi fr hr hu id it lt lv nl no pl ro ru sk sl th tr".split()},  # noqa: SIM905
    "en": "us-en",
    "zh": "cn-zh",
    "ja": "jp-jp",
    "ko": "kr-kr",
    "vi": "vn-vi",
    "el": "gr-el",
    "he": "il-he",
    "ar": "xa-ar",
    "pt": "br-pt",
    "sv": "se-sv",
    "uk": "ua-uk",
    "cs": "cz-cs",
    "da": "dk-da",
    "et": "ee-et",
    "ms": "my-ms",
    "ca": "ct-ca",
    "tl": "ph-tl",
    "nb": "no-no",
}
_NAVIGATION = {
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-User": "?1",
}


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(quote_commands(ask.query), [site_operator(ask.filters)], 499)
    locale = market(language_of(ask.query, ask.filters))
    region = _REGIONS.get(ask.filters.language, _NO_REGION)
    url = f"{ask.base_url}/html/"
    return [
        HttpCall(
            query=query,
            read=read,
            url=url,
            form={"q": query, "b": "", "kl": region, "df": ask.filters.time_range[:1]},
            headers={"Accept-Language": locale, "Referer": url, **_NAVIGATION},
            as_browser=True,
        )
    ]


def read(reply: Reply) -> list[ProviderHit]:
    page = document(reply)
    if reply.status in (202, 403) or select(
        page, "//form[@id='challenge-form'] | //*[contains(@class, 'anomaly-modal')]"
    ):
        raise challenged()
    require_success(reply)
    found = present(
        hit(
            _target(link.get("href", "")),
            link.text_content(),
            text_at(row, ".//*[.result__snippet]"),
            text_at(row, ".//*[.result__extras__url]/span[not(@class)]"),
        )
        for row in select(page, "//div[.web-result][not(contains(@class, 'result--ad'))]")
        for link in select(row, ".//a[.result__a]")[:1]
    )
    if not found and not select(page, "//*[.no-results] | //*[.result--no-result] | //*[.result--ad]"):
        raise unreadable()
    return found


def _target(link: str) -> str | None:
    """The page behind the click counter; None for an advertisement."""
    if re.match(r"(?:(?:https?:)?//(?:\w+\.)?duckduckgo\.com)?/l/\?", link):
        link = dict(parse_qsl(link.partition("?")[2].replace("+", "%2B"))).get("uddg", "")
    return None if within(host_of(link), "duckduckgo.com") and "/y.js" in link else link


PROVIDER = Provider(
    name="duckduckgo",
    label="DuckDuckGo",
    about=phrase("Free, with no key. It sometimes asks for a human check instead of answering."),
    request=request,
    address="https://html.duckduckgo.com",
    on=True,
    rate=20,
    family="bing",
    languages=frozenset(_REGIONS),
)
