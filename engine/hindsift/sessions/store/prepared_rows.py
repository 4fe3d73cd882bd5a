"""Events made ready to store. This is the slow part of storing, so it happens outside any transaction."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.sessions.citations import digest, key_salt
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.sources.base import SPOKEN, Event, EventKind
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import TextPacker, first_line
from hindsift.text.urls import find_urls, page_key

ROLES = {EventKind(role.label): int(role) for role in Role}
_FETCHING_TOOL = re.compile(r"fetch|brows|crawl|scrape|navigat|extract|summari[sz]e|verify|url|^web", re.IGNORECASE)
_FETCHING_COMMAND = re.compile(r"\b(?:curl|wget|Invoke-(?:WebRequest|RestMethod))\b")


class PreparedMessage(NamedTuple):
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


class PreparedLink(NamedTuple):
    after: int  # how many of the drafts come before it, its own message included
    page: int
    fetched: bool
    url: str


@dataclass(slots=True)
class PreparedRows:
    messages: list[PreparedMessage] = field(default_factory=list)
    links: list[PreparedLink] = field(default_factory=list)
    opening: str | None = None  # the start of the first prompt among them
    steps: int = 0  # after the last message


def page_digest(url: str) -> int:
    return digest(page_key(url))


def prepare_rows(
    events: Iterable[Event], source: str, stored_kinds: Collection[EventKind], packer: TextPacker
) -> PreparedRows:
    drafts, salt, steps = PreparedRows(), key_salt(source), 0
    for event in events:
        kind, text = event.kind, event.text
        if kind in stored_kinds and not (event.tool and is_own_tool(event.tool)):
            size, packed = packer.pack(text)
            key, role = event.key ^ salt, ROLES[kind]
            drafts.messages.append(
                PreparedMessage(key, role, event.time_ms, size, packed, event.seq, event.inherited, steps, event.tool)
            )
            steps = 0
            if drafts.opening is None and kind is EventKind.USER:
                drafts.opening = first_line(text)
        elif kind in (EventKind.REASONING, EventKind.TOOL_CALL):
            steps += 1
        if "://" in text and (kind in SPOKEN or _fetches(event)):
            after, fetched = len(drafts.messages), kind not in SPOKEN
            drafts.links += (PreparedLink(after, page_digest(url), fetched, url) for url in find_urls(text))
    drafts.steps = steps
    return drafts


def _fetches(event: Event) -> bool:
    return event.kind is EventKind.TOOL_CALL and bool(
        _FETCHING_TOOL.search(event.tool) or _FETCHING_COMMAND.search(event.text)
    )
