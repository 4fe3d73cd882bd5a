"""One HTTP exchange, within limits, through the user's proxy and with the system's certificates.

Importing this and making a `HttpClient` both take a while; do them off the loop.
"""

import asyncio
import ssl
import sys
import zlib
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, aclosing, suppress
from http.cookiejar import CookieJar
from importlib import import_module
from typing import Any

import httpx
import socksio
import truststore

from hindsift import __version__
from hindsift.i18n import tr
from hindsift.settings.store import Settings
from hindsift.system.threads import off_loop
from hindsift.text.urls import host_of, is_web_url
from hindsift.web.errors import FetchError
from hindsift.web.http.connections import Dialer, Transport, Transports, UnknownHost
from hindsift.web.http.guard import Guard, is_loopback
from hindsift.web.http.proxies import proxy_for
from hindsift.web.options import FETCH_MEGABYTES, FETCH_REDIRECTS, PROXY, USER_AGENT
from hindsift.web.providers.base import Reply

_BROWSER = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Safari/537.36"
)
_LOOKUP_SECONDS = 5
_BROWSER_ACCEPTS = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


def user_agent(settings: Settings, as_browser: bool = False) -> str:
    return settings.get(USER_AGENT) or (_BROWSER if as_browser else f"Hindsift/{__version__}")


def system_certificates() -> ssl.SSLContext:
    if sys.platform == "linux" and ssl.get_default_verify_paths().cafile:
        # truststore would use this same file, but read it again for every connection.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
        return context
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def blocking_client(settings: Settings, url: str) -> httpx.Client:
    """For long downloads on a thread, from an address that the user configured."""
    return httpx.Client(
        verify=system_certificates(),
        proxy=proxy_for(url, settings.get(PROXY)),
        trust_env=False,
        headers={"User-Agent": user_agent(settings)},
        follow_redirects=True,
        timeout=30,
    )


class HttpClient:
    def __init__(self, settings: Settings, dialer: Dialer | None = None) -> None:
        import_module("anyio._backends._asyncio")  # otherwise the first connection imports it on the loop
        self._settings = settings
        self._dialer = dialer or Dialer()
        self.certificates = system_certificates()
        self._transports = Transports(self.certificates, self._dialer)

    async def exchange(
        self,
        url: str,
        *,
        guard: Guard | None,
        follows: Callable[[str], bool],
        inspect: Callable[[Reply], None] | None = None,
        as_browser: bool = False,
        headers: Mapping[str, str] | None = None,
        **content: Any,
    ) -> Reply:
        """POST `json` or `data` if there is any, else GET. `inspect` may refuse a reply before its body is read.

        Raises FetchError. The caller sets the timeout.
        """
        sent = {
            "User-Agent": user_agent(self._settings, as_browser),
            "Accept": _BROWSER_ACCEPTS if as_browser else "application/json, */*;q=0.8",
            "Accept-Encoding": "gzip",
            **(headers or {}),
        }
        cookies = CookieJar()  # some sites set one and redirect to see it; none outlives the exchange
        for _ in range(self._settings.get(FETCH_REDIRECTS) + 1):
            try:
                async with AsyncExitStack() as cleanup:
                    transport = await cleanup.enter_async_context(await self._transport(url, guard))
                    client = httpx.AsyncClient(transport=transport, cookies=cookies, timeout=None, trust_env=False)
                    method = "POST" if content.get("json") or content.get("data") else "GET"
                    response = await cleanup.enter_async_context(client.stream(method, url, headers=sent, **content))
                    if response.next_request and follows(target := str(response.next_request.url)):
                        url, content = target, {}
                        continue
                    head = Reply(response.status_code, b"", dict(response.headers), url)
                    if inspect:
                        inspect(head)
                    return Reply(head.status, await self._body(response), head.headers, url)
            except (httpx.HTTPError, httpx.InvalidURL, socksio.ProtocolError, OSError, ValueError, zlib.error) as error:
                raise FetchError(explain(error, host_of(url))) from error
        raise FetchError(tr("{host} redirects too many times.", host=host_of(url)), "limit")

    async def proxy(self, url: str) -> str | None:
        return None if is_loopback(host_of(url)) else await off_loop(proxy_for, url, self._settings.get(PROXY))

    async def aclose(self) -> None:
        await self._transports.aclose()

    async def _transport(self, url: str, guard: Guard | None) -> AbstractAsyncContextManager[Transport]:
        if not is_web_url(url):
            raise FetchError(tr("Only http and https addresses can be read."), "refused")
        proxy, address = await self.proxy(url), httpx.URL(url)
        if guard and proxy:
            host, port = address.raw_host.decode(), address.port or (443 if address.scheme == "https" else 80)
            addresses = []
            with suppress(TimeoutError):  # some networks that need a proxy answer no lookups at all
                addresses = await asyncio.wait_for(self._dialer.addresses(host), _LOOKUP_SECONDS)
            guard.admit_through_proxy(host, port, addresses)
        return self._transports.lend(address, proxy, guard)

    async def _body(self, response: httpx.Response) -> bytes:
        """httpx inflates each chunk whole, and one chunk of a bomb can be gigabytes."""
        megabytes = self._settings.get(FETCH_MEGABYTES)
        limit = megabytes * 1_000_000
        too_large = FetchError(tr("The page is larger than the limit of {size} MB.", size=megabytes), "limit")
        declared = response.headers.get("content-length", "")
        if declared.isdecimal() and int(declared) > limit:
            raise too_large
        encoding = response.headers.get("content-encoding", "").lower()
        if encoding in ("br", "zstd", "compress") or "," in encoding:
            raise FetchError(tr("The reply is compressed as {encoding}, which was not asked for.", encoding=encoding))
        inflater = zlib.decompressobj(zlib.MAX_WBITS | 32) if encoding in ("gzip", "x-gzip", "deflate") else None
        body, received = bytearray(), 0
        async with aclosing(response.aiter_raw()) as chunks:  # type: ignore[type-var]
            async for chunk in chunks:
                received += len(chunk)
                body += inflater.decompress(chunk, limit + 1 - len(body)) if inflater else chunk
                if max(received, len(body)) > limit:
                    raise too_large
        if inflater and received and not inflater.eof:
            raise zlib.error("the stream ends early")
        return bytes(body)


def explain(error: BaseException, host: str) -> str:
    """Libraries' own words are left out: they can quote a header, and so a key."""
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(ssl.SSLCertVerificationError):
        return tr("The certificate of {host} is not trusted by this system.", host=host)
    if caused_by(UnknownHost):
        unknown = next(str(cause) for cause in causes if isinstance(cause, UnknownHost))
        return tr("{host} was not found. Check the address and your connection.", host=unknown)
    if caused_by(httpx.ProxyError, socksio.ProtocolError):
        return tr("The proxy would not connect to {host}. Check the proxy in Settings.", host=host)
    if caused_by(ssl.SSLError):
        return tr("A secure connection to {host} could not be made.", host=host)
    if caused_by(httpx.ConnectError, ConnectionRefusedError):
        return tr("Could not connect to {host}. Check the address, your connection and any proxy.", host=host)
    if isinstance(error, httpx.InvalidURL | ValueError):
        return tr("The address of {host}, or of the proxy, is not valid.", host=host)
    return tr("The reply from {host} broke off or was damaged. Try again.", host=host)
