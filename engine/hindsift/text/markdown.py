"""Writing foreign text into Markdown so that it stays text."""

import re
from urllib.parse import quote

from hindsift.text.urls import is_web_url

# Escaping little keeps the source readable: an underscore inside a word, a lone `<` or a bare `&` means nothing.
_MARKUP = re.compile(
    r"[\\`*]|\](?=[(\[:])|<(?=[A-Za-z/!?])|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|~(?=~)|^[#>+|=-]"
    r"|:(?=//)|(?<=www)\."  # GitHub's Markdown makes links of bare addresses
    r"|(?<= )#(?=#*$)"  # a heading would lose it
)
_OPENINGS = {"heading": "### ", "item": "- ", "quote": "> "}


def plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def fenced(code: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"


def code(text: str) -> str:
    """On one line."""
    line = re.sub(r"\s*[\r\n]\s*", " ", text).strip()
    ticks = "`" * max([1, *(len(run) + 1 for run in re.findall("`+", line))])
    padding = " " if "`" in line else ""
    return line and f"{ticks}{padding}{line}{padding}{ticks}"


def block(kind: str, text: str) -> str:
    """A heading, item, quote, code block or paragraph of a page."""
    return fenced(text) if kind == "code" else _OPENINGS.get(kind, "") + plain(text)


def link(label: str, url: str) -> str:
    if not is_web_url(url):
        return plain(label)
    escaped = re.sub(r"(\\.)|[\[\]]", lambda found: found[1] or f"\\{found[0]}", plain(label))
    return f"[{escaped}]({_target(url)})"


def bare_link(url: str) -> str:
    return f"<{_target(url)}>" if is_web_url(url) else plain(url)


def _target(url: str) -> str:
    return quote(url.strip(), safe="%/:?#@!$&*+,;=~[]", errors="replace")
