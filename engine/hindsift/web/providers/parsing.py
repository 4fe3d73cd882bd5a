"""Reading replies, where any field may be absent or of the wrong type."""

import html
import math
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date, datetime
from typing import TYPE_CHECKING, Any

from hindsift.i18n import tr
from hindsift.text.urls import host_of, is_web_url
from hindsift.web.errors import Blocked, NoCredit, ProviderError, Throttled, Transient
from hindsift.web.providers.base import Reply
from hindsift.web.records import ProviderHit

if TYPE_CHECKING:
    from lxml.html import HtmlElement

SNIPPET_LENGTH = 400
_TITLE_LENGTH = 300
_URL_LENGTH = 4096
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def dig(value: Any, *path: str) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def plain(value: Any, length: int = SNIPPET_LENGTH) -> str:
    """One line of printable text. The parts of a list are joined."""
    parts = [part[: length * 8] for part in items(value) or [value] if isinstance(part, str)]
    text = " ".join(_UNPRINTABLE.sub("", " ".join(parts)).split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def without_markup(value: Any) -> str:
    return html.unescape(_TAG.sub("", value[:20_000])) if isinstance(value, str) else ""


def number(value: Any) -> float | None:
    with suppress(TypeError, ValueError, OverflowError):
        if math.isfinite(found := float(value)):
            return found
    return None


def _moment(text: str) -> datetime | None:
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text)
    return None


def _day(value: Any) -> str:
    if not value:
        return ""
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, int):
            return time.strftime("%Y-%m-%d", time.gmtime(value))
        return date.fromisoformat(plain(value)[:10]).isoformat()
    moment = _moment(plain(value))
    return moment.date().isoformat() if moment else ""


def hit(url: Any, title: Any, snippet: Any = "", published: Any = None) -> ProviderHit | None:
    """None unless the address is a web page's."""
    if not isinstance(url, str) or len(url) > _URL_LENGTH:
        return None
    url = url.strip()
    if not is_web_url(url) or not url.isprintable():
        return None
    return ProviderHit(
        url.replace(" ", "%20"), plain(title, _TITLE_LENGTH) or host_of(url), plain(snippet), _day(published)
    )


def hits(rows: Any, read_row: Callable[[dict[str, Any]], ProviderHit | None]) -> list[ProviderHit]:
    """Only a list with nothing in it means that nothing was found."""
    found = present(read_row(row) for row in items(rows) if isinstance(row, dict))
    if not found and rows != []:
        raise unreadable()
    return found


def present(candidates: Iterable[ProviderHit | None]) -> list[ProviderHit]:
    return [candidate for candidate in candidates if candidate]


def document(reply: Reply) -> "HtmlElement":
    from lxml import etree, html

    try:
        return html.document_fromstring(reply.body, parser=html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError:
        return html.Element("html")


def select(element: "HtmlElement", path: str) -> "list[HtmlElement]":
    """XPath, in which `[.name]` tests for a class."""
    path = re.sub(r"\[\.([\w-]+)\]", r"[contains(concat(' ', normalize-space(@class), ' '), ' \1 ')]", path)
    return list(element.xpath(path))


def text_at(element: "HtmlElement", path: str) -> str:
    return next((found.text_content() for found in select(element, path)), "")


def unreadable() -> ProviderError:
    return ProviderError(tr("The reply could not be read. Check this provider's address in Settings."))


def challenged() -> Blocked:
    return Blocked(tr("It asked for a human check instead of searching. Use another provider for a while."))


def error_words(reply: Reply) -> str:
    """The service's own explanation, from wherever services put one."""
    places: list[tuple[str, ...]] = [("error", "message"), ("error", "detail"), ("error", "info"), ("detail", "error")]
    places += [(name,) for name in ("error", "detail", "error_message", "message", "msg")]
    return next((words for place in places if (words := plain(dig(reply.json, *place), 200))), "")


def asked_wait(reply: Reply) -> float | None:
    """Seconds from `Retry-After`, else from the reset header of an allowance that is spent."""
    sent = _moment(reply.headers.get("date", ""))
    now = sent.timestamp() if sent else time.time()
    after = reply.headers.get("retry-after", "")
    if (seconds := number(after)) is not None:
        return max(0, seconds)
    if moment := _moment(after):
        return max(0, moment.timestamp() - now)
    # Brave lists several allowances, in seconds from now. GitHub and Exa give one, as a time.
    limits, remaining, resets = (
        [number(part) for part in reply.headers.get(f"x-ratelimit-{name}", "").split(",")]
        for name in ("limit", "remaining", "reset")
    )
    unlimited = {place for place, limit in enumerate(limits) if limit == 0}  # such a window always has 0 remaining
    spent = [
        reset
        for place, (left, reset) in enumerate(zip(remaining, resets, strict=False))
        if reset is not None and not left and place not in unlimited
    ]
    return max((max(0, reset - now if reset > 1e9 else reset) for reset in spent), default=None)


def failure(reply: Reply, meaning: int | None = None, words: str | None = None) -> ProviderError:
    """The error that the status stands for, or that `meaning` does where a service has its own use for statuses."""
    from http.client import responses

    status, meaning = reply.status, meaning or reply.status
    words = words or error_words(reply) or responses.get(status, "")
    if meaning == 401:
        message = tr("The key was refused ({status}: {words}). Check it in Settings.", status=status, words=words)
        return ProviderError(message, status=status)
    if meaning == 402:
        return NoCredit(
            tr(
                "Its credit or quota is used up ({status}: {words}). Top it up, or use another provider.",
                status=status,
                words=words,
            )
        )
    if meaning == 429:
        return Throttled(
            tr("It is limiting requests ({status}). Try again later.", status=status), wait=asked_wait(reply)
        )
    if meaning in (502, 503, 504):
        message = tr("The service is unavailable ({status}: {words}). Try again later.", status=status, words=words)
        return Transient(message, wait=asked_wait(reply) if "retry-after" in reply.headers else None)
    if 300 <= meaning < 400:
        message = tr(
            "It answered with a redirect ({status}). Check this provider's address in Settings.", status=status
        )
        return ProviderError(message, status=status)
    if meaning in (403, 404, 405):
        message = tr(
            "It reported an error ({status}: {words}). Check this provider in Settings.", status=status, words=words
        )
    else:
        message = tr(
            "It reported an error ({status}: {words}). Try again, or use another provider.", status=status, words=words
        )
    return ProviderError(message, status=status)


def require_success(reply: Reply) -> None:
    if reply.status == 403:
        if "retry-after" in reply.headers:
            raise failure(reply, 429)
        if reply.json is None:  # a firewall's page, not the service's own answer
            raise Blocked(tr("It refuses requests from this network (403). Use another provider, or a proxy."))
    if not 200 <= reply.status < 300 or dig(reply.json, "error") or dig(reply.json, "detail", "error"):
        raise failure(reply)


def key_accepted(reply: Reply) -> list[ProviderHit]:
    require_success(reply)
    if not isinstance(reply.json, dict):
        raise unreadable()
    return []
