"""A prompt, an answer or a trail's entry as the rows of its card."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from hindsift.i18n import phrase, tr
from hindsift.research.options import BADGES
from hindsift.sessions.actions import Command, Plan, Response, SlashCommand
from hindsift.sessions.records import Message
from hindsift.sessions.store.schema import TRAIL_SOURCE
from hindsift.text.folding import Span
from hindsift_desktop.session_labels import aside_label
from hindsift_desktop.transcript.folds import toggle
from hindsift_desktop.transcript.marking import markdown_rows, page_rows, typed_rows, verbatim_rows
from hindsift_desktop.transcript.rows import (
    Cell,
    CitedBlock,
    Click,
    Note,
    Row,
    RowKind,
    Run,
    Style,
    Verb,
    copy_offers,
    links,
)
from hindsift_desktop.transcript.verdicts import add_verdicts, saved_findings
from hindsift_desktop.widgets.badges import credibility_badge
from hindsift_desktop.widgets.time_labels import clock_time, number

if TYPE_CHECKING:
    from hindsift_desktop.transcript.row_builder import RowBuilder

_MOST_BADGES = 200
_LONG_PROMPT_LINES, _SHOWN_PROMPT_LINES = 28, 14
_TRAIL_NAMES = {
    "search": phrase("Search"),
    "results": phrase("Results"),
    "page": phrase("Page"),
    "brief": phrase("Brief"),
    "check": phrase("Check"),
}
_DOCUMENT_NAMES = {
    "plan": phrase("Plan"),
    "canvas": phrase("Canvas"),
    "artifact": phrase("Artifact"),
    "report": phrase("Report"),
}


@dataclass(frozen=True)
class MessageRows:
    reading: "RowBuilder"
    message: Message

    def rows(self) -> list[Row]:
        message, findings = self.message, self.reading.findings
        body = self._body()
        if self.reading.settings.get(BADGES):
            self._rate_links(body)
        if message.citation in findings:
            add_verdicts(body, findings[message.citation])
        elif message.tool == "check" and message.detail:
            add_verdicts(body, saved_findings(message.text, message.detail))
        if passage := self.reading.passage_in(message):
            _point_out(body, passage)
        if body:
            body[0].gap = 3 if body[0].kind in (RowKind.PARAGRAPH, RowKind.HEADING) else 8
        head = self._head()
        is_named = head[0].kind is RowKind.SPEAKER
        rows = [*head, *self._question(), *body, Row(RowKind.SPACE, gap=11 if is_named else 5)]
        block = CitedBlock(message.citation, message.text)
        for row in rows:
            row.on_card, row.block, row.faded = True, block, bool(message.aside)
        return [*rows, Row(RowKind.SPACE, gap=6)] if is_named else rows

    def offers(self) -> Iterator[tuple[str, Click]]:
        message = self.message
        if self._is_trail:
            if message.tool == "check":
                yield tr("Run again"), Click(Verb.CHECK_AGAIN)
            elif message.tool == "page" and (url := (message.detail or {}).get("url")):
                yield tr("Open the page"), Click(Verb.OPEN_LINK, url, url)
        elif message.kind == "assistant":
            yield tr("Check this answer"), Click(Verb.CHECK)
        yield tr("Search from here"), Click(Verb.SEARCH, "", tr("Search the web with the conversation so far"))
        yield tr("Copy citation"), Click(Verb.COPY_CITATION, message.citation)
        yield tr("Remove bookmark") if self._is_bookmarked else tr("Bookmark"), Click(Verb.BOOKMARK, message.citation)

    @property
    def _is_trail(self) -> bool:
        return self.reading.transcript.session.source == TRAIL_SOURCE

    @property
    def _is_bookmarked(self) -> bool:
        return self.message.citation in self.reading.transcript.session.marks.bookmarks

    def _head(self) -> list[Row]:
        """An answer has a line of its own only when there is something to say of it, or links in it to check."""
        message, offers = self.message, list(self.offers())
        time = clock_time(message.time_ms, self.reading.transcript.session.created_ms)
        name, remarks = self._name(), list(self._remarks())
        line = Cell([Run(" · ".join(filter(None, (name, time, *remarks))))])
        cites = message.kind == "assistant" and "://" in message.text
        if name or remarks:
            return [Row(RowKind.SPEAKER, [line], offers=links(offers), always_offers=cites, gap=14 if name else 4)]
        brief = [*copy_offers(CitedBlock(message.citation, message.text)), (tr("More"), Click(Verb.MENU))]
        if cites:
            check = Row(RowKind.SPEAKER, [line], offers=links(offers[:1]), always_offers=True, gap=0)
            return [Row(RowKind.TOOLBAR, offers=links(brief), gap=4), check]
        return [Row(RowKind.TOOLBAR, offers=links(brief, time), gap=4)]

    def _name(self) -> str:
        message = self.message
        if self._is_trail and message.tool in _TRAIL_NAMES:
            return tr(_TRAIL_NAMES[message.tool])
        if isinstance(message.action, Plan):
            return tr(_DOCUMENT_NAMES[message.action.form])
        if message.kind == "user":
            return tr("Parent session") if self.reading.transcript.session.subagent else tr("You")
        return message.tool

    def _remarks(self) -> Iterator[str]:
        message = self.message
        match message.action:
            case Response(to="refusal"):
                yield tr("declining the step above")
            case Response(to="question"):
                yield tr("answering a question")
            case Response(to="queue"):
                yield tr("while the agent worked")
            case Plan(title=title) if title and title not in message.text[:200]:
                yield title[:80]
        if message.aside:
            yield aside_label(message.aside)
        if message.inherited:
            yield tr("from the parent session")
        if self._is_bookmarked:
            yield tr("bookmarked")

    def _question(self) -> list[Row]:
        action = self.message.action
        if isinstance(action, Response) and action.to == "question" and action.about:
            return [Row(RowKind.REMARK, [Cell([Run(action.about[:1000])])], gap=4, quoted=True)]
        return []

    def _body(self) -> list[Row]:
        message, find = self.message, self.reading.find
        if message.tool == "page" and message.detail:
            return page_rows(message.text, message.detail, message.citation, find)
        if message.kind == "user" and not self._is_trail:
            return self._prompt()
        if message.kind.startswith("tool"):
            return verbatim_rows(message.text, message.citation, find)
        return markdown_rows(message.text, message.citation, find, escaped=self._is_trail)

    def _prompt(self) -> list[Row]:
        """As it was typed. A long paste is cut short until it is asked for."""
        message, reading = self.message, self.reading
        text, lines, last = message.text, message.text.rstrip().count("\n") + 1, []
        if lines > _LONG_PROMPT_LINES:
            is_sought = reading.target.citation == message.citation and bool(reading.target.passage)
            is_open = reading.folds.is_open(message.citation, is_sought or bool(reading.find(text)))
            offer = tr("Show less") if is_open else tr("Show all {count} lines", count=number(lines))
            last = [Row(RowKind.REMARK, [links([(offer, toggle(message.citation, is_open))])], gap=4)]
            text = text if is_open else "\n".join(text.split("\n", _SHOWN_PROMPT_LINES)[:-1])
        rows = typed_rows(text, message.citation, reading.find)
        if rows and isinstance(message.action, SlashCommand | Command):
            _set_as_code(rows[0].cells[0], whole=isinstance(message.action, Command))
        return [*rows, *last]

    def _rate_links(self, rows: list[Row]) -> None:
        """One badge for each rated address in a paragraph, after its last mention."""
        mentions = (
            (cell, end, url, self.reading.ratings.rate(url))
            for row in rows
            for cell in row.cells
            for url, end in _link_ends(cell).items()
        )
        for cell, end, url, rating in islice((each for each in mentions if each[3].rated), _MOST_BADGES):
            explain = Click(Verb.EXPLAIN_RATING, url, rating.reason)
            after = end + cell.text.startswith((")", "）", ">"), end)  # a link in brackets has its badge outside them
            cell.notes.append(Note(after, credibility_badge(rating.level), explain))


def _link_ends(cell: Cell) -> dict[str, int]:
    return {
        run.action.subject: end
        for _, end, run in cell.placed_runs()
        if run.action and run.action.verb is Verb.OPEN_LINK
    }


def _set_as_code(cell: Cell, whole: bool) -> None:
    """The name of a slash command, or all of a shell command."""
    first, *others = cell.runs
    name = first.text if whole else first.text.split(maxsplit=1)[0]
    cell.runs = [Run(first.text[: len(name)], Style.CODE), Run(first.text[len(name) :]), *others]


def _point_out(rows: list[Row], passage: Span) -> None:
    for row in rows:
        places = (
            (run.origin, run.origin + len(run.text))
            for cell in row.cells
            for run in cell.runs
            if run.origin is not None
        )
        row.pointed_out = any(start < passage[1] and passage[0] < end for start, end in places)
