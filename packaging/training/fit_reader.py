"""Fits the reader's model (needs `lightgbm`). Prints F1 on sites that each fit never saw; `--write` ships a new fit."""

import argparse
import sys
import zlib
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import numpy as np
from publicsuffixlist import PublicSuffixList

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # for the tests' way to the data

from hindsift.research.articles.analysis import survey
from hindsift.research.articles.forest import Forest
from hindsift.research.articles.selection import WEIGHTS, main_content
from hindsift.text.urls import host_of
from tests.benchmarks.quality.extraction import SHINGLE, TOKEN, f1_by_group, pages, shingles

FOLDS, TREES, DEPTH = 5, 400, 7
BOOSTING = {
    "objective": "cross_entropy",
    "learning_rate": 0.055,
    "max_depth": DEPTH,
    "num_leaves": 2**DEPTH,
    "extra_trees": True,
    "feature_fraction": 0.2,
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
    shape = (booster.num_trees(), 2**DEPTH)
    forest = Forest(np.zeros(shape, np.uint8), np.full(shape, np.inf, np.float32), np.zeros(shape, np.float32))
    for tree, dumped in enumerate(booster.dump_model()["tree_info"]):
        plant(forest, tree, 1, dumped["tree_structure"])
    assert np.allclose(forest.probabilities(rows[:500]), booster.predict(rows[:500]), atol=0.02)
    return forest


def plant(forest, tree, node, dumped):
    if "leaf_value" in dumped:
        # No value passes an infinite threshold, so a row that meets an early leaf goes left to the bottom.
        forest.leaves[tree, (node << (DEPTH + 1 - node.bit_length())) - 2**DEPTH] = dumped["leaf_value"]
    else:
        forest.features[tree, node], forest.thresholds[tree, node] = dumped["split_feature"], dumped["threshold"]
        plant(forest, tree, 2 * node, dumped["left_child"])
        plant(forest, tree, 2 * node + 1, dumped["right_child"])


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
        names = next(iter(surveys.values())).measures.names
        np.savez_compressed(WEIGHTS, names=names, **asdict(fit(examples.values())))


if __name__ == "__main__":
    main()
