"""Deciding where a transcript opens."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

from hindsift.errors import NotFoundError
from hindsift.sessions.find import Query, parse_query
from hindsift.sessions.options import MOST_TERMS
from hindsift.sessions.records import Message
from hindsift.settings.store import Settings
from hindsift.text.folding import find_spans, fold
from hindsift_desktop.transcript.entry import Entry
from hindsift_desktop.transcript.excerpts import holds_match, spans_in
from hindsift_desktop.transcript.folds import FoldState
from hindsift_desktop.transcript.row_builder import JumpTarget, RowBuilder
from hindsift_desktop.transcript.rows import Match
from hindsift_desktop.transcript.verdicts import ClaimVerdict

if TYPE_CHECKING:
    from hindsift.sessions.library import Library
    from hindsift.sessions.transcript import Transcript

NEARBY = 4  # messages on each side that are prepared before the first picture
_FARTHEST_CALL = 100  # calls before a result, among which its own is looked for


@dataclass(frozen=True, slots=True)
class Destination:
    session: str  # any reference to it
    citation: str = ""  # the message or step to land on; otherwise the end
    query: Query | str = ""
    snippet: str = ""  # picks among the event's matches, or is the passage to point out when it has none
    resuming: bool = False  # it is where the reader left off, so nothing is pointed out
    from_start: bool = False


@dataclass(frozen=True, slots=True)
class Landing:
    reading: RowBuilder
    entries: list[Entry]
    position: int | None
    match: Match | None


def query_of(text: Query | str, settings: Settings) -> Query:
    return parse_query(text, settings.get(MOST_TERMS)) if isinstance(text, str) else text


def prepare_landing(
    library: "Library", destination: Destination, findings: dict[str, list[ClaimVerdict]], before: RowBuilder | None
) -> Landing:
    """What the reader had opened stays open when the jump is within the same session."""
    transcript = library.transcript(destination.session)
    folds = before.folds if before and before.transcript.session.ref == transcript.session.ref else FoldState()
    folds.forget_closed()
    reading = RowBuilder(library, transcript, query_of(destination.query, library.settings), findings, folds=folds)
    if destination.from_start:
        return Landing(reading, reading.entries(0, 2 * NEARBY), 0, None)
    event = _event(library, destination.citation)
    if event is None:
        return Landing(reading, reading.entries(len(transcript) - 2 * NEARBY, len(transcript) + 1), None, None)
    position, snippet = _position_of(transcript, event), fold(destination.snippet.strip("…"))
    passage = snippet if snippet and not holds_match(event.text, reading.find) else ""
    reading = replace(reading, target=JumpTarget(event.citation, position, passage, event.step is not None))
    entries = reading.entries(position - NEARBY, position + NEARBY + 1)
    matches = [match for match in entries[position - entries[0].position].matches() if match.citation == event.citation]
    return Landing(reading, entries, position, _quoted_match(event.text, matches, snippet))


def _event(library: "Library", citation: str) -> Message | None:
    try:
        return library.resolve(citation).message if citation else None
    except NotFoundError:
        return None  # it was edited away, and the session is still worth opening


def _position_of(transcript: "Transcript", event: Message) -> int:
    """A result is shown with its call, even when a message came between them."""
    position = transcript.position_of(event.citation) if event.step is None else None
    if event.call_id and event.kind != "tool_call":
        calls = islice(transcript.events_before(event, ["tool_call"]), _FARTHEST_CALL)
        position = next((call.position for call in calls if call.call_id == event.call_id), None)
    return min(event.position if position is None else position, len(transcript))


def _quoted_match(text: str, matches: list[Match], snippet: str) -> Match | None:
    """The match that the sidebar's row showed."""
    quoted = spans_in(text, lambda part: find_spans(part, [snippet])) if len(matches) > 1 and snippet else iter(())
    start = next(quoted, (0, 0))[0]
    return next((match for match in matches if match.start >= start), matches[0] if matches else None)
