"""Rebuilding a file as it stood after a step, from the writes, reads and edits that sessions recorded."""

import json
from typing import NamedTuple

from hindsift.errors import InputError, NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.actions import Command
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message, Session
from hindsift.sessions.scope import folder_parts
from hindsift.sessions.work.changed_paths import changes_named
from hindsift.sessions.work.checkouts import checkout_by_path
from hindsift.sessions.work.file_identity import Kinship, WantedFile, wanted_file
from hindsift.sessions.work.history import WorkRecord
from hindsift.sessions.work.listings import listing_of, path_read
from hindsift.sessions.work.paths import absolute, relative
from hindsift.sessions.work.records import Recovered
from hindsift.sessions.work.replay import Replay
from hindsift.sessions.work.shell import may_change
from hindsift.sessions.work.steps import Step, step_of

_MOST_NAMED_FILES = 5
_READS = """
SELECT sessions.number, json_group_array(steps.number) FROM json_each(?)
CROSS JOIN steps INDEXED BY steps_by_block ON block = value CROSS JOIN copies ON copies.id = steps.copy
CROSS JOIN sessions ON sessions.number = copies.session AND sessions.copy = copies.id
WHERE steps.type IN ('read', 'command') AND shown AND NOT failed GROUP BY sessions.number
"""


class Moment(NamedTuple):
    """Just after an event of a session, or at the session's end."""

    session: Session
    event: Message | None

    def follows(self, use: "_Use") -> bool:
        if use.session != self.session.number:
            return use.time_ms <= (self.event.time_ms if self.event else self.session.updated_ms)
        if self.event is None:
            return True
        return use.position <= self.event.position if self.event.step is None else use.step <= self.event.step


class _Use(NamedTuple):
    """A step that read or changed a file. Earlier ones sort first."""

    time_ms: int
    session: int
    step: int
    position: int
    path: str
    kinship: Kinship = Kinship.NONE
    name: str = ""


def recover(record: WorkRecord, wanted: WantedFile, until: Moment | None) -> Recovered:
    """Only steps on one path are replayed, since each worktree has its own text."""
    uses = [use for use in _uses(record, wanted) if until is None or until.follows(use)]
    path = _chosen_path(uses, wanted, until)
    uses = sorted(use for use in uses if folder_parts(use.path) == folder_parts(path))
    replay = Replay(path)
    steps = _since_last_whole_text(record, uses, replay)
    _start_from_former_name(record, *steps[0], replay)
    last_use, last_step = steps[0]
    for use, step in sorted(steps + _commands(record, steps, until, path), key=lambda pair: pair[0]):
        if use.path and use.session != last_use.session and not _shows_whole_file(step, replay):
            replay.add_gap(tr("Another session goes on here, and the file may have changed in between."), step)
        if replay.follow(step):
            last_use, last_step = use, step
    if replay.text is None:
        raise NotFoundError(
            tr("No session recorded all of {path}, only parts. Its history shows each change.", path=path)
        )
    session = record.transcript(last_use.session).session
    return Recovered(path, replay.text, session, last_step.call.citation, last_use.time_ms, replay.gaps)


def _uses(record: WorkRecord, wanted: WantedFile) -> list[_Use]:
    """Of all files with the wanted name. A step that forks repeat is there once."""
    uses: dict[tuple[int, str], _Use] = {}
    changes = changes_named(record.connection, record.scope, wanted.name)
    for change in sorted(changes, key=lambda each: (each.inherited, each.session_created_ms)):
        kinship = wanted.kinship(change.path, change.name, change.repository)
        use = _Use(*change.order, change.position, change.path, kinship, change.name)
        uses.setdefault((change.key, change.path), use)
    blocks = json.dumps(list(record.blocks_holding([wanted.name])))
    for session, numbers in record.connection.execute(_READS, (blocks,)).fetchall():
        if not record.is_visible(session):
            continue
        transcript = record.transcript(session)
        only = Selection("number IN (SELECT value FROM json_each(:numbers))", "0", {"numbers": numbers})
        for call in transcript.events(only=only):
            if not (shown := path_read(call.action)) or call.step is None:
                continue
            path, folder = absolute(shown, call.cwd), transcript.session.cwd
            name = relative(path, folder, call.cwd)
            project = transcript.session.project.rpartition("/")[2] or checkout_by_path(call.cwd or "").name
            use = _Use(call.time_ms, session, call.step, call.position, path, wanted.kinship(path, name, project), name)
            uses.setdefault((call.key, path), use)
    return [use for use in uses.values() if use.kinship >= Kinship.SAME_ENDING]


def _chosen_path(uses: list[_Use], wanted: WantedFile, until: Moment | None) -> str:
    """The named session's own copy of the file, else the surest one, else the one that was used last."""
    if not uses:
        raise NotFoundError(tr("No session is known to have read or written {path}.", path=wanted.path))
    uses = [use for use in uses if until and use.session == until.session.number] or uses
    surest = max(use.kinship for use in uses)
    uses = sorted(use for use in uses if use.kinship == surest)
    latest_of_each = {use.name: use.path for use in uses}
    if surest == Kinship.SAME_ENDING and len(latest_of_each) > 1:
        candidates = ", ".join(list(latest_of_each.values())[-_MOST_NAMED_FILES:])
        raise InputError(tr("“{name}” names several files: {candidates}.", name=wanted.name, candidates=candidates))
    return uses[-1].path


def _since_last_whole_text(record: WorkRecord, uses: list[_Use], replay: Replay) -> list[tuple[_Use, Step]]:
    """Earlier steps cannot matter, so their outputs are never read."""
    steps = []
    for use in reversed(uses):
        step = record.step(use.session, use.position, use.step)
        steps.append((use, step))
        # A read cannot show the kind of line breaks, so what came before it may still tell more.
        if _shows_whole_file(step, replay) and not path_read(step.action):
            break
    return steps[::-1]


def _shows_whole_file(step: Step, replay: Replay) -> bool:
    if path_read(step.action):
        listing = listing_of(step)
        return bool(listing and listing.is_whole and not listing.has_long_line)
    changes = (change for change in step.changes if replay.is_file(change.path, step))
    return step.outcome.original is not None or any(change.how == "write" for change in changes)


def _start_from_former_name(record: WorkRecord, use: _Use, step: Step, replay: Replay) -> None:
    for change in step.changes:
        if change.how == "move" and replay.is_file(change.new, step) and not replay.is_file(change.path, step):
            moment = Moment(record.transcript(use.session).session, step.call)
            former = recover(record, wanted_file(change.path, step.call.cwd), moment)
            replay.text, replay.gaps = former.text, former.gaps


def _commands(
    record: WorkRecord, steps: list[tuple[_Use, Step]], until: Moment | None, path: str
) -> list[tuple[_Use, Step]]:
    """Those of the same sessions, from the first step on, that may have changed the file."""
    found, taken = [], {(use.session, use.step) for use, _ in steps}
    for session in {use.session for use, _ in steps}:
        transcript = record.transcript(session)
        later = Selection("type = 'command' AND time_ms >= :start", "0", {"start": steps[0][0].time_ms})
        for call in transcript.events(only=later):
            assert isinstance(call.action, Command) and call.step is not None
            use = _Use(call.time_ms, session, call.step, call.position, "")
            is_due = (session, call.step) not in taken and (until is None or until.follows(use))
            if is_due and may_change(call.action.command, path):
                found.append((use, step_of(transcript, call)))
    return found
