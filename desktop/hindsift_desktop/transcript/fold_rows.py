"""The work between two messages as rows: folds of steps, and the events that stand outside them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from hindsift.i18n import tr
from hindsift.sessions.actions import Read, Search
from hindsift.sessions.records import Message
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.folds import fold_summary
from hindsift.sessions.work.steps import Step, steps_before
from hindsift_desktop.session_labels import aside_label
from hindsift_desktop.transcript.folds import toggle
from hindsift_desktop.transcript.listings import change_counts
from hindsift_desktop.transcript.marking import mark_shown
from hindsift_desktop.transcript.rows import (
    Cell,
    CitedBlock,
    Click,
    Row,
    RowKind,
    Run,
    Style,
    links,
)
from hindsift_desktop.transcript.step_head import IN_CODE_FONT, LONGEST_SUBJECT
from hindsift_desktop.transcript.step_rows import StepRows

if TYPE_CHECKING:
    from hindsift_desktop.transcript.row_builder import RowBuilder

_LONGEST_REMARK = 120


@dataclass(frozen=True)
class FoldRows:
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

    @property
    def _steps(self) -> StepRows:
        return StepRows(self.reading)

    def _is_sought(self, step: Step) -> bool:
        if not self.needs_results:
            return False
        step = self._whole(step)
        return any(self.reading.seeks(event) for event in (step.call, step.result, *step.images) if event)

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
                rows += self._steps.rows(whole, is_telling or step is only or step is last_tasks, is_sought)
            if only and only.call.kind != "tool_call":
                del rows[1]  # the fold has its name already
            for row in rows[1:]:
                row.in_fold = True
        return rows

    def _alone(self, step: Step) -> list[Row]:
        event = step.call
        if event.kind == "summary":
            return self._compaction(step)
        if event.kind == "image":
            return [self._steps.image(event), Row(RowKind.SPACE, gap=4)]
        if event.kind == "tool_result":
            return self._steps.listing(CitedBlock(event.citation, event.text)).output(failed=False)
        if event.kind == "injected":
            return self._notice(event)
        rows = self._steps.rows(self._whole(step), False, self._is_sought(step))
        rows[0].gap = 4
        for row in rows[1:]:
            row.in_fold = True
        return rows

    def _notice(self, event: Message) -> list[Row]:
        """A slash command without arguments, or a short remark of the agent's program."""
        block, text = CitedBlock(event.citation, event.text), event.text.strip()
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
        body = self._steps.prose(event.text, event.citation) if is_open else []
        for row in body:
            row.in_fold = True
        return [
            Row(RowKind.DIVIDER, [line], gap=16, block=CitedBlock(event.citation, event.text)),
            *body,
            Row(RowKind.SPACE, gap=6),
        ]


def _stands_alone(step: Step) -> bool:
    event = step.call
    if event.kind == "injected":  # a slash command, or a short notice such as an interruption
        is_remark = len(event.text) <= _LONGEST_REMARK and "\n" not in event.text.strip() and "<" not in event.text
        return is_remark or event.action is not None
    return event.kind in ("summary", "image", "tool_result") or step.type == "subagent" or step.refused


def _fold_row(steps: list[Step], work: list[Step], click: Click, is_open: bool) -> Row:
    """`work` are the steps other than added context."""
    words = [fold_summary(work) if work else tr("Added context")]
    if aside := steps[0].call.aside:
        words.append(aside_label(aside))
    marker = "chevron-down" if is_open else "chevron-right"
    runs = [Run(" · ".join(words)), *([] if is_open else [Run("    "), _hint(work)])]
    diffs = [] if is_open else [diff for step in work if step.took_effect for diff in diffs_of(step)]
    status = change_counts(diffs)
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
        return Run(" ".join(steps[0].call.text[:LONGEST_SUBJECT].split()), Style.ITALIC)
    changed = [PureWindowsPath(change.path).name for step in calls for change in step.changes]
    known = [step for step in calls if step.action] or calls
    subjects = filter(None, dict.fromkeys(changed or map(_brief_subject, known)))
    is_code = any(step.type in IN_CODE_FONT for step in calls)
    return Run(", ".join(subjects)[:LONGEST_SUBJECT], Style.FIXED if is_code else Style.PLAIN)


def _brief_subject(step: Step) -> str:
    match step.action:
        case Read(path):
            return PureWindowsPath(path).name
        case Search(query):
            return " ".join(query.split())
    return step.subject
