"""The work between two messages as rows: folds of steps, and the events that stand outside them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize

from hindsift.i18n import tr
from hindsift.sessions.actions import Command, Fetch, Read, Search, Subagent, TaskList
from hindsift.sessions.records import Message
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.records import FileDiff
from hindsift.sessions.work.steps import Step, steps_before
from hindsift.sessions.work.tasks import tasks_at
from hindsift.text.urls import is_web_url
from hindsift_desktop.session_labels import aside_label
from hindsift_desktop.transcript.excerpts import holds_match, lines_between
from hindsift_desktop.transcript.folds import toggle
from hindsift_desktop.transcript.images import decoded_image
from hindsift_desktop.transcript.listings import Listing, change_counts
from hindsift_desktop.transcript.marking import mark_shown, markdown_rows
from hindsift_desktop.transcript.rows import (
    Block,
    Cell,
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

_LONGEST_SUBJECT, _LONGEST_REMARK, _LONGEST_PROSE = 200, 120, 60_000
_LARGEST_THUMBNAIL = QSize(1600, 600)
_IN_CODE_FONT = ("command", "read", "edit", "write", "search")


@dataclass(frozen=True)
class StepRows:
    """For the steps before one position."""

    reading: "RowBuilder"
    position: int
    notices: list[Message]  # the injected text among them
    needs_results: bool  # a search looks into them, or one answers a command that the user typed

    def rows(self) -> list[Row]:
        rows: list[Row] = []
        for (stands_alone, _), steps in groupby(self._outline, lambda step: (_stands_alone(step), step.call.aside)):
            group = list(steps)
            made = [row for step in group for row in self._alone(step)] if stands_alone else self._fold(group)
            for row in made:
                row.faded |= bool(group[0].call.aside)
            rows += made
        return rows

    @cached_property
    def _outline(self) -> list[Step]:
        """The steps without their results, which can be large and which a closed fold does not need."""
        if self.needs_results:
            steps = list(self._whole_steps.values())
        else:
            steps = steps_before(self.reading.transcript, self.position, outputs=False)
        return sorted([*steps, *map(Step, self.notices)], key=lambda step: step.call.step or 0)

    @cached_property
    def _whole_steps(self) -> dict[str, Step]:
        return {step.call.citation: step for step in steps_before(self.reading.transcript, self.position)}

    def _whole(self, step: Step) -> Step:
        return self._whole_steps.get(step.call.citation, step)

    def _is_sought(self, step: Step) -> bool:
        """Whether it was jumped to, or holds what the find box looks for."""
        reading = self.reading
        if not self.needs_results:
            return False
        step = self._whole(step)
        events = [event for event in (step.call, step.result, *step.images) if event]
        if any(event.citation == reading.target.citation for event in events):
            return True
        return reading.finds_in_steps and any(holds_match(event.text, reading.find) for event in events)

    def _fold(self, steps: list[Step]) -> list[Row]:
        key, sought = f"fold {steps[0].call.citation}", [self._is_sought(step) for step in steps]
        is_open = self.reading.folds.is_open(key, any(sought))
        work = [step for step in steps if step.call.kind != "injected"]
        if not work and not is_open:
            return []
        calls = [step for step in work if step.call.kind == "tool_call"]
        rows = [_fold_row(steps, work, toggle(key, is_open), is_open)]
        if is_open:
            only = (calls or steps)[0] if len(calls or steps) == 1 else None
            last_tasks = next((step for step in reversed(calls) if step.type == "task_list"), None)
            for step, is_sought in zip(steps, sought, strict=True):
                whole = self._whole(step)
                is_telling = whole.type == "edit" or whole.failed or bool(whole.images)
                rows += self._step(whole, is_sought or is_telling or step is only or step is last_tasks)
            if only and only.type == "reasoning":
                del rows[1]  # the fold has its name already
            for row in rows[1:]:
                row.in_fold = True
        return rows

    def _alone(self, step: Step) -> list[Row]:
        event = step.call
        if event.kind == "summary":
            return self._compaction(step)
        if event.kind == "image":
            return [self._image(event), Row(RowKind.SPACE, gap=4)]
        if event.kind == "tool_result":
            return self._listing(Block(event.citation, event.text)).output(failed=False)
        if event.kind == "injected":
            return self._notice(event)
        rows = self._step(self._whole(step), self._is_sought(step))
        rows[0].gap = 4
        for row in rows[1:]:
            row.in_fold = True
        return rows

    def _notice(self, event: Message) -> list[Row]:
        """A slash command without arguments, or a short remark of the agent's program."""
        block, text = Block(event.citation, event.text), event.text.strip()
        if event.action:
            row = Row(RowKind.STEP, [Cell([Run(tr("You"), Style.MUTED)]), Cell([Run(text, Style.CODE)])], block=block)
        else:
            row = Row(RowKind.REMARK, [Cell([Run(text, Style.MUTED | Style.ITALIC)])], gap=6, block=block)
        mark_shown([row], event.citation, self.reading.find)
        return [row]

    def _compaction(self, step: Step) -> list[Row]:
        event = step.call
        is_open = self.reading.folds.is_open(event.citation, self._is_sought(step))
        offer = (tr("hide summary") if is_open else tr("show summary"), toggle(event.citation, is_open))
        line = Cell(links([offer], tr("Context compacted")).runs, "center")
        body = self._prose(event.text, event.citation) if is_open else []
        for row in body:
            row.in_fold = True
        return [
            Row(RowKind.DIVIDER, [line], gap=16, block=Block(event.citation, event.text)),
            *body,
            Row(RowKind.SPACE, gap=6),
        ]

    def _image(self, event: Message) -> Row:
        block = Block(event.citation, event.text)
        if image := decoded_image(self.reading.transcript.image(event), _LARGEST_THUMBNAIL):
            show = Click(Verb.SHOW_IMAGE, event.citation, tr("Show the image"))
            return Row(RowKind.IMAGE, gap=8, image=image, block=block, click=show)
        return Row(RowKind.REMARK, [Cell([Run(tr("An image that cannot be shown"), Style.MUTED)])], block=block)

    def _step(self, step: Step, open_by_default: bool) -> list[Row]:
        citation = step.call.citation
        is_open = self.reading.folds.is_open(citation, open_by_default)
        diffs = diffs_of(step)
        head = self._head(step, diffs, is_open)
        if not is_open:
            return [head]
        find = self.reading.finder_for(citation)
        mark_shown([head], citation, find, offset=-_LONGEST_SUBJECT - 1)
        rows = [head, *self._call_rows(step, diffs)]
        is_marked = any(cell.marks for row in rows for cell in row.cells)
        if not is_marked and self._is_sought(step) and holds_match(step.call.text, find):
            rows += self._listing(Block(citation, step.call.text), offset=len(step.call.text)).text()
        return [*rows, *self._result_rows(step), *map(self._image, step.images)]

    def _head(self, step: Step, diffs: list[FileDiff], is_open: bool) -> Row:
        event = step.call
        name = tr("Context") if event.kind == "injected" else step.label.rpartition("__")[2]
        subject, style = self._subject(step, is_open)
        block = Block(event.citation, _text_to_copy(step, diffs), _file_offers(step, diffs))
        return Row(
            RowKind.STEP,
            [Cell([Run(name, Style.MUTED)]), Cell([Run(subject[:_LONGEST_SUBJECT], style, self._link(step))])],
            gap=1,
            block=block,
            click=toggle(event.citation, is_open),
            status=self._status(step, diffs),
            offers=links(copy_offers(block)),
            one_line=not is_open,
        )

    def _subject(self, step: Step, is_open: bool) -> tuple[str, Style]:
        """Of an open step, it does not repeat what stands under it."""
        action = step.action
        if action is None:
            return "" if is_open else " ".join(step.call.text[: 2 * _LONGEST_SUBJECT].split()), Style.MUTED
        if isinstance(action, Command) and is_open and not _fits_its_head(step):
            return action.description, Style.PLAIN
        if isinstance(action, TaskList):
            tasks = tasks_at(self.reading.transcript, step.call)
            done = tr("{done} of {count} done", done=sum(task.status == "done" for task in tasks), count=len(tasks))
            updated = [task.text for task in tasks if task.id and task.id == action.tasks[0].id] if action.tasks else []
            return done if is_open else step.subject or "".join(updated) or done, Style.PLAIN
        return step.subject, Style.FIXED if step.type in _IN_CODE_FONT else Style.PLAIN

    def _link(self, step: Step) -> Click | None:
        if isinstance(step.action, Fetch) and is_web_url(step.action.url):
            return Click(Verb.OPEN_LINK, step.action.url, step.action.url)
        if thread := self.reading.subagent_of(step):
            return Click(Verb.OPEN_SESSION, thread.ref, tr("Open the subagent's conversation"))
        return None

    def _status(self, step: Step, diffs: list[FileDiff]) -> Cell | None:
        if step.refused:
            runs = [Run(step.status)]
        elif step.failed:
            runs = [Run(f"✕ {step.status}", Style.BAD)]
        elif diffs:
            runs = change_counts(sum(diff.added for diff in diffs), sum(diff.removed for diff in diffs))
        elif step.type == "command" and step.result:
            runs = [Run(f"✓ {step.status}".strip(), Style.GOOD)]
        elif step.type in ("read", "search") and step.output:
            lines = lines_between(step.output, 0, len(step.output))
            runs = [Run(tr("{count} lines", count=number(lines)))] if lines > 1 else []
        else:
            runs = [Run(step.status)] if step.status else []
        return Cell(runs) if runs else None

    def _call_rows(self, step: Step, diffs: list[FileDiff]) -> list[Row]:
        event, action = step.call, step.action
        if event.kind == "reasoning":
            return self._prose(event.text, event.citation)
        if diffs:
            return [replace(row, faded=step.failed and not step.refused) for row in self._diff_rows(step, diffs)]
        if isinstance(action, TaskList):
            return self._task_rows(event)
        if isinstance(action, Subagent):
            return self._listing(Block(event.citation, action.prompt)).text()
        if isinstance(action, Command):
            return (
                [] if _fits_its_head(step) else self._listing(Block(event.citation, action.command)).text("command.sh")
            )
        return [] if action or event.text == "{}" else self._listing(Block(event.citation, event.text)).text()

    def _diff_rows(self, step: Step, diffs: list[FileDiff]) -> Iterator[Row]:
        citation, offset = step.call.citation, 0
        for diff in diffs:
            offers = _file_offers(step, [diff])
            if len(diffs) > 1 or diff.moved_to or diff.how == "delete":
                yield Row(RowKind.REMARK, [Cell([Run(_file_caption(diff), Style.FIXED)])], gap=2)
            if diff.how == "write" and all(line.sign == "+" for line in diff.lines):
                content = next(change.new for change in step.changes if change.path == diff.path)
                yield from self._listing(Block(citation, content, offers), offset).text(diff.path)
            else:
                yield from self._listing(Block(citation, diff.text, offers), offset).diff(diff)
            offset += len(diff.text) + 1

    def _task_rows(self, event: Message) -> list[Row]:
        styles = {"done": Style.MUTED, "dropped": Style.MUTED | Style.STRUCK, "in_progress": Style.BOLD}
        tasks = tasks_at(self.reading.transcript, event)
        block = Block(
            event.citation, "\n".join(f"- [{'x' if task.status == 'done' else ' '}] {task.text}" for task in tasks)
        )
        rows = [
            Row(
                RowKind.TASK,
                [Cell([Run(task.text[:1000], styles.get(task.status, Style.PLAIN))])],
                gap=1,
                marker=f"task-{task.status}",
                block=block,
            )
            for task in tasks
        ]
        mark_shown(rows, event.citation, self.reading.find)
        return [*rows, Row(RowKind.SPACE, gap=5)]

    def _result_rows(self, step: Step) -> list[Row]:
        result = step.result
        if result is None or not result.text or result.text.isspace():
            return []
        # An edit's result only says that it worked, and a refusal's is addressed to the agent.
        is_routine = step.refused or (step.type in ("edit", "write", "task_list") and not step.failed)
        is_cited = result.citation == self.reading.target.citation
        if (
            is_routine
            and not is_cited
            and not (self.reading.finds_in_steps and holds_match(result.text, self.reading.find))
        ):
            return []
        if step.type in ("subagent", "page") and not step.failed:
            return self._prose(result.text, result.citation)
        listing = self._listing(Block(result.citation, result.text))
        if isinstance(step.action, Read) and not step.failed:
            return listing.numbered(step.action.path)
        return listing.output(step.failed) if step.type == "command" or step.failed else listing.text()

    def _prose(self, text: str, citation: str) -> list[Row]:
        block = Block(citation, text)
        if len(text) > _LONGEST_PROSE:
            return self._listing(block).text()
        rows = markdown_rows(text, citation, self.reading.finder_for(citation))
        for at, row in enumerate(rows):
            row.gap, row.block = min(row.gap, 8 if at else 2), block
        return [*rows, Row(RowKind.SPACE, gap=6)]

    def _listing(self, block: Block, offset: int = 0) -> Listing:
        return Listing(block, self.reading.folds, self.reading.finder_for(block.citation), offset)


def _stands_alone(step: Step) -> bool:
    event = step.call
    if event.kind == "injected":  # a slash command, or a short notice such as an interruption
        is_remark = len(event.text) <= _LONGEST_REMARK and "\n" not in event.text.strip() and "<" not in event.text
        return is_remark or event.action is not None
    return event.kind in ("summary", "image", "tool_result") or step.type == "subagent" or step.refused


def _fits_its_head(step: Step) -> bool:
    command = step.action.command.strip() if isinstance(step.action, Command) else ""
    return "\n" not in command and len(command) <= _LONGEST_SUBJECT


def _fold_row(steps: list[Step], work: list[Step], click: Click, is_open: bool) -> Row:
    """`work` are the steps other than added context."""
    words = [fold_summary(work) if work else tr("Added context")]
    if aside := steps[0].call.aside:
        words.append(aside_label(aside))
    marker = "chevron-down" if is_open else "chevron-right"
    runs = [Run(" · ".join(words)), *([] if is_open else [Run("    "), _hint(work)])]
    diffs = [] if is_open else [diff for step in work if not step.failed for diff in diffs_of(step)]
    status = change_counts(sum(diff.added for diff in diffs), sum(diff.removed for diff in diffs))
    if not is_open and any(step.failed for step in work):
        status.append(Run("  ✕", Style.BAD))
    return Row(
        RowKind.FOLD,
        [Cell(runs)],
        gap=4,
        marker=marker,
        click=click,
        status=Cell(status) if status else None,
        one_line=True,
    )


def _hint(steps: list[Step]) -> Run:
    """What a closed fold is about: the files that it changed, or else its subjects."""
    calls = [step for step in steps if step.call.kind == "tool_call"]
    if not calls:
        return Run(" ".join(steps[0].call.text[:_LONGEST_SUBJECT].split()), Style.ITALIC)
    changed = [PureWindowsPath(change.path).name for step in calls for change in step.changes]
    subjects = filter(
        None, dict.fromkeys(changed or map(_brief_subject, [step for step in calls if step.action] or calls))
    )
    is_code = any(step.type in _IN_CODE_FONT for step in calls)
    return Run(", ".join(subjects)[:_LONGEST_SUBJECT], Style.FIXED if is_code else Style.PLAIN)


def _brief_subject(step: Step) -> str:
    match step.action:
        case Read(path):
            return PureWindowsPath(path).name
        case Search(query):
            return " ".join(query.split())
    return step.subject


def _text_to_copy(step: Step, diffs: list[FileDiff]) -> str:
    match step.action:
        case Command(command=text) | Read(path=text) | Fetch(url=text) | Subagent(prompt=text):
            return text
    if step.type == "write":
        return step.changes[0].new
    return "\n".join(diff.text for diff in diffs) or step.call.text


def _file_caption(diff: FileDiff) -> str:
    name = PureWindowsPath(diff.path).name
    if diff.moved_to:
        return f"{name} → {diff.moved_to}"
    return tr("{name} (deleted)", name=name) if diff.how == "delete" else name


def _file_offers(step: Step, diffs: list[FileDiff]) -> tuple[tuple[str, Click], ...]:
    paths = (
        [absolute(step.action.path, step.call.cwd)] if isinstance(step.action, Read) else [diff.path for diff in diffs]
    )
    return file_offers(paths[0], step.call.citation) if paths else ()
