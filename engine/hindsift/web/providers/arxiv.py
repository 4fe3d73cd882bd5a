"""arXiv's preprints."""

import re

from hindsift.i18n import phrase
from hindsift.web.providers.base import Call, HttpCall, Provider, ProviderRequest, Reply
from hindsift.web.providers.parsing import (
    failure,
    hit,
    plain,
    present,
    require_success,
    unreadable,
)
from hindsift.web.providers.query_syntax import keywords, shorten
from hindsift.web.records import ProviderHit

_FIELDS = ("ti", "au", "abs", "co", "jr", "cat", "rn", "id", "all")
_ATOM = {"": "http://www.w3.org/2005/Atom"}


def request(ask: ProviderRequest) -> list[Call]:
    query = _search_query(shorten(ask.query, 300))
    if not query:
        return []
    if since := ask.filters.since:
        terms = f"({query})" if " OR " in query else query
        query = f"{terms} AND submittedDate:[{since:%Y%m%d}0000 TO {since.year + 2}01010000]"
    params = {"search_query": query, "max_results": ask.count, "sortBy": "relevance"}
    return [HttpCall(query=query, read=read, url=f"{ask.base_url}/api/query", params=params)]


def _search_query(typed: str) -> str:
    """Every keyword must match, unless an operator stands between two. Field prefixes such as `au:` are kept."""
    pieces = re.split(r"(?:^|\s)(AND NOT|ANDNOT|AND|OR|NOT)(?=\s|$)", typed)
    query = ""
    for operator, piece in zip(["AND", *pieces[1::2]], pieces[::2], strict=True):
        clauses = [clause for keyword in keywords(piece) if (clause := _clause(keyword))]
        if not clauses:
            continue
        group = " AND ".join(clauses)
        if clauses[1:] and pieces[1:]:
            group = f"({group})"
        query = f"{query} {'ANDNOT' if 'NOT' in operator else operator} {group}" if query else group
    return query


def _clause(keyword: str) -> str:
    field, colon, value = keyword.lstrip("(").partition(":")
    if not (colon and field in _FIELDS):
        field, value = "all", keyword
    words = re.findall(r"\w[\w.*-]*" if field in ("cat", "id") else r"\w+(?:\.\w+)*", value)
    if not words:
        return ""
    text = " ".join(words)
    return f'{field}:"{text}"' if words[1:] or text in ("AND", "OR", "ANDNOT") else f"{field}:{text}"


def read(reply: Reply) -> list[ProviderHit]:
    from lxml import etree

    try:
        feed = etree.fromstring(reply.body, etree.XMLParser(resolve_entities=False))
    except etree.LxmlError:
        feed = etree.Element("unreadable")
    entries = feed.findall("entry", _ATOM)
    if len(entries) == 1 and entries[0].findtext("title", "", _ATOM) == "Error":
        raise failure(reply, words=plain(entries[0].findtext("summary", "", _ATOM), 200))
    require_success(reply)
    found = present(
        hit(link.get("href"), *(entry.findtext(field, "", _ATOM) for field in ("title", "summary", "published")))
        for entry in entries
        for link in entry.findall("link[@rel='alternate']", _ATOM)[:1]
    )
    if not found and (entries or not str(feed.tag).endswith("}feed")):
        raise unreadable()
    return found


PROVIDER = Provider(
    name="arxiv",
    label="arXiv",
    about=phrase("Research preprints, free. It allows one request every three seconds."),
    request=request,
    address="https://export.arxiv.org",
    rate=20,
    burst=1,
    at_once=1,
    home=("arxiv.org",),
    lacks=("language",),
)
