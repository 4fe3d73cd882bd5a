"""Every recorded change to one file, across sessions, agents, worktrees and renamings."""

import sqlite3
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.actions import FileChange, Response
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message
from hindsift.sessions.scope import Scope
from hindsift.sessions.store.blocks import read_block
from hindsift.sessions.store.database import Database
from hindsift.sessions.store.lookup import select_sessions
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.changed_paths import PathChange, changes_named, without_repeats
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.file_identity import Kinship, WantedFile, wanted_file
from hindsift.sessions.work.overview import quote
from hindsift.sessions.work.records import CitedText, FileDiff, FileRevision
from hindsift.sessions.work.shell import changes_made
from hindsift.sessions.work.steps import Step, step_of
from hindsift.sessions.work.titles import is_request
from hindsift.settings.store import Settings

if TYPE_CHECKING:
    from hindsift.sessions.find.finder import Finder

_PARENT = "SELECT number FROM delegations CROSS JOIN sessions ON tag = parent WHERE child = ? AND shown"
_REMEMBERED_BLOCKS = 8
_MOST_SKIPPED_PROMPTS = 5


class WorkRecord:
    """The steps of all sessions, as one scope may see them. For one question: it remembers what it has read."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        scope: Scope,
        connection: sqlite3.Connection,
        finder: Callable[[], "Finder"],
    ) -> None:
        self._finder = finder
        self.scope, self.connection = scope, connection
        self._database, self._settings = database, settings
        self._block = lru_cache(_REMEMBERED_BLOCKS)(partial(read_block, connection))
        self._transcripts: dict[int, Transcript] = {}

    def is_visible(self, session: int) -> bool:
        if session not in self._transcripts:
            for found in select_sessions(self.connection, self.scope, "number = ?", [session]):
                self._transcripts[session] = Transcript(self._database, self._settings, self.scope, found)
        return session in self._transcripts

    def transcript(self, session: int) -> Transcript:
        if not self.is_visible(session):
            raise NotFoundError(tr("This session has been deleted, forgotten or excluded."))
        return self._transcripts[session]

    def blocks_holding(self, terms: Sequence[str]) -> set[int]:
        """Those that may hold all the terms."""
        return {block for blocks in self._finder().steps.blocks_by_session([terms]).values() for block in blocks}

    def step(self, session: int, position: int, number: int) -> Step:
        transcript = self.transcript(session)
        only = Selection("position = :at AND number = :step", "0", {"at": position, "step": number})
        for call in transcript.events(only=only):
            return step_of(transcript, call)
        raise NotFoundError(tr("This message is gone: the session's log was rewritten."))

    def unmasked_changes(self, change: PathChange) -> list[FileChange]:
        """What the step did to that one file. Quicker than `step`, but the caller must mask it."""
        made = changes_made(self._block(change.block)[change.slot].action)
        return [each for each in made if change.recorded_path in (each.path, each.how == "move" and each.new)]

    def revision(self, change: PathChange) -> FileRevision:
        step, transcript = self.step(change.session, change.position, change.step), self.transcript(change.session)
        diffs = (diff for diff in diffs_of(step) if change.path in (diff.path, diff.moved_to))
        diff = next(diffs, FileDiff(change.path, "edit", (), 0, 0))
        transcript, event = self._delegating(transcript, step.call)
        return FileRevision(
            transcript.session, step.call.citation, change.time_ms, diff, prompt_behind(transcript, event)
        )

    def _delegating(self, transcript: Transcript, event: Message) -> tuple[Transcript, Message]:
        """A subagent's work counts under the session that started it, and follows the user's prompt there."""
        earlier = Selection("time_ms <= :time", "time_ms <= :time", {"time": event.time_ms})
        for (parent,) in self.connection.execute(_PARENT, (transcript.session.tag,)).fetchall():
            if self.is_visible(parent) and (then := next(self.transcript(parent).last_events(only=earlier), None)):
                return self.transcript(parent), then
        return transcript, event


def changes_to(record: WorkRecord, wanted: WantedFile) -> list[PathChange]:
    """Oldest first. Files of other projects count only where the file's own project has no record of it."""
    named = changes_named(record.connection, record.scope, wanted.name)
    kinships = [wanted.kinship(change.path, change.name, change.repository) for change in named]
    least = max(min(max(kinships, default=Kinship.NONE), Kinship.SAME_PROJECT), Kinship.SAME_ENDING)
    return without_repeats(change for change, kinship in zip(named, kinships, strict=True) if kinship >= least)


def history_of(record: WorkRecord, wanted: WantedFile) -> list[FileRevision]:
    """Newest first."""
    revisions: dict[str, FileRevision] = {}
    waiting = [(wanted, float("inf"))]
    while waiting:
        file, until_ms = waiting.pop()
        for revision in (record.revision(each) for each in changes_to(record, file) if each.time_ms <= until_ms):
            if revision.citation not in revisions and revision.diff.moved_to:
                waiting.append((wanted_file(revision.diff.path), revision.time_ms))
            revisions.setdefault(revision.citation, revision)
    return sorted(revisions.values(), key=lambda revision: revision.time_ms)[::-1]


def prompt_behind(transcript: Transcript, event: Message) -> CitedText | None:
    """The last request before the event. "Yes, go on" and an answer to the agent's question are passed over."""
    nearest = None
    for skipped, prompt in enumerate(
        chain([event] if event.kind == "user" else [], transcript.events_before(event, {"user"}))
    ):
        nearest = nearest or quote(prompt)
        is_answer = isinstance(prompt.action, Response) and prompt.action.to == "question"
        if is_request(prompt.text) and not is_answer and prompt.aside in ("", event.aside):
            return quote(prompt)
        if skipped == _MOST_SKIPPED_PROMPTS:
            break
    return nearest
