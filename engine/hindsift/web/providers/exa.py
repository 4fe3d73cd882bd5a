"""Exa: its billed API with a key, its free MCP server without."""

from hindsift.i18n import phrase
from hindsift.web.providers import tool_results
from hindsift.web.providers.base import Call, HttpCall, Provider, ProviderRequest, Reply, ToolCall, address_setting
from hindsift.web.providers.parsing import dig, hit, hits, require_success, without_markup
from hindsift.web.providers.query_syntax import shorten, site_operator, with_operators
from hindsift.web.records import ProviderHit

_ADDRESS = "https://api.exa.ai"
KEYLESS_ADDRESS = address_setting("exa_mcp", "https://mcp.exa.ai", phrase("Address without a key"))


def request(ask: ProviderRequest) -> list[Call]:
    if not ask.key:
        return [_keyless(ask)]
    query, since = shorten(ask.query, 1000), ask.filters.since
    return [
        HttpCall(
            query=query,
            read=read,
            url=f"{ask.base_url}/search",
            headers={"x-api-key": ask.key},
            json={
                "query": query,
                "type": "auto",
                "numResults": min(ask.count, 100),
                "contents": {"highlights": True},
                "includeDomains": list(ask.filters.sites),
                "startPublishedDate": since and f"{since}T00:00:00.000Z",
            },
        )
    ]


def _keyless(ask: ProviderRequest) -> Call:
    # Someone who sends Exa through a gateway does not expect a request to go around it.
    through_gateway = ask.base_url != _ADDRESS and not ask.settings.is_set(KEYLESS_ADDRESS)
    address = ask.base_url if through_gateway else ask.settings.get(KEYLESS_ADDRESS)
    since = ask.filters.since
    query = with_operators(ask.query, [site_operator(ask.filters), f"after:{since}" if since else ""], 1000)
    return ToolCall(
        query=query,
        read=tool_results.read,
        url=f"{address}/mcp",
        tool="web_search_exa",
        arguments={"query": query, "objective": query, "numResults": ask.count},
    )


def read(reply: Reply) -> list[ProviderHit]:
    require_success(reply)
    return hits(
        dig(reply.json, "results"),
        lambda row: hit(
            row.get("url"),
            row.get("title"),
            row.get("highlights") or without_markup(row.get("text")),
            row.get("publishedDate"),
        ),
    )


PROVIDER = Provider(
    name="exa",
    label="Exa",
    about=phrase("Search by meaning. Free up to a daily cap without a key; with a key, each search is billed."),
    request=request,
    address=_ADDRESS,
    key="optional",
    variables=("EXA_API_KEY",),
    key_page="https://dashboard.exa.ai/api-keys",
    paid=True,
    rate=60,
    rate_with_key=300,
    burst=2,
    lacks=("language",),
    options=(KEYLESS_ADDRESS,),
)
