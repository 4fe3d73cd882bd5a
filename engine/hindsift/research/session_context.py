"""What past sessions have to do with the web: the context that they give, and whether they met a page or subject."""

import re

from hindsift.research.options import CONTEXT_MESSAGES
from hindsift.research.turns import Turn
from hindsift.sessions.find.filters import Filters
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.reader import Reader
from hindsift.sessions.records import Link, SessionRef
from hindsift.sessions.sources import FORMATS
from hindsift.sessions.sources.base import SPOKEN
from hindsift.text.folding import fold
from hindsift.text.words import HAN, STOPWORDS, words

_SHOWN_SESSIONS = 3
_MOST_KEYWORDS = 6
_SHORTEST_LONE_KEYWORD = 8  # a shorter word, such as "time", is too common to name a subject
_CHINESE_FILLER = re.compile(
    "|".join(sorted((word for word in STOPWORDS if not word.isascii()), key=len, reverse=True))
)
_CHINESE_RUN = re.compile(f"[{HAN}]{{2,}}")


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
    """Sessions other than `origin` that hold all the query's keywords, most of them in one paragraph."""
    keywords = _keywords(query)
    if sum(map(len, keywords)) < (_SHORTEST_LONE_KEYWORD if len(keywords) == 1 else 4):
        return []
    hits = reader.find(" ".join(keywords), limit=20, filters=Filters(agents=tuple(FORMATS)))
    return [hit for hit in hits if hit.session_id != origin and _is_about(hit, keywords)][:_SHOWN_SESSIONS]


def _keywords(query: str) -> list[str]:
    chinese = _CHINESE_RUN.findall(_CHINESE_FILLER.sub(" ", query))
    others = [word for word in words(re.sub(f"[{HAN}]", " ", query)) if len(word) > 1 and word not in STOPWORDS]
    # A long run is several words, which a past session may have had in another order.
    pieces = [run[at : at + 2] for run in chinese for at in range(0, len(run) - 1, 2)]
    return list(dict.fromkeys(map(fold, others + pieces)))[:_MOST_KEYWORDS]


def _is_about(hit: Hit, keywords: list[str]) -> bool:
    shown = fold(f"{hit.title} {hit.snippet}")
    # Search finds "rust" in "trust"; a reminder should not.
    found = sum(
        bool(re.search(f"(?<![a-z]){re.escape(word)}" if word.isascii() else re.escape(word), shown))
        for word in keywords
    )
    return found * 3 >= len(keywords) * 2
