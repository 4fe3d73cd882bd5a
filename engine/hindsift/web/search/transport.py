"""Carrying a provider's call to its service. The heavy libraries load here, off the loop, when first needed."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future
from importlib import import_module
from typing import TYPE_CHECKING, Any

from hindsift.settings.store import Settings
from hindsift.system.threads import in_background, off_loop
from hindsift.text.urls import host_of, within
from hindsift.web.errors import FetchError, Unreachable
from hindsift.web.providers.base import Call, HttpCall, Reply, ToolCall

if TYPE_CHECKING:
    from hindsift.web.http.client import HttpClient
    from hindsift.web.http.connections import Dialer
    from hindsift.web.search.mcp_client import McpClient


class CallTransport:
    def __init__(self, settings: Settings, dialer: "Dialer | None") -> None:
        self._settings, self._dialer = settings, dialer
        self._network: Future[HttpClient] | None = None
        self._tools: McpClient | None = None

    async def network(self) -> "HttpClient":
        def build() -> "HttpClient":
            from hindsift.web.http.client import HttpClient

            return HttpClient(self._settings, self._dialer)

        self._network = self._network or in_background(build)
        return self._network.result() if self._network.done() else await asyncio.wrap_future(self._network)

    async def prepare(self, call: Call) -> None:
        """Load what the call needs, so that loading counts against neither its pacing nor its time."""
        await (self._tool_caller() if isinstance(call, ToolCall) else self.network())

    async def send(self, call: Call) -> Reply:
        if isinstance(call, ToolCall):
            return await (await self._tool_caller()).call(call)
        assert isinstance(call, HttpCall)
        try:
            return await (await self.network()).exchange(
                call.url,
                guard=None,  # the user configured this address
                follows=lambda target: bool(call.follows_within) and within(host_of(target), call.follows_within),
                as_browser=call.as_browser,
                headers=call.headers,
                params=_filled(call.params),
                json=_filled(call.json),
                data=call.form,
            )
        except FetchError as error:
            raise Unreachable(error.message) from error

    async def aclose(self) -> None:
        if self._tools:
            await self._tools.aclose()
        if self._network and self._network.done():
            await self._network.result().aclose()

    async def _tool_caller(self) -> "McpClient":
        if self._tools is None:
            network = await self.network()
            module = await off_loop(import_module, "hindsift.web.search.mcp_client")
            self._tools = self._tools or module.McpClient(self._settings, network)
        return self._tools


def _filled(fields: Mapping[str, Any] | None) -> dict[str, Any] | None:
    return {name: value for name, value in (fields or {}).items() if value not in (None, "", [])} or None
