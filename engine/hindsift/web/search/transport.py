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
        self._http_client: Future[HttpClient] | None = None
        self._mcp_client: McpClient | None = None

    async def http_client(self) -> "HttpClient":
        def build() -> "HttpClient":
            from hindsift.web.http.client import HttpClient

            return HttpClient(self._settings, self._dialer)

        self._http_client = self._http_client or in_background(build)
        return self._http_client.result() if self._http_client.done() else await asyncio.wrap_future(self._http_client)

    async def prepare(self, call: Call) -> None:
        """Load what the call needs, so that loading counts against neither its pacing nor its time."""
        await (self._loaded_mcp_client() if isinstance(call, ToolCall) else self.http_client())

    async def send(self, call: Call) -> Reply:
        if isinstance(call, ToolCall):
            return await (await self._loaded_mcp_client()).call(call)
        assert isinstance(call, HttpCall)
        try:
            return await (await self.http_client()).exchange(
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
        if self._mcp_client:
            await self._mcp_client.aclose()
        if self._http_client and self._http_client.done():
            await self._http_client.result().aclose()

    async def _loaded_mcp_client(self) -> "McpClient":
        if self._mcp_client is None:
            http_client = await self.http_client()
            module = await off_loop(import_module, "hindsift.web.search.mcp_client")
            self._mcp_client = self._mcp_client or module.McpClient(self._settings, http_client)
        return self._mcp_client


def _filled(fields: Mapping[str, Any] | None) -> dict[str, Any] | None:
    return {name: value for name, value in (fields or {}).items() if value not in (None, "", [])} or None
