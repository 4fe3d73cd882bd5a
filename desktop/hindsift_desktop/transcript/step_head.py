"""The line that stands for a step: its name, its subject and how it ended."""

from typing import TYPE_CHECKING

from hindsift.i18n import tr
from hindsift.sessions.actions import Command, Fetch, Read, Subagent, TaskList
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.records import FileDiff
from hindsift.sessions.work.steps import Step
from hindsift.sessions.work.tasks import tasks_at
from hindsift.text.urls import is_web_url
from hindsift_desktop.transcript.excerpts import lines_between
from hindsift_desktop.transcript.folds import toggle
from hindsift_desktop.transcript.listings import change_counts
from hindsift_desktop.transcript.rows import (
    Cell,
    CitedBlock,
    Click,
    Row,
    RowKind,
    Run,
    Style,
    Verb,
    copy_offers,
    file_offers,
    links,
)
from hindsift_desktop.widgets.time_labels import number

if TYPE_CHECKING:
    from hindsift_desktop.transcript.row_builder import RowBuilder

LONGEST_SUBJECT = 200
IN_CODE_FONT = ("command", "read", "edit", "write", "search")


def step_head(reading: "RowBuilder", step: Step, diffs: list[FileDiff], is_open: bool) -> Row:
    event = step.call
    name = tr("Context") if event.kind == "injected" else step.label.rpartition("__")[2]
    subject, style = _subject(reading, step, is_open)
    block = CitedBlock(event.citation, _text_to_copy(step, diffs), step_file_offers(step, diffs))
    return Row(
        RowKind.STEP,
        [Cell([Run(name, Style.MUTED)]), Cell([Run(subject[:LONGEST_SUBJECT], style, _link(reading, step))])],
        gap=1,
        block=block,
        click=toggle(event.citation, is_open),
        status=_status(step, diffs),
        offers=links(copy_offers(block)),
        one_line=not is_open,
    )


def _subject(reading: "RowBuilder", step: Step, is_open: bool) -> tuple[str, Style]:
    """Of an open step, it does not repeat what stands under it."""
    action = step.action
    if action is None:
        return "" if is_open else " ".join(step.call.text[: 2 * LONGEST_SUBJECT].split()), Style.MUTED
    if isinstance(action, Command) and is_open and not fits_its_head(step):
        return action.description, Style.PLAIN
    if isinstance(action, TaskList):
        tasks = tasks_at(reading.transcript, step.call)
        done = tr("{done} of {count} done", done=sum(task.status == "done" for task in tasks), count=len(tasks))
        updated = [task.text for task in tasks if task.id and task.id == action.tasks[0].id] if action.tasks else []
        return done if is_open else step.subject or "".join(updated) or done, Style.PLAIN
    return step.subject, Style.FIXED if step.type in IN_CODE_FONT else Style.PLAIN


def _link(reading: "RowBuilder", step: Step) -> Click | None:
    if isinstance(step.action, Fetch) and is_web_url(step.action.url):
        return Click(Verb.OPEN_LINK, step.action.url, step.action.url)
    if thread := reading.subagent_of(step):
        return Click(Verb.OPEN_SESSION, thread.ref, tr("Open the subagent's conversation"))
    return None


def _status(step: Step, diffs: list[FileDiff]) -> Cell | None:
    if step.refused:
        runs = [Run(step.status)]
    elif step.failed:
        runs = [Run(f"✕ {step.status}", Style.BAD)]
    elif diffs and step.type != "command":
        runs = change_counts(diffs)
    elif step.type == "command" and step.result:
        runs = [Run(f"✓ {step.status}".strip(), Style.GOOD)]
    elif step.type in ("read", "search") and step.output:
        lines = lines_between(step.output, 0, len(step.output))
        runs = [Run(tr("{count} lines", count=number(lines)))] if lines > 1 else []
    else:
        runs = [Run(step.status)] if step.status else []
    return Cell(runs) if runs else None


def fits_its_head(step: Step) -> bool:
    command = step.action.command.strip() if isinstance(step.action, Command) else ""
    return "\n" not in command and len(command) <= LONGEST_SUBJECT


def _text_to_copy(step: Step, diffs: list[FileDiff]) -> str:
    match step.action:
        case Command(command=text) | Read(path=text) | Fetch(url=text) | Subagent(prompt=text):
            return text
    if step.type == "write":
        return step.changes[0].new
    return "\n".join(diff.text for diff in diffs) or step.call.text


def step_file_offers(step: Step, diffs: list[FileDiff]) -> tuple[tuple[str, Click], ...]:
    if isinstance(step.action, Read):
        return file_offers(absolute(step.action.path, step.call.cwd), step.call.citation)
    return file_offers(diffs[0].path, step.call.citation) if diffs else ()
