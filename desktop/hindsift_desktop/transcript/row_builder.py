"""One session as it is being read: turns its messages into rows. It blocks, so it runs off the Qt thread."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from hindsift.errors import NotFoundError
from hindsift.i18n import phrase, tr
from hindsift.research.options import BADGES
from hindsift.sessions.find import Query, match_spans
from hindsift.sessions.records import Message
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.settings.store import Settings
from hindsift.settings.window import MARK_TERMS
from hindsift.text.folding import Span
from hindsift_desktop.transcript.rows import Cell, Click, Match, Note, Row, RowKind, Run, Style, Verb
from hindsift_desktop.transcript.verdicts import ClaimVerdict, add_verdicts, saved_findings
from hindsift_desktop.widgets.badges import credibility_badge
from hindsift_desktop.widgets.time_labels import clock_time

if TYPE_CHECKING:
    from hindsift.research.ratings import Ratings
    from hindsift.sessions.transcript import Transcript

_MOST_BADGES = 200
_NAMES = {
    "user": phrase("You"),
    "assistant": phrase("Assistant"),
    "reasoning": phrase("Reasoning"),
    "tool_call": phrase("Tool call"),
    "tool_result": phrase("Result"),
    "injected": phrase("Added context"),
    "summary": phrase("Summary"),
}
_TRAIL_NAMES = {
    "search": phrase("Search"),
    "results": phrase("Results"),
    "page": phrase("Page"),
    "brief": phrase("Brief"),
    "check": phrase("Check"),
}


@dataclass(slots=True)
class Entry:
    """A message with the steps that led to it. The last entry has only the steps after the last message."""

    position: int
    message: Message | None
    rows: list[Row]

    def matches(self) -> list[Match]:
        return list(dict.fromkeys(mark[2] for row in self.rows for cell in row.cells for mark in cell.marks))

    def actions(self) -> list[tuple[str, Click]]:
        """All that can be clicked in its text, for the keyboard's menu. Verdicts come first, and a link comes once."""
        verdicts = []
        ratings: dict[Click, str] = {}
        others: dict[Click, str] = {}
        for row in self.rows:
            for cell in row.cells:
                for run in cell.runs:
                    if run.action:
                        others.setdefault(run.action, cell.text if row.kind is RowKind.FOLD else run.text)
                for note in cell.notes:
                    if note.action and note.action.verb is Verb.EXPLAIN_RATING:
                        ratings[note.action] = f"{note.badge.text}: {note.action.subject}"
                    elif note.action:
                        claim = getattr(note.action.subject, "claim", note.action.subject)
                        verdicts.append((f"{note.badge.text}: {claim}", note.action))
        return [*verdicts, *((text, action) for action, text in (others | ratings).items())]


def steps_key(message: Message | None) -> str:
    return f"steps before {message.citation}" if message else "last steps"


@dataclass(frozen=True)
class RowBuilder:
    """A new query or a longer transcript makes a new Reading, which shares what the reader opened and checked."""

    transcript: "Transcript"
    query: Query
    settings: Settings
    findings: dict[str, list[ClaimVerdict]]  # by the citation of the checked answer
    opened: set[str] = field(default_factory=set)
    read_steps: dict[str, list[Message]] = field(default_factory=dict)  # reading them means reading the agent's file

    @property
    def marks_terms(self) -> bool:
        return self.settings.get(MARK_TERMS)

    def entries(self, start: int, end: int) -> list[Entry]:
        length = len(self.transcript)
        start = max(start, 0)
        messages: list[Message | None] = [*self.transcript[start : max(start, min(end, length))]]
        if len(messages) < min(end, length) - start:
            raise NotFoundError(tr("This session has just been shortened."))
        if start <= length < end:
            messages.append(None)
        return [self._entry(position, message) for position, message in enumerate(messages, start)]

    def _entry(self, position: int, message: Message | None) -> Entry:
        rows = self._steps(position, message)
        if message is None:
            rows.append(Row(RowKind.SPACE, gap=32))
        elif message.kind in ("user", "assistant"):
            rows += self._card(message)
        else:
            rows += self._step(message, indent=0)
        return Entry(position, message, rows)

    def _steps(self, position: int, message: Message | None) -> list[Row]:
        count, key = message.steps if message else self.transcript.trailing_steps, steps_key(message)
        if not count and key not in self.opened:
            return []
        text = tr("1 step") if count == 1 else tr("{count} steps", count=count) if count else tr("Steps")
        toggle = Click(Verb.TOGGLE, key, tr("Tool calls and reasoning"))
        rows = [_fold([Run(text, Style.MUTED, toggle)], key in self.opened, indent=0)]
        if key in self.opened:
            if message is None or key not in self.read_steps:  # the last steps may still be growing
                self.read_steps[key] = self.transcript.steps_before(position)
            steps = self.read_steps[key]
            rows += [row for step in steps for row in self._step(step, indent=1)]
            if not steps:
                gone = Run(tr("These steps were only in the agent's own file, which is gone."), Style.MUTED)
                rows.append(Row(RowKind.REMARK, [Cell([gone])], indent=1, gap=4))
        return rows

    def _step(self, step: Message, indent: int) -> list[Row]:
        toggle, is_open = Click(Verb.TOGGLE, step.citation), step.citation in self.opened
        name = step.tool if step.kind == "tool_call" and step.tool else tr(_NAMES[step.kind])
        preview = " ".join(step.text[:300].split())[:70]
        runs = [Run(name, Style.BOLD, toggle), Run("" if is_open else f"   {preview}", Style.MUTED, toggle)]
        rows = [_fold(runs, is_open, indent)]
        if is_open:
            body = self._body(step)
            for row in body:
                row.indent += indent + 1
                row.gap = min(row.gap, 6)
            rows += body
        return rows

    def _card(self, message: Message) -> list[Row]:
        body = self._body(message)
        if self.settings.get(BADGES):
            self._rate_links(body)
        if message.citation in self.findings:
            add_verdicts(body, self.findings[message.citation])
        elif message.tool == "check" and message.detail:
            add_verdicts(body, saved_findings(message.text, message.detail))
        if body:
            body[0].gap = 3 if body[0].kind in (RowKind.PARAGRAPH, RowKind.HEADING) else 8
        rows = [self._speaker(message), *body, Row(RowKind.SPACE, gap=11)]
        rows[0].always_offers = message.kind == "assistant" and "://" in message.text
        for row in rows:
            row.on_card = True
        return rows

    def _body(self, message: Message) -> list[Row]:
        # The Markdown parser is not needed to show the window.
        from hindsift_desktop.transcript.marking import markdown_rows, page_rows, verbatim_rows

        if message.tool == "page" and message.detail:
            return page_rows(message.text, message.detail, message.citation, self._find)
        build = verbatim_rows if message.kind.startswith("tool") else markdown_rows
        return build(message.text, message.citation, self._find)

    def _speaker(self, message: Message) -> Row:
        facts = [tr(_TRAIL_NAMES.get(message.tool) or _NAMES[message.kind]), clock_time(message.time_ms)]
        if message.inherited:
            facts.append(tr("from the parent session"))
        offers: list[Run] = []
        for text, action in self.offers(message):
            offers += [Run("  ·  ", Style.MUTED), Run(text, action=action)]
        return Row(RowKind.SPEAKER, [Cell([Run(" · ".join(filter(None, facts)))])], offers=Cell(offers[1:]))

    def offers(self, message: Message) -> Iterator[tuple[str, Click]]:
        if self.transcript.session.source == TRAIL_SOURCE:
            if message.tool == "check":
                yield tr("Run again"), Click(Verb.CHECK_AGAIN)
            elif message.tool == "page" and (url := (message.detail or {}).get("url")):
                yield tr("Open the page"), Click(Verb.OPEN_LINK, url, url)
        elif message.kind == "assistant":
            yield tr("Check this answer"), Click(Verb.CHECK)
        yield tr("Search from here"), Click(Verb.SEARCH, "", tr("Search the web with the conversation so far"))
        yield tr("Copy citation"), Click(Verb.COPY_CITATION)

    def _rate_links(self, rows: list[Row]) -> None:
        """One badge for each address in a paragraph, after its last mention."""
        ends = []
        for cell in (cell for row in rows for cell in row.cells):
            links = {run.action.subject: end for _, end, run in cell.placed_runs() if run.action}
            ends += [(cell, end, url) for url, end in links.items()]
        for cell, end, url in ends[:_MOST_BADGES]:
            rating = self._ratings.rate(url)
            explain = Click(Verb.EXPLAIN_RATING, url, rating.reason)
            after = end + cell.text.startswith((")", "）", ">"), end)  # a link in brackets has its badge outside them
            cell.notes.append(Note(after, credibility_badge(rating.level), explain))

    @cached_property
    def _ratings(self) -> "Ratings":
        from hindsift.research.ratings import Ratings

        return Ratings(self.settings.home)

    def _find(self, text: str) -> list[Span]:
        return match_spans(text, self.query) if self.query.terms else []


def _fold(runs: list[Run], is_open: bool, indent: int) -> Row:
    marker = "chevron-down" if is_open else "chevron-right"
    return Row(RowKind.FOLD, [Cell(runs)], marker=marker, indent=indent, gap=4 if indent else 10)
