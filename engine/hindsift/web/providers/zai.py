"""Z.AI: the plain search API for an account with a balance, a model's search tool for a Coding Plan."""

import re
from dataclasses import replace

from hindsift.i18n import phrase, tr
from hindsift.settings.store import Setting
from hindsift.text.urls import host_of, within
from hindsift.web.errors import ProviderError
from hindsift.web.providers import unstructured
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Provider,
    ProviderRequest,
    Reply,
    RetryPolicy,
)
from hindsift.web.providers.parsing import (
    dig,
    error_words,
    failure,
    hit,
    hits,
    items,
    plain,
    require_success,
)
from hindsift.web.providers.query_syntax import (
    site_operator,
    with_operators,
)
from hindsift.web.records import ProviderHit

ROUTE = Setting(
    "providers.zai.route",
    "auto",
    phrase("Route"),
    phrase("Auto tries the plain search, then the Messages route if the key has only a Coding Plan."),
    choices=("auto", "plain", "messages"),
)
MODEL = Setting("providers.zai.model", "glm-5.3", phrase("Model for the Messages route"))
MAX_USES = Setting("providers.zai.max_uses", 3, phrase("Searches that the model may run"), bounds=(1, 20))
MAX_TOKENS = Setting("providers.zai.max_tokens", 512, phrase("Tokens that the model may write"), bounds=(16, 32_000))
RETRIES = Setting("providers.zai.retries", 3, phrase("Retries on the Messages route"), bounds=(0, 10))
PAUSE = Setting("providers.zai.retry_seconds", 0.7, phrase("Seconds between those retries"), bounds=(0, 60))
SECONDS = Setting("providers.zai.attempt_seconds", 45.0, phrase("Seconds for each attempt"), bounds=(0.05, 600))

# A 429 can also mean "no money", so the code in the body decides.
_MEANINGS = {
    **dict.fromkeys(["1000", "1001", "1002", "1003", "1004"], 401),
    **dict.fromkeys(["1113", "1304", "1308", "1309", "1310", "1316", "1317", "1318", "1319", "1320", "1321"], 402),
    **dict.fromkeys(["1302", "1303", "1305", "1312", "1313", "1701"], 429),
    **dict.fromkeys(["1234", "1702"], 503),
}
_NO_DATA = "1703"


def request(ask: ProviderRequest) -> list[Call]:
    route = ask.settings.get(ROUTE)
    if route == "messages":
        return [_messages_call(ask)]
    in_china = within(host_of(ask.base_url), "bigmodel.cn")
    sites = ask.filters.sites
    query = with_operators(ask.query, [site_operator(ask.filters) if sites[1:] else ""], 70 if in_china else 400)
    return [
        HttpCall(
            query=query,
            read=read_plain,
            url=f"{ask.base_url}/api/paas/v4/web_search",
            headers=ask.bearer,
            json={
                "search_engine": "search_std" if in_china else "search-prime",
                "search_query": query,
                "search_intent": False,
                "count": min(ask.count, 50),
                "search_domain_filter": sites[0] if len(sites) == 1 else None,
                "search_recency_filter": ask.filters.time_range and f"one{ask.filters.time_range.title()}",
            },
            otherwise=_messages_call(ask) if route == "auto" else None,
        )
    ]


def _messages_call(ask: ProviderRequest) -> Call:
    since, get = ask.filters.since, ask.settings.get
    query = with_operators(ask.query, [site_operator(ask.filters), f"after:{since}" if since else ""], 400)
    return HttpCall(
        query=query,
        read=read_messages,
        url=f"{ask.base_url}/api/anthropic/v1/messages",
        headers={**ask.bearer, "x-api-key": ask.key, "anthropic-version": "2023-06-01"},
        json={
            "model": get(MODEL),
            "max_tokens": get(MAX_TOKENS),
            "messages": [{"role": "user", "content": f"Search the web for: {query}"}],
            "tools": [{"type": "web_search_20250305", "name": "web_search", "max_uses": get(MAX_USES)}],
        },
        retry_policy=RetryPolicy(get(RETRIES), get(PAUSE), get(SECONDS)),
    )


def read_plain(reply: Reply) -> list[ProviderHit]:
    if str(dig(reply.json, "error", "code")) == _NO_DATA:
        return []
    _require_success(reply)
    if not isinstance(dig(reply.json, "search_result"), list):
        raise _unreadable(reply)
    return hits(
        dig(reply.json, "search_result"),
        lambda row: hit(row.get("link"), row.get("title"), row.get("content"), row.get("publish_date")),
    )


def read_messages(reply: Reply) -> list[ProviderHit]:
    """Hits come from the tool's blocks alone: the model's prose repeats a cut-off copy, and may invent addresses."""
    _require_success(reply)
    blocks = items(dig(reply.json, "content"))
    passes = [
        dig(block, "content") for block in blocks if dig(block, "type") in ("tool_result", "web_search_tool_result")
    ]
    pieces = list(unstructured.walk(passes))
    if found := [piece for piece in pieces if isinstance(piece, ProviderHit)]:
        quoted = {
            plain(dig(citation, "url"), 4096): plain(dig(citation, "cited_text"))
            for block in reversed(blocks)
            for citation in items(dig(block, "citations"))
        }
        return [replace(page, snippet=page.snippet or quoted.get(page.url, "")) for page in found]
    if not passes:
        raise ProviderError(tr("The model answered without searching.")) if blocks else _unreadable(reply)
    for content in passes:
        if code := plain(dig(content, "error_code")):
            raise failure(reply, {"too_many_requests": 429, "unavailable": 503}.get(code), code)
    if remarks := [piece for piece in pieces if isinstance(piece, str) and piece.strip() not in ("", "text")]:
        said = " ".join(remarks)
        if _error_code(said) != _NO_DATA:
            raise _tool_failure(said)
    return []


def _tool_failure(remarks: str) -> ProviderError:
    """Such as `MCP error -429: {"error": {"code": "1310", ...}}`, inside a reply with status 200."""
    found = re.search(r"MCP error -(\d{3})\b", remarks)
    inner = Reply(int(found[1]) if found else 200, b"")
    return _failure(inner, _error_code(remarks), plain(remarks, 200))


def _error_code(remarks: str) -> str:
    found = re.search(r"""code['"]: ?['"]?(\d{4})""", remarks)
    return found[1] if found else ""


def _unreadable(reply: Reply) -> ProviderError:
    """It has two routes, so the message says which one it was."""
    return ProviderError(
        tr("The reply of {endpoint} could not be read. Check this provider's address in Settings.", endpoint=reply.url)
    )


def _require_success(reply: Reply) -> None:
    if reply.status >= 500 or dig(reply.json, "error"):
        raise _failure(reply, str(dig(reply.json, "error", "code") or ""), error_words(reply))
    require_success(reply)


def _failure(reply: Reply, code: str, words: str) -> ProviderError:
    if code in _MEANINGS:
        return failure(reply, _MEANINGS[code], words)
    if reply.status >= 500 or "internal network failure" in words.lower():
        return failure(reply, 503, words)
    return failure(reply, 400 if code.isdigit() and reply.status < 400 else None, words)


PROVIDER = Provider(
    name="zai",
    label="Z.AI",
    about=phrase("Billed to your balance or Coding Plan. In China, set the address to https://open.bigmodel.cn."),
    request=request,
    address="https://api.z.ai",
    key="required",
    variables=("ZAI_API_KEY", "Z_AI_API_KEY"),
    key_page="https://z.ai/manage-apikey/apikey-list",
    paid=True,
    lacks=("language",),
    options=(ROUTE, MODEL, MAX_USES, MAX_TOKENS, RETRIES, PAUSE, SECONDS),
)
