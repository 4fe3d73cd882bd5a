"""Check a claim against a page."""

import re
from dataclasses import replace
from functools import lru_cache

from hindsift import models
from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.research.articles import Article, article_from_text, find_passage
from hindsift.research.articles.pieces import printable
from hindsift.research.claims.evidence import evidence_for
from hindsift.research.claims.judging import judge
from hindsift.research.claims.verdicts import LONGEST_CLAIM, Verdict
from hindsift.settings.store import Settings
from hindsift.text.words import sentence_spans, words

_SHORTEST_PART = 4
_FULL_STOP = re.compile(r"(?:[a-z]{4}|\d|[^\x00-\u2fff])[.。！]$")


def verify(claim: str, page_text: Article | str, *, settings: Settings | None = None) -> Verdict:
    """What a page says about the claim. An article's sections are used, and its `url`'s fragment is the cited part."""
    claim = " ".join(claim.split())
    if not any(character.isalnum() for character in claim):
        raise InputError(tr("Write the claim to check."))
    if len(claim) > LONGEST_CLAIM:
        raise LimitError(tr("A claim can have {limit} characters at most. Split this one.", limit=LONGEST_CLAIM))
    article = untitled_article(page_text) if isinstance(page_text, str) else page_text
    if not article.text:
        return Verdict("not_found", 0, "", (0, 0), tr("The page has no text."))
    verdict = _weakest([_check(part, article, settings) for part in claim_sentences(claim)])
    if isinstance(page_text, str) and (
        span := find_passage(printable(page_text, " "), verdict.passage, verdict.span[0])
    ):
        # The article has laid the text's white space out anew.
        return replace(verdict, passage=page_text[slice(*span)], span=span)
    return verdict


@lru_cache(maxsize=8)
def untitled_article(text: str) -> Article:
    return replace(article_from_text(text, ""), title="")


def claim_sentences(claim: str) -> list[str]:
    """A claim of several sentences holds only if each does. A doubtful full stop does not part them."""
    parts: list[str] = []
    for start, end in sentence_spans(claim):
        sentence = claim[start:end]
        if parts and not (
            _FULL_STOP.search(parts[-1]) and min(len(words(parts[-1])), len(words(sentence))) >= _SHORTEST_PART
        ):
            sentence = f"{parts.pop()} {sentence}"
        parts.append(sentence)
    return parts


def _weakest(verdicts: list[Verdict]) -> Verdict:
    weakest = min(verdicts, key=lambda verdict: (verdict.status != "contradicted", verdict.score))
    if weakest.status == "not_found" and (found := [verdict for verdict in verdicts if verdict.status == "supported"]):
        return replace(found[0], status="partial", score=weakest.score, detail=tr("The page says only part of this."))
    return weakest


def _check(claim: str, article: Article, settings: Settings | None) -> Verdict:
    evidence = evidence_for(claim, article, models.reranker(settings), models.entailment(settings))
    status, score, detail = judge(evidence)
    passage, used_models = evidence.comparison.passage, evidence.entailed is not None
    return Verdict(
        status,
        score,
        passage.text,
        (passage.start, passage.end),
        detail,
        used_models,
        notice="" if used_models else models.entailment_problem(settings),
        section=passage.section,
        sentence=article.text[slice(*evidence.comparison.span)],
        absent_name=next(iter(evidence.absent_names), ""),
        columns=passage.columns,
    )
