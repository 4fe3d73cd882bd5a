"""Refits the weights and thresholds of claim checking: `python packaging/training/fit_verification.py`.

Needs the shared data and the models. One logistic regression is fitted without the entailment model and one with it,
on the claims that no exact difference bars. Each kind of page then gets the lowest threshold that keeps false
support within its limit.
"""

import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from hindsift import models
from hindsift.research.claims.checking import untitled_article
from hindsift.research.claims.evidence import evidence_for
from hindsift.research.claims.judging import is_restatement, objection
from hindsift_resources import resource
from tests.benchmarks.quality.manuals import labelled_claims
from tests.support.models import link_models
from tests.support.shared import rows

# Below the promised 5% and 7%, to leave room for unseen pages.
MOST_FALSE_SUPPORT = {"manual": 0.03, "page": 0.055, "snippet": 0.06, "sentence": 0.06}
KINDS = {"manuals": "manual", "symmetric": "sentence", "factcheck": "snippet", "wice": "page"}
SET_WEIGHT = 200  # of the true claims of each set together, and of its false ones


def labelled(name, with_model):
    if name == "manuals":
        return labelled_claims()
    data = rows(f"quality/verify/{name}.jsonl.zst")[:: 2 if with_model and name == "factcheck" else 1]
    return [(" ".join(row["claim"].split()), untitled_article(" ".join(row["page"])), row["label"]) for row in data]


class Measured(NamedTuple):
    """A row for each claim of one set."""

    names: list[str]
    table: np.ndarray  # the named features, then a column for each kind
    is_true: np.ndarray
    is_open: np.ndarray  # no exact difference bars it
    settled: np.ndarray  # infinite odds where a restatement, or the want of one, decides

    def odds(self, weights, thresholds):
        """A claim on a page of a kind that has its threshold already is settled by that."""
        odds = self.table[:, : len(weights)] @ weights
        for column, kind in enumerate(MOST_FALSE_SUPPORT, len(weights)):
            if kind in thresholds:
                odds = np.where(self.table[:, column], np.where(odds >= thresholds[kind], np.inf, -np.inf), odds)
        return np.where(self.is_open, np.where(self.settled, self.settled, odds), -np.inf)

    def examples(self):
        weights = SET_WEIGHT / np.where(self.is_true, self.is_true.sum(), (~self.is_true).sum())
        return self.table[self.is_open], self.is_true[self.is_open], weights[self.is_open]


def measured(name, reranker, entailment):
    cases = [
        (evidence_for(claim, article, reranker, entailment), label)
        for claim, article, label in labelled(name, bool(entailment))
        if article.text
    ]
    cases = [(evidence, label) for evidence, label in cases if (evidence.entailed is not None) == bool(entailment)]
    table = [[*each.features().values(), *(each.kind == kind for kind in MOST_FALSE_SUPPORT)] for each, _ in cases]
    is_open = [
        not (each.absent_names or objection(each) or (each.is_translation and not entailment)) for each, _ in cases
    ]
    is_true = [label == "supported" for _, label in cases]
    settled = [np.inf if is_restatement(each) else -np.inf if each.needs_restatement else 0 for each, _ in cases]
    names = list(cases[0][0].features())
    return Measured(names, np.array(table, float), np.array(is_true), np.array(is_open), np.array(settled))


def logistic(table, is_true, weights):
    """By Newton's method, with a unit ridge."""
    fitted = np.zeros(table.shape[1])
    for _ in range(30):
        belief = 1 / (1 + np.exp(-table @ fitted))
        curvature = (table.T * (weights * belief * (1 - belief))) @ table + np.eye(len(fitted))
        fitted -= np.linalg.solve(curvature, table.T @ (weights * (belief - is_true)) + fitted)
    return fitted


def fit(section, reranker=None, entailment=None):
    sets = {name: measured(name, reranker, entailment) for name in KINDS}
    names = sets["manuals"].names
    examples = map(np.concatenate, zip(*(each.examples() for each in sets.values()), strict=True))
    weights = logistic(*examples)[: len(names)].round(3)
    thresholds = {}
    for name, kind in KINDS.items():
        odds, is_true = sets[name].odds(weights, thresholds), sets[name].is_true
        false = np.sort(odds[~is_true])[::-1]
        thresholds[kind] = round(false[int(MOST_FALSE_SUPPORT[kind] * len(false))] + 0.005, 3)
        passes = odds >= thresholds[kind]
        print(f"{section:11}{name:10} recall {passes[is_true].mean():.3f}, false {passes[~is_true].mean():.3f}")
    return [
        *(f"\n[{section}.weights]", *(f"{name} = {weight}" for name, weight in zip(names, weights, strict=True))),
        *(f"\n[{section}.thresholds]", *(f"{kind} = {value}" for kind, value in thresholds.items())),
    ]


def main():
    with tempfile.TemporaryDirectory() as home:
        settings = link_models(home)
        lines = fit("words") + fit("with_model", models.reranker(settings), models.entailment(settings))
    header = "# Written by packaging/training/fit_verification.py."
    resource("claims", "weights.toml").write_text("\n".join([header, *lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
