"""Accounts of a session that fit a number of bytes, however long the session was."""

from collections.abc import Sequence
from typing import NamedTuple

from hindsift.sessions.work.records import ChangedFile, Overview

OVERVIEW_BYTES = 3800

_NOTE_BYTES = 24  # for the line that says how many items were left out
_LINE_BYTES, _GOAL_BYTES, _ANSWER_BYTES = 130, 400, 600


class PacketSection(NamedTuple):
    heading: str
    items: Sequence[str]
    keeps_last: bool = False  # where not all fit; otherwise the first are kept


def packet(opening: str, sections: Sequence[PacketSection], most_bytes: int) -> str:
    """Sections take an item each in turn until the room is used, so that a long one cannot crowd out the rest."""
    sections = [section for section in sections if section.items]
    room = most_bytes - _size(opening) - sum(_size(section.heading) + _NOTE_BYTES for section in sections)
    counts = [0] * len(sections)
    growing = list(range(len(sections)))
    while growing:
        for index in list(growing):
            _, items, keeps_last = sections[index]
            left = len(items) - counts[index]
            size = _size(items[left - 1 if keeps_last else counts[index]]) if left else room + 1
            if size > room:
                growing.remove(index)
            else:
                room, counts[index] = room - size, counts[index] + 1
    return "\n\n".join([opening, *map(_section, sections, counts)]) + "\n"


def overview_text(overview: Overview) -> str:
    """For an agent or a terminal. Each `#N` is an event's seq."""
    session = overview.session
    facts = filter(None, [session.source, session.session_id, session.cwd, session.branch])
    opening = [_line(session.title), " · ".join(map(_line, facts)), _line(overview.summary, _GOAL_BYTES)]
    prompts = [
        f"#{prompt.seq} {_line(prompt.text, _LINE_BYTES if index else _GOAL_BYTES)}"
        for index, prompt in enumerate(overview.prompts)
    ]
    files = sorted(overview.files, key=lambda file: -(file.added + file.removed))
    answers = filter(None, [overview.last_answer])
    sections = [
        PacketSection("First prompt:", prompts[:1]),
        PacketSection("Later prompts:", prompts[1:], keeps_last=True),
        PacketSection("Changed files:", [f"{_line(file.name)} {file_line(file)}" for file in files]),
        PacketSection("Commits:", [_line(f"{each.hash} {each.subject}") for each in overview.commits], keeps_last=True),
        PacketSection("Open tasks:", [_line(task.text) for task in overview.open_tasks]),
        PacketSection("Subagents:", [_line(each.description) for each in overview.subagents]),
        PacketSection("Pages:", [_line(page.url) for page in overview.pages if page.fetched]),
        PacketSection("Last answer:", [f"#{each.seq} {clipped(each.text.strip(), _ANSWER_BYTES)}" for each in answers]),
    ]
    return packet("\n".join(filter(None, opening)), sections, OVERVIEW_BYTES)


def file_line(file: ChangedFile) -> str:
    return "deleted" if file.deleted else f"+{file.added} -{file.removed}"


def clipped(text: str, most_bytes: int) -> str:
    """Mask first: half of a secret is no longer recognised."""
    encoded = text[: most_bytes + 1].encode()
    return text if len(encoded) <= most_bytes else encoded[: most_bytes - 3].decode(errors="ignore") + "…"


def _line(text: str, most_bytes: int = _LINE_BYTES) -> str:
    return clipped(" ".join(text[: 4 * most_bytes].split()), most_bytes)


def _section(section: PacketSection, count: int) -> str:
    left_out = len(section.items) - count
    if section.keeps_last:
        lines = [f"({left_out} earlier)"] * bool(left_out) + list(section.items[left_out:])
    else:
        lines = list(section.items[:count]) + [f"({left_out} more)"] * bool(left_out)
    return "\n".join([section.heading, *lines])


def _size(text: str) -> int:
    return len(text.encode()) + 2  # with the line breaks around it
