"""From evidence to a status: rules decide what is plain, and fitted weights the rest."""

import math
from dataclasses import dataclass
from functools import cache

from hindsift.messages import tr
from hindsift.research.claims.conflicts import Kind
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.features import Features, plain_conflict
from hindsift.research.claims.statements import Token
from hindsift.research.claims.verdicts import Status
from hindsift.research.claims.vocabulary import resource

Weights = dict[str, float]

SUPPORTED = 0.5
_PARTIAL = 0.6
_SURE = 0.9


@dataclass(frozen=True)
class Judgement:
    status: Status
    score: float
    detail: str


@cache
def shipped_weights(with_model: bool) -> Weights:
    weights: Weights = resource("weights.toml")["with_model" if with_model else "words"]
    return weights


def judge(evidence: Evidence, features: Features, weights: Weights) -> Judgement:
    odds = weights["bias"] + sum(weights.get(name, 0) * value for name, value in features.items())
    score = 1 / (1 + math.exp(-odds))
    conflicts = evidence.main.conflicts
    doubt = -features.get("contradicted", 0)
    if conflict := plain_conflict(evidence):
        return Judgement("contradicted", score * 0.1, conflict.describe())
    if is_barred(evidence, features):
        score *= SUPPORTED * 0.9
    elif is_restated(evidence, features):
        score = max(score, SUPPORTED + score * 0.1)
    if score >= SUPPORTED:
        return Judgement("supported", score, tr("The page says this."))
    if doubt >= _SURE and features["in_main"] >= 0.5 and features["in_evidence"] >= _PARTIAL:
        detail = conflicts[0].describe() if conflicts else tr("The page says otherwise.")
        return Judgement("contradicted", score, detail)
    if (features["in_main"] + features["in_evidence"]) / 2 < _PARTIAL - 0.1 and features.get("entailed", 0) < 0.5:
        return Judgement("not_found", score, tr("The page does not say this."))
    if conflicts and conflicts[0].kind is not Kind.WORD:
        return Judgement("partial", score, conflicts[0].describe())
    if lacking := _lacking(evidence):
        return Judgement("partial", score, tr("The page says part of this, but not “{words}”.", words=lacking))
    return Judgement("partial", score, tr("The page has these words, but does not clearly say this."))


def is_barred(evidence: Evidence, features: Features) -> bool:
    """What no score can make supported."""
    held = evidence.credit([*evidence.candidates, *evidence.around(evidence.main, 1)])
    kinds = {conflict.kind for conflict in evidence.main.conflicts}
    is_vouched = features.get("entailed", 0) >= _SURE
    if any(_is_firm_figure(token) and not held[token] for token in evidence.claim.figures):
        return True
    # Without a model, a changed word may be a synonym or the very point of the claim.
    is_changed = Kind.WORD in kinds and features["in_evidence"] >= 0.5 and _changes_one_thing(evidence)
    return not is_vouched and (bool(kinds - {Kind.WORD}) or is_changed or bool(features["question"]))


def is_restated(evidence: Evidence, features: Features) -> bool:
    """One sentence has all the claim's words, close together and without a doubt."""
    return (
        not evidence.main.conflicts
        and len(evidence.main.alignment.matches) == len(evidence.claim.content) > 1
        and not (features["hedged"] or features["absolute"])
        and features["compact"] >= 0.4
        and (features.get("entailed", 1) >= 0.5 or features["pairs"] >= 0.8)
    )


def _is_firm_figure(token: Token) -> bool:
    return bool(token.quantity and not token.quantity.idiomatic)


def _changes_one_thing(evidence: Evidence) -> bool:
    changed = evidence.main.conflicts[0].tokens
    return evidence.coverage([evidence.main], without=changed) >= 0.9


def _lacking(evidence: Evidence) -> str:
    runs: list[list[Token]] = []
    for token, value in evidence.credit(evidence.chosen).items():
        if value:
            continue
        if runs and runs[-1][-1].place == token.place - 1:
            runs[-1].append(token)
        else:
            runs.append([token])
    return ", ".join(evidence.claim.quote(run) for run in runs[:4])
