"""GitHub's repositories, issues and code."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from hindsift.i18n import phrase, tr
from hindsift.settings.store import Setting
from hindsift.web.errors import ProviderError, Transient
from hindsift.web.providers.base import (
    Call,
    HttpCall,
    Pace,
    Provider,
    ProviderRequest,
    Reply,
    rate_setting,
)
from hindsift.web.providers.parsing import (
    dig,
    error_words,
    failure,
    hit,
    hits,
    items,
    key_accepted,
    plain,
    require_success,
)
from hindsift.web.providers.query_syntax import (
    keywords,
    with_operators,
)
from hindsift.web.records import ProviderHit

_ALL_KINDS = ("repositories", "issues", "code")
KINDS = Setting(
    "providers.github.kinds",
    list(_ALL_KINDS),
    phrase("What to search"),
    phrase("Each kind is one request. Code needs a token."),
    choices=_ALL_KINDS,
)
CODE_RATE = rate_setting("providers.github.code_per_minute", 10, phrase("Code searches a minute"))


def request(ask: ProviderRequest) -> list[Call]:
    kinds = [kind for kind in ask.settings.get(KINDS) or _ALL_KINDS if ask.key or kind != "code"]
    if not kinds:
        raise ProviderError(tr("Code search needs a token, and is not offered to agents. Add a token in Settings."))
    if re.search(r"\b(?:is|type):(?:issue|pr|pull-request)\b", ask.query):
        kinds = ["issues"]
    return [_search(ask, kind) for kind in kinds]


def _search(ask: ProviderRequest, kind: str) -> Call:
    # More than five of AND, OR and NOT is an error, and in a pasted message they are only words.
    text = " ".join(word.lower() if word in ("AND", "OR", "NOT") else word for word in keywords(ask.query))
    since, dated = ask.filters.since, {"repositories": "pushed", "issues": "updated"}.get(kind)
    operators = [
        "is:issue" if kind == "issues" and not re.search(r"\b(?:is|type):(?:issue|pr|pull)", text) else "",
        f"{dated}:>={since}" if since and dated else "",
    ]
    query = with_operators(text, operators, 256)
    media_type = "application/vnd.github.text-match+json" if kind == "code" else "application/vnd.github+json"
    code_rate = ask.settings.get(CODE_RATE)
    return HttpCall(
        query=query,
        read=partial(read, public_only=ask.public_only),
        url=f"{ask.base_url}/search/{kind}",
        params={"q": query, "per_page": min(ask.count, 100)},
        headers={**ask.bearer, "Accept": media_type},
        extra_pace=Pace("code", code_rate, max(1, int(code_rate))) if kind == "code" else None,
    )


def read(reply: Reply, public_only: bool = False) -> list[ProviderHit]:
    if reply.status in (403, 429):
        spent = reply.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in reply.headers
        if not spent and "secondary rate limit" in error_words(reply).lower():
            raise failure(replace(reply, headers={"retry-after": "60"}), 429)
        if spent or "rate limit" in error_words(reply).lower():
            raise failure(reply, 429)
    if reply.status == 422 and (causes := items(dig(reply.json, "errors"))):
        raise failure(reply, words=plain(dig(causes[0], "message"), 200))
    require_success(reply)
    rows = dig(reply.json, "items")
    if rows == [] and dig(reply.json, "incomplete_results"):
        raise Transient(tr("Its search timed out before finding anything. Try again, or use fewer words."))
    if rows is None and error_words(reply):
        raise failure(reply)
    if public_only and isinstance(rows, list):
        rows = [row for row in rows if not dig(row, "private") and not dig(row, "repository", "private")]
    return hits(rows, _row)


def _row(row: dict[str, Any]) -> ProviderHit | None:
    if "path" in row:
        title = f"{plain(dig(row, 'repository', 'full_name'))}/{plain(row['path'])}"
        return hit(row.get("html_url"), title, [dig(match, "fragment") for match in items(row.get("text_matches"))])
    if "full_name" in row:
        return hit(row.get("html_url"), row["full_name"], row.get("description"), row.get("pushed_at"))
    return hit(row.get("html_url"), row.get("title"), row.get("body"), row.get("created_at"))


PROVIDER = Provider(
    name="github",
    label="GitHub",
    about=phrase("Repositories and issues, free. A token adds code search and allows more requests."),
    request=request,
    address="https://api.github.com",
    key="optional",
    key_sees_private=True,
    variables=("GITHUB_TOKEN", "GH_TOKEN"),
    key_page="https://github.com/settings/personal-access-tokens",
    check=lambda ask: HttpCall(query="", read=key_accepted, url=f"{ask.base_url}/rate_limit", headers=ask.bearer),
    rate=10,
    rate_with_key=30,
    burst=10,
    home=("github.com",),
    lacks=("language",),
    options=(KINDS, CODE_RATE),
)
