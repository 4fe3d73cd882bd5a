"""Reading the result of an MCP search tool."""

import re
from typing import Any

from hindsift.i18n import tr
from hindsift.web.errors import ProviderError
from hindsift.web.providers import unstructured
from hindsift.web.providers.base import Reply
from hindsift.web.providers.parsing import dig, failure, items, plain, require_success
from hindsift.web.records import ProviderHit

_NOTHING = re.compile(
    r"\W*(?:(?:no|0) (?:\w+ ){0,2}(?:results?|hits|matches)|nothing found|未找到|没有找到|无结果)", re.I
)
_NO_HITS = re.compile(
    r"\b(?:no|0|zero)[ _](?:\w+ ){0,2}(?:results?|hits?|match|evidence|sources?)|nothing|未找到|没有|无结果|无命中",
    re.I,
)
_THROTTLED = re.compile(r"\b429\b|rate.?limit|too many requests", re.IGNORECASE)
_LIST_NAMES = ("results", "result", "citations", "items", "hits", "data")


def read(reply: Reply) -> list[ProviderHit]:
    require_success(reply)
    structured, blocks = dig(reply.json, "structuredContent"), items(dig(reply.json, "content"))
    texts = [text for block in blocks if isinstance(text := dig(block, "text"), str)]
    prose = "\n".join(texts)
    if dig(structured, "verdict") == "ABSTAIN" and not dig(structured, "citations"):  # MolaSearch gave no answer
        reason = plain(dig(structured, "abstainReason"), 200)
        if reason and not _NO_HITS.search(reason):
            raise ProviderError(tr("It declined to answer: {reason}", reason=reason))
        return []
    if dig(reply.json, "isError"):
        raise _tool_failure(reply, prose)
    values = [structured, *map(unstructured.decode, texts)]
    found = (
        unstructured.structured_hits(dig(structured, "citations") or structured)
        or unstructured.structured_hits(values[1:])
        or unstructured.labelled_hits(prose)
        or unstructured.structured_hits([block for block in blocks if dig(block, "type") == "resource_link"])
        or unstructured.linked_hits(prose)
    )
    if found:
        return found
    if any(dig(value, "error") for value in values):
        raise _tool_failure(reply, prose)
    if dig(reply.json, "content") == [] or _NOTHING.match(prose) or any(map(_is_empty_list, values)):
        return []
    raise ProviderError(tr("The tool's reply holds no links: {words}", words=plain(prose, 200)))


def _is_empty_list(value: Any) -> bool:
    value = unstructured.decode(value) if isinstance(value, str) else value
    return value == [] or any(dig(value, name) == [] for name in _LIST_NAMES)


def _tool_failure(reply: Reply, words: str) -> ProviderError:
    if _THROTTLED.search(words):
        return failure(Reply(429, reply.body))
    return ProviderError(tr("The tool reported an error: {words}", words=plain(words, 200)))
