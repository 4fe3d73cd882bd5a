"""One step as rows: its line and, when it is open, what it did and what came of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize

from hindsift.i18n import tr
from hindsift.sessions.actions import Command, Read, Subagent, TaskList
from hindsift.sessions.records import Message
from hindsift.sessions.work.diffs import diffs_of
from hindsift.sessions.work.records import FileDiff
from hindsift.sessions.work.steps import Step
from hindsift.sessions.work.tasks import tasks_at
from hindsift_desktop.transcript.excerpts import holds_match
from hindsift_desktop.transcript.images import decoded_image
from hindsift_desktop.transcript.listings import CodeListing
from hindsift_desktop.transcript.marking import mark_shown, markdown_rows
from hindsift_desktop.transcript.rows import (
    Cell,
    CitedBlock,
    Click,
    Row,
    RowKind,
    Run,
    Style,
    Verb,
    shortened,
)
from hindsift_desktop.transcript.step_head import (
    LONGEST_SUBJECT,
    fits_its_head,
    step_file_offers,
    step_head,
)

if TYPE_CHECKING:
    from hindsift_desktop.transcript.row_builder import RowBuilder

_LONGEST_PROSE = 60_000
_LARGEST_THUMBNAIL = QSize(1600, 600)
_TASK_STYLES = {"done": Style.MUTED, "dropped": Style.MUTED | Style.STRUCK, "in_progress": Style.BOLD}


@dataclass(frozen=True)
class StepRows:
    reading: "RowBuilder"

    def rows(self, step: Step, open_by_default: bool, is_sought: bool) -> list[Row]:
        """A step that is sought shows its match, even in an argument that is usually left out."""
        citation = step.call.citation
        is_open = self.reading.folds.is_open(citation, open_by_default or is_sought)
        diffs = diffs_of(step)
        head = step_head(self.reading, step, diffs, is_open)
        if not is_open:
            return [head]
        find = self.reading.finder_for(citation)
        mark_shown([head], citation, find, offset=-LONGEST_SUBJECT - 1)
        rows = [head, *self._call_rows(step, diffs)]
        is_marked = any(cell.marks for row in rows for cell in row.cells)
        if not is_marked and is_sought and holds_match(step.call.text, find):
            rows += self.listing(CitedBlock(citation, step.call.text), offset=len(step.call.text)).text()
        return [*rows, *self._result_rows(step), *map(self.image, step.images)]

    def image(self, event: Message) -> Row:
        block = CitedBlock(event.citation, event.text)
        if image := decoded_image(self.reading.transcript.image(event), _LARGEST_THUMBNAIL):
            show = Click(Verb.SHOW_IMAGE, event.citation, tr("Show the image"))
            return Row(RowKind.IMAGE, gap=8, image=image, block=block, click=show)
        return Row(RowKind.REMARK, [Cell([Run(tr("An image that cannot be shown"), Style.MUTED)])], block=block)

    def _call_rows(self, step: Step, diffs: list[FileDiff]) -> list[Row]:
        event, action = step.call, step.action
        if event.kind == "reasoning":
            return self.prose(event.text, event.citation)
        if isinstance(action, Command):
            listing = self.listing(CitedBlock(event.citation, action.command))
            return [] if fits_its_head(step) else listing.text("command.sh")
        if diffs:
            return [replace(row, faded=step.failed and not step.refused) for row in self._diff_rows(step, diffs)]
        if isinstance(action, TaskList):
            return self._task_rows(event)
        if isinstance(action, Subagent):
            return self.listing(CitedBlock(event.citation, action.prompt)).text()
        return [] if action or event.text == "{}" else self.listing(CitedBlock(event.citation, event.text)).text()

    def _diff_rows(self, step: Step, diffs: list[FileDiff]) -> Iterator[Row]:
        citation, offset = step.call.citation, 0
        for diff in diffs:
            offers = step_file_offers(step, [diff])
            if len(diffs) > 1 or diff.moved_to or diff.how == "delete":
                yield Row(RowKind.REMARK, [Cell([Run(_file_caption(diff), Style.FIXED)])], gap=2)
            if diff.how == "write" and all(line.sign == "+" for line in diff.lines):
                content = "".join(f"{line.text}\n" for line in diff.lines)
                yield from self.listing(CitedBlock(citation, content, offers), offset).text(diff.path)
            else:
                yield from self.listing(CitedBlock(citation, diff.text, offers), offset).diff(diff)
            offset += len(diff.text) + 1

    def _task_rows(self, event: Message) -> list[Row]:
        tasks = tasks_at(self.reading.transcript, event)
        checklist = "\n".join(f"- [{'x' if task.status == 'done' else ' '}] {task.text}" for task in tasks)
        block, rows = CitedBlock(event.citation, checklist), []
        for task in tasks:
            words = Cell([Run(task.text, _TASK_STYLES.get(task.status, Style.PLAIN))])
            rows += shortened(Row(RowKind.TASK, [words], gap=1, marker=f"task-{task.status}", block=block))
        mark_shown(rows, event.citation, self.reading.find)
        return [*rows, Row(RowKind.SPACE, gap=5)]

    def _result_rows(self, step: Step) -> list[Row]:
        result = step.result
        if result is None or not result.text or result.text.isspace():
            return []
        # An edit's result only says that it worked, and a refusal's is addressed to the agent.
        is_routine = step.refused or (step.type in ("edit", "write", "task_list") and not step.failed)
        if is_routine and not self.reading.seeks(result):
            return []
        if step.type in ("subagent", "page") and not step.failed:
            return self.prose(result.text, result.citation)
        listing = self.listing(CitedBlock(result.citation, result.text))
        if isinstance(step.action, Read) and not step.failed:
            return listing.numbered(step.action.path)
        return listing.output(step.failed) if step.type == "command" or step.failed else listing.text()

    def prose(self, text: str, citation: str) -> list[Row]:
        block = CitedBlock(citation, text)
        if len(text) > _LONGEST_PROSE:
            return self.listing(block).text()
        rows = markdown_rows(text, citation, self.reading.finder_for(citation))
        for at, row in enumerate(rows):
            row.gap, row.block = min(row.gap, 8 if at else 2), block
        return [*rows, Row(RowKind.SPACE, gap=6)]

    def listing(self, block: CitedBlock, offset: int = 0) -> CodeListing:
        return CodeListing(block, self.reading.folds, self.reading.finder_for(block.citation), offset)


def _file_caption(diff: FileDiff) -> str:
    name = PureWindowsPath(diff.path).name
    if diff.moved_to:
        return f"{name} → {diff.moved_to}"
    return tr("{name} (deleted)", name=name) if diff.how == "delete" else name
