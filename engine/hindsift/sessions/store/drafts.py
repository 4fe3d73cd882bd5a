"""Events made ready to store. This is the slow part of storing, so it happens outside any transaction."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.sessions.citations import digest, key_salt
from hindsift.sessions.rules import is_own_tool
from hindsift.sessions.sources.base import SPOKEN, Event, Kind
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import TextPacker, first_line
from hindsift.urls import find_urls, page_key

ROLES = {Kind(role.label): int(role) for role in Role}
_FETCHING_TOOL = re.compile(r"fetch|brows|crawl|scrape|navigat|extract|summari[sz]e|verify|url|^web", re.IGNORECASE)
_FETCHING_COMMAND = re.compile(r"\b(?:curl|wget|Invoke-(?:WebRequest|RestMethod))\b")


class Draft(NamedTuple):
    key: int
    role: int
    time_ms: int
    size: int
    text: str | bytes
    seq: int
    inherited: bool
    steps: int
    tool: str = ""
    detail: str | None = None


class DraftLink(NamedTuple):
    after: int  # how many of the drafts come before it, its own message included
    page: int
    fetched: bool
    url: str


@dataclass(slots=True)
class Drafts:
    messages: list[Draft] = field(default_factory=list)
    links: list[DraftLink] = field(default_factory=list)
    opening: str | None = None  # the start of the first prompt among them
    steps: int = 0  # after the last message


def page_digest(url: str) -> int:
    return digest(page_key(url))


def draft_events(events: Iterable[Event], source: str, stored_kinds: Collection[Kind], packer: TextPacker) -> Drafts:
    drafts, salt, steps = Drafts(), key_salt(source), 0
    for event in events:
        kind, text = event.kind, event.text
        if kind in stored_kinds and not (event.tool and is_own_tool(event.tool)):
            size, packed = packer.pack(text)
            key, role = event.key ^ salt, ROLES[kind]
            drafts.messages.append(
                Draft(key, role, event.time_ms, size, packed, event.seq, event.inherited, steps, event.tool)
            )
            steps = 0
            if drafts.opening is None and kind is Kind.USER:
                drafts.opening = first_line(text)
        elif kind in (Kind.REASONING, Kind.TOOL_CALL):
            steps += 1
        if "://" in text and (kind in SPOKEN or _fetches(event)):
            after, fetched = len(drafts.messages), kind not in SPOKEN
            drafts.links += (DraftLink(after, page_digest(url), fetched, url) for url in find_urls(text))
    drafts.steps = steps
    return drafts


def _fetches(event: Event) -> bool:
    return event.kind is Kind.TOOL_CALL and bool(
        _FETCHING_TOOL.search(event.tool) or _FETCHING_COMMAND.search(event.text)
    )
