"""Line by line through everything that sessions hold: tool calls, their output and spill files too."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.sessions.grep.prefilter import may_hold, telling_word
from hindsift.sessions.grep.spills import SPILL_CUES, SpillLine, spill_blocks, spills_named_in
from hindsift.sessions.read_rules import is_own_tool
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Session
from hindsift.text.folding import find_spans, fold
from hindsift.text.masking import MASK
from hindsift.text.patterns import compile_pattern

LONGEST_PATTERN = 2000
_SHOWN_AROUND = 160  # characters on each side of a match in a long line
_SHOWN_MATCH = 600
# Sources whose logs are JSON lines that hold each word whole, with the signs that more text is kept elsewhere.
_SIFTED = {"dsh": SPILL_CUES, "claude-code": (), "codex": ()}

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Matcher:
    spans: Callable[[str], list[Span]]
    word: str = ""  # one that every match holds, if that is known


@dataclass(frozen=True, slots=True)
class Found:
    session: Session
    kind: str  # the event's, or "spill"
    seq: int
    citation: str
    text: str  # the line
    mark: Span


def matcher(pattern: str, regex: bool = False) -> Matcher:
    """Plain text matches as in `find`. A regular expression is RE2's, which takes linear time whatever the pattern."""
    if not pattern.strip():
        raise InputError(tr("Give some text to look for."))
    if len(pattern) > LONGEST_PATTERN:
        raise LimitError(tr("A pattern can have at most {most} characters.", most=LONGEST_PATTERN))
    if not regex:
        terms = [fold(pattern).strip()]
        return Matcher(lambda text: find_spans(text, terms), telling_word(terms[0]))
    compiled = compile_pattern("(?m)" + pattern)

    def spans(text: str) -> list[Span]:
        # One search a line: finding every match in a long line can take quadratic time.
        found, start = [], 0
        for line in text.split("\n") if compiled.search(text) else ():
            if match := compiled.search(line):
                found.append((start + match.start(), start + match.end()))
            start += len(line) + 1
        return found

    return Matcher(spans)


def grep_session(reader: Reader, session: Session, matches: Matcher, inherited: bool = True) -> Iterator[Found | None]:
    """The matching lines in order, with a None after each event so that a caller can stop in time."""
    yield None
    cues = _SIFTED.get(session.source)
    if cues is not None and not may_hold(reader.log_path(session), matches.word, cues):
        return
    for event in reader.events(session):
        if not is_own_tool(event.tool) and (inherited or not event.inherited):
            for _, text, mark in _lines(event.text, matches):
                yield Found(session, event.kind, event.seq, event.citation, text, mark)
            for path in spills_named_in(session, event):
                for number, block in spill_blocks(reader, path):
                    for lines_before, text, mark in _lines(block, matches):
                        citation = SpillLine(path, number + lines_before, text).citation
                        yield Found(session, "spill", event.seq, citation, text, mark)
                    yield None
        yield None


def sessions_to_grep(reader: Reader) -> list[tuple[Session, bool]]:
    """Every session, newest first, with whether its inherited events count: they do once its parent is gone."""
    sessions = reader.sessions(all=True)
    present = {(session.source, session.session_id) for session in sessions}
    return [(session, (session.source, session.parent_id) not in present) for session in sessions]


def _lines(text: str, matches: Matcher) -> Iterator[tuple[int, str, Span]]:
    """For each matching line: how many come before it, what is shown of it, and the match in that."""
    shown_to = counted_to = lines_before = 0
    for start, end in matches.spans(text.replace(MASK, "\ufffc" * len(MASK))):
        if start < shown_to:
            continue
        end = min(end, start + _SHOWN_MATCH)
        floor = max(0, start - _SHOWN_AROUND)
        first = text.rfind("\n", floor, start) + 1 or floor
        line_end = text.find("\n", end, end + _SHOWN_AROUND)
        shown_to = line_end if line_end >= 0 else min(len(text), end + _SHOWN_AROUND)
        counted_to, lines_before = start, lines_before + text.count("\n", counted_to, start)
        yield lines_before, text[first:shown_to], (start - first, end - first)
