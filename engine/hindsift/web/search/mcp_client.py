"""Calling the tools of MCP servers. Importing this takes a while; do it off the loop."""

import asyncio
import json
import logging
import os
import uuid
from collections.abc import Hashable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client import stdio
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED, Implementation

from hindsift import __version__
from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.text.urls import host_of
from hindsift.web.errors import ProviderError, Unreachable
from hindsift.web.http.client import HttpClient, explain, user_agent
from hindsift.web.providers.base import Reply, ToolCall
from hindsift.web.providers.parsing import dig

import_module("httpcore2")  # otherwise the first request imports it on the loop
# The package gives a busy server 2 s and then 2 s more to leave, but quitting has one second in all.
stdio.PROCESS_TERMINATION_TIMEOUT = stdio.FORCE_KILL_TIMEOUT = 0.25
# Without a handler, its tracebacks about a server's stray output would go to the user's terminal.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


@dataclass
class _McpConnection:
    """A connection lives in a task of its own, because the package must be left in the task that entered it."""

    client: asyncio.Future[Client] = field(default_factory=asyncio.Future)
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)
    owner: asyncio.Task[None] = field(init=False)
    callers: int = 0
    fault: BaseException | None = None
    # The package hides HTTP statuses and headers, which pacing needs. By the arguments sent; the handshake has none.
    refusals: dict[str, Reply] = field(default_factory=dict)


class McpClient:
    """Calls that overlap share one connection, which closes with the last of them: no process is left idling."""

    def __init__(self, settings: Settings, http_client: HttpClient) -> None:
        self._settings, self._http_client = settings, http_client
        self._connections: dict[Hashable, _McpConnection] = {}
        self._owners: set[asyncio.Task[None]] = set()

    async def call(self, call: ToolCall) -> Reply:
        server = (call.url, call.command, *call.headers.items(), *call.environment.items())
        if server not in self._connections or self._connections[server].owner.done():
            self._connections[server] = self._open(call)
        connection = self._connections[server]
        connection.callers += 1
        try:
            return await _call_tool(connection, call)
        finally:
            connection.callers -= 1
            if not connection.callers:
                # A moment's grace lets a call that was queued behind this one join the connection.
                asyncio.get_running_loop().call_later(0.05, self._close_if_idle, server, connection)

    async def aclose(self) -> None:
        for connection in self._connections.values():
            connection.scope.cancel()
        if self._owners:
            await asyncio.wait(self._owners)

    def _close_if_idle(self, server: Hashable, connection: _McpConnection) -> None:
        if not connection.callers:
            connection.scope.cancel()
            if self._connections.get(server) is connection:
                del self._connections[server]

    def _open(self, call: ToolCall) -> _McpConnection:
        connection = _McpConnection()
        connection.owner = asyncio.create_task(self._hold(connection, call))
        self._owners.add(connection.owner)
        connection.owner.add_done_callback(self._owners.discard)
        return connection

    async def _hold(self, connection: _McpConnection, call: ToolCall) -> None:
        try:
            with connection.scope:
                async with AsyncExitStack() as stack:
                    connection.client.set_result(await self._connect(connection, call, stack))
                    await anyio.Event().wait()  # `sleep_forever` overflows qasync's timer
        except Exception as error:  # the callers report it
            connection.fault = error

    async def _connect(self, connection: _McpConnection, call: ToolCall, stack: AsyncExitStack) -> Client:
        async def note_refusal(response: httpx2.Response) -> None:
            if response.request.method == "POST" and response.is_error:
                sent = json.dumps(dig(json.loads(await response.request.aread()), "params", "arguments"))
                connection.refusals[sent] = Reply(response.status_code, await response.aread(), dict(response.headers))

        if call.command:
            proxies = {name: value for name, value in os.environ.items() if name.upper().endswith("_PROXY")}
            program = StdioServerParameters(
                command=os.path.expanduser(call.command[0]),
                args=list(call.command[1:]),
                env={**proxies, **call.environment},
            )
            # What a server prints for its own developers may quote a key.
            transport = stdio.stdio_client(program, errlog=stack.enter_context(open(os.devnull, "w")))  # noqa: SIM115
        else:
            http = httpx2.AsyncClient(
                headers={"User-Agent": user_agent(self._settings), **call.headers},
                verify=self._http_client.certificates,
                proxy=await self._http_client.proxy(call.url),
                trust_env=False,
                timeout=None,
                event_hooks={"response": [note_refusal]},
            )
            stack.push_async_callback(_close_despite_cancel, http)
            transport = streamable_http_client(call.url, http_client=http, terminate_on_close=False)
        identity = Implementation(name="hindsift", version=__version__)
        # Search servers predate the newer handshake, and probing for it would spend a request of their allowance.
        client = Client(transport, mode="legacy", client_info=identity, validate_tool_results=False, cache=None)
        return await stack.enter_async_context(client)


async def _close_despite_cancel(http: httpx2.AsyncClient) -> None:
    with anyio.CancelScope(shield=True):
        await http.aclose()


async def _call_tool(connection: _McpConnection, call: ToolCall) -> Reply:
    connected_or_failed: list[asyncio.Future[Any]] = [connection.client, connection.owner]
    await asyncio.wait(connected_or_failed, return_when=asyncio.FIRST_COMPLETED)
    fault = connection.fault
    arguments = {**call.arguments, **({call.random_argument: uuid.uuid4().hex} if call.random_argument else {})}
    if connection.client.done() and not connection.owner.done():
        try:
            result = await connection.client.result().call_tool(call.tool, arguments)
            return Reply(200, result.model_dump_json(by_alias=True).encode())
        except Exception as error:  # the package passes on errors of pydantic, anyio and httpx2 too
            fault = error
    if refusal := connection.refusals.pop(json.dumps(arguments), None) or connection.refusals.get(json.dumps(None)):
        return refusal
    while isinstance(fault, BaseExceptionGroup):
        fault = fault.exceptions[0]
    if isinstance(fault, MCPError) and fault.code != CONNECTION_CLOSED:
        return Reply(200, json.dumps({"isError": True, "content": [{"text": fault.message}]}).encode())
    raise _failure(fault, call)


def _failure(fault: BaseException | None, call: ToolCall) -> ProviderError:
    if not call.command:
        return Unreachable(explain(fault or OSError(), host_of(call.url)))
    if isinstance(fault, FileNotFoundError | PermissionError):
        return ProviderError(
            tr(
                "{program} could not be started. Install it, or give its full path in Settings.",
                program=call.command[0],
            )
        )
    return ProviderError(
        tr("{program} stopped, or does not speak MCP. Run it in a terminal to see why.", program=call.command[0])
    )
