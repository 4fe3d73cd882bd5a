"""Fits the reader's model (needs `lightgbm`). Prints F1 on sites that each fit never saw; `--write` ships a new fit."""

import argparse
import zlib
from collections import Counter
from dataclasses import asdict

import numpy as np
from publicsuffixlist import PublicSuffixList

from hindsift.research.articles.selection import WEIGHTS, main_content
from hindsift.research.articles.survey import survey
from hindsift.urls import host_of
from tests.benchmarks.quality.extraction import SHINGLE, TOKEN, f1_by_group, pages, shingles
from tests.benchmarks.quality.fit_rewriting import _as_forest

FOLDS, TREES, DEPTH = 5, 220, 6
BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.08,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "extra_trees": True,
    "feature_fraction": 0.3,
    "min_sum_hessian_in_leaf": 20,
    "lambda_l2": 50,
    "max_bin": 63,
    "num_threads": 1,
    "seed": 0,
    "verbose": -1,
}


def labelled(page, measures):
    """Rows, the share of each piece that is in the correct text, and weights that count pages about equally."""
    tokens = [TOKEN.findall(piece.text) for piece in measures.pieces]
    correct, found = Counter(shingles(TOKEN.findall(page["text"]))), shingles([t for each in tokens for t in each])
    occurrences, covered = Counter(found), np.zeros(len(found) + SHINGLE)
    right = np.array([min(1, correct[shingle] / occurrences[shingle]) for shingle in found])
    for offset in range(SHINGLE):
        covered[offset : offset + len(right)] = np.maximum(covered[offset : offset + len(right)], right)
    counts, before = np.array([len(each) for each in tokens]), np.concatenate([[0], np.cumsum(covered)])
    shares = (before[counts.cumsum()] - before[counts.cumsum() - counts]) / np.maximum(counts, 1)
    # The smallest set has the cleanest labels.
    weights = np.minimum((counts + 2) / max(correct.total(), 100), 0.25) * (2 if page["set"] == "zyte" else 1)
    return measures.rows, shares.clip(0, 1), 200 * weights / max(1, weights.sum() / 6)


def fit(examples):
    import lightgbm

    rows, shares, weights = map(np.concatenate, zip(*examples, strict=True))
    booster = lightgbm.train(BOOSTING, lightgbm.Dataset(rows, shares, weight=weights), TREES)
    return _as_forest([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], DEPTH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    write = parser.parse_args().write
    sample, suffixes = pages(), PublicSuffixList()
    surveys = {at: found for at, page in enumerate(sample) if (found := survey(page["html"], page["url"]))}
    examples = {at: labelled(sample[at], found.measures) for at, found in surveys.items()}
    folds = [zlib.crc32(str(suffixes.privatesuffix(host_of(page["url"]))).encode()) % FOLDS for page in sample]
    models = [fit(each for at, each in examples.items() if folds[at] != fold) for fold in range(FOLDS)]
    texts = [""] * len(sample)
    for at, found in surveys.items():
        texts[at] = "\n".join(piece.text for piece in main_content(found.measures, found.title, models[folds[at]]))
    print(f"Reader, F1 on unseen sites ({FOLDS} folds)")
    for name, score in f1_by_group(sample, texts).items():
        print(f"{name:22}{score:8.3f}")
    if write:
        np.savez_compressed(WEIGHTS, **asdict(fit(examples.values())))


if __name__ == "__main__":
    main()
