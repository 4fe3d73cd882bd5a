"""MolaSearch, a program on the user's machine that serves MCP."""

from hindsift.i18n import phrase
from hindsift.settings.store import Setting
from hindsift.web.providers import tool_results
from hindsift.web.providers.base import (
    Call,
    Provider,
    ProviderRequest,
    ToolCall,
)
from hindsift.web.providers.query_syntax import (
    site_operator,
    with_operators,
)

COMMAND = Setting("providers.molasearch.command", "molasearch", phrase("Program"), phrase("Its name or full path."))
TOOL = Setting(
    "providers.molasearch.tool",
    "magpie_search_fast",
    phrase("Tool"),
    choices=("magpie_search_fast", "magpie_investigate", "magpie_debate", "magpie_timeline"),
)


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(ask.query, [site_operator(ask.filters)], 500)
    return [
        ToolCall(
            query=query,
            read=tool_results.read,
            command=(ask.settings.get(COMMAND), "mcp", "search"),
            tool=ask.settings.get(TOOL),
            arguments={"query": query},
        )
    ]


PROVIDER = Provider(
    name="molasearch",
    label="MolaSearch",
    about=phrase("The MolaSearch program, if you have installed it. It keeps its own keys."),
    request=request,
    at_once=1,
    lacks=("time_range", "language"),
    options=(COMMAND, TOOL),
)
