"""Measure how well the evidence matches a claim. Fitted weights turn the measures into a score."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from statistics import median

from hindsift.research.claims.conflicts import ConflictKind
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.statements import Token
from hindsift.research.claims.vocabulary import vocabulary

Features = dict[str, float]


def word_features(evidence: Evidence) -> Features:
    """Each is signed so that more means more support."""
    claim, main = evidence.claim, evidence.main
    alignment, known = main.alignment, vocabulary()
    nearby = evidence.passage
    credit = evidence.credit(evidence.chosen)
    on_page = evidence.credit([*evidence.candidates, *nearby])
    pairs = [token for token in claim.content if claim.beside(token, 1)]
    joined = [token for token in pairs if any(candidate.alignment.continues(token, 1) for candidate in evidence.chosen)]
    last = max((others[0].place for others in alignment.matches.values()), default=0)
    stated = {token.key for token in alignment.sentence.tokens[:last] if token.text.lower() in known.hedges}
    kinds = {conflict.kind for conflict in main.conflicts}

    def lacking(held: dict[Token, float], wanted: Callable[[Token], object] = bool) -> float:
        return -math.log1p(sum(token.weight * (1 - value) for token, value in held.items() if wanted(token)))

    return {
        "in_main": evidence.coverage([main]),
        "nearby": evidence.coverage(nearby),
        "weakest_clause": _weakest_clause(evidence),
        "in_evidence": evidence.coverage(evidence.chosen),
        "pairs": (len(joined) + 0.5) / (len(pairs) + 1),
        "compact": _compactness(evidence),
        "matched": math.log1p(sum(token.weight for token in alignment.matches)),
        "lacking_words": lacking(credit),
        "lacking_specifics": lacking(credit, lambda token: token.quantity or (token.is_name and token.place)),
        "lacking_figures": lacking(on_page, lambda token: token.quantity),
        "lacking_predicate": lacking(evidence.credit([main]), lambda token: token in claim.content[-2:]),
        "lacking_end": credit[claim.content[-1]] - 1,
        "question": -float(alignment.sentence.is_question),
        "hedged": -float(bool(stated) and not claim.words & known.hedges),
        "absolute": -float(
            any(
                claim.words & kind and not alignment.sentence.words & kind
                for kind in (known.exclusives, known.universals)
            )
        ),
        "denial": -float(any(token.denial for token in claim.content)),
        **{f"conflict_{kind.name.lower()}": -float(kind in kinds) for kind in ConflictKind},
    }


def model_features(logits: Sequence[float]) -> Features:
    entailed, neutral, contradicted = logits
    total = math.log(sum(map(math.exp, logits)))
    return {
        "entailed": math.exp(entailed - total),
        "over_neutral": (entailed - neutral) / 4,
        "over_contradicted": min(entailed - contradicted, 3) / 4,
        "contradicted": -math.exp(contradicted - total),
    }


def page_kinds(evidence: Evidence) -> Features:
    """How far the page is one sentence, a passage or a whole page, where more words match by chance. Sums to 1."""
    length = len(evidence.page.text)
    whole = min(max((length - 1000) / 1000, 0), 1)
    single = min(max((400 - length) / 150, 0), 1) if len(evidence.page.spans) <= 2 else 0
    return {"sentence": single, "passage": 1 - whole - single, "page": whole}


def _weakest_clause(evidence: Evidence) -> float:
    """A claim that is partly supported tends to lack one whole clause; a reworded one lacks a word here and there."""
    held = evidence.credit(evidence.passage)
    clauses = ([held[token] for token in tokens] for _, tokens in groupby(held, lambda token: token.clause))
    return min((sum(clause) + 0.5) / (len(clause) + 1) for clause in clauses)


def _compactness(evidence: Evidence) -> float:
    """How much of the stretch that holds the claim's words is taken up by them."""
    alignment = evidence.main.alignment
    if not alignment.matches:
        return 0
    centre = median(other.place for other in alignment.used)
    places = [
        min((other.place for other in others), key=lambda at: abs(at - centre)) for others in alignment.matches.values()
    ]
    stretch = sum(bool(token.weight) for token in alignment.sentence.tokens[min(places) : max(places) + 1])
    return (len(places) + 3) / (max(stretch, len(places)) + 3)
