"""What is typed in the search box. Nothing is a syntax error: whatever is not a filter is text to find."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime

from hindsift.errors import LimitError
from hindsift.i18n import tr
from hindsift.sessions.find.filters import Filters, parse_mark, parse_moment, parse_speaker
from hindsift.sessions.options import MOST_TERMS
from hindsift.text.folding import Span, find_spans, fold, merge_spans

LONGEST_QUERY = 10_000  # characters

# A straight quote inside a word is code, as in print("x"). A curly one opens anywhere: Chinese has no spaces.
_TOKEN = re.compile(
    r"""(?:(?P<key>agent|project|after|before|from|file|tag|machine|is|has|not)[:：])?
        (?:["“”„＂](?P<phrase>[^"“”„＂]*)["“”„＂]?|(?P<word>[^\s“]+))""",
    re.VERBOSE | re.IGNORECASE,
)
_SURROGATE = re.compile("[\ud800-\udfff]")
_INVISIBLE = "\ufeff\u200b\u200e\u200f\u2060"  # they come along when pasting


@dataclass(frozen=True, slots=True)
class Query:
    text: str
    terms: tuple[str, ...] = ()  # folded; each must be somewhere in the session
    excluded: tuple[str, ...] = ()  # folded; none may be anywhere in the session
    filters: Filters = field(default_factory=Filters)
    ignored: tuple[str, ...] = ()  # terms beyond the limit
    typed: tuple[str, ...] = ()  # each of `terms` before folding
    quoted: tuple[str, ...] = ()  # those of `terms` that were in quotation marks
    wording: str = ""  # the text without its filters and excluded terms
    stems: frozenset[str] = frozenset()  # terms of the index of words that a recall matched, to mark as well

    @property
    def has_words(self) -> bool:
        return bool(self.terms or self.stems)

    def for_text(self, text: str) -> "Query":
        """What to mark for a hit that shows this text. A lone term that is there as typed needs no other forms."""
        is_literal = self.stems and len(self.typed) == 1 and find_spans(text, self.terms)
        return replace(self, stems=frozenset()) if is_literal else self


def parse_query(text: str, max_terms: int = MOST_TERMS.default, *, now: datetime | None = None) -> Query:
    if len(text) > LONGEST_QUERY:
        raise LimitError(
            tr("A search can have up to {most} characters; this one has {count}.", most=LONGEST_QUERY, count=len(text))
        )
    filters = Filters()
    found: dict[tuple[str, bool], str] = {}  # by folded text and whether it is wanted: as typed
    cleaned = wording = _SURROGATE.sub("\ufffd", text).strip().strip(_INVISIBLE)
    quoted = set()
    for token in _TOKEN.finditer(cleaned):
        key, value = fold(token["key"] or ""), (token["word"] or token["phrase"]).strip().strip(_INVISIBLE)
        if key and key != "not":
            if value and (narrowed := _with_filter(filters, key, value, now or datetime.now())):
                filters, wording = narrowed, _blanked(wording, token)
                continue
            value = token[0]
        if term := fold(value):
            found.setdefault((term, key != "not"), value)
            if key == "not":
                wording = _blanked(wording, token)
            elif token["phrase"] and not key:
                quoted.add(term)
    kept, beyond = list(found)[:max_terms], list(found)[max_terms:]
    return Query(
        text,
        terms=tuple(term for term, wanted in kept if wanted),
        excluded=tuple(term for term, wanted in kept if not wanted),
        filters=filters,
        ignored=tuple(found[term] for term in beyond),
        typed=tuple(found[term, wanted] for term, wanted in kept if wanted),
        quoted=tuple(term for term, wanted in kept if wanted and term in quoted),
        wording=wording.strip(),
    )


def match_spans(text: str, query: Query | str) -> list[Span]:
    """The code points of the text that the query's terms and stems match."""
    parsed = parse_query(query) if isinstance(query, str) else query
    spans = find_spans(text, parsed.terms) if parsed.terms else []
    if not parsed.stems:
        return spans
    from hindsift.sessions.find.stem_spans import stem_spans

    return merge_spans([*spans, *(span for span, _ in stem_spans(text, parsed.stems))])


def _blanked(text: str, token: re.Match[str]) -> str:
    return text[: token.start()] + " " * len(token[0]) + text[token.end() :]


def _with_filter(filters: Filters, key: str, value: str, now: datetime) -> Filters | None:
    """None when the value means nothing for this key."""
    if key == "agent":
        return replace(filters, agents=(*filters.agents, value))
    if key == "project":
        return replace(filters, projects=(*filters.projects, value))
    if key == "file":
        return None if value.startswith("//") else replace(filters, files=(*filters.files, value))  # not file:///…
    if key == "machine":
        return replace(filters, machines=(*filters.machines, value))
    if key == "tag":
        return replace(filters, tags=(*filters.tags, value))
    if key in ("is", "has"):
        mark = parse_mark(value)
        return replace(filters, marks=(*filters.marks, mark)) if mark else None
    if key == "from":
        speaker = parse_speaker(value)
        return replace(filters, speaker=speaker) if speaker else None
    moment = parse_moment(value, now)
    if moment is None:
        return None
    return replace(filters, after_ms=moment) if key == "after" else replace(filters, before_ms=moment)
