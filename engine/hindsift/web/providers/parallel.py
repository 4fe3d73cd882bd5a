"""Parallel's keyless MCP server."""

from hindsift.i18n import phrase
from hindsift.web.providers import tool_results
from hindsift.web.providers.base import Call, Provider, ProviderRequest, ToolCall
from hindsift.web.providers.query_syntax import (
    site_operator,
    with_operators,
)


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(ask.query, [site_operator(ask.filters)], 200)
    return [
        ToolCall(
            query=query,
            read=tool_results.read,
            url=f"{ask.base_url}/mcp",
            tool="web_search",
            arguments={"objective": query, "search_queries": [query]},
            random_argument="session_id",
        )
    ]


PROVIDER = Provider(
    name="parallel",
    label="Parallel",
    about=phrase("A search service for agents, free through its MCP server."),
    request=request,
    address="https://search.parallel.ai",
    rate=30,
    lacks=("time_range", "language"),
)
