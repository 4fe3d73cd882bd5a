"""Boxes of code in a step: a command's output, a written file, a diff. Long ones leave lines out until asked."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from rapidfuzz.distance import Postfix, Prefix

from hindsift.i18n import tr
from hindsift.sessions.work.outputs import telling_part, without_colours
from hindsift.sessions.work.records import DiffLine, FileDiff
from hindsift.text.folding import Span
from hindsift_desktop.transcript.excerpts import Finder, around_matches, excerpt, lines_between
from hindsift_desktop.transcript.folds import FoldState
from hindsift_desktop.transcript.highlighting import highlighted, language_of
from hindsift_desktop.transcript.marking import mark_shown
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
    links,
    shortened,
)
from hindsift_desktop.widgets.time_labels import number

_TEXT_LINES, _CODE_LINES, _DIFF_LINES, _LAST_LINES = 10, 24, 48, 12
_LINE_NUMBER = re.compile(r"^ *(\d{1,7})(?:→|\t|[:|] ?)", re.MULTILINE)


@dataclass(frozen=True)
class CodeListing:
    """One box. Its matches are numbered from `offset`, which keeps them apart from others of the same event."""

    block: CitedBlock
    folds: FoldState
    find: Finder
    offset: int = 0

    def text(self, path: str = "") -> list[Row]:
        """From its first line. A path chooses the colours."""
        text, style = self.block.text.rstrip("\n"), partial(highlighted, language=language_of(path))
        stretches = self._stretches(text, _CODE_LINES if path else _TEXT_LINES)
        return self._boxed(list(self._plain_rows(text, stretches, style)))

    def numbered(self, path: str) -> list[Row]:
        """What a read of this file returned, in which each line may start with its number."""
        text, style = self.block.text.rstrip("\n"), partial(_numbered_code, language=language_of(path))
        return self._boxed(list(self._plain_rows(text, self._stretches(text, _TEXT_LINES), style)))

    def output(self, failed: bool) -> list[Row]:
        """The telling part, unless there are matches to show or the reader asked for more."""
        text, asked = self.block.text, self.folds.more_lines(self._key)
        telling, matching = telling_part(text, failed), around_matches(text, self.find)
        if asked or matching:
            errors = frozenset(line.text for line in telling if line.is_error)
            stretches = excerpt(text, asked, _LAST_LINES if asked else 0, matching)
            return self._boxed(list(self._plain_rows(text, stretches, partial(_reddened, errors=errors))))
        rows = []
        for line in telling:
            if line.skipped:
                rows.append(self._gap(line.skipped))
            if line.text or not line.skipped:
                rows.append(Row(RowKind.CODE, [Cell([Run(line.text, Style.BAD if line.is_error else Style.PLAIN)])]))
        return self._boxed(rows)

    def diff(self, diff: FileDiff) -> list[Row]:
        text, language = "\n".join(line.text for line in diff.lines), language_of(diff.path)
        rows: list[Row] = []
        for start, end, shown in _with_gaps(text, self._stretches(text, _DIFF_LINES)):
            if not shown:
                rows.append(self._gap(lines_between(text, start, end)))
                continue
            signs = (line.sign for line in diff.lines[text.count("\n", 0, start) :])
            lines = [DiffLine(sign, line) for sign, line in zip(signs, text[start:end].split("\n"), strict=False)]
            stretch = _diff_rows(lines, language)
            mark_shown(stretch, self.block.citation, self.find, self.offset + start)
            rows += stretch
        return self._boxed(rows)

    @property
    def _key(self) -> str:
        return f"{self.block.citation} {self.offset}"

    def _stretches(self, text: str, usual_lines: int) -> list[Span]:
        return excerpt(text, self.folds.more_lines(self._key) or usual_lines, 0, around_matches(text, self.find))

    def _plain_rows(self, text: str, stretches: list[Span], style: Callable[[str], list[Run]]) -> Iterator[Row]:
        for start, end, shown in _with_gaps(text, stretches):
            if not shown:
                yield self._gap(lines_between(text, start, end))
                continue
            code = without_colours(text[start:end]).rstrip("\n")
            rows = shortened(Row(RowKind.CODE, [Cell(style(code))]))
            mark_shown(rows, self.block.citation, self.find, self.offset + start)
            yield from rows

    def _gap(self, lines: int) -> Row:
        text = (
            tr("1 more line") if lines == 1 else tr("{count} more lines", count=number(lines)) if lines else tr("more")
        )
        return Row(RowKind.GAP, [Cell([Run(f"⋯  {text}")])], click=Click(Verb.SHOW_LINES, self._key))

    def _boxed(self, rows: list[Row]) -> list[Row]:
        for row in rows:
            row.gap, row.opens, row.closes, row.block = 0, False, False, self.block
        if rows:
            rows[0].gap, rows[0].opens, rows[0].offers, rows[-1].closes = 3, True, links(copy_offers(self.block)), True
            rows.append(Row(RowKind.SPACE, gap=5))
        return rows


def change_counts(diffs: list[FileDiff]) -> list[Run]:
    added, removed = sum(diff.added for diff in diffs), sum(diff.removed for diff in diffs)
    runs = [Run(f"+{number(added)}", Style.GOOD)] if added else []
    return [*runs, Run(f"{' ' * bool(added)}−{number(removed)}", Style.BAD)] if removed else runs


def _with_gaps(text: str, stretches: list[Span]) -> Iterator[tuple[int, int, bool]]:
    """All of the text, as stretches that are shown or not."""
    done = 0
    for start, end in stretches:
        if start > done:
            yield done, start, False
        if start < end:
            yield start, end, True
        done = end
    if done < len(text):
        yield done, len(text), False


def _reddened(text: str, errors: frozenset[str]) -> list[Run]:
    groups = groupby(text.splitlines(keepends=True), lambda line: line.rstrip() in errors)
    return [Run("".join(lines), Style.BAD if is_error else Style.PLAIN) for is_error, lines in groups]


def _numbered_code(text: str, language: str) -> list[Run]:
    """The numbers are muted, and the code is coloured as if they were not there."""
    numbers = [_LINE_NUMBER.match(line) for line in text.split("\n")]
    width = max((len(found[1]) for found in numbers if found), default=0)
    margins = iter(Run(f"{found[1]:>{width}}  " if found else "", Style.MUTED) for found in numbers)
    runs = [next(margins)]
    for run in highlighted(_LINE_NUMBER.sub("", text).expandtabs(4), language):
        *lines, rest = run.text.split("\n")
        for line in lines:
            runs += [Run(f"{line}\n", run.style), next(margins)]
        runs.append(Run(rest, run.style))
    return runs


def _diff_rows(lines: list[DiffLine], language: str) -> list[Row]:
    rows: list[Row] = []
    for sign, group in groupby(lines, lambda line: line.sign):
        code = "\n".join(line.text for line in group)
        if sign == "…":
            rows.append(Row(RowKind.GAP, [Cell([Run("⋯")])]))
            continue
        new = shortened(Row(RowKind.CODE, [Cell(highlighted(code, language))], sign=sign))
        if sign == "+" and rows and rows[-1].sign == "-":
            _point_out_changes(rows[-1].cells[0], new[0].cells[0])
        rows += new
    return rows


def _point_out_changes(old: Cell, new: Cell) -> None:
    """Where lines were replaced one for one and are mostly the same, the part that differs is tinted."""
    old_lines, new_lines = old.text.split("\n"), new.text.split("\n")
    if len(old_lines) != len(new_lines):
        return
    starts = [0, 0]
    for pair in zip(old_lines, new_lines, strict=True):
        head = Prefix.similarity(*pair)
        tail = Postfix.similarity(*(line[head:] for line in pair))
        alike = len(pair[0][:head].strip()) + tail >= max(len(line.strip()) for line in pair) / 3
        for side, (cell, line) in enumerate(zip((old, new), pair, strict=True)):
            if alike and line[head : len(line) - tail].strip():
                cell.changed.append((starts[side] + head, starts[side] + len(line) - tail))
            starts[side] += len(line) + 1
