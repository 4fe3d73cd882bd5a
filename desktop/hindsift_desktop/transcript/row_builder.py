"""One session as it is being read: turns its events into rows. It blocks, so it runs off the Qt thread."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from hindsift.errors import NotFoundError
from hindsift.i18n import tr
from hindsift.sessions.actions import Command
from hindsift.sessions.event_rows import Selection
from hindsift.sessions.find import Query, match_spans
from hindsift.sessions.records import Cancel, Message, Session
from hindsift.settings.store import Settings
from hindsift.settings.window import MARK_TERMS
from hindsift.text.folding import Span, find_spans
from hindsift_desktop.transcript.entry import Entry
from hindsift_desktop.transcript.excerpts import Finder, holds_match
from hindsift_desktop.transcript.folds import FoldState
from hindsift_desktop.transcript.rows import Click, Row, RowKind
from hindsift_desktop.transcript.verdicts import ClaimVerdict

if TYPE_CHECKING:
    from hindsift.research.ratings import Ratings
    from hindsift.sessions.library import Library
    from hindsift.sessions.transcript import Transcript
    from hindsift.sessions.work.steps import Step

_UNCOUNTED_KINDS = ("injected", "summary", "image")  # steps that `Message.steps` leaves out
_STEP_KINDS = ("tool_call", "tool_result", "reasoning", "summary", "injected")


class JumpTarget(NamedTuple):
    """The event that the reader jumped to. If it is a step, its fold opens."""

    citation: str = ""
    position: int = -1  # of the entry that shows it
    passage: str = ""  # folded: what to point out in it, when none of the query's words is there
    is_step: bool = False


@dataclass(frozen=True)
class RowBuilder:
    """A new query or a longer transcript makes a new one, which shares what the reader opened and checked."""

    library: "Library"
    transcript: "Transcript"
    query: Query
    findings: dict[str, list[ClaimVerdict]]  # by the citation of the checked answer
    target: JumpTarget = JumpTarget()  # noqa: RUF009
    finds_in_steps: bool = False  # whether every step that holds a match opens
    folds: FoldState = field(default_factory=FoldState)

    @property
    def settings(self) -> Settings:
        return self.library.settings

    @property
    def marks_terms(self) -> bool:
        return self.settings.get(MARK_TERMS)

    @cached_property
    def ratings(self) -> "Ratings":
        from hindsift.research.ratings import Ratings

        return Ratings(self.settings.home)

    def entries(self, start: int, end: int) -> list[Entry]:
        length = len(self.transcript)
        start, end = max(start, 0), min(end, length + 1)
        first = max(start - 1, 0)
        messages = dict(enumerate(self.transcript[first : max(first, end)], first))
        if len(messages) < min(end, length) - first:
            raise NotFoundError(tr("This session has just been shortened."))
        uncounted: dict[int, list[Message]] = defaultdict(list)
        between = Selection("position BETWEEN :first AND :last", "0", {"first": start, "last": end - 1})
        for event in self.transcript.events(_UNCOUNTED_KINDS, between):
            uncounted[event.position].append(event)
        return [self._entry(at, messages.get(at - 1), messages.get(at), uncounted[at]) for at in range(start, end)]

    def _entry(self, position: int, before: Message | None, message: Message | None, uncounted: list[Message]) -> Entry:
        # The Markdown parser and the lexers are not needed to show the window.
        from hindsift_desktop.transcript.fold_rows import FoldRows
        from hindsift_desktop.transcript.message_rows import MessageRows

        is_searched = self.finds_in_steps or (self.target.position == position and self.target.is_step)
        needs_results = is_searched or (before is not None and isinstance(before.action, Command))
        rows = []
        if message is None or message.steps or uncounted or needs_results:
            notices = [event for event in uncounted if event.kind == "injected"]
            rows = FoldRows(self, position, notices, needs_results).rows()
        rows += MessageRows(self, message).rows() if message else [Row(RowKind.SPACE, gap=32)]
        return Entry(position, message, rows)

    def offers(self, message: Message) -> Iterator[tuple[str, Click]]:
        from hindsift_desktop.transcript.message_rows import MessageRows

        return MessageRows(self, message).offers()

    def matching_positions(self, cancel: Cancel) -> list[int]:
        """The entries that hold a match."""
        if not self.query.has_words:
            return []
        positions = set(self.library.matching_positions(self.transcript, self.query))
        if self.target.citation and not self.target.passage:
            positions.add(self.target.position)
        calls: dict[str, int] = {}
        for step in self.transcript.events(_STEP_KINDS) if self.finds_in_steps else ():
            if cancel.is_set():
                break
            position = calls.setdefault(step.call_id, step.position) if step.call_id else step.position
            if position not in positions and holds_match(step.text, self.find):
                positions.add(position)
        return sorted(positions)

    def find(self, text: str) -> list[Span]:
        return match_spans(text, self.query) if self.query.has_words else []

    def seeks(self, step: Message) -> bool:
        """Whether it was jumped to, or holds what the find box looks for."""
        return step.citation == self.target.citation or (self.finds_in_steps and holds_match(step.text, self.find))

    def finder_for(self, citation: str) -> Finder:
        """For a step. The sidebar's words are marked only in the one that it found, or else its passage is."""
        if citation != self.target.citation:
            return self.find if self.finds_in_steps else lambda text: []
        return partial(find_spans, terms=[self.target.passage]) if self.target.passage else self.find

    def passage_in(self, message: Message) -> Span | None:
        is_target = message.citation == self.target.citation and self.target.passage
        return next(iter(self.finder_for(message.citation)(message.text)), None) if is_target else None

    def subagent_of(self, step: "Step") -> Session | None:
        if step.outcome.subagent_id:
            with suppress(NotFoundError):
                return self.library.session(f"{self.transcript.session.source}:{step.outcome.subagent_id}")
        return None
