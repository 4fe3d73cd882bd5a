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

_ATOM = {"": "http://www.w3.org/2005/Atom"}


def request(ask: ProviderRequest) -> list[Call]:
    parts = [re.findall(r"\w+(?:\.\w+)*", keyword) for keyword in keywords(shorten(ask.query, 300))]
    clauses = [f'all:"{" ".join(part)}"' if part[1:] else f"all:{part[0]}" for part in parts if part]
    if not clauses:
        return []
    if since := ask.filters.since:
        clauses.append(f"submittedDate:[{since:%Y%m%d}0000 TO {since.year + 2}01010000]")
    query = " AND ".join(clauses)
    params = {"search_query": query, "max_results": ask.count, "sortBy": "relevance"}
    return [HttpCall(query=query, read=read, url=f"{ask.base_url}/api/query", params=params)]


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
