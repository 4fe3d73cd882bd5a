"""Refit the weights of claim checking, and print their cross-validated figures.

    python -m tests.benchmarks.quality.fit_verification [FILE]

FILE keeps the entailment model's answers between runs.
"""

import json
import sys
import tempfile
import zlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np

from hindsift import models
from hindsift.research.claims.entailment import MOST_TOKENS, premise
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.features import model_features, page_kinds, word_features
from hindsift.research.claims.judging import is_barred, is_restated, judge, plain_conflict
from hindsift.research.claims.pages import PreparedPage
from hindsift.research.claims.statements import Statement
from tests.benchmarks.quality.verification import SETS, print_figures
from tests.support.models import link_models
from tests.support.shared import rows

FOLDS = 5
# The model's four features say much the same, so they need more restraint.
RIDGE = {"words": 0.02, "model": 0.1}
# A kind of page learns mostly from its own rows, and a little from the others.
BORROWED = 0.1
REFUTED = 3
# Below the limit of 7%, to leave room for chance on other data.
# WiCE has the fewest rows, and words alone cannot see most of Factcheck's refutations, so those cuts are stricter.
FALSE_SUPPORTED = {
    "words": {"wice": 0.035, "factcheck": 0.026, "symmetric": 0.04},
    "model": {"wice": 0.033, "factcheck": 0.038, "symmetric": 0.04},
}
# Few rows are labelled for longer texts, and with more features than these they overfit.
CONFLICTS = {"conflict_negation", "conflict_number", "conflict_opposite"}
CORE = CONFLICTS | {"bias", "nearby", "weakest_clause", "lacking_figures"}
WIDER = CORE | {"in_main", "in_evidence", "lacking_specifics", *model_features([0, 0, 0])}


@dataclass
class Example:
    source: str
    label: str
    fold: int
    evidence: Evidence
    pair: tuple
    features: dict


def load_examples():
    examples = []
    for source, (name, joint) in SETS.items():
        for row in rows(f"quality/verify/{name}.jsonl.zst"):
            evidence = Evidence(Statement(row["claim"]), PreparedPage(joint.join(row["page"])))
            # Claims from one answer, or variants of one claim, stay in one fold.
            group = row["id"].partition("-")[0].partition("000000")[0].rstrip("0")
            pair = (premise(evidence, row["claim"]), row["claim"])
            fold = zlib.crc32(group.encode()) % FOLDS
            examples.append(Example(source, row["label"], fold, evidence, pair, word_features(evidence)))
    return examples


def add_entailment(examples, model, kept):
    answers = json.loads(kept.read_bytes()) if kept and kept.exists() else {}
    for example in examples:
        key = "\n".join(example.pair)
        if key not in answers:
            answers[key] = model.score([example.pair], MOST_TOKENS)[0].tolist()
        example.features |= model_features(answers[key])
    if kept:
        kept.write_text(json.dumps(answers))


def regress(inputs, targets, importance, active, restraint):
    """Logistic regression in which no weight but the last, the bias, is negative: no evidence counts backwards."""
    while True:
        used, weights = inputs[:, active], np.zeros(active.sum())
        ridge = np.diag(restraint * used.var(axis=0) + 1e-9)
        for _ in range(12):
            chance = 1 / (1 + np.exp(-used @ weights))
            curvature = (used.T * importance * chance * (1 - chance)) @ used + ridge
            weights -= np.linalg.solve(curvature, used.T @ (importance * (chance - targets)) + ridge @ weights)
        if weights[:-1].min() >= 0:
            result = np.zeros(len(active))
            result[active] = weights
            return result
        active[np.flatnonzero(active)[weights[:-1].argmin()]] = False


def fit(examples):
    names = [*examples[0].features, "bias"]
    mode = "model" if "entailed" in names else "words"
    inputs = np.array([[*example.features.values(), 1] for example in examples])
    labels = np.array([example.label for example in examples])
    sources = np.array([example.source for example in examples])
    kinds = [page_kinds(example.evidence) for example in examples]
    shares = np.array([list(kind.values()) for kind in kinds])
    true = labels == "supported"
    even = 1 / np.sum([(sources == source) * (sources == source).sum() for source in SETS], axis=0)
    even *= np.where(np.char.startswith(sources, "wice"), 0.5, 1)
    even *= np.where((labels == "refuted") & (sources == "factcheck"), REFUTED, 1)
    importance = (shares + BORROWED).T * even
    allowed = {"sentence": names, "passage": WIDER, "page": WIDER if mode == "model" else CORE}
    weights = np.array(
        [
            regress(inputs, true, row / row.sum(), np.isin(names, list(allowed[kind])), RIDGE[mode])
            for kind, row in zip(kinds[0], importance, strict=True)
        ]
    )
    ruled = np.array([rule_of(example) for example in examples])
    # Move each kind's bias until the set that is mostly of that kind has the wanted share of false support.
    for source, share in [*FALSE_SUPPORTED[mode].items()] * 6:
        own = np.char.startswith(sources, source)
        odds = ((inputs @ weights.T * shares).sum(axis=1) + ruled)[own & ~true]
        weights[shares[own].sum(axis=0).argmax(), -1] -= np.quantile(odds, 1 - share)
    return {
        kind: dict(zip(names, row.round(3).tolist(), strict=True)) for kind, row in zip(kinds[0], weights, strict=True)
    }


def rule_of(example):
    if plain_conflict(example.evidence, example.features) or is_barred(example.evidence, example.features):
        return -99
    return 99 * is_restated(example.evidence, example.features)


def cross_validate(title, examples):
    fitted = [fit([example for example in examples if example.fold != fold]) for fold in range(FOLDS)]
    for source in SETS:
        own = [example for example in examples if example.source == source]
        judged = [judge(example.evidence, example.features, fitted[example.fold]) for example in own]
        print_figures(title, source, [example.label for example in own], judged)


def main():
    examples = load_examples()
    cross_validate("words", examples)
    tables = {"words": fit(examples)}
    with tempfile.TemporaryDirectory() as home:
        add_entailment(examples, models.entailment(link_models(home)), Path(sys.argv[1]) if sys.argv[1:] else None)
    cross_validate("models", examples)
    tables["with_model"] = fit(examples)
    lines = ["# Written by tests/benchmarks/quality/fit_verification.py."]
    for title, kinds in tables.items():
        for kind, weights in kinds.items():
            lines += ["", f"[{title}.{kind}]", *(f"{name} = {weight}" for name, weight in weights.items() if weight)]
    Path(str(files("hindsift_resources") / "claims" / "weights.toml")).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
