"""A file's changes as rows, under the session and the prompt that led to each."""

from dataclasses import dataclass, field

from hindsift.i18n import tr
from hindsift.sessions.work.records import FileRevision
from hindsift.text.folding import Span, find_spans, fold
from hindsift_desktop.session_labels import agent_name
from hindsift_desktop.transcript.entry import Entry
from hindsift_desktop.transcript.folds import FoldState, toggle
from hindsift_desktop.transcript.listings import CodeListing, change_counts
from hindsift_desktop.transcript.rows import Cell, CitedBlock, Click, Row, RowKind, Run, Style, Verb, links
from hindsift_desktop.widgets.time_labels import clock_time

_OPEN_AT_FIRST, _LONGEST_PROMPT = 12, 300


@dataclass(frozen=True)
class HistoryRows:
    revisions: list[FileRevision]
    line: str = ""  # to be marked
    folds: FoldState = field(default_factory=FoldState)

    def entries(self) -> list[Entry]:
        last = Entry(len(self.revisions), None, [Row(RowKind.SPACE, gap=20)])
        return [*map(self.entry, range(len(self.revisions))), last]

    def entry(self, position: int) -> Entry:
        revision, before = self.revisions[position], self.revisions[position - 1] if position else None
        session, rows = revision.session, []
        is_new_session = before is None or before.session.ref != session.ref
        if is_new_session:
            title = Run(" ".join(session.title.split())[:200], Style.BOLD, Click(Verb.JUMP, revision.citation))
            facts = " · ".join(filter(None, (agent_name(session.source), session.project, session.branch)))
            rows.append(Row(RowKind.PARAGRAPH, [Cell([title])], gap=22 if position else 12, one_line=True))
            rows.append(Row(RowKind.REMARK, [Cell([Run(facts, Style.MUTED)])], gap=0))
        if revision.prompt and (is_new_session or (before and before.prompt != revision.prompt)):
            prompt = " ".join(revision.prompt.text[:_LONGEST_PROMPT].split())
            rows.append(Row(RowKind.PARAGRAPH, [Cell([Run(prompt)])], gap=8, quoted=True, one_line=True))
        return Entry(position, None, [*rows, *self._change(revision, position < _OPEN_AT_FIRST)])

    def _find_line(self, text: str) -> list[Span]:
        return find_spans(text, [fold(self.line.strip())]) if self.line.strip() else []

    def _change(self, revision: FileRevision, open_by_default: bool) -> list[Row]:
        diff, citation = revision.diff, revision.citation
        is_open = self.folds.is_open(citation, open_by_default)
        name = {"edit": tr("Edit"), "write": tr("Write"), "delete": tr("Delete"), "move": tr("Move")}[diff.how]
        offers = [
            (tr("Show in its session"), Click(Verb.JUMP, citation)),
            (tr("Recover as of here…"), Click(Verb.RECOVER, (diff.path, citation))),
        ]
        block, counts = CitedBlock(citation, diff.text, tuple(offers)), change_counts([diff])
        when = " ".join(filter(None, (clock_time(revision.time_ms), diff.moved_to and f"→ {diff.moved_to}")))
        head = Row(
            RowKind.STEP,
            [Cell([Run(name, Style.MUTED)]), Cell([Run(when)])],
            offers=links(offers),
            gap=4,
            block=block,
            click=toggle(citation, is_open),
            status=Cell(counts) if counts else None,
        )
        body = CodeListing(block, self.folds, self._find_line).diff(diff) if is_open else []
        for row in body:
            row.in_fold = True
        return [head, *body]
