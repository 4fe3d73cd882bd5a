"""Opening connections. Names are resolved here, once, so the address that the guard passed is the one connected to."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

import httpcore
import httpx

from hindsift.system.threads import off_loop
from hindsift.web.http.guard import Address, Guard, literal_address
from hindsift.web.search.singleflight import cancel_all

Resolver = Callable[[str], Awaitable[list[str]]]

_SECONDS_BEFORE_NEXT_ADDRESS = 4
_SECONDS_KEPT_OPEN = 10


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
        self.latest: httpcore.AsyncNetworkStream | None = None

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
                return await self._connect(address, port, _SECONDS_BEFORE_NEXT_ADDRESS)
        return await self._connect(last, port, timeout)

    async def _connect(self, address: Address, port: int, timeout: float | None) -> httpcore.AsyncNetworkStream:
        async def connect() -> httpcore.AsyncNetworkStream:
            self.latest = await self._dialer.sockets.connect_tcp(str(address), port, timeout)
            return self.latest

        # In a task apart: anyio swallows a cancel that arrives just as it connects, and the request would run on.
        connecting = asyncio.create_task(connect())
        try:
            await asyncio.wait([connecting])
        except asyncio.CancelledError:
            await cancel_all([connecting])
            raise
        return connecting.result()


class Transport(httpx.AsyncHTTPTransport):
    """httpx's transport on our dialer, which its constructor has no argument for. It serves one request at a time."""

    def __init__(self, certificates: ssl.SSLContext, dialer: Dialer, proxy: str | None, guard: Guard | None) -> None:
        super().__init__(verify=certificates, proxy=proxy)
        self._backend = self._pool._network_backend = _Backend(dialer, None if proxy else guard)

    async def aclose(self) -> None:
        await super().aclose()
        if self._backend.latest:  # httpcore loses track of a socket when it is cancelled before the first request
            await self._backend.latest.aclose()


class Transports:
    """Lends out transports, and keeps those of providers open a moment for the next query."""

    def __init__(self, certificates: ssl.SSLContext, dialer: Dialer) -> None:
        self._certificates, self._dialer = certificates, dialer
        self._idle: dict[tuple[object, ...], list[Transport]] = {}
        self._sweeper: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def lend(self, url: httpx.URL, proxy: str | None, guard: Guard | None) -> AsyncIterator[Transport]:
        """A guarded one is never reused: the allowed hosts may have changed. Nor is one that failed."""
        service = (url.scheme, url.netloc, proxy)
        idle = None if guard else self._idle.get(service)
        transport = idle.pop() if idle else Transport(self._certificates, self._dialer, proxy, guard)
        reusable = False
        try:
            yield transport
            reusable = guard is None
        finally:
            if reusable:
                self._idle.setdefault(service, []).append(transport)
                if not self._sweeper or self._sweeper.done():
                    self._sweeper = asyncio.create_task(self._sweep())
            else:
                await transport.aclose()

    async def aclose(self) -> None:
        await cancel_all(filter(None, [self._sweeper]))
        await self._close_idle()

    async def _sweep(self) -> None:
        await asyncio.sleep(_SECONDS_KEPT_OPEN)
        await self._close_idle()

    async def _close_idle(self) -> None:
        while idle := next(filter(None, self._idle.values()), None):
            await idle.pop().aclose()
        self._idle.clear()
