"""Check a claim against the text of a page."""

import re
from dataclasses import replace

from hindsift import models
from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.research.claims.entailment import MOST_TOKENS, is_english, premise
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.features import model_features, word_features
from hindsift.research.claims.judging import judge, shipped_weights
from hindsift.research.claims.pages import PreparedPage, prepared
from hindsift.research.claims.statements import Statement
from hindsift.research.claims.tables_and_pronouns import Span
from hindsift.research.claims.verdicts import LONGEST_CLAIM, Verdict
from hindsift.settings.store import Settings
from hindsift.text.words import sentence_spans, words

_SHORTEST_PART = 4
_LONGEST_PASSAGE = 900
_FULL_STOP = re.compile(r"(?:[a-z]{4}|\d|[^\x00-\u2fff])[.。！]$")


def verify(claim: str, page_text: str, *, settings: Settings | None = None) -> Verdict:
    """What this page says about the claim. The last few pages stay prepared for further claims."""
    claim = " ".join(claim.split())
    if not any(character.isalnum() for character in claim):
        raise InputError(tr("Write the claim to check."))
    if len(claim) > LONGEST_CLAIM:
        raise LimitError(tr("A claim can have {limit} characters at most. Split this one.", limit=LONGEST_CLAIM))
    page = prepared(page_text)
    if not page.spans:
        return Verdict("not_found", 0, "", (0, 0), tr("The page has no text."))
    verdicts = [_check(part, page, settings) for part in claim_sentences(claim)]
    weakest = min(verdicts, key=lambda verdict: (verdict.status != "contradicted", verdict.score))
    if weakest.status == "not_found" and (found := [verdict for verdict in verdicts if verdict.status == "supported"]):
        return replace(found[0], status="partial", score=weakest.score, detail=tr("The page says only part of this."))
    return weakest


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


def _check(claim: str, page: PreparedPage, settings: Settings | None) -> Verdict:
    statement = Statement(claim)
    if not statement.content:
        start, end = page.spans[0]
        return Verdict("not_found", 0, page.text[start:end], (start, end), tr("The claim says too little to check."))
    evidence = Evidence(statement, page)
    features = word_features(evidence)
    context = premise(evidence, claim)
    applies = is_english(claim) and is_english(context)
    model = models.entailment(settings) if applies else None
    if model:
        features |= model_features(model.score([(context, claim)], MOST_TOKENS)[0].tolist())
    judgement = judge(evidence, features, shipped_weights(model is not None))
    start, end = _passage(evidence, widen=judgement.status in ("supported", "partial"))
    notice = models.entailment_problem(settings) if applies and not model else ""
    return Verdict(
        judgement.status, judgement.score, page.text[start:end], (start, end), judgement.detail, bool(model), notice
    )


def _passage(evidence: Evidence, widen: bool) -> Span:
    """The deciding sentence, with a neighbour that the claim also rests on."""
    main = evidence.main.number
    numbers = [candidate.number for candidate in evidence.chosen if abs(candidate.number - main) <= widen]
    start, end = evidence.page.spans[min(numbers)][0], evidence.page.spans[max(numbers)][1]
    is_one_paragraph = "\n" not in evidence.page.text[start:end]
    return (start, end) if is_one_paragraph and end - start <= _LONGEST_PASSAGE else evidence.page.spans[main]
