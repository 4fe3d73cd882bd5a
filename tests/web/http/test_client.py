import asyncio
import datetime
import json
import random
import ssl
import subprocess
import sys

import psutil
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from hindsift.errors import InputError
from hindsift.web import PROVIDERS, FetchError, Web, options
from hindsift.web.http.client import blocking_client
from hindsift.web.http.connections import Dialer
from hindsift.web.http.proxies import proxy_for
from tests.support.providers import serve, unpaced
from tests.web.search.channel_server import notes_channel
from tests.web.waiting import until


async def only_own_names(host):
    return ["127.0.0.1"] if host.endswith(".own.example") else []


@pytest.fixture
async def web(server, settings):
    async with Web(settings, dialer=Dialer(only_own_names)) as stubbed:
        yield stubbed


@pytest.mark.parametrize("where", ["setting", "http_proxy", "ALL_PROXY"])
@pytest.mark.parametrize("name", ["tavily", "parallel"])
async def test_providers_go_through_an_http_proxy(web, server, settings, monkeypatch, where, name):
    settings.set(options.PROXY, server.url) if where == "setting" else monkeypatch.setenv(where, server.url)
    settings.set(PROVIDERS[name].base_url, f"http://far.example/{name}")
    asked = serve(server, name)
    assert (await web.search("tides", providers=[name])).results
    assert asked[0].headers["Host"] == "far.example"


async def test_a_socks_proxy_is_given_the_name(web, monkeypatch):
    async def socks(reader, writer):
        await reader.readexactly(3)
        writer.write(b"\5\0")
        name = await reader.readexactly((await reader.readexactly(5))[4])
        await reader.readexactly(2)
        writer.write(b"\5\0\0\1" + bytes(6))
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n" + name)
        writer.close()

    async with await asyncio.start_server(socks, "127.0.0.1") as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks://127.0.0.1:{proxy.sockets[0].getsockname()[1]}/")
        assert (await web.fetch("http://far.example/")).text == "far.example"


def test_exceptions_to_the_proxy(monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", "proxy.example:1")
    monkeypatch.setenv("NO_PROXY", ".near.example")
    assert proxy_for("https://far.example", "") == "http://proxy.example:1"
    assert proxy_for("https://far.example", "none") is None
    assert proxy_for("https://a.near.example", "") is None
    assert proxy_for("https://localhost:8888", "http://proxy.example:2") is None


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        (options.PROXY, "http://me:password@proxy.example"),
        (options.PROXY, "ftp://proxy.example"),
        (options.USER_AGENT, "one\r\nTwo: lines"),
        (PROVIDERS["searxng"].base_url, "https://me:password@a.example"),
        (PROVIDERS["searxng"].base_url, "not an address"),
    ],
)
def test_unusable_or_leaky_settings_are_refused(settings, setting, value):
    with pytest.raises(InputError):
        settings.set(setting, value)


async def test_the_user_agent(web, server, settings):
    await web.search("one", providers=["tavily", "bing"])
    settings.set(options.USER_AGENT, "Mine/1")
    await web.search("two", providers=["tavily", "bing", "parallel"])
    with blocking_client(settings, server.url) as client:
        client.get(server.url)
    agents = [request.headers["User-Agent"].partition("/")[0] for request in server.requests]
    assert sorted(agents) == ["Hindsift", "Mine", "Mine", "Mine", "Mine", "Mozilla"]


async def test_an_unknown_host_is_named(web):
    with pytest.raises(FetchError, match=r"missing\.example was not found"):
        await web.fetch("https://missing.example/")


@pytest.mark.skipif(sys.platform != "linux", reason="SSL_CERT_FILE stands for the system's store on Linux alone")
async def test_certificates_are_checked_against_the_systems_store(server, settings, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=Own"), datetime.timedelta(1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("a.own.example")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, file = serialization.Encoding.PEM, tmp_path / "own.pem"
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    file.write_bytes(certificate.public_bytes(pem) + secret)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)

    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\nsecure")
        writer.transport.abort()

    async def fetch(host):
        async with Web(settings, dialer=Dialer(only_own_names)) as web:
            return await web.fetch_text(f"https://{host}:{site.sockets[0].getsockname()[1]}/")

    async with await asyncio.start_server(answer, "127.0.0.1", ssl=context) as site:
        with pytest.raises(FetchError, match="certificate"):
            await fetch("a.own.example")
        monkeypatch.setenv("SSL_CERT_FILE", str(file))
        assert await fetch("a.own.example") == "secure"
        with pytest.raises(FetchError, match="certificate"):
            await fetch("b.own.example")


@pytest.mark.parametrize("name", ["github", "parallel"])
async def test_cancelling_at_any_moment_leaves_no_socket(web, server, settings, name):
    unpaced(settings, name)
    serve(server, name)
    await web.search("warm", providers=[name])
    serve(server, name, delay=60)
    chance = random.Random(1)
    for turn in range(60):
        search = asyncio.create_task(web.search(f"query {turn}", providers=[name]))
        await asyncio.sleep(chance.random() / 100)
        search.cancel()
        await asyncio.wait([search], timeout=20)
        assert search.cancelled()
    await web.aclose()
    await until(
        lambda: not [c for c in psutil.Process().net_connections() if c.raddr and c.raddr.port == server.server_port]
    )


def test_everything_runs_on_qts_loop(server, settings, tmp_path):
    serve(server, "duckduckgo")
    serve(server, "parallel")
    server.routes["/page"] = "<p>Text"
    settings.set(options.CHANNELS, {"notes": notes_channel(tmp_path / "processes").stored()})
    program = """
import json, sys, qasync
from PySide6.QtCore import QCoreApplication
from hindsift.settings.store import Settings
from hindsift.web import Web
async def main():
    async with Web(Settings()) as web:
        found = await web.search("tides", deep=True, providers=["duckduckgo", "parallel", "notes"])
        print(json.dumps([[outcome.outcome for outcome in found.outcomes], await web.fetch_text(sys.argv[1])]))
with qasync.QEventLoop(QCoreApplication([])) as loop:
    loop.run_until_complete(main())
"""
    child = subprocess.run([sys.executable, "-c", program, f"{server.url}/page"], capture_output=True, text=True)
    assert child.stderr == ""
    assert json.loads(child.stdout) == [["results"] * 3, "<p>Text"]


def test_heavy_libraries_load_only_when_needed():
    program = "import sys; from hindsift.web import Web; import hindsift.web.options; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"httpx", "mcp", "keyring", "lxml", "pypdf", "pydantic"} & set(loaded)
