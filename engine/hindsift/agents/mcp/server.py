"""The MCP server, on standard input and output."""

import asyncio
import functools
import inspect
import os
from collections.abc import Awaitable, Callable
from contextvars import copy_context
from typing import Any

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, ToolAnnotations
from pydantic import ValidationError

from hindsift import __version__
from hindsift.agents.connect.launch import TOKEN_VARIABLE
from hindsift.agents.mcp.arguments import complaint, under_own_names
from hindsift.agents.mcp.callers import CALL, LoggedCall
from hindsift.agents.mcp.context import ServerContext
from hindsift.agents.mcp.paging import as_text
from hindsift.agents.mcp.session_tools import SessionTools
from hindsift.agents.mcp.web_tools import WebTools
from hindsift.agents.mcp.work_tools import WorkTools
from hindsift.errors import HindsiftError, InputError
from hindsift.serialize import Json
from hindsift.sessions.library import Library
from hindsift.system.error_log import log_error
from hindsift.system.state_folder import state_folder
from hindsift.system.threads import off_loop
from hindsift.text.masking import mask

_INSTRUCTIONS = (
    "Hindsift recalls past conversations and researches the web. When the user refers to earlier work, or you need "
    "something that was compacted away, use session_search or context_grep, then context_slice on a citation. "
    "session_overview tells what a session did, and file_blame which session wrote a line and why. "
    "Before you rely on what a page says, check it with deep_verify."
)
_ANSWER_SECONDS = 57


def serve(library: Library, agent: str | None, search_port: int | None) -> None:
    token = os.environ.pop(TOKEN_VARIABLE, "")
    if search_port and not token:
        raise InputError("--search-port needs a token. Run `hindsift connect dsh --web-search`.")
    asyncio.run(_serve(ServerContext(library, agent), search_port, token))


async def _serve(server_context: ServerContext, search_port: int | None, token: str) -> None:
    sessions, work, web = SessionTools(server_context), WorkTools(server_context), WebTools(server_context)
    if search_port:
        from hindsift.agents.mcp.search_route import serve_in_background

        serve_in_background(web, search_port, token)
    server = _Server(
        sessions.session_search,
        sessions.context_query,
        sessions.context_slice,
        sessions.context_grep,
        work.session_overview,
        work.session_files,
        work.file_blame,
        work.session_handoff,
        web.web_search,
        web.deep_search,
        web.web_summarize,
        web.deep_verify,
    )
    try:
        await server.run_stdio_async()
    finally:
        await web.aclose()


class _Server(MCPServer):
    """The package would drop an argument that it does not know, and the tool would answer another question."""

    def __init__(self, *tools: Callable[..., Any]) -> None:
        super().__init__("hindsift", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
        self._parameters = {tool.__name__: inspect.signature(tool).parameters for tool in tools}
        for tool in tools:
            hints = ToolAnnotations(read_only_hint=True, open_world_hint=inspect.iscoroutinefunction(tool))
            self.add_tool(_guarded(tool), description=inspect.getdoc(tool), annotations=hints, structured_output=False)

    async def call_tool(self, name: str, arguments: Json, context: Any = None) -> Any:
        if name not in self._parameters:
            raise ToolError(f"There is no tool `{name}`. There are: {', '.join(self._parameters)}.")
        CALL.set(LoggedCall(name, arguments))
        parameters = self._parameters[name]
        required = [one.name for one in parameters.values() if one.default is one.empty]
        try:
            return await super().call_tool(name, under_own_names(arguments, list(parameters), required), context)
        except InputError as error:
            raise ToolError(mask(error.message)) from error
        except ToolError as error:
            if isinstance(error.__cause__, ValidationError):
                raise ToolError(complaint(error.__cause__)) from None
            raise


def _guarded(tool: Callable[..., Any]) -> Callable[..., Awaitable[CallToolResult]]:
    """The model reads the message of a ToolError only."""

    @functools.wraps(tool)
    async def call(**arguments: Any) -> CallToolResult:
        bound = functools.partial(tool, **arguments)
        work = bound() if inspect.iscoroutinefunction(tool) else off_loop(copy_context().run, bound)
        try:
            reply: Json | str = await asyncio.wait_for(work, _ANSWER_SECONDS)
        except HindsiftError as error:
            raise ToolError(mask(error.message)) from error
        except TimeoutError as error:
            raise ToolError("Hindsift did not finish in time. Ask for less, or try again shortly.") from error
        except Exception as error:
            log_error(state_folder(), error, "mcp")
            raise
        if isinstance(reply, str):
            return CallToolResult(content=[TextContent(text=reply)])
        return CallToolResult(content=[TextContent(text=as_text(reply))], structured_content=reply)

    return call
