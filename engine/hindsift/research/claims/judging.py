"""From evidence to a status: rules decide what is plain, and fitted weights the rest."""

import math
from dataclasses import dataclass
from functools import cache

from hindsift.i18n import tr
from hindsift.research.claims.conflicts import Conflict, ConflictKind
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.features import Features, page_kinds
from hindsift.research.claims.overstatement import SUPERLATIVE, is_overstated
from hindsift.research.claims.statements import Token
from hindsift.research.claims.verdicts import Status
from hindsift.research.claims.vocabulary import resource

Weights = dict[str, dict[str, float]]  # for each kind of page

SUPPORTED = 0.5
_PARTIAL = 0.6
_SURE = 0.9
_SHORT_CLAIM = 7
_REFUTED = 0.95
_VOUCHED = 0.7
_COMPACT = 0.55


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
    odds = sum(
        share * sum(weights[kind].get(name, 0) * value for name, value in (features | {"bias": 1}).items())
        for kind, share in page_kinds(evidence).items()
    )
    score = 1 / (1 + math.exp(-odds))
    conflicts = evidence.main.conflicts
    doubt = -features.get("contradicted", 0)
    if conflict := plain_conflict(evidence, features):
        return Judgement("contradicted", score * 0.1, conflict.describe())
    if is_barred(evidence, features):
        score *= SUPPORTED * 0.9
    elif is_restated(evidence, features):
        score = max(score, SUPPORTED + score * 0.1)
    if score >= SUPPORTED:
        return Judgement("supported", score, tr("The page says this."))
    if doubt >= _REFUTED and features["in_main"] >= _PARTIAL and features["compact"] >= _COMPACT:
        detail = conflicts[0].describe() if conflicts else tr("The page says otherwise.")
        return Judgement("contradicted", score, detail)
    if (features["in_main"] + features["in_evidence"]) / 2 < _PARTIAL - 0.1 and features.get("entailed", 0) < 0.5:
        return Judgement("not_found", score, tr("The page does not say this."))
    if conflicts and conflicts[0].kind is not ConflictKind.WORD:
        return Judgement("partial", score, conflicts[0].describe())
    if lacking := _lacking(evidence):
        return Judgement("partial", score, tr("The page says part of this, but not “{words}”.", words=lacking))
    return Judgement("partial", score, tr("The page has these words, but does not clearly say this."))


def plain_conflict(evidence: Evidence, features: Features) -> Conflict | None:
    """A disagreement in a sentence that otherwise says what the claim says."""
    main = evidence.main
    conflicts = [conflict for conflict in main.conflicts if conflict.kind is not ConflictKind.WORD]
    if not conflicts or features["question"]:
        return None
    if features["compact"] < _COMPACT:
        # A figure or verb taken from another part of the sentence is what scatters the claim's words.
        is_whole = len(main.alignment.matches) == len(evidence.claim.content)
        return conflicts[0] if is_whole and conflicts[0].kind in (ConflictKind.NUMBER, ConflictKind.OPPOSITE) else None
    disputed = tuple(
        token for conflict in conflicts for token in conflict.tokens if token not in main.alignment.matches
    )
    own = evidence.coverage([main], without=disputed)
    if own >= _SURE:
        return conflicts[0]
    # A date may stand apart, above the story: then a sentence with another one need not be about the same event.
    if any(token.quantity and token.quantity.is_date for token in disputed) and _is_on_page(evidence, disputed):
        return None
    # The subject is often named only in a heading or the sentence before.
    in_context = evidence.coverage(evidence.chosen, without=disputed)
    is_likely = own >= 0.6 and own + in_context >= 1.45 and features.get("entailed", 0) < 0.5
    return (
        conflicts[0]
        if is_likely and conflicts[0].kind is not ConflictKind.NAME and not _is_elsewhere(evidence, disputed)
        else None
    )


def _is_on_page(evidence: Evidence, disputed: tuple[Token, ...]) -> bool:
    held = evidence.credit(evidence.candidates)
    return all(held[token] for token in disputed)


def _is_elsewhere(evidence: Evidence, disputed: tuple[Token, ...]) -> bool:
    """Whether another sentence has the disputed words, together with much of the claim."""
    return bool(disputed) and any(
        not other.conflicts
        and all(token in other.alignment.matches for token in disputed)
        and evidence.coverage([other]) >= 0.4
        for other in evidence.chosen[1:]
    )


def is_barred(evidence: Evidence, features: Features) -> bool:
    """What no score can make supported."""
    held = evidence.credit([*evidence.candidates, *evidence.around(evidence.main, 1)])
    if any(_is_firm_figure(token) and not held[token] for token in evidence.claim.figures):
        return True
    if is_overstated(evidence.main.alignment) or _mixes_rows(evidence) or _borrows_denied_name(evidence):
        return True
    if features.get("entailed", 0) >= _VOUCHED:
        return False
    # The few words of a short claim are soon found by chance, unless they stand together.
    is_scattered = features["in_main"] < _PARTIAL and page_kinds(evidence)["page"] > 0.5
    lacks_point = features["absolute"] or any(_is_pointed(token) and not held[token] for token in held)
    if len(held) <= _SHORT_CLAIM and (is_scattered or lacks_point):
        return True
    if features["compact"] >= _COMPACT and any(
        conflict.kind in (ConflictKind.NUMBER, ConflictKind.NEGATION, ConflictKind.OPPOSITE)
        and evidence.coverage(evidence.passage, without=conflict.tokens) >= _SURE
        for conflict in evidence.main.conflicts
    ):
        return True
    # Without a model, a changed word may be a synonym or the very point of the claim.
    return bool(features["question"]) or any(
        evidence.coverage([evidence.main], without=conflict.tokens)
        >= (_SURE if conflict.kind is ConflictKind.WORD else 0.75)
        and features["compact"] >= _COMPACT
        and (conflict.kind is not ConflictKind.WORD or _is_worded_alike(evidence, conflict))
        for conflict in evidence.main.conflicts
    )


def _mixes_rows(evidence: Evidence) -> bool:
    """The claim names one row of a table and takes its figure from another."""
    rows = [candidate for candidate in evidence.chosen if evidence.page.row_label(candidate.number)]
    holders = [row for row in rows if any(token.quantity for token in row.alignment.matches)]
    named = [row for row in rows if evidence.names_row(row)]
    return any(row not in named for row in holders) and any(row not in holders for row in named)


def _borrows_denied_name(evidence: Evidence) -> bool:
    """ "Runs on Linux and Windows" against "Runs on Linux. Windows is not supported."."""
    if any(token.negates for token in evidence.claim.tokens):
        return False
    for token in evidence.claim.content:
        if token.is_name and token.place and token not in evidence.main.alignment.matches:
            denied = [
                any(word.negates and word.clause == other.clause for word in candidate.alignment.sentence.tokens)
                for candidate in [*evidence.candidates, *evidence.passage]
                for other in candidate.alignment.matches.get(token, ())
            ]
            if denied and all(denied):
                return True
    return False


def is_restated(evidence: Evidence, features: Features) -> bool:
    """One sentence has all the claim's words, close together and without a doubt."""
    return (
        not evidence.main.conflicts
        and len(evidence.main.alignment.matches) == len(evidence.claim.content) > 1
        and not (features["hedged"] or features["absolute"])
        and features["compact"] >= _COMPACT
        and (features.get("entailed", 1) >= 0.5 or features["pairs"] >= 0.8 or _converts_figures(evidence))
    )


def _converts_figures(evidence: Evidence) -> bool:
    """The model cannot tell that 2021-10-04 is October 4, or that 2 GB are 2,048 MB."""
    matches = evidence.main.alignment.matches
    return any(token.text != matches[token][0].text for token in evidence.claim.figures if token in matches)


def _is_worded_alike(evidence: Evidence, conflict: Conflict) -> bool:
    """Whether the claim follows the sentence's wording, so that one changed word stands out."""
    alignment = evidence.main.alignment
    kept = set(alignment.matches) - set(conflict.tokens)
    followed = [token for token in kept if evidence.claim.beside(token, 1) in kept]
    return sum(alignment.continues(token, 1) for token in followed) >= 0.8 * len(followed)


def _is_pointed(token: Token) -> bool:
    """A name or a superlative, which no other word can stand for."""
    return (token.is_name and token.place > 0) or bool(SUPERLATIVE.fullmatch(token.text))


def _is_firm_figure(token: Token) -> bool:
    return bool(token.quantity and not token.quantity.idiomatic)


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
