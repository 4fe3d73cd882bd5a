"""Line diffs of the changes that a step makes."""

from collections.abc import Iterator
from typing import Literal

from rapidfuzz.distance import Indel

from hindsift.sessions.actions import FileChange
from hindsift.sessions.work.paths import absolute
from hindsift.sessions.work.records import DiffLine, FileDiff
from hindsift.sessions.work.steps import Step

_LEFT_OUT = DiffLine("…", "")
_MOST_LINE_PAIRS = 400_000_000  # aligning takes a bit of memory for each. Beyond that, all lines count as replaced.


def diffs_of(step: Step, context: int = 3) -> list[FileDiff]:
    """One for each file. A written file is compared with what it replaced, where the log has that."""
    by_file: dict[str, list[FileChange]] = {}
    for change in step.changes:
        by_file.setdefault(absolute(change.path, step.call.cwd), []).append(change)
    original = step.outcome.original if len(by_file) == 1 else None
    return [_file_diff(path, changes, original, step.call.cwd, context) for path, changes in by_file.items()]


def diff_lines(old: str, new: str, context: int = 3) -> list[DiffLine]:
    """A shortest diff, with `context` unchanged lines around each change."""
    before, after = split_lines(old), split_lines(new)
    lines: list[DiffLine] = []
    removed = added = 0  # how many lines of each side have been dealt with
    for start, new_start, size in _common_runs(before, after):
        lines += [DiffLine("-", line) for line in before[removed:start]]
        lines += [DiffLine("+", line) for line in after[added:new_start]]
        removed, added = start + size, new_start + size
        head = context if lines else 0
        tail = context if (removed, added) != (len(before), len(after)) else 0
        run = [DiffLine(" ", line) for line in before[start:removed]]
        if size > head + tail:
            run[head : size - tail] = [_LEFT_OUT] if head and tail else []
        lines += run
    return lines


def split_lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _common_runs(before: list[str], after: list[str]) -> Iterator[tuple[int, int, int]]:
    """The start on each side, and the length. The last is an empty run at the end."""
    if len(before) * len(after) <= _MOST_LINE_PAIRS:
        numbers = {line: number for number, line in enumerate({*before, *after})}
        runs = Indel.editops([numbers[line] for line in before], [numbers[line] for line in after]).as_matching_blocks()
        yield from ((run.a, run.b, run.size) for run in runs if run.size)
    yield len(before), len(after), 0


def _file_diff(path: str, changes: list[FileChange], original: str | None, cwd: str | None, context: int) -> FileDiff:
    lines: list[DiffLine] = []
    how: Literal["edit", "write", "delete", "move"] = "edit"
    moved_to = ""
    for change in changes:
        if change.how == "move":
            how, moved_to = "move", absolute(change.new, cwd)
            continue
        old = change.old
        if change.how in ("write", "delete"):
            how, old = "write" if change.how == "write" else "delete", original or old
        hunk = diff_lines(old, change.new, context)
        lines += [_LEFT_OUT, *hunk] if lines and hunk else hunk
    signs = [line.sign for line in lines]
    return FileDiff(path, how, tuple(lines), signs.count("+"), signs.count("-"), moved_to)
