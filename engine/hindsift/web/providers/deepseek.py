"""DeepSeek's search API, which takes the same key as its models."""

from hindsift.i18n import phrase, tr
from hindsift.web.errors import NoCredit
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
    require_success,
)
from hindsift.web.providers.query_syntax import (
    site_operator,
    with_operators,
)
from hindsift.web.records import ProviderHit


def request(ask: ProviderRequest) -> list[Call]:
    language, since = ask.filters.language, ask.filters.since
    operators = [site_operator(ask.filters), language and f"lang:{language}", f"after:{since}" if since else ""]
    query = with_operators(ask.query, operators, 128)
    return [
        HttpCall(
            query=query,
            read=read,
            url=f"{ask.base_url.removesuffix('/v1')}/v1/tools/search",
            headers=ask.bearer,
            json={"query": query, "count": min(ask.count, 50)},
        )
    ]


def read(reply: Reply) -> list[ProviderHit]:
    if reply.status in (408, 500):
        raise failure(reply, 503)
    require_success(reply)
    return hits(
        dig(reply.json, "results"),
        lambda row: hit(row.get("url"), row.get("title"), row.get("snippet") or row.get("summary"), row.get("date")),
    )


def check(ask: ProviderRequest) -> Call:
    url = f"{ask.base_url.removesuffix('/v1')}/user/balance"
    return HttpCall(query="", read=_read_balance, url=url, headers=ask.bearer)


def _read_balance(reply: Reply) -> list[ProviderHit]:
    if dig(reply.json, "is_available") is False:
        raise NoCredit(tr("The key is valid, but the account has no balance."))
    return key_accepted(reply)


PROVIDER = Provider(
    name="deepseek",
    label="DeepSeek",
    about=phrase("Strong in Chinese. It takes your DeepSeek key, and each search is billed."),
    request=request,
    address="https://api.deepseek.com",
    key="required",
    variables=("DEEPSEEK_API_KEY",),
    key_page="https://platform.deepseek.com/api_keys",
    paid=True,
    check=check,
    rate=120,
    burst=3,
)
