"""Measure how well the evidence matches a claim. Fitted weights turn the measures into a score."""

import math
from collections.abc import Callable, Sequence

from hindsift.research.claims.conflicts import Conflict, Kind
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.statements import Token
from hindsift.research.claims.vocabulary import vocabulary

Features = dict[str, float]


def word_features(evidence: Evidence) -> Features:
    """Each is signed so that more means more support."""
    claim, main = evidence.claim, evidence.main
    alignment, known = main.alignment, vocabulary()
    nearby = evidence.around(main, 1)
    credit = evidence.credit(evidence.chosen)
    on_page = evidence.credit([*evidence.candidates, *nearby])
    pairs = [token for token in claim.content if claim.beside(token, 1)]
    joined = [token for token in pairs if any(candidate.alignment.continues(token, 1) for candidate in evidence.chosen)]
    places = [others[0].place for others in alignment.matches.values()] or [0]
    stated = {token.key for token in alignment.sentence.tokens[: max(places)] if token.text.lower() in known.hedges}
    kinds = {conflict.kind for conflict in main.conflicts}

    def lacking(held: dict[Token, float], wanted: Callable[[Token], object] = bool) -> float:
        return -math.log1p(sum(token.weight * (1 - value) for token, value in held.items() if wanted(token)))

    return {
        "in_main": evidence.coverage([main]),
        "nearby": evidence.coverage(nearby),
        "in_evidence": evidence.coverage(evidence.chosen),
        "on_page": evidence.coverage(evidence.candidates),
        "pairs": (len(joined) + 0.5) / (len(pairs) + 1),
        "lacking_in_main": lacking(evidence.credit([main])),
        "lacking_words": lacking(credit),
        "lacking_on_page": lacking(on_page),
        "lacking_names": lacking(on_page, lambda token: token.is_name),
        "lacking_figures": lacking(on_page, lambda token: token.quantity),
        "lacking_predicate": lacking(evidence.credit([main]), lambda token: token in claim.content[-2:]),
        "lacking_end": credit[claim.content[-1]] - 1,
        "complete": float(min(credit.values()) > 0),
        "matched": math.log1p(sum(token.weight for token in alignment.matches)),
        "figures": math.log1p(sum(token in alignment.matches for token in claim.figures)),
        "compact": len(alignment.matches) / max(max(places) - min(places) + 1, len(alignment.matches), 4),
        "repeated": math.log1p(sum(evidence.coverage([candidate]) >= 0.5 for candidate in evidence.candidates)),
        "question": -float(alignment.sentence.is_question),
        "hedged": -float(bool(stated) and not claim.words & known.hedges),
        "absolute": -float(bool(claim.words & known.absolutes) and not alignment.sentence.words & known.absolutes),
        "denial": -float(any(token.denial for token in claim.content)),
        # A longer page holds more words by chance.
        "short_page": -math.log(min(len(evidence.page.text), 6000) / 6000),
        "one_sentence": 1 / len(evidence.page.spans),
        **{f"conflict_{kind.name.lower()}": -float(kind in kinds) for kind in Kind},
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


def plain_conflict(evidence: Evidence) -> Conflict | None:
    """A disagreement in a sentence that otherwise says what the claim says."""
    main = evidence.main
    disputed = tuple(
        token for conflict in main.conflicts if conflict.kind is not Kind.WORD for token in conflict.tokens
    )
    if not main.conflicts or main.alignment.sentence.is_question or not main.alignment.matches:
        return None
    conflict = main.conflicts[0]
    own = evidence.coverage([main], without=disputed)
    # The subject is often named only in a heading or the sentence before.
    in_context = evidence.coverage(evidence.chosen, without=disputed)
    if conflict.kind is Kind.NAME:
        return conflict if own >= 0.9 else None
    return conflict if conflict.kind is not Kind.WORD and own + in_context >= 1.45 else None
