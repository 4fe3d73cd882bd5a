"""What a search gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, overload

from hindsift.i18n import tr
from hindsift.sessions.find.query import Query
from hindsift.text.folding import Span

Sort = Literal["relevance", "matches", "date"]
Within = Literal["everything", "talk", "commands", "files"]
# Where the text shown is from, if not from a message.
FoundIn = Literal["", "command", "output", "file", "step", "note"]

_MISSING_WORDS_NAMED = 2


@dataclass(slots=True)
class Hit:
    """A session, and its best message. Where no message matches, that is its first or, in a list of recents, last."""

    session_id: str
    source: str
    title: str
    cwd: str | None
    matches: int  # messages that hold any term
    role: str
    snippet: str
    citation: str
    marks: list[Span] = field(default_factory=list)  # code points of the snippet
    title_marks: list[Span] = field(default_factory=list)
    time_ms: int = 0  # the session's latest activity
    archived: bool = False
    kept: bool = False
    subagent: bool = False
    forks: int = 0
    session: int = 0  # its row in this library
    pages: int = 0  # that a trail has saved
    aside: str = ""  # of the message shown; see records.Aside
    project: str = ""  # the name that the window shows
    branch: str | None = None
    machine: str = ""  # empty for this one
    files: tuple[str, ...] = ()  # that the session changed, the most changed first
    starred: bool = False
    tags: tuple[str, ...] = ()
    found_in: FoundIn = ""
    failed: bool = False  # the step shown
    exact: bool = True  # the session holds every term just as it was typed
    weak: bool = False  # a poor guess. These come last.
    similar: bool = False  # it is listed for its meaning more than for its words
    missing: tuple[str, ...] = ()  # words of the query that the session lacks, rarest first

    @property
    def reasons(self) -> list[str]:
        """What the marked words leave unsaid about why it is listed."""
        places = {
            "command": tr("in a command"),
            "output": tr("in a command's output"),
            "file": tr("in a changed file's name"),
            "step": tr("in a tool's input or output"),
            "note": tr("in your note"),
        }
        asides = {
            "withdrawn": tr("withdrawn"),
            "removed": tr("no longer in the agent's log"),
            "diverged": tr("only in another copy of the log"),
        }
        reasons = [places.get(self.found_in, ""), asides.get(self.aside, "")]
        if self.similar:
            reasons.append(tr("similar meaning"))
        elif self.missing:
            more = "…" if len(self.missing) > _MISSING_WORDS_NAMED else ""
            reasons.append(tr("without “{words}”", words=", ".join(self.missing[:_MISSING_WORDS_NAMED]) + more))
        return [reason for reason in reasons if reason]


@dataclass(frozen=True, slots=True)
class Hits(Sequence[Hit]):
    hits: list[Hit]
    query: Query
    more: bool = False  # there is another page
    final: bool = True  # False while the search goes on: later hits may still overtake these
    scanning: bool = False  # much of the text has no index yet, which is slower and just as exact
    damaged: bool = False
    gone: str = ""  # why a pasted citation leads nowhere
    complete: bool = True  # False while the library is behind the agents' files
    corrected: str = ""  # the query with its slips mended, if it had any
    meaning_could_help: bool = False  # the query is of a kind that is also searched by meaning, given the models

    @property
    def notes(self) -> tuple[str, ...]:
        """What to tell the person who searched."""
        notes = [self.gone] if self.gone else []
        if self.corrected:
            notes.append(tr("Showing results for “{query}”.", query=self.corrected))
        if self.query.ignored:
            most = len(self.query.terms) + len(self.query.excluded)
            left_out = " ".join(self.query.ignored)
            left_out = left_out if len(left_out) <= 80 else left_out[:79] + "…"
            notes.append(tr("Too many terms (the limit is {most}). Left out: {terms}", most=most, terms=left_out))
        if self.damaged:
            notes.append(tr("The index is damaged and will be rebuilt. Until then searches are complete, but slower."))
        elif self.scanning:
            notes.append(tr("Some messages are not indexed yet. Searches are complete, but slower."))
        return tuple(notes)

    def __len__(self) -> int:
        return len(self.hits)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self.hits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hits | list | tuple) and self.hits == list(other)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return self.hits[index]
