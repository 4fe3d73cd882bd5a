"""Refits the trees that query rewriting ships: `python -m tests.benchmarks.quality.fit_rewriting`. Needs LightGBM."""

import random
import re
import zlib
from dataclasses import asdict, dataclass
from functools import cache

import numpy as np

from hindsift.language import singular
from hindsift.research.rewriting.conversation import read_conversation
from hindsift.research.rewriting.features import Description, describe
from hindsift.research.rewriting.fitted import WEIGHTS, Chooser, need_row
from hindsift.research.rewriting.forest import Forest
from hindsift.research.rewriting.technologies import table
from hindsift.research.turns import Turn
from tests.support.shared import DATA, rows

FOLDS = 5
_TOKEN = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


@cache
def _stopwords():
    return frozenset((DATA / "quality" / "stopwords.txt").read_text(encoding="utf-8").split())


def terms(text):
    """Terms as the data's metric defines them."""
    return {singular(token) for token in _TOKEN.findall(text.lower()) if token not in _stopwords()}


def history_of(row):
    return [Turn(**turn) for turn in row["history"]]


def fold_of(row):
    """Conversations on one topic, or about one person, share a fold. A switched query goes with its own topic."""
    topic = row["history"][0]["text"].split(":")[0] if row["source"] == "canard" else row["id"].split("-")[:2]
    return zlib.crc32(str(topic).encode()) % FOLDS


@dataclass
class Example:
    kind: str
    fold: int
    description: Description
    wanted: np.ndarray
    complete: bool


def example(kind, row):
    description = describe(row["query"], read_conversation(history_of(row), table().public).turns)
    wanted = np.array([not terms(word).isdisjoint(row["added"]) for word in description.words])
    return Example(kind, fold_of(row), description, wanted, row["self_contained"])


def examples():
    sets = {name: rows(f"quality/rewrite/{name}.jsonl.zst") for name in ("trec", "canard", "switch")}
    sets["moved"] = list(_moved(sets["trec"]))
    made = [example(kind, row) for kind, listed in sets.items() for row in listed]
    return [each for each in made if each.description.words]


def _moved(trec):
    """More changes of subject: people's complete rewrites, and their keywords alone, in another conversation."""
    chance = random.Random(0)
    for row in trec:
        other = chance.choice([each for each in trec if fold_of(each) == fold_of(row)])
        if other["id"].split("-")[:2] != row["id"].split("-")[:2] and len(row["rewrite"]) < 90:
            keywords = " ".join(word for word in row["rewrite"].rstrip("?.").split() if terms(word))
            query = chance.choice([row["rewrite"], row["rewrite"], keywords, keywords.lower()])
            yield {**other, "query": query, "added": [], "self_contained": True}


def boost(rows, labels, weights, *, trees, depth, least):
    import lightgbm

    options = {
        "objective": "binary",
        "learning_rate": 10 / trees,
        "max_depth": depth,
        "num_leaves": 2**depth,
        "min_data_in_leaf": least,
        "feature_fraction": 0.3,
        "lambda_l2": 20,
        "max_bin": 31,
        "extra_trees": True,
        "num_threads": 1,
        "verbose": -1,
    }
    booster = lightgbm.train(options, lightgbm.Dataset(rows, np.asarray(labels, int), weight=weights), trees)
    return _as_forest([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], depth)


def _as_forest(trees, depth):
    inner = 2**depth - 1
    forest = Forest(
        np.zeros((len(trees), inner), np.uint8),
        np.full((len(trees), inner), np.inf, np.float32),  # below an early leaf, every row goes left
        np.zeros((len(trees), inner + 1), np.float32),
    )
    pending = [(number, 0, tree) for number, tree in enumerate(trees)]
    while pending:
        number, at, node = pending.pop()
        if at >= inner:
            forest.leaves[number, at - inner] = node["leaf_value"]
        elif "leaf_value" in node:
            pending.append((number, 2 * at + 1, node))
        else:
            forest.features[number, at], forest.thresholds[number, at] = node["split_feature"], node["threshold"]
            pending += [(number, 2 * at + 1, node["left_child"]), (number, 2 * at + 2, node["right_child"])]
    return forest


def fit_words(listed):
    needy = [each for each in listed if not each.complete]
    return boost(
        np.concatenate([each.description.candidates for each in needy]),
        np.concatenate([each.wanted for each in needy]),
        np.concatenate([np.full(len(each.wanted), 1.0 if each.kind == "trec" else 0.5) for each in needy]),
        trees=200,
        depth=5,
        least=40,
    )


def fit(listed):
    words = fit_words(listed)
    weight = {"trec": 1.0, "canard": 0.3, "switch": 0.4, "moved": 0.25}
    need = boost(
        np.array([need_row(each.description, words.probabilities(each.description.candidates)) for each in listed]),
        [not each.complete for each in listed],
        [weight[each.kind] for each in listed],
        trees=200,
        depth=4,
        least=15,
    )
    return Chooser(words, need)


def main():
    forests = asdict(fit(examples()))
    np.savez_compressed(
        WEIGHTS, **{f"{name}_{part}": a for name, parts in forests.items() for part, a in parts.items()}
    )


if __name__ == "__main__":
    main()
