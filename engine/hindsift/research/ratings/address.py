"""A URL reduced to the parts that rules look at, read as a browser would read it."""

import posixpath
import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from hindsift.text.urls import host_of

_HOST = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63}){0,30}|[0-9a-f:.]{2,45}")
_LONGEST = 2048


@dataclass(frozen=True, slots=True)
class Address:
    scheme: str
    host: str
    target: str  # the path and query as written
    path: str  # decoded and in lower case, without `..`, and ending in a slash

    @property
    def site(self) -> str:
        return self.host.removeprefix("www.") if self.host.count(".") > 1 else self.host

    @property
    def domains(self) -> list[str]:
        """The host, then each domain that it lies within."""
        labels = self.host.split(".")
        return [".".join(labels[start:]) for start in range(len(labels))]


def address_of(text: str) -> Address | None:
    """Takes a bare `example.com/path` too. None for what is not a web address."""
    # To a browser `https://a.example\@b.example` is on a.example.
    url = text.strip().replace("\\", "/")
    if not re.match(r"[A-Za-z][\w+-]*:(?!\d+(?:/|$))", url):
        url = "https://" + url.removeprefix("//")
    host = host_of(url)
    if not _HOST.fullmatch(host) or (parts := urlsplit(url)).scheme not in ("http", "https"):
        return None
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    path = posixpath.normpath("/" + unquote(parts.path).lower().lstrip("/"))[:_LONGEST].rstrip("/") + "/"
    return Address(parts.scheme, host, target[:_LONGEST], path)
