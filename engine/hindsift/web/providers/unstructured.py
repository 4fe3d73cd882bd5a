"""Finding search hits in tool output, which has no standard shape."""

import json
import re
from collections.abc import Iterator
from typing import Any

from hindsift.web.providers.parsing import hit, present
from hindsift.web.records import ProviderHit

_DEEPEST = 12
_URL_NAMES = ("url", "link", "href", "html_url", "uri")
_SNIPPET_NAMES = ("snippet", "description", "excerpts", "highlights", "content", "summary", "body", "text")
_DATE_NAMES = ("publishedAt", "publishedDate", "published_date", "publish_date", "published", "date", "page_age")
_TOKEN = re.compile(r""""((?>(?:[^"\\]|\\.)*))"?|'((?>(?:[^'\\]|\\.)*))'?|[{}:,]""", re.DOTALL)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|(.))", re.DOTALL)
_RECORD_START = re.compile(r"^(?=(?:Title:|\d+\.) .*\n(?: *[A-Z]\w+: .*\n){0,3}? *URL: )", re.MULTILINE)
_FIELD = re.compile(r" *(URL|Published|Author): *(.*)")
_PROSE_LABEL = re.compile(r"^ *(?:Highlights|Text|Description|Content|Snippet|Summary):")
_MARKDOWN_LINK = re.compile(r"(?<!!)\[([^\[\]\n]+)\]\((https?://(?>(?:[^\s()\[]|\([^\s()]*\))+))\)([^\[\n]*)")


def decode(text: str) -> Any:
    """JSON, a Python literal or a mixture of the two, even if cut short. None for anything else."""
    if not text.lstrip().startswith(("[", "{", '"')):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return _scan(text) or None


def _scan(text: str) -> list[dict[str, str]]:
    """The string fields of each mapping, in either kind of quotes. Nothing is evaluated."""
    mappings: list[dict[str, str]] = []
    unclosed: list[dict[str, str]] = []
    last, name = "", None
    for token in _TOKEN.finditer(text):
        if token.lastindex:
            last = _unescape(token[token.lastindex])
            if name and unclosed:
                unclosed[-1][name] = last
        elif token[0] == "{":
            unclosed.append({})
            mappings.append(unclosed[-1])
        elif token[0] == "}" and unclosed:
            unclosed.pop()
        name = last if token[0] == ":" else None
    return mappings


def _unescape(literal: str) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[4]:
            return {"n": "\n", "t": "\t", "r": "\r"}.get(escape[4], escape[4])
        return chr(int(escape[1] or escape[2] or escape[3], 16))

    # JSON writes one emoji as two escapes.
    return _ESCAPE.sub(character, literal).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def walk(value: Any, depth: int = 0) -> Iterator[ProviderHit | str]:
    """Each mapping that has an address, as a hit, and each piece of text outside those."""
    if depth > _DEEPEST:
        return
    if isinstance(value, str):
        decoded = decode(value)
        yield from [value] if decoded is None else walk(decoded, depth + 1)
    elif isinstance(value, dict) and not isinstance(value.get("results"), list) and (found := _as_hit(value)):
        yield found
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from walk(inner, depth + 1)


def _as_hit(record: dict[str, Any]) -> ProviderHit | None:
    def first(*names: str) -> Any:
        return next((record[name] for name in names if record.get(name)), None)

    return hit(first(*_URL_NAMES), first("title", "name"), first(*_SNIPPET_NAMES), first(*_DATE_NAMES))


def structured_hits(value: Any) -> list[ProviderHit]:
    return [found for found in walk(value) if isinstance(found, ProviderHit)]


def labelled_hits(text: str) -> list[ProviderHit]:
    """Records of a title line and a `URL:` line. Their free text may hold the `---` that also parts them."""
    found = []
    for record in _RECORD_START.split(text.replace("\r\n", "\n"))[1:]:
        title, *lines = record.strip().removesuffix("---").split("\n")
        fields: dict[str, str] = {}
        prose = []
        for line in lines:
            if (field := _FIELD.match(line)) and field[1] not in fields:
                fields[field[1]] = field[2]
            else:
                prose.append(_PROSE_LABEL.sub("", line))
        title = re.sub(r"^(?:\d+\. )?(?:Title: (?:N/A$)?)?", "", title)
        found.append(hit(fields.get("URL"), title, prose, fields.get("Published")))
    return present(found)


def linked_hits(text: str) -> list[ProviderHit]:
    return present(hit(url, title, rest.strip(" *:-–—")) for title, url, rest in _MARKDOWN_LINK.findall(text))
