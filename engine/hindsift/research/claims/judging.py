"""From evidence to a status. Exact differences bar support, and fitted weights say whether the rest is enough."""

import math
from typing import NamedTuple

from hindsift.i18n import tr
from hindsift.research.claims.comparison import Comparison
from hindsift.research.claims.differences import Difference
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.restatement import leans_on_outer_titles, unaccounted
from hindsift.research.claims.verdicts import Status
from hindsift.research.claims.vocabulary import table
from hindsift.text.words import is_chinese

SUPPORTED = 0.5
# Shares of the claim's words, leaving out the one in dispute.
_RESTATED = 0.85
_SAME_SUBJECT = 0.75
_RELATED = 0.4
_SURE = 3  # log odds of the entailment model
_WORDIER = 2  # a sentence so much longer than the claim may well cover both of two opposite cases
_SHORT_CLAIM = 6  # words
_MOST_WORDS_NAMED = 4


class Judgement(NamedTuple):
    status: Status
    score: float
    detail: str


def judge(evidence: Evidence) -> Judgement:
    best, score = evidence.comparison, support(evidence)
    doubtful = score * SUPPORTED * 0.9
    if evidence.absent_names:
        return Judgement("not_found", doubtful, tr("The page never names “{name}”.", name=evidence.absent_names[0]))
    if evidence.is_translation and evidence.entailed is None:
        advice = tr("The claim and the page are in different languages, which were not compared. Read the passage.")
        return Judgement("partial", doubtful, advice)
    if clash := _clash(evidence):
        return Judgement("contradicted", score * 0.1, _describe(clash))
    bar = objection(evidence)
    if evidence.needs_restatement:
        score = min(score, doubtful)
    if not bar and (score >= SUPPORTED or is_restatement(evidence)):
        return Judgement("supported", max(score, SUPPORTED), tr("The page says this."))
    is_related = best.share(best.in_passage) >= _RELATED or evidence.is_translation or (evidence.entailed or 0) > 0
    if not is_related:
        return Judgement("not_found", doubtful, tr("No passage says this. Here is the nearest."))
    return Judgement("partial", doubtful if bar else score, bar or _what_is_unmatched(evidence))


def support(evidence: Evidence) -> float:
    features = evidence.features()
    fitted = table("weights.toml")["words" if evidence.entailed is None else "with_model"]
    weights = fitted["weights"]
    if weights.keys() != features.keys():
        raise ValueError("The claim weights were fitted on other features. Run packaging/training/fit_verification.py.")
    odds = sum(weights[name] * value for name, value in features.items()) - fitted["thresholds"][evidence.kind]
    return 1 / (1 + math.exp(-odds))


def objection(evidence: Evidence) -> str:
    """Why the claim cannot be called supported whatever its score, or nothing."""
    best = evidence.comparison
    if best.is_other_entry:
        return tr("The nearest passage is about another entry.")
    if best.sentence.is_question:
        return tr("The page only asks this.")
    if best.is_code:
        return tr("The nearest passage is an example, not a statement.")
    bar = next((difference for difference in evidence.differences if _bars(difference, evidence)), None)
    if bar and bar.kind in ("value", "name") and _rest(best, bar) < _RELATED:
        bar = Difference("lacking", bar.claimed)  # the sentence's own value is about something else
    return _describe(bar) if bar else ""


def _bars(difference: Difference, evidence: Evidence) -> bool:
    """Names and values must agree. Any other difference counts where the sentence otherwise restates the claim."""
    best = evidence.comparison
    without_model, is_restated = evidence.entailed is None, _rest(best, difference) >= _RESTATED
    match difference.kind:
        case "value" | "name" | "lacking" | "default" | "borrowed":
            return True
        case "negation" | "opposite":
            return without_model or is_restated
        case "polarity" | "apart":
            return without_model
        case "role":
            return is_restated and (without_model or (evidence.entailed or 0) < _SURE or is_chinese(best.claim.text))
        case "scope":
            return is_restated
        case "scattered":
            # In a long sentence, "and" more often joins the items of a list than two statements.
            is_short = len(best.sentence.words) <= _WORDIER * len(best.claim.words) + 1
            return (is_restated and without_model and is_short) or best.is_row
        case "word":
            # The model can tell a synonym. A word that the passage uses for something else is none.
            if without_model:
                return is_restated and (best.is_terse or len(best.claim.words) <= _SHORT_CLAIM)
            return is_restated and best.is_terse and bool(difference.stated) and difference.claimed in best.in_passage
        case "order":
            return is_restated and best.is_terse and (without_model or (evidence.entailed or 0) < _SURE)
        case "ambiguous":
            return (is_restated and without_model) or best.is_row
        case "doubt":
            return is_restated and without_model
        case "condition":
            return is_restated


def _clash(evidence: Evidence) -> Difference | None:
    """A difference in the right entry, in a sentence that is plainly about the same thing."""
    best = evidence.comparison
    if best.is_other_entry or best.sentence.is_question or (evidence.entailed or 0) > 0:
        return None
    is_confirmed = (evidence.contradicted or 0) >= _SURE and not is_chinese(best.claim.text)
    is_turned = any(difference.kind in ("order", "role") for difference in evidence.differences)
    for difference in evidence.differences:
        if difference.kind not in ("value", "name", "negation", "opposite"):
            continue
        if difference.kind == "negation" and best.claim.has_negation and best.sentence.has_negation:
            continue
        if difference.kind == "opposite" and is_turned:  # "A is faster than B" agrees with "B is slower than A"
            continue
        if difference.kind == "opposite" and len(best.sentence.words) > _WORDIER * len(best.claim.words):
            continue
        if difference.kind in ("name", "opposite") and difference.claimed in best.in_passage and not is_confirmed:
            continue
        if _rest(best, difference) >= (_SAME_SUBJECT if is_confirmed else _RESTATED):
            return difference
    return None


def is_restatement(evidence: Evidence) -> bool:
    """One sentence has every word of the claim, and nothing tells the two apart."""
    best = evidence.comparison
    says_something = best.in_sentence > best.in_titles or len(best.in_sentence) == len(best.claim.words)
    is_whole = says_something and not (unaccounted(best) or leans_on_outer_titles(best) or evidence.differences)
    return is_whole and (evidence.contradicted or 0) <= 0


def _rest(comparison: Comparison, difference: Difference) -> float:
    return comparison.share(comparison.in_sentence, without=difference.claimed)


def _describe(difference: Difference) -> str:
    claimed, stated = difference.claimed.text if difference.claimed else "", difference.stated
    match difference.kind:
        case "negation" | "polarity":
            return tr("Near “{word}”, one affirms what the other denies.", word=stated)
        case "order" | "role":
            return tr("The page has “{one}” and “{other}” the other way round.", one=claimed, other=stated)
        case "condition":
            return tr("The page sets a condition that the claim leaves out.")
        case "doubt":
            return tr("The page says “{word}”, and the claim does not.", word=stated)
        case "ambiguous" | "scattered":
            return tr("The passage has “{word}”, but perhaps about something else.", word=claimed)
        case "default":
            return tr("The passage does not give “{word}” as the default.", word=claimed)
        case "apart" | "scope" | "word" if difference.kind != "word" or not stated:
            return tr("The nearest sentence does not say “{word}”.", word=claimed or stated)
        case "lacking":
            return tr("The claim says “{word}”, and the passage does not.", word=claimed)
        case _:
            return tr("The page says “{stated}” where the claim says “{claimed}”.", stated=stated, claimed=claimed)


def _what_is_unmatched(evidence: Evidence) -> str:
    best = evidence.comparison
    lacking = [word.text for word in best.claim.words if word not in best.in_passage]
    if 0 < len(lacking) <= _MOST_WORDS_NAMED and not evidence.is_translation:
        return tr("Read the passage. It does not have these words of the claim: {words}.", words=", ".join(lacking))
    return tr("Read the passage. Comparing the words does not settle it.")
