"""What past sessions have to do with the web: the context that they give, and whether they met a page or subject."""

import re

from hindsift.research.options import CONTEXT_MESSAGES
from hindsift.research.turns import Turn
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.find.query import LONGEST_QUERY
from hindsift.sessions.find.query_words import QueryWord, query_words
from hindsift.sessions.find.stem_spans import stem_spans
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Link, SessionRef
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN

_SHOWN_SESSIONS = 3
_SHORTEST_LONE_KEYWORD = 8  # bytes; a shorter word, such as "time", is too common to name a subject
_LEAST_SHARE_SHOWN = 0.6
_QUERY_SYNTAX = re.compile('["“”„＂]|(?<!:)[:：](?![:/])')


def context_of(reader: Reader, session: SessionRef, until: int | None = None, selection: str = "") -> list[Turn]:
    """The last messages up to and including position `until`. A selection speaks last, as the user."""
    transcript, wanted = reader.transcript(session), reader.settings.get(CONTEXT_MESSAGES)
    stop = len(transcript) if until is None else min(until + 1, len(transcript))
    turns: list[Turn] = []
    while stop > 0 and len(turns) < wanted:
        start = max(0, stop - wanted)
        turns[:0] = [Turn(message.kind, message.text) for message in transcript[start:stop] if message.kind in SPOKEN]
        stop = start
    return turns[-wanted:] + ([Turn("user", selection)] if selection.strip() else [])


def uses_of(reader: Reader, url: str) -> list[Link]:
    """Trails are left out: they hold every result that was ever listed."""
    return [use for use in reader.sessions_using(url) if use.session.source in FORMATS]


def discussed_before(reader: Reader, query: str, origin: str = "") -> list[Hit]:
    """Sessions other than `origin` that surely talked of the query's subject. Nobody asked, so no guess is shown."""
    keywords = [word for word in query_words(query, cut_chinese=True) if word.is_major]
    letters = sum(len(word.typed.encode()) for word in keywords)
    if not keywords or (len(keywords) == 1 and letters < _SHORTEST_LONE_KEYWORD):
        return []
    # In a web query, quotation marks and colons are the search engine's syntax and not ours. The space ends the word.
    text = _QUERY_SYNTAX.sub(" ", query)[: LONGEST_QUERY - 1] + " "
    hits = reader.recall(text, _SHOWN_SESSIONS + 1, filters=Filters(agents=tuple(FORMATS)), within="talk")
    sure = [hit for hit in hits if not hit.weak and hit.session_id != origin]
    return [hit for hit in sure if hit.similar or _shows_most(hit, keywords)][:_SHOWN_SESSIONS]


def _shows_most(hit: Hit, keywords: list[QueryWord]) -> bool:
    """As whole words: search finds "rust" in "trust", and a reminder should not."""
    terms = frozenset(word.term for word in keywords)
    shown = {term for _, term in stem_spans(f"{hit.title}\n{hit.snippet}", terms)}
    return len(shown) >= len(terms) * _LEAST_SHARE_SHOWN
