"""Rewinds, in logs that name the row to go back to or the number of turns to undo."""

from hindsift.sessions.sources.collector import Collector

_REMEMBERED_PROMPTS = 200


def note_prompt(found: Collector, parent: object) -> None:
    """The current record is a prompt that follows the row `parent`."""
    found.state["prompts"] = [*found.state.get("prompts", [])[-_REMEMBERED_PROMPTS:], [str(parent), found.seq]]


def go_back_to(found: Collector, parent: object) -> None:
    """If a prompt followed that row, the current record takes the place of the prompt and of all since."""
    parents = [each for each, _ in found.state.get("prompts", [])]
    if str(parent) in parents:
        undo(found, len(parents) - parents.index(str(parent)))


def undo(found: Collector, turns: int, last_seq: int | None = None) -> None:
    """Up to the record before the current one, unless `last_seq` says otherwise."""
    prompts = found.state.get("prompts", [])
    if turns > 0 and prompts:
        found.withdraw(prompts[-turns:][0][1], found.seq - 1 if last_seq is None else last_seq)
        del prompts[-turns:]
