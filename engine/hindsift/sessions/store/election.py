"""Which copies of a session are needed, and what readers see of it."""

import json
import sqlite3
from typing import NamedTuple

from hindsift.sessions.store.copies import Copy, covers
from hindsift.sessions.store.lookup import folders_of
from hindsift.sessions.store.schema import CopyState


class Election(NamedTuple):
    base: Copy  # the session as the agent has it now
    others: list[Copy]  # those that hold something more, to be shown in a union with it
    redundant: list[Copy]  # without a log, and holding nothing that their source lacks


class SessionRow(NamedTuple):
    """The columns of `sessions` that follow from its copies."""

    copy: int
    title: str
    titled: bool
    cwd: str | None
    later_folders: str | None
    branch: str | None
    created_ms: int
    updated_ms: int
    parent_id: str | None
    subagent: int
    archived: int
    kept: bool
    length: int
    step_count: int
    unattended: int
    machine: str
    excluded: bool = False
    shown: bool = False

    @property
    def folders(self) -> tuple[str | None, ...]:
        return folders_of(self.cwd, self.later_folders)

    @property
    def claim_to_messages(self) -> tuple[object, ...]:
        """What decides which session a shared message counts under. See owners.py."""
        return self.copy, self.subagent, self.created_ms, self.excluded


def elect(connection: sqlite3.Connection, copies: list[Copy]) -> Election:
    """`copies` are best first, and none is a union."""
    finished = [copy for copy in copies if copy.state != CopyState.UNFINISHED] or copies[:1]
    needed = list(finished)
    for copy in reversed(finished):
        siblings = [other for other in needed if other.source == copy.source and other is not copy]
        if copy.log is None and any(covers(connection, sibling.id, copy.id) for sibling in siblings):
            needed.remove(copy)
    best = needed[0]
    base = next((copy for copy in needed if copy.log is not None and copy.source == best.source), best)
    others = [copy for copy in needed if copy is not base and not covers(connection, base.id, copy.id)]
    return Election(base, others, [copy for copy in finished if copy not in needed])


def session_row(connection: sqlite3.Connection, election: Election, has_log: bool) -> SessionRow:
    """For the base copy. A union has its own id and counts."""
    base, parts = election.base, [election.base, *election.others]
    first = min(parts, key=lambda copy: (copy.sequel, copy.created_ms))
    # An export that has less than an earlier one is an older export, saved under the same name.
    latest = max(parts, key=lambda copy: copy.length) if base.imported else base
    title = latest.title or next((copy.title for copy in parts if copy.title), None)
    places = [
        place
        for copy in reversed(parts)
        for place in connection.execute("SELECT cwd, branch FROM places WHERE copy = ? ORDER BY id", (copy.id,))
    ]
    cwd = first.cwd or base.cwd
    later_folders = list({folder: None for folder, _ in places if folder and folder != cwd})
    return SessionRow(
        base.id,
        title or first.opening or base.opening or "",
        bool(title),
        cwd,
        json.dumps(later_folders) if later_folders else None,
        next((branch for _, branch in reversed(places) if branch), None),
        first.created_ms,
        max(copy.updated_ms for copy in parts),
        latest.parent_id,
        latest.subagent,
        latest.archived,
        kept=base.source is not None and not has_log,
        length=base.length,
        step_count=base.step_count,
        machine=base.machine,
        unattended=latest.unattended,
    )
