"""Events made ready to store. This is the slow part of storing, so it happens outside any transaction."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from hindsift.sessions.actions import Fetch, Response, event_type
from hindsift.sessions.citations import digest, key_salt
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.records import Aside
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN, Event, EventKind
from hindsift.sessions.store.blocks import Blob, StepContent, block_blob, image_blob, pack_fields, split_into_blocks
from hindsift.sessions.store.schema import Role
from hindsift.sessions.store.texts import pack
from hindsift.sessions.work.projects import FolderFacts, folder_facts
from hindsift.sessions.work.titles import title_from
from hindsift.text.urls import find_urls, page_key

Place = tuple[str | None, str | None]  # a folder and a branch

# It may quote a session that is later forgotten, or no longer shared, so it is never stored.
OWN_REPLY = "[Hindsift's own reply]"

_ROLES = {EventKind(role.label): int(role) for role in Role}
_FETCHING_TOOL = re.compile(r"fetch|brows|crawl|scrape|navigat|extract|summari[sz]e|verify|url|^web", re.IGNORECASE)
_FETCHING_COMMAND = re.compile(r"\b(?:curl|wget|Invoke-(?:WebRequest|RestMethod))\b")


class PreparedMessage(NamedTuple):
    key: int
    role: int
    time_ms: int
    size: int
    text: bytes
    seq: int
    inherited: bool
    aside: Aside
    place: Place
    tool: str = ""
    detail: str | None = None
    action: bytes | None = None


class PreparedStep(NamedTuple):
    after: int  # how many of the prepared messages come before it
    key: int
    role: int
    type: str
    seq: int
    time_ms: int
    inherited: bool
    aside: Aside
    place: Place
    call: int | None
    failed: bool
    spilled: bool
    image: Blob | None


class PreparedBlock(NamedTuple):
    blob: Blob
    steps: list[PreparedStep]  # by slot


class PreparedLink(NamedTuple):
    after: int  # how many of the prepared messages come before it, its own included
    page: int
    fetched: bool
    url: str


@dataclass(slots=True)
class PreparedRows:
    messages: list[PreparedMessage] = field(default_factory=list)
    blocks: list[PreparedBlock] = field(default_factory=list)
    links: list[PreparedLink] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # each once, in order
    opening: str | None = None  # a title made from the prompts among them
    folders: dict[str, FolderFacts] = field(default_factory=dict)


def page_digest(url: str) -> int:
    return digest(page_key(url))


def prepare_rows(events: Sequence[Event], source: str, talk_only: bool = False) -> PreparedRows:
    """`source` is the name of the events' format. With `talk_only`, steps leave only the pages that they fetched."""
    rows, salt = PreparedRows(), key_salt(source)
    steps: list[PreparedStep] = []
    contents: list[StepContent] = []
    places: dict[Place, None] = {}
    for event in events:
        places[event.cwd, event.branch] = None
        if event.kind in SPOKEN:
            rows.messages.append(_message(event, salt))
        elif not talk_only:
            steps.append(
                _step(event, salt, len(rows.messages), FORMATS[source].spill_cues if source in FORMATS else ())
            )
            contents.append(_content(event))
        if (event.kind in SPOKEN or event.kind is EventKind.TOOL_CALL) and "://" in event.text:
            rows.links += _links(event, len(rows.messages))
    start = 0
    for block in split_into_blocks(contents):
        rows.blocks.append(PreparedBlock(block_blob(block), steps[start : start + len(block)]))
        start += len(block)
    rows.places, rows.folders = list(places), folder_facts(events)
    rows.opening = title_from(event.text for event in events if _is_prompt(event))
    return rows


def _is_prompt(event: Event) -> bool:
    """An answer to the agent's question, or a refusal, makes no sense by itself."""
    return event.kind is EventKind.USER and not (isinstance(event.action, Response) and event.action.to != "queue")


def _message(event: Event, salt: int) -> PreparedMessage:
    encoded = event.text.encode()
    return PreparedMessage(
        event.key ^ salt,
        _ROLES[event.kind],
        event.time_ms,
        len(encoded),
        pack(encoded),
        event.seq,
        event.inherited,
        "withdrawn" if event.withdrawn else "",
        (event.cwd, event.branch),
        event.tool,
        action=bytes(pack_fields(event.action)) if event.action else None,
    )


def _step(event: Event, salt: int, after: int, spill_cues: tuple[str, ...]) -> PreparedStep:
    return PreparedStep(
        after,
        event.key ^ salt,
        _ROLES[event.kind],
        event_type(event.kind, event.action),
        event.seq,
        event.time_ms,
        event.inherited,
        "withdrawn" if event.withdrawn else "",
        (event.cwd, event.branch),
        digest(event.call_id) if event.call_id else None,
        failed=bool(event.outcome and event.outcome.failed),
        spilled=any(cue in event.text for cue in spill_cues),
        image=image_blob(event.image) if event.image else None,
    )


def _content(event: Event) -> StepContent:
    text = OWN_REPLY if event.kind is EventKind.TOOL_RESULT and is_own_tool(event.tool) else event.text
    return StepContent(text, event.tool, event.call_id, pack_fields(event.action), pack_fields(event.outcome))


def _links(event: Event, after: int) -> list[PreparedLink]:
    """The pages that a message cites, or that a call fetches."""
    is_call = event.kind is EventKind.TOOL_CALL
    if is_call and not (
        isinstance(event.action, Fetch) or _FETCHING_TOOL.search(event.tool) or _FETCHING_COMMAND.search(event.text)
    ):
        return []
    return [PreparedLink(after, page_digest(url), is_call, url) for url in find_urls(event.text)]
