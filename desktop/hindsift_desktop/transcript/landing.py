"""Deciding where a transcript opens."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from hindsift.errors import NotFoundError
from hindsift.sessions.find import Query, parse_query
from hindsift.sessions.options import MOST_TERMS
from hindsift.sessions.records import Message
from hindsift.settings.store import Settings
from hindsift.text.folding import find_spans, fold
from hindsift_desktop.transcript.row_builder import Entry, RowBuilder, steps_key
from hindsift_desktop.transcript.rows import Match
from hindsift_desktop.transcript.verdicts import ClaimVerdict

if TYPE_CHECKING:
    from hindsift.sessions.library import Library

NEARBY = 4  # messages on each side that are prepared before the first picture


@dataclass(frozen=True, slots=True)
class Destination:
    session: str  # any reference to it
    citation: str = ""  # the message to land on; otherwise the end
    query: str = ""
    snippet: str = ""  # picks among the message's matches
    resuming: bool = False  # it is where the reader left off, so nothing is pointed out


@dataclass(frozen=True, slots=True)
class Landing:
    reading: RowBuilder
    entries: list[Entry]
    position: int | None
    match: Match | None


def query_of(text: str, settings: Settings) -> Query:
    return parse_query(text, settings.get(MOST_TERMS))


def prepare_landing(library: "Library", destination: Destination, findings: dict[str, list[ClaimVerdict]]) -> Landing:
    transcript = library.transcript(destination.session)
    reading = RowBuilder(transcript, query_of(destination.query, library.settings), library.settings, findings)
    target = _message(library, destination.citation)
    if target is None:
        return Landing(reading, reading.entries(len(transcript) - 2 * NEARBY, len(transcript) + 1), None, None)
    stored_at = transcript.position_of(target.citation) if target.step is None else None
    position = min(target.position if stored_at is None else stored_at, len(transcript))
    if target.step is not None:
        following = transcript[position] if position < len(transcript) else None
        reading.opened.update((steps_key(following), target.citation))
    entries = reading.entries(position - NEARBY, position + NEARBY + 1)
    matches = [
        match for match in entries[position - entries[0].position].matches() if match.citation == target.citation
    ]
    return Landing(reading, entries, position, _quoted_match(target.text, matches, destination.snippet))


def _message(library: "Library", citation: str) -> Message | None:
    try:
        return library.resolve(citation).message if citation else None
    except NotFoundError:
        return None  # it was edited away, and the session is still worth opening


def _quoted_match(text: str, matches: list[Match], snippet: str) -> Match | None:
    """The match that the sidebar's row showed."""
    quoted = find_spans(text, [fold(snippet.strip("…"))]) if len(matches) > 1 else []
    start = quoted[0][0] if quoted else 0
    return next((match for match in matches if match.start >= start), matches[0] if matches else None)
