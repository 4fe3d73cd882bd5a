"""A checked answer: verdicts beside their sentences, passages under them, and a line that sums them up."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from hindsift.i18n import phrase, tr
from hindsift.research.records import STATUS_LABELS
from hindsift.text.folding import Span
from hindsift.text.urls import site_of
from hindsift_desktop.checks.card import ABOUT_WORDS
from hindsift_desktop.checks.marks import verdict_mark
from hindsift_desktop.checks.quotation import passage_parts
from hindsift_desktop.transcript.rows import Cell, Click, Note, Row, RowKind, Run, Style, Verb

if TYPE_CHECKING:
    from hindsift.research.records import Checked

_COUNTS = {
    "supported": phrase("{count} supported"),
    "partial": phrase("{count} unclear"),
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
    is_quoted: bool = False  # the text already has its passage, as in a trail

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
        ClaimVerdict(each.claim, line.span(), each.status, each, is_quoted=True)
        for each, line in zip(checks_in(detail), lines, strict=False)
    ]


def add_verdicts(rows: list[Row], findings: list[ClaimVerdict]) -> None:
    located = [
        (run.origin, start, end, cell, at)
        for at, row in enumerate(rows)
        for cell in row.cells
        for start, end, run in cell.placed_runs()
        if run.origin is not None
    ]
    under: dict[int, list[Row]] = defaultdict(list)
    for finding in findings:
        if finding.status == "skipped":
            continue
        mark = verdict_mark(finding.status)
        if before := [place for place in located if place[0] < finding.span[1]]:
            origin, start, end, cell, at = before[-1]
            cell.notes.append(Note(min(end, start + finding.span[1] - origin), mark, finding.action))
            at = _end_of_block(rows, at)
            under[at] += _evidence(finding, rows[at].indent)
        else:
            claim = Cell([Run(finding.text)], notes=[Note(len(finding.text), mark, finding.action)])
            under[len(rows)] += [Row(RowKind.REMARK, [claim]), *_evidence(finding, 0)]
    body = [each for at, row in enumerate(rows) for each in (row, *under[at])]
    # The summary goes first, beside the link that was clicked; the end of a long answer is out of sight.
    rows[:] = [Row(RowKind.SUMMARY, [Cell(_summary(findings))], gap=6), *body, *under[len(rows)]]


def report_for_agent(checks: Iterable["Checked"]) -> str:
    """Doubtful claims with their passages, as a message to paste into the agent's conversation."""
    parts: list[str] = [tr("I checked your answer against the pages that it cites. Please look at these claims again.")]
    for check in checks:
        lines = [f"{tr(STATUS_LABELS[check.status])}: {check.claim}", f"{check.url} {check.section}".strip()]
        quoted = [f"> {line}".rstrip() for line in check.as_quoted(check.passage).splitlines()]
        parts.append("\n".join([*lines, *(quoted or [check.detail])]))
    return "\n\n".join(parts) + "\n"


def _end_of_block(rows: list[Row], at: int) -> int:
    """A passage goes after a whole paragraph or table, never into one."""
    while at + 1 < len(rows) and (not rows[at].closes or rows[at].kind is rows[at + 1].kind is RowKind.TABLE):
        at += 1
    return at


def _evidence(finding: ClaimVerdict, indent: int) -> list[Row]:
    checked = finding.checked
    if checked is None or finding.is_quoted:
        return []
    place = " · ".join(filter(None, (tr(STATUS_LABELS[checked.status]), checked.section or site_of(checked.url))))
    runs = [Run(place, action=finding.action)]
    if checked.status == "not_found":  # the reason is the finding, and the passage only the nearest
        runs += [Run(f"\n{checked.detail}"), Run(checked.passage and f"\n{passage_parts(checked)[0]}", Style.MUTED)]
    elif checked.passage:
        before, sentence, after = passage_parts(checked)
        runs += [
            Run("\n"),
            Run(before, Style.MUTED if sentence else Style.PLAIN),
            Run(sentence, Style.BOLD),
            Run(after, Style.MUTED),
        ]
    if checked.status != "not_found" and (checked.status != "supported" or checked.judge):
        runs.append(Run(f"\n{checked.detail}", Style.ITALIC | Style.MUTED))
    return [Row(RowKind.REMARK, [Cell([run for run in runs if run.text])], quoted=True, indent=indent, gap=6)]


def _summary(findings: list[ClaimVerdict]) -> list[Run]:
    if not findings:
        return [Run(tr("This answer makes no claim that a page could support."))]
    runs = [Run(tally(finding.status for finding in findings), Style.BOLD)]
    if doubtful := [each.checked for each in findings if each.checked and each.status != "supported"]:
        copy = Click(Verb.COPY, report_for_agent(doubtful), tr("The doubtful claims, with the pages’ passages"))
        runs += [Run("   "), Run(tr("Copy for the agent"), action=copy)]
    remarks = [*dict.fromkeys(finding.reason for finding in findings if finding.reason), tr(ABOUT_WORDS)]
    return [*runs, *(Run("\n" + remark, Style.MUTED) for remark in remarks)]
