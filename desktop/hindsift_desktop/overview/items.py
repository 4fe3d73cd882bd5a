"""What the overview lists. Building it reads the library and the disk, so it runs off the Qt thread."""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.records import Session
from hindsift_desktop.transcript.rows import Click, Verb, file_offers

if TYPE_CHECKING:
    from hindsift.sessions.library import Library
    from hindsift.sessions.work.records import ChangedFile, Overview

_LONGEST_TIP = 600


class ItemKind(Enum):
    HEADING = auto()
    TEXT = auto()
    FILE = auto()
    LINK = auto()
    NOTE = auto()  # may take several lines


@dataclass(frozen=True, slots=True)
class OverviewItem:
    kind: ItemKind
    text: str
    click: Click | None = None
    prefix: str = ""  # muted, before the text
    added: int = 0
    removed: int = 0
    tip: str = ""
    offers: tuple[tuple[str, Click], ...] = ()  # for its menu


OverviewSections = dict[str, list[OverviewItem]]


def overview_sections(library: "Library", session: Session) -> OverviewSections:
    """By heading, without those that have nothing."""
    overview = library.overview(session)
    note = overview.session.marks.note
    sections = {
        tr("Changed files"): _files(overview),
        tr("Commits"): [_quote(commit.subject, commit.citation, commit.hash[:7]) for commit in overview.commits],
        tr("Open tasks"): [OverviewItem(ItemKind.TEXT, task.text, tip=task.text) for task in overview.open_tasks],
        tr("Your prompts"): [_quote(prompt.text, prompt.citation) for prompt in overview.prompts],
        tr("Subagents"): [_quote(each.description, each.citation) for each in overview.subagents],
        tr("Pages"): [_page(link.url, link.citation) for link in overview.pages],
        tr("Bookmarks"): _bookmarks(library, overview.session),
        tr("Note"): [
            OverviewItem(ItemKind.NOTE, note, Click(Verb.EDIT_NOTE))
            if note
            else OverviewItem(ItemKind.LINK, tr("Add a note…"), Click(Verb.EDIT_NOTE))
        ],
    }
    return {heading: items for heading, items in sections.items() if items}


def _quote(text: str, citation: str, prefix: str = "") -> OverviewItem:
    tip = text[:_LONGEST_TIP]
    copy = (tr("Copy citation"), Click(Verb.COPY_CITATION, citation))
    return OverviewItem(
        ItemKind.TEXT, " ".join(tip.split()), Click(Verb.JUMP, citation), prefix, tip=tip, offers=(copy,)
    )


def _page(url: str, citation: str) -> OverviewItem:
    offers = ((tr("Show where it was used"), Click(Verb.JUMP, citation)), (tr("Copy the link"), Click(Verb.COPY, url)))
    text = url.partition("://")[2].removeprefix("www.").rstrip("/")
    return OverviewItem(ItemKind.LINK, text, Click(Verb.OPEN_LINK, url), tip=url, offers=offers)


def _bookmarks(library: "Library", session: Session) -> list[OverviewItem]:
    items = []
    for citation in session.marks.bookmarks:
        with suppress(NotFoundError):
            items.append(_quote(library.resolve(citation).message.text, citation))
    return items


def _files(overview: "Overview") -> list[OverviewItem]:
    """A file is called gone only where its project is still there. Every file's menu can recover it."""
    has_project = os.path.isdir(overview.session.cwd or "")
    namesakes = Counter(PureWindowsPath(file.name).name for file in overview.files)
    items = []
    for file in overview.files:
        name = PureWindowsPath(file.name).name
        items.append(_file(file, "/".join(PureWindowsPath(file.name).parts[-2:]) if namesakes[name] > 1 else name))
        if file.deleted or (has_project and file.is_gone):
            recover = Click(Verb.RECOVER, (file.path, overview.session))
            items.append(OverviewItem(ItemKind.LINK, tr("Recover"), recover, tr("gone from disk ·")))
    return items


def _file(file: "ChangedFile", name: str) -> OverviewItem:
    jump, offers = Click(Verb.JUMP, file.citation), file_offers(file.path, file.citation)
    return OverviewItem(ItemKind.FILE, name, jump, "", file.added, file.removed, file.path, offers)
