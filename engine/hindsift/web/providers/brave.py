"""Brave's search API."""

from hindsift.i18n import phrase
from hindsift.web.providers.base import Call, HttpCall, Provider, ProviderRequest, Reply
from hindsift.web.providers.parsing import (
    dig,
    failure,
    hit,
    hits,
    plain,
    require_success,
    without_markup,
)
from hindsift.web.providers.query_syntax import site_operator, with_operators
from hindsift.web.records import ProviderHit

_SAME_CODES = (
    "ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it kn ko lt lv ml mr ms nb nl pa pl ro ru sk sl sr sv "
    "ta te th tr uk vi"
)
# It refuses a request with any other language.
_LANGUAGES = {code: code for code in _SAME_CODES.split()} | {"zh": "zh-hans", "ja": "jp", "pt": "pt-br", "no": "nb"}


def request(ask: ProviderRequest) -> list[Call]:
    query = with_operators(ask.query, [site_operator(ask.filters)], 400, words=50)
    return [
        HttpCall(
            query=query,
            read=read,
            url=f"{ask.base_url}/res/v1/web/search",
            headers={"X-Subscription-Token": ask.key},
            params={
                "q": query,
                "count": min(ask.count, 20),
                "result_filter": "web",
                "text_decorations": "false",
                "search_lang": _LANGUAGES.get(ask.filters.language),
                "freshness": ask.filters.time_range and f"p{ask.filters.time_range[0]}",
            },
        )
    ]


def read(reply: Reply) -> list[ProviderHit]:
    code = plain(dig(reply.json, "error", "code"))
    if meaning := {"SUBSCRIPTION_TOKEN_INVALID": 401, "QUOTA_LIMITED": 402, "USAGE_LIMIT_EXCEEDED": 402}.get(code):
        raise failure(reply, meaning)
    require_success(reply)
    if dig(reply.json, "web") is None and (dig(reply.json, "type") == "search" or dig(reply.json, "query")):
        return []
    return hits(
        dig(reply.json, "web", "results"),
        lambda row: hit(row.get("url"), row.get("title"), without_markup(row.get("description")), row.get("page_age")),
    )


PROVIDER = Provider(
    name="brave",
    label="Brave",
    about=phrase("An independent index. It needs a key, and each search is billed."),
    request=request,
    address="https://api.search.brave.com",
    key="required",
    variables=("BRAVE_API_KEY", "BRAVE_SEARCH_API_KEY"),
    key_page="https://api-dashboard.search.brave.com",
    paid=True,
    languages=frozenset(_LANGUAGES),
    burst=1,  # its older plans allow one request a second
)
