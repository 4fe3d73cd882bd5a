"""Opening connections. Names are resolved here, once, so the address that the guard passed is the one connected to."""

import ipaddress
import socket
import ssl
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from typing import Any

import httpcore
import httpx

from hindsift.threads import off_loop
from hindsift.web.guard import Address, Guard, literal_address

Resolver = Callable[[str], Awaitable[list[str]]]

_SECONDS_BEFORE_NEXT_ADDRESS = 4


async def system_resolver(host: str) -> list[str]:
    answers = await off_loop(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    return [str(answer[4][0]) for answer in answers]


class Dialer:
    """The seam between Hindsift and the network."""

    def __init__(
        self, resolver: Resolver = system_resolver, sockets: httpcore.AsyncNetworkBackend | None = None
    ) -> None:
        self._resolver = resolver
        self.sockets = sockets or httpcore.AnyIOBackend()

    async def addresses(self, host: str) -> list[Address]:
        """Empty when the name is unknown. IPv4 comes first, since a broken IPv6 route only times out."""
        if address := literal_address(host):
            return [address]
        with suppress(OSError, UnicodeError):
            return sorted(dict.fromkeys(map(ipaddress.ip_address, await self._resolver(host))), key=lambda a: a.version)
        return []


class UnknownHost(httpcore.ConnectError):
    pass


class _Backend(httpcore.AsyncNetworkBackend):
    def __init__(self, dialer: Dialer, guard: Guard | None) -> None:
        self._dialer, self._guard = dialer, guard

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        addresses = await self._dialer.addresses(host)
        if not addresses:
            raise UnknownHost(host)
        *earlier, last = self._guard.admit(host, port, addresses) if self._guard else addresses
        for address in earlier:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._dialer.sockets.connect_tcp(str(address), port, _SECONDS_BEFORE_NEXT_ADDRESS)
        return await self._dialer.sockets.connect_tcp(str(last), port, timeout)


class Transport(httpx.AsyncHTTPTransport):
    """httpx's transport on our dialer, which its constructor has no argument for."""

    def __init__(self, certificates: ssl.SSLContext, dialer: Dialer, proxy: str | None, guard: Guard | None) -> None:
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=16)
        super().__init__(verify=certificates, proxy=proxy, limits=limits)
        self._pool._network_backend = _Backend(dialer, None if proxy else guard)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        opened: list[httpcore.AsyncNetworkStream] = []

        async def close_if_handshake_fails(event: str, details: dict[str, Any]) -> None:
            # httpcore leaves the socket open when it is cancelled during a TLS or SOCKS handshake.
            if event.endswith(".connect_tcp.complete"):
                opened.append(details["return_value"])
            elif event.endswith((".start_tls.failed", ".setup_socks5_connection.failed")) and opened:
                await opened.pop().aclose()

        request.extensions["trace"] = close_if_handshake_fails
        return await super().handle_async_request(request)
