"""SearXNG, on a server of the user's choice."""

from dataclasses import replace
from urllib.parse import urlsplit

from hindsift.i18n import phrase, tr
from hindsift.web.errors import Blocked, ProviderError, Throttled
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Provider,
    ProviderRequest,
    Reply,
)
from hindsift.web.providers.parsing import (
    asked_wait,
    dig,
    hit,
    hits,
    items,
    plain,
    require_success,
)
from hindsift.web.providers.query_syntax import (
    quote_commands,
    site_operator,
    with_operators,
)
from hindsift.web.records import ProviderHit

# Its bot limiter turns away a browser's User-Agent that comes without these.
_LIMITER_HEADERS = {
    "Accept": "application/json, text/html",
    "Accept-Language": "en",
    "Sec-Fetch-Dest": "document",
    "Sec-Fetch-Mode": "navigate",
    "Sec-Fetch-Site": "same-origin",
}


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(quote_commands(ask.query, "!?:<"), [site_operator(ask.filters)], 500)
    language = "zh-CN" if ask.filters.language == "zh" else ask.filters.language
    call = HttpCall(
        query=query,
        read=read,
        url=f"{ask.base_url}/search",
        params={"q": query, "format": "json", "language": language, "time_range": ask.filters.time_range},
        headers=_LIMITER_HEADERS,
        as_browser=True,
    )
    # An address copied from the browser already ends in the service's own path.
    return [replace(call, otherwise=replace(call, url=ask.base_url)) if ask.base_url.endswith("/search") else call]


def read(reply: Reply) -> list[ProviderHit]:
    if reply.status == 403:
        raise ProviderError(tr("The server does not allow JSON (403). Add json to search.formats in its settings.yml."))
    if reply.status == 429 or _is_sent_to_front_page(reply):
        advice = tr(
            "The server's bot limiter turned the search away ({status}). "
            "Add this machine's address to pass_ip in its limiter.toml, or use a server of your own.",
            status=reply.status,
        )
        raise Throttled(advice, wait=asked_wait(reply)) if reply.status == 429 else Blocked(advice)
    require_success(reply)
    found = hits(
        dig(reply.json, "results"),
        lambda row: hit(row.get("url"), row.get("title"), row.get("content"), row.get("publishedDate")),
    )
    down = items(dig(reply.json, "unresponsive_engines"))
    if down and not found:
        engines = plain("; ".join(": ".join(map(str, items(pair))) for pair in down), 200)
        raise ProviderError(tr("The server's search engines did not answer it ({engines}).", engines=engines))
    return found


def _is_sent_to_front_page(reply: Reply) -> bool:
    """The front page is `/`, or the subpath that the server runs under."""
    if reply.status != 302 or "location" not in reply.headers:
        return False
    front_page = urlsplit(reply.url).path.removesuffix("/search")
    return urlsplit(reply.headers["location"]).path.rstrip("/") in ("", front_page)


PROVIDER = Provider(
    name="searxng",
    label="SearXNG",
    about=phrase("Your own metasearch server. It is used once it has an address."),
    request=request,
    address="",
    address_variable="SEARXNG_URL",
    on=True,
    rate=120,
    burst=16,
)
