"""What one session did, at a glance."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from hindsift.sessions.actions import Command, Subagent
from hindsift.sessions.citations import digest
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.records import Message, Session
from hindsift.sessions.transcript import Transcript
from hindsift.sessions.work.checkouts import checkout_of
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.paths import relative
from hindsift.sessions.work.records import ChangedFile, CitedText, Commit, Delegation, Overview
from hindsift.sessions.work.steps import Step, pair_steps
from hindsift.sessions.work.tasks import tasks_after

if TYPE_CHECKING:
    from hindsift.sessions.reader import Reader

_COMMITTING = re.compile(r"\bgit\b(?: +-[cC] +\S+)* +(?:commit|cherry-pick|revert)\b")
_COMMIT_LINE = re.compile(r"^\[[^\]\n]+ ([0-9a-f]{7,40})\] (.*)", re.MULTILINE)
_COMMIT_MESSAGE = re.compile(r"""\bcommit\b.*? -\w*m\s*(?:"\$\(cat <<.*\n\s*(.+)|"([^"\n]+)|'([^'\n]+))""")
_TELLING_RESULTS = """
type = 'result' AND (
    failed OR call IN (SELECT call FROM steps WHERE copy = :copy AND type IN ('write', 'subagent'))
    OR call IN (SELECT value FROM json_each(:calls))
)
"""


def overview_of(reader: "Reader", transcript: Transcript) -> Overview:
    steps, subagents = _calls(transcript), reader.subagents(transcript.session)
    all_steps = _with_subagents(reader, steps, subagents)
    by_id = {session.session_id: session for session in subagents}
    tasks = tasks_after(step.call for step in steps if not step.call.aside)
    return Overview(
        transcript.session,
        summary=fold_summary(steps),
        files=_changed_files(transcript.session, all_steps),
        commits=list(_commits(all_steps)),
        prompts=[quote(prompt) for prompt in transcript.events({"user"})],
        pages=transcript.links(),
        subagents=[
            Delegation(step.subject, step.call.citation, by_id.get(step.outcome.subagent_id))
            for step in steps
            if isinstance(step.action, Subagent) and not step.refused
        ],
        open_tasks=[task for task in tasks if task.status in ("pending", "in_progress")],
        last_answer=next((quote(answer) for answer in transcript.last_events({"assistant"}) if not answer.aside), None),
    )


def files_of(reader: "Reader", transcript: Transcript) -> list[ChangedFile]:
    steps = _with_subagents(reader, _calls(transcript), reader.subagents(transcript.session))
    return _changed_files(transcript.session, steps)


def quote(message: Message) -> CitedText:
    return CitedText(message.text, message.citation, message.position, message.time_ms, message.seq)


def _calls(transcript: Transcript) -> list[Step]:
    """Every call, with its result only where an overview needs that: most outputs are long and tell nothing."""
    calls = list(transcript.events({"tool_call"}))
    committing = [digest(call.call_id) for call in calls if _is_committing(call)]
    results = transcript.events(only=Selection(_TELLING_RESULTS, "0", {"calls": json.dumps(committing)}))
    return pair_steps(sorted([*calls, *results], key=lambda event: event.step or 0))


def _with_subagents(reader: "Reader", steps: list[Step], subagents: Sequence[Session]) -> list[Step]:
    delegated = [
        step for session in subagents for step in _calls(reader.transcript(session)) if not step.call.inherited
    ]
    # A parent's log may repeat its subagents' edits.
    distinct = {step.call.key: step for step in steps + delegated}
    return sorted(distinct.values(), key=lambda step: step.call.time_ms) if delegated else steps


def _changed_files(session: Session, steps: Iterable[Step]) -> list[ChangedFile]:
    root = checkout_of(session.cwd).root if session.cwd else None
    files: dict[str, ChangedFile] = {}
    for step in steps:
        for diff in diffs_of(step, context=0) if step.took_effect else ():
            path = diff.moved_to or diff.path
            before = files.get(diff.path) or ChangedFile(path, "", 0, 0, 0, "")
            files[path] = ChangedFile(
                path,
                relative(path, root, step.call.cwd),
                before.added + diff.added,
                before.removed + diff.removed,
                before.changes + 1,
                step.call.citation,
                deleted=diff.how == "delete",
            )
            if path != diff.path:
                name = relative(diff.path, root, step.call.cwd)
                files[diff.path] = replace(files[path], path=diff.path, name=name, added=0, removed=0, deleted=True)
    return list(files.values())


def _is_committing(call: Message) -> bool:
    return isinstance(call.action, Command) and bool(_COMMITTING.search(call.action.command))


def _commits(steps: Iterable[Step]) -> Iterator[Commit]:
    """As git reported them. A command can commit and then fail, as when a push is refused."""
    for step in steps:
        if not (isinstance(step.action, Command) and _is_committing(step.call)):
            continue
        reported = _COMMIT_LINE.findall(step.output)
        yield from (Commit(hash_, subject.strip(), step.call.citation) for hash_, subject in reported)
        is_quiet = re.search(r"\bcommit\b.* (?:-a?q|--quiet)", step.action.command)
        is_unreported = is_quiet and step.result and not (reported or step.failed)
        if is_unreported and (message := _COMMIT_MESSAGE.search(step.action.command)):
            yield Commit("", next(filter(None, message.groups())), step.call.citation)
