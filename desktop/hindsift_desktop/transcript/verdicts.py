"""A checked answer: verdicts beside their sentences, and a line that sums them up."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hindsift.i18n import phrase, tr
from hindsift.text.folding import Span
from hindsift_desktop.transcript.rows import Cell, Click, Note, Row, RowKind, Run, Style, Verb
from hindsift_desktop.widgets.badges import verdict_badge

if TYPE_CHECKING:
    from hindsift.research.records import Checked

_COUNTS = {
    "supported": phrase("{count} supported"),
    "partial": phrase("{count} partly supported"),
    "contradicted": phrase("{count} contradicted"),
    "not_found": phrase("{count} not found"),
    "unreachable": phrase("{count} unreachable"),
    "uncited": phrase("{count} without a citation"),
    "skipped": phrase("{count} not checked"),
    "checking": phrase("{count} being checked…"),
}


@dataclass(slots=True)
class ClaimVerdict:
    text: str
    span: Span
    status: str  # a key of _COUNTS
    checked: "Checked | None" = None
    reason: str = ""  # why it was skipped

    def skip(self, reason: str) -> None:
        self.status, self.reason = "skipped", reason

    @property
    def action(self) -> Click | None:
        if self.checked:
            return Click(Verb.OPEN_VERDICT, self.checked, self.checked.detail or self.checked.passage)
        if self.status == "uncited":
            return Click(Verb.FIND_SOURCE, self.text, tr("This claim cites nothing. Search the web for a source."))
        return None


def tally(statuses: Iterable[str]) -> str:
    counts = Counter(statuses)
    return " · ".join(tr(words, count=counts[status]) for status, words in _COUNTS.items() if counts[status])


def saved_findings(text: str, detail: dict[str, Any]) -> list[ClaimVerdict]:
    """Of a check in a trail, whose text gives each claim a line that opens in bold."""
    from hindsift.research.trail_entries import checks_in

    lines = re.finditer(r"^\*\*.*", text, re.MULTILINE)
    return [
        ClaimVerdict(each.claim, line.span(), each.status, each)
        for each, line in zip(checks_in(detail), lines, strict=False)
    ]


def add_verdicts(rows: list[Row], findings: list[ClaimVerdict]) -> None:
    located = [
        (run.origin, start, end, cell)
        for row in rows
        for cell in row.cells
        for start, end, run in cell.placed_runs()
        if run.origin is not None
    ]
    unplaced = []
    for finding in findings:
        if finding.status == "skipped":
            continue
        note = verdict_badge(finding.status)
        if before := [place for place in located if place[0] < finding.span[1]]:
            origin, start, end, cell = before[-1]
            cell.notes.append(Note(min(end, start + finding.span[1] - origin), note, finding.action))
        else:
            claim = Cell([Run(finding.text)], notes=[Note(len(finding.text), note, finding.action)])
            unplaced.append(Row(RowKind.REMARK, [claim]))
    # The summary goes first, beside the link that was clicked; the end of a long answer is out of sight.
    rows[:] = [Row(RowKind.SUMMARY, [Cell(_summary(findings))], gap=6), *rows, *unplaced]


def _summary(findings: list[ClaimVerdict]) -> list[Run]:
    if not findings:
        return [Run(tr("This answer makes no claim that a page could support."))]
    line = tally(finding.status for finding in findings)
    remarks = [
        *dict.fromkeys(finding.reason for finding in findings if finding.reason),
        tr("A verdict is about the page's words, not about the truth. Click one to see its passage."),
    ]
    return [Run(line, Style.BOLD), *(Run("\n" + remark, Style.MUTED) for remark in remarks)]
