"""How much each passage is worth: for the query, for its page's subject, and as a sentence on its own."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from hindsift.research.briefs.candidates import Candidate, letters
from hindsift.research.briefs.parts import QuotedPage
from hindsift.text.words import terms

_MOST_QUERY_TERMS = 64
_TRUST = {"high": 1.1, "medium": 1.0, "low": 0.85}
_CLOSED = re.compile(r"""[.!。！；;]["”’)）」]*(?:\[\d+\])*$""")
_ASKS = re.compile(r"""[?？]["”’)）]*$|^(?:请问|求助)""")
_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me)\b|我(?![们国])|楼主")
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:click|subscribe|sign up|newsletter|copyright|rights reserved|thanks?|thank you|read more|learn more"
    r"|more (?:information|details)|below|above|the following|as follows|let['’]s|we['’]ll|you['’]ll learn"
    r"|(?:this|our) (?:guide|page|article|post|tutorial|section)|check out|affiliate|hope this|photo|posted)\b|^see\b"
    r"|https?://|点击|关注|版权|转载|谢谢|感谢|如下|下图|上图|本文|下面|扫码|责任编辑|发表于|欢迎",
    re.IGNORECASE,
)
_EXPLAINS = re.compile(
    r"\b(?:is an?|are|is the|means|because|caused by|allows?|lets|provides?|must|should|recommended|instead of"
    r"|the (?:fix|solution|problem|reason|difference)|by default)\b"
    r"|是一[种个款]|是指|因为|原因|由于|用于|建议|必须|解决|默认|区别"
)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ation|ing|ion|ed|er|ly|e)$")


def ranked(candidates: Sequence[Candidate], query: str, sources: Sequence[QuotedPage]) -> list[Candidate]:
    """Scores the candidates and leaves out those beside the point. Without a usable query, titles stand for it."""
    spread = Counter(term for candidate in candidates for term in candidate.terms)
    rarity = {term: math.log(1 + len(candidates) / count) for term, count in spread.items()}
    forms = _forms_by_stem(spread)
    pages: list[list[Candidate]] = [[] for _ in sources]
    for candidate in candidates:
        pages[candidate.page].append(candidate)
    pages_with = Counter(term for page in pages for term in set[str]().union(*(found.terms for found in page)))
    asked, kept = _Wanted(query, forms, rarity), []
    for source, page in zip(sources, pages, strict=True):
        wanted = asked or _Wanted(source.title, forms, rarity)
        relevance = [0.75 * wanted.share_of(found.terms) + 0.25 * wanted.share_of(found.setting) for found in page]
        in_title = wanted.share_of(frozenset(terms(source.title)))
        standing = _TRUST[source.rating.level] * (1 + 0.5 * (in_title + max(relevance)) if asked else 1)
        for place, (found, centrality) in enumerate(zip(page, _centralities(page, rarity, pages_with), strict=True)):
            # On a page about the query, a figure or a listing matters though it repeats none of its words.
            if asked and not relevance[place] and (in_title < 0.4 or found.kind == "point"):
                continue
            prominence = 0.7 / (1 + place / 4) + 0.3 * (found.start == found.block.start)
            worth = (2.5 if asked else 0.8) * relevance[place] + 0.7 * centrality + 0.4 * prominence
            aside = asked and found.kind == "point" and not wanted.share_of(found.terms)
            found.score = worth * standing * _form(found) * (0.6 if aside else 1)
            kept.append(found)
    return kept


class _Wanted:
    """The query's words in each form that the pages use, weighted by rarity. False if the pages use none."""

    def __init__(self, query: str, forms: dict[str, set[str]], rarity: dict[str, float]) -> None:
        stems = dict.fromkeys(map(_stem, terms(query)[:_MOST_QUERY_TERMS]))
        self._words = [(forms[stem], min(map(rarity.__getitem__, forms[stem]))) for stem in stems if stem in forms]
        self._any = set[str]().union(*(forms for forms, _ in self._words))
        # Each absent word counts a little, so that one chance match is not taken for a full answer.
        self._total = sum(weight for _, weight in self._words) + len(stems) - len(self._words)

    def __bool__(self) -> bool:
        return bool(self._words)

    def share_of(self, found: frozenset[str]) -> float:
        if self._any.isdisjoint(found):
            return 0
        return sum(weight for forms, weight in self._words if not found.isdisjoint(forms)) / self._total


def _stem(term: str) -> str:
    return _ENDING.sub("", term)


def _forms_by_stem(found: Iterable[str]) -> dict[str, set[str]]:
    forms: dict[str, set[str]] = {}
    for term in found:
        forms.setdefault(_stem(term), set()).add(term)
    return forms


def _centralities(page: Sequence[Candidate], rarity: dict[str, float], pages_with: Counter[str]) -> list[float]:
    """From 0 to 1: how much a passage uses the words that its page repeats and other pages share."""
    repeats = Counter(term for candidate in page for term in candidate.terms)
    weight = {term: math.log(count * pages_with[term] ** 0.5) * rarity[term] ** 0.5 for term, count in repeats.items()}
    raw = [math.fsum(map(weight.__getitem__, found.terms)) / (len(found.terms) + 8) for found in page]
    best = max(raw, default=0) or 1
    return [value / best for value in raw]


def _form(candidate: Candidate) -> float:
    """A factor for how well the passage reads with nothing around it."""
    text = candidate.text
    if candidate.kind == "code":
        return 1 if len(candidate.terms) > 1 else 0.3
    faults = (
        (0.55, candidate.leans_back),
        (0.6, not _CLOSED.search(text) and candidate.block.kind != "row"),
        (0.6, text.endswith((":", "：", "…", "...", ",", "，"))),
        (0.4, _ASKS.search(text)),
        (0.7, _PERSONAL.search(text)),
        (0.5, _POINTS_ELSEWHERE.search(text)),
        (0.7, text.count("“") != text.count("”") or text.count('"') % 2),
        (0.7, letters(text) < 50),
        (0.85, letters(text) > 280),
        (0.85, not _EXPLAINS.search(text)),
    )
    return math.prod(factor for factor, found in faults if found)
