"""The address guard: a page may not be fetched from this machine or its network unless the user allowed that host."""

import ipaddress
import socket
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from hindsift.i18n import tr
from hindsift.text.urls import host_of, within
from hindsift.web.errors import FetchError

Address = ipaddress.IPv4Address | ipaddress.IPv6Address

_FAKE_IP = ipaddress.ip_network("198.18.0.0/15")  # what proxies such as Clash answer for every public name
_UNIQUE_LOCAL = ipaddress.ip_network("fc00::/7")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_LOCAL_DOMAINS = ("localhost", "local", "localdomain", "internal", "intranet", "lan", "home", "corp", "home.arpa")


def literal_address(host: str) -> Address | None:
    """The address that a host spells out, in any form that the system accepts, such as `0x7f.1`."""
    with suppress(ValueError):
        return ipaddress.ip_address(host)
    with suppress(OSError, ValueError):
        return ipaddress.IPv4Address(socket.inet_aton(host))
    return None


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    return address.is_loopback if address else within(host, "localhost")


def is_public(address: Address) -> bool:
    if isinstance(address, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(address) & 0xFFFF_FFFF) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        if address.is_site_local:
            return False
    return address in _FAKE_IP or (address.is_global and not address.is_multicast and not address.is_reserved)


@dataclass(frozen=True)
class Guard:
    allowed: Sequence[str] = ()  # hosts, `host:port`, `*.domain`, addresses and networks

    def admit(self, host: str, port: int, addresses: Sequence[Address]) -> list[Address]:
        """Those of a host's addresses that may be connected to."""
        admitted = [address for address in addresses if is_public(address) or self._allows(host, port, address)]
        if not admitted:
            raise _refusal(host)
        return admitted

    def admit_through_proxy(self, host: str, port: int, addresses: Sequence[Address]) -> None:
        """A proxy picks the address, so all must pass. It may also know names that this machine cannot resolve."""
        if any(address in _FAKE_IP for address in addresses) and not _looks_local(host.rstrip(".")):
            # Such a resolver makes up the IPv6 answer too, in a unique local range of the user's choice.
            addresses = [address for address in addresses if address not in _UNIQUE_LOCAL]
        if addresses:
            if len(self.admit(host, port, addresses)) < len(addresses):
                raise _refusal(host)
        elif _looks_local(host.rstrip(".")) and not self._allows(host, port, None):
            raise _refusal(host)

    def _allows(self, host: str, port: int, address: Address | None) -> bool:
        return any(_matches(entry, host.rstrip("."), port, address) for entry in self.allowed)


def _matches(entry: str, host: str, port: int, address: Address | None) -> bool:
    name, colon, entry_port = entry.rpartition(":")
    if not (colon and entry_port.isdigit() and (":" not in name or name.endswith("]"))):
        name = entry
    elif int(entry_port) != port:
        return False
    with suppress(ValueError):
        network = ipaddress.ip_network(name.strip("[]"), strict=False)
        return address is not None and address in network
    domain = host_of(f"//{name.removeprefix('*.')}")
    return within(host, domain) if name.startswith("*.") else host == domain


def _looks_local(host: str) -> bool:
    return "." not in host or any(within(host, domain) for domain in _LOCAL_DOMAINS)


def _refusal(host: str) -> FetchError:
    return FetchError(
        tr(
            "{host} is on this machine or a private network. To read it, allow it in Settings → Network "
            "(fetch.allowed_hosts).",
            host=host,
        ),
        "refused",
    )
