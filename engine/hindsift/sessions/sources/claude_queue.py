"""Prompts typed while Claude Code was busy.

Its queue has rows of its own. Some prompts come again as a message, and some are in those rows alone, so each is held
until it is clear which.
"""

import math

from hindsift.sessions.actions import Response
from hindsift.sessions.sources.base import Row
from hindsift.sessions.sources.collector import Collector, milliseconds

WAITING, SENT, RECALLED = "waiting", "sent", "recalled"
ANY = (WAITING, SENT, RECALLED)


def enqueue(found: Collector, text: str, moment: object) -> None:
    """An entry that no person typed has no `text`, and only holds its place in the order."""
    found.state.setdefault("queue", []).append({"text": text.strip(), "time": moment, "status": WAITING})


def take(found: Collector, operation: object, text: str) -> None:
    """The first entry, or the one with this text, left the queue: for the model, or back into the user's editor."""
    waiting = [entry for entry in _entries(found) if entry["status"] == WAITING]
    named = [entry for entry in waiting if text and entry["text"] == text.strip()]
    for entry in (named or waiting)[:1]:
        entry["status"] = RECALLED if operation == "popAll" else SENT


def note_message(found: Collector, text: str) -> bool:
    """Drop the entries that this message delivers, alone or joined by line ends. Returns whether there were any."""
    entries, rest = _entries(found), f"\n{text.strip()}\n"
    others = []
    for entry in entries:
        if entry["text"] and (line := f"\n{entry['text']}\n") in rest:
            rest = rest.replace(line, "\n", 1)
        else:
            others.append(entry)
    found.state["queue"] = others
    return len(others) < len(entries)


def release(found: Collector, line: int, statuses: tuple[str, ...], before: object) -> None:
    """Add the entries that will not come as a message, each as a record of its own.

    Only those from `before` a row's time: a fork's first prompt is queued ahead of the rows that it copies.
    """
    entries, limit = _entries(found), milliseconds(before) or math.inf
    due = [entry for entry in entries if entry["status"] in statuses and milliseconds(entry["time"]) <= limit]
    found.state["queue"] = [entry for entry in entries if entry not in due]
    for entry in due:
        found.begin(line, entry["time"], f"queued@{entry['time']}")
        found.withdrawn = entry["status"] == RECALLED
        found.add_response(entry["text"], Response("queue"))
        found.withdrawn = False


def _entries(found: Collector) -> list[Row]:
    entries: list[Row] = found.state.get("queue", [])
    return entries
