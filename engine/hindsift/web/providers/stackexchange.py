"""Questions on Stack Overflow or a sister site. It is asked without a key, which could only travel in the URL."""

import calendar
import re
from dataclasses import replace

from hindsift.i18n import phrase
from hindsift.settings.store import Setting
from hindsift.text.urls import within
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Provider,
    ProviderRequest,
    Reply,
)
from hindsift.web.providers.parsing import (
    dig,
    error_words,
    failure,
    hit,
    hits,
    number,
    require_success,
    without_markup,
)
from hindsift.web.providers.query_syntax import keywords, shorten
from hindsift.web.records import ProviderHit

SITE = Setting("providers.stackexchange.site", "stackoverflow", phrase("Site"), phrase("Such as superuser or unix."))
_DOMAINS = (
    "stackoverflow.com",
    "stackexchange.com",
    "superuser.com",
    "serverfault.com",
    "askubuntu.com",
    "mathoverflow.net",
    "stackapps.com",
)


def request(ask: ProviderRequest) -> list[Call]:
    query, since = shorten(" ".join(keywords(ask.query)), 240), ask.filters.since
    named = [
        site
        for site in ask.filters.sites
        if site != "stackexchange.com" and any(within(site, domain) for domain in _DOMAINS)
    ]
    return [
        HttpCall(
            query=query,
            read=read,
            url=f"{ask.base_url}/2.3/search/advanced",
            params={
                "site": site,
                "q": query,
                "sort": "relevance",
                "order": "desc",
                "pagesize": min(ask.count, 100),
                "filter": "withbody",
                "fromdate": since and calendar.timegm(since.timetuple()),
            },
            backoff=lambda reply: number(dig(reply.json, "backoff")) or 0,
        )
        for site in named or [ask.settings.get(SITE)]
    ]


def read(reply: Reply) -> list[ProviderHit]:
    if dig(reply.json, "error_name") == "throttle_violation":  # with status 400, and the wait in words
        wait = re.search(r"(\d+) seconds", error_words(reply))
        raise failure(replace(reply, headers={"retry-after": wait[1]}) if wait else reply, 429)
    if dig(reply.json, "error_id"):
        raise failure(reply)
    require_success(reply)
    return hits(
        dig(reply.json, "items"),
        lambda row: hit(
            row.get("link"),
            without_markup(row.get("title")),
            without_markup(row.get("body")) or row.get("tags"),
            row.get("creation_date"),
        ),
    )


PROVIDER = Provider(
    name="stackexchange",
    label="Stack Exchange",
    about=phrase("Questions on Stack Overflow or a sister site, free up to a daily cap."),
    request=request,
    address="https://api.stackexchange.com",
    rate=30,
    home=_DOMAINS,
    lacks=("language",),
    options=(SITE,),
)
