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

from hindsift.research import models
from hindsift.research.claims.entailment import MOST_TOKENS, premise
from hindsift.research.claims.evidence import Evidence
from hindsift.research.claims.features import model_features, plain_conflict, word_features
from hindsift.research.claims.judging import is_barred, judge
from hindsift.research.claims.pages import Page
from hindsift.research.claims.statements import Statement
from tests.benchmarks.quality.verification import SETS, print_figures
from tests.support.models import link_models
from tests.support.shared import rows

FOLDS = 5
RIDGE = 2e-3
# Below the limit of 7%, to leave room for chance on other data.
FALSE_SUPPORTED = 0.05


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
    for source in SETS:
        for row in rows(f"quality/verify/{source}.jsonl.zst"):
            statement = Statement(row["claim"])
            evidence = Evidence(statement, Page(" ".join(row["page"])))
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


def regress(inputs, targets, importance):
    """Logistic regression in which no weight but the last, the bias, is negative: no evidence counts backwards."""
    active = np.ones(inputs.shape[1], bool)
    while True:
        used, weights = inputs[:, active], np.zeros(active.sum())
        ridge = np.diag([RIDGE] * (len(weights) - 1) + [0])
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
    names = list(examples[0].features)
    inputs = np.array([[*example.features.values(), 1] for example in examples])
    targets = np.array([example.label == "supported" for example in examples])
    sources = np.array([example.source for example in examples])
    importance = np.array([1 / len(SETS) / (sources == source).sum() for source in sources])
    weights = regress(inputs, targets, importance)
    ruled_out = [bool(plain_conflict(e.evidence)) or is_barred(e.evidence, e.features) for e in examples]
    odds = np.where(ruled_out, -99, inputs @ weights)
    weights[-1] -= max(np.quantile(odds[(sources == source) & ~targets], 1 - FALSE_SUPPORTED) for source in SETS)
    return dict(zip([*names, "bias"], weights.round(3).tolist(), strict=True))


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
    for title, weights in tables.items():
        lines += ["", f"[{title}]", *(f"{name} = {weight}" for name, weight in weights.items() if weight)]
    Path(str(files("hindsift_resources") / "claims" / "weights.toml")).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
