"""The address guard, on a stub resolver and stub sockets: nothing here opens a connection."""

import httpcore
import pytest

from hindsift.web import FetchError, Web, options
from hindsift.web.http.connections import Dialer

PUBLIC = "93.184.215.14"
PRIVATE = """127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 240.0.0.1
::1 :: fe80::1 fd00::1 fec0::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


class StubNetwork(httpcore.AsyncNetworkBackend):
    """`names` maps a host to its addresses; `redirects` are answered in turn, then a page."""

    def __init__(self):
        self.names, self.redirects, self.connected, self.dead = {"public.example": [PUBLIC]}, [], [], set()
        self.body = "page"

    async def resolve(self, host):
        answer = self.names.get(host, [])
        return answer() if callable(answer) else answer

    async def connect_tcp(self, host, port, *_, **__):
        if host in self.dead:
            raise httpcore.ConnectError
        self.connected.append(host)
        status = f"302 Found\r\nLocation: {self.redirects.pop(0)}" if self.redirects else "200 OK"
        return httpcore.AsyncMockStream([f"HTTP/1.1 {status}\r\n\r\n{self.body}".encode()])


@pytest.fixture
def stub():
    return StubNetwork()


@pytest.fixture
async def web(settings, stub):
    async with Web(settings, dialer=Dialer(stub.resolve, stub)) as stubbed:
        yield stubbed


async def is_refused(fetching):
    try:
        await fetching
    except FetchError as error:
        assert error.kind == "refused", error
        return True
    return False


@pytest.mark.parametrize("address", PRIVATE.split())
async def test_private_addresses_are_refused_by_name_by_number_and_after_a_redirect(web, stub, address):
    literal = f"http://[{address}]/" if ":" in address else f"http://{address}/"
    stub.names["inner.example"] = [address]
    assert await is_refused(web.fetch(literal))
    assert await is_refused(web.fetch("http://inner.example/"))
    stub.redirects = ["/again", literal]
    assert await is_refused(web.fetch("http://public.example/"))
    assert stub.connected == [PUBLIC, PUBLIC]


@pytest.mark.parametrize(
    "url", ["http://2130706433/", "http://0x7f.1/", "http://127.1/", "file:///notes.txt", "ftp://a.example/"]
)
async def test_other_spellings_and_schemes_are_refused(web, stub, url):
    assert await is_refused(web.fetch(url))
    stub.redirects = [url]
    assert await is_refused(web.fetch("http://public.example/"))
    assert stub.connected == [PUBLIC]


async def test_a_stub_page_cannot_lead_past_the_guard(web, stub):
    stub.body = '<meta http-equiv="refresh" content="0; url=http://10.0.0.1/">'
    assert await is_refused(web.fetch("http://public.example/"))
    assert stub.connected == [PUBLIC]


async def test_the_address_that_passed_is_the_one_connected_to(web, stub):
    answers = iter([["10.0.0.1", PUBLIC], ["10.0.0.1"]])
    stub.names["rebinding.example"] = lambda: next(answers)
    assert (await web.fetch("http://rebinding.example/")).text == "page"
    assert await is_refused(web.fetch("http://rebinding.example/"))
    assert stub.connected == [PUBLIC]


@pytest.mark.parametrize("address", ["198.18.0.7", "198.19.255.1", "2606:2800::1", "64:ff9b::5db8:d70e"])
async def test_public_and_fake_ip_addresses_pass(web, stub, address):
    stub.names["site.example"] = [address]
    await web.fetch("site.example/page")
    assert stub.connected == [address]


async def test_the_next_address_is_tried_when_one_is_dead(web, stub):
    stub.names["site.example"], stub.dead = ["2606:2800::1", PUBLIC], {PUBLIC}
    assert (await web.fetch("http://site.example/")).text == "page"


@pytest.mark.parametrize(
    ("entry", "allowed"),
    [
        *(
            (e, True)
            for e in (
                "Wiki.Corp.Example",
                "*.corp.example",
                "10.1.0.0/16",
                "10.1.2.3:8080",
                "http://wiki.corp.example:8080/x",
            )
        ),
        *((e, False) for e in ("corp.example", "*.orp.example", "wiki.corp.example:81", "10.2.0.0/16", "[::1]:8080")),
    ],
)
async def test_allowed_hosts(web, stub, settings, entry, allowed):
    stub.names["wiki.corp.example"] = ["10.1.2.3"]
    settings.set(options.ALLOWED_HOSTS, [entry])
    assert await is_refused(web.fetch("http://wiki.corp.example:8080/")) is not allowed
    settings.reset(options.ALLOWED_HOSTS)
    assert await is_refused(web.fetch("http://wiki.corp.example:8080/"))


async def test_a_list_that_the_user_chose_may_be_private_but_may_not_lead_elsewhere(web, stub):
    assert await web.fetch_text("http://10.0.0.1/list.txt") == "page"
    stub.redirects = ["http://10.0.0.2/"]
    assert await is_refused(web.fetch_text("http://10.0.0.1/list.txt"))


@pytest.mark.parametrize(
    ("host", "refused"),
    [("public.example", False), ("unknown.example", False)]
    + [(host, True) for host in ("mixed.example", "10.0.0.1", "printer", "nas.local")],
)
async def test_the_guard_holds_behind_a_proxy(web, stub, settings, host, refused):
    settings.set(options.PROXY, "10.9.9.9:3128")
    stub.names["mixed.example"] = [PUBLIC, "10.0.0.1"]
    assert await is_refused(web.fetch(f"http://{host}/")) is refused
    assert stub.connected == ([] if refused else ["10.9.9.9"])


@pytest.mark.parametrize(
    ("host", "answers", "refused"),
    [
        ("site.example", ["198.18.0.7", "fdfe:dcba:9876::7"], False),
        ("site.example", ["198.19.1.2", "fc00::12"], False),
        ("site.example", ["198.18.0.7", "10.0.0.1"], True),
        ("site.example", [PUBLIC, "fd00::7"], True),
        ("nas.lan", ["198.18.0.7", "fd00::7"], True),
    ],
)
async def test_a_fake_ip_proxy_may_answer_in_both_families(web, stub, settings, host, answers, refused):
    settings.set(options.PROXY, "10.9.9.9:3128")
    stub.names[host] = answers
    assert await is_refused(web.fetch(f"http://{host}/")) is refused
