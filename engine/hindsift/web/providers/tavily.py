"""Tavily: free up to a cap without a key, billed with one."""

from hindsift.i18n import phrase, tr
from hindsift.web.errors import Blocked
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Provider,
    ProviderRequest,
    Reply,
)
from hindsift.web.providers.parsing import (
    dig,
    failure,
    hit,
    hits,
    key_accepted,
    number,
    plain,
    require_success,
)
from hindsift.web.providers.query_syntax import (
    shorten,
)
from hindsift.web.records import ProviderHit


def request(ask: ProviderRequest) -> list[Call]:
    query = shorten(ask.query, 400)
    return [
        HttpCall(
            query=query,
            read=read,
            url=f"{ask.base_url}/search",
            headers=ask.bearer or {"X-Tavily-Access-Mode": "keyless"},
            json={
                "query": query,
                "max_results": min(ask.count, 20),
                "search_depth": "basic",
                "time_range": ask.filters.time_range,
                "include_domains": list(ask.filters.sites),
                "language": ask.filters.language,
                "filter_by_language": True if ask.filters.language else None,
            },
        )
    ]


def read(reply: Reply) -> list[ProviderHit]:
    # The keyless cap comes with no known status, and its own message is a sales pitch.
    cap = dig(reply.json, "error")
    if isinstance(cap, dict) and ("retry_after_seconds" in cap or "_cap_" in plain(cap.get("code"))):
        message = tr("The free allowance is used up for now. Add a key in Settings, or use another provider.")
        raise Blocked(message, wait=number(cap.get("retry_after_seconds")))
    if reply.status in (432, 433):
        raise failure(reply, 402)
    require_success(reply)
    return hits(
        dig(reply.json, "results"),
        lambda row: hit(row.get("url"), row.get("title"), row.get("content"), row.get("published_date")),
    )


PROVIDER = Provider(
    name="tavily",
    label="Tavily",
    about=phrase("A search API. Free up to a daily cap without a key; with a key, searches use your credits."),
    request=request,
    address="https://api.tavily.com",
    on=True,
    key="optional",
    variables=("TAVILY_API_KEY",),
    key_page="https://app.tavily.com",
    paid=True,
    check=lambda ask: HttpCall(query="", read=key_accepted, url=f"{ask.base_url}/usage", headers=ask.bearer),
    rate_with_key=100,
)
