"""Web addresses: finding them in text, comparing them, and reading them as people type them."""

import re
from contextlib import suppress
from urllib.parse import SplitResult, quote, unquote, urlsplit

# Only parameters that never choose the content. `ref`, `source`, `from` and `s` often do, so they stay.
_TRACKING = re.compile(
    r"utm_\w*|(?:fb|g|d|ms|y|tw|tt)clid|[gw]braid|gclsrc|gad_\w+|srsltid|msockid|igshid|mc_[ce]id|mkt_tok|_ga|_gl"
    r"|_hs(?:enc|mi)|ref_(?:src|url)|spm|spm_id_from|vd_source|share_(?:source|medium)|wt\.mc_id|[pm]t?k_campaign",
    re.IGNORECASE,
)
# Brackets in a host are IPv6. The rest stops at what no address holds: quotes, CJK punctuation, emoji, arrows.
_ADDRESS = re.compile(
    r"(?i:https?)://(?:\[[0-9a-fA-F:.]+\]|(?=\w))"
    r"[^\s<>\"`|\\\x00-\x1f\u200b-\u2012\u2014-\u2018\u201a-\u2bff\u3000-\u3004\u3008-\u303f"
    r"\ud800-\udfff\ufe00-\ufe6f\ufeff\uff00-\uff65\U0001f000-\U0001faff]{0,8192}"
)
_BOUNDARY = re.compile(r"[()\[\]{}]|\*\*|[,;]https?://")
_OPENERS = {")": "(", "]": "[", "}": "{"}
_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_GLUED_PROSE = re.compile(f"(?<=[A-Za-z0-9.,;:!?)])[{_CJK}]")
_NAMES_IN_ANY_SCRIPT = re.compile(r"/(?:wiki|item|tags?)/[^/]*$|[?&](?:q|wd|query|keywords?)=[^&]*$")
_TYPED_HOST = re.compile(
    r"(?P<local>localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:.]+\]|[\w-]+(?=:\d))(?::\d+)?"
    r"|(?:[\w-]+\.)+[^\W\d_][\w-]+\.?(?::\d+)?",
    re.IGNORECASE,
)


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.strip())
        _ = parts.port  # validated only when read
    except ValueError:
        return None
    return parts


def host_of(url: str) -> str:
    """The lower-case ASCII host without port or final dot; empty when there is none."""
    parts = _split(url)
    host = (parts.hostname or "") if parts else ""
    if not host.isascii():
        with suppress(UnicodeError):
            host = host.encode("idna").decode()
    return host.rstrip(".")


def site_of(url: str) -> str:
    """The host as people name it, without `www.`."""
    host = host_of(url)
    return host.removeprefix("www.") if host.count(".") > 1 else host


def within(host: str, domain: str) -> bool:
    """Whether the host is the domain or one of its subdomains."""
    return host == domain or host.endswith("." + domain)


def is_web_url(url: str) -> bool:
    parts = _split(url)
    return bool(parts and parts.scheme in ("http", "https") and parts.hostname and " " not in parts.netloc)


def page_key(url: str) -> str:
    """Equal for one page under tracking parameters, `www`, `http`, a fragment or another spelling of its escapes."""
    parts = _split(url)
    if not parts or not parts.hostname:
        return url.strip()
    port = "" if parts.port in (None, 443 if parts.scheme == "https" else 80) else f":{parts.port}"
    path = "/".join(map(_respell, parts.path.split("/"))).rstrip("/")
    fields = [field.replace("+", " ").split("=", 1) for field in parts.query.split("&") if field]
    kept = sorted((field for field in fields if not _TRACKING.fullmatch(field[0])), key=lambda field: field[0])
    query = "&".join("=".join(map(_respell, field)) for field in kept)
    # Single-page sites keep the whole route in the fragment.
    route = parts.fragment.partition("?id=")[0].rstrip("/") if parts.fragment.startswith(("/", "!")) else ""
    return site_of(url) + port + path + (f"?{query}" if query else "") + (f"#{route}" if route.strip("!") else "")


def _respell(piece: str) -> str:
    raw = unquote(piece.encode(errors="replace").decode(), errors="surrogateescape")
    return quote(raw, safe="(),:@'!*", errors="surrogateescape")


def url_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each http(s) address in prose or Markdown, without the punctuation around it."""
    spans = []
    position = 0 if "://" in text else len(text)
    while found := _ADDRESS.search(text, position):
        start = found.start()
        url = _trim(found.group(), text[max(0, start - 2) : start])
        if is_web_url(url):
            spans.append((start, start + len(url)))
        position = start + max(len(url), 1)
    return spans


def find_urls(text: str) -> list[str]:
    """The distinct addresses in the text, in order."""
    return list(dict.fromkeys(text[start:end] for start, end in url_spans(text)))


def _trim(url: str, before: str) -> str:
    url = url[: _balanced_length(url)]
    if before.endswith(("](", "<")):
        return url
    if before.endswith(("'", "‘")):
        url = re.split("['’]", url)[0]
    if not url.isascii():
        # Chinese puts no space between an address and the sentence that goes on after it.
        glued = _GLUED_PROSE.search(url)
        if glued and not _NAMES_IN_ANY_SCRIPT.search(url, 0, glued.start()):
            url = url[: glued.start()]
    return url.rstrip(".,;:!?'’*~" + ("_" if before.endswith("_") else ""))


def _balanced_length(url: str) -> int:
    opened: list[re.Match[str]] = []
    for mark in _BOUNDARY.finditer(url):
        sign = mark.group()
        if sign == "[" and "?" not in url[: mark.start()] and not url.endswith("//", 0, mark.start()):
            break  # a footnote or the next link; only hosts and queries hold square brackets
        if sign in "([{":
            opened.append(mark)
        elif opened and opened[-1].group() == _OPENERS.get(sign):
            opened.pop()
        else:
            break
    else:
        return opened[0].start() if opened else len(url)
    return (opened[0] if opened else mark).start()


def typed_url(text: str) -> str | None:
    """The http(s) address meant by what was typed or pasted, or None when it is something else, such as a query."""
    text = text.strip().strip('<>"“”\u200b\ufeff').strip()
    text = re.sub(r"^(https?)[:：][/／]{2}", r"\1://", text, flags=re.IGNORECASE)
    if not re.match(r"https?://", text, re.IGNORECASE):
        host = _TYPED_HOST.fullmatch(re.split(r"[/?#]", text)[0])
        if not host or any(character.isspace() for character in text):
            return None
        text = ("http://" if host["local"] else "https://") + text
    return text if is_web_url(text) else None
