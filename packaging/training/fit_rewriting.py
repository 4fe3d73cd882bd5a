"""Refits the networks that query rewriting ships: `python -m tests.benchmarks.quality.fit_rewriting`."""

import random
import re
import zlib
from dataclasses import dataclass
from functools import cache

import numpy as np

from hindsift.research.rewriting.conversation import read_conversation
from hindsift.research.rewriting.features import Description, describe
from hindsift.research.rewriting.fitted import WEIGHTS, Chooser, need_row
from hindsift.research.rewriting.network import NeuralNetwork
from hindsift.research.turns import Turn
from hindsift.text.words import singular
from tests.support.shared import DATA, rows

FOLDS = 5
# canard is larger than trec but less like a real chat, so it counts less.
WORD_WEIGHTS = {"trec": 1.0, "canard": 0.3}
NEED_WEIGHTS = {"trec": 1.0, "canard": 0.1, "switch": 0.15, "moved": 0.06}
WORD_TRAINING = {"width": 32, "epochs": 10, "batch": 256, "decay": 0.2, "members": 3}
NEED_TRAINING = {"width": 16, "epochs": 30, "batch": 64, "decay": 0.3, "members": 5}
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
    description = describe(row["query"], read_conversation(history_of(row)).turns)
    if description is None:
        return None
    wanted = np.array([not terms(word).isdisjoint(row["added"]) for word in description.words])
    return Example(kind, fold_of(row), description, wanted, row["self_contained"])


def examples():
    sets = {name: rows(f"quality/rewrite/{name}.jsonl.zst") for name in ("trec", "canard", "switch")}
    sets["moved"] = list(_moved(sets["trec"]))
    made = [example(kind, row) for kind, listed in sets.items() for row in listed]
    return [each for each in made if each]


def _moved(trec):
    """More changes of subject: people's complete rewrites, and their keywords alone, in another conversation."""
    chance = random.Random(0)
    for row in trec:
        other = chance.choice([each for each in trec if fold_of(each) == fold_of(row)])
        if other["id"].split("-")[:2] != row["id"].split("-")[:2] and len(row["rewrite"]) < 90:
            keywords = " ".join(word for word in row["rewrite"].rstrip("?.").split() if terms(word))
            query = chance.choice([row["rewrite"], row["rewrite"], keywords, keywords.lower()])
            yield {**other, "query": query, "added": [], "self_contained": True}


def train(rows, labels, weights, *, width, epochs, batch, decay, members):
    """Several small networks from different seeds, joined into one that averages them."""
    blank = NeuralNetwork(rows.mean(axis=0), rows.std(axis=0) + 1e-3, *[None] * 4)
    data = blank.standardised(rows), np.asarray(labels, np.float32), np.asarray(weights, np.float32)
    trained = [_descend(*data, width, epochs, batch, decay, seed) for seed in range(members)]
    hidden, hidden_bias, output, output_bias = map(np.hstack, zip(*trained, strict=True))
    return NeuralNetwork(*blank[:2], hidden, hidden_bias, output / members, output_bias.mean(keepdims=True))


def _descend(rows, labels, weights, width, epochs, batch, decay, seed):
    """AdamW on the log loss, with a tenth of the inputs dropped at each step."""
    chance = np.random.default_rng(seed)
    hidden = 0.08 * chance.standard_normal((rows.shape[1], width), np.float32)
    output = 0.1 * chance.standard_normal(width, np.float32)
    hidden_bias, output_bias = np.zeros(width, np.float32), np.log(labels.mean(keepdims=True) / (1 - labels.mean()))
    parameters = hidden, hidden_bias, output, output_bias
    moments = [(np.zeros_like(each), np.zeros_like(each)) for each in parameters]
    batches = [
        part for _ in range(epochs) for part in np.array_split(chance.permutation(len(rows)), len(rows) // batch)
    ]
    for step, chosen in enumerate(batches, 1):
        inputs = rows[chosen] * (chance.random((len(chosen), rows.shape[1]), np.float32) > 0.1) / 0.9
        active = np.maximum(0, inputs @ hidden + hidden_bias)
        errors = (1 / (1 + np.exp(-active @ output - output_bias)) - labels[chosen]) * weights[chosen] / len(chosen)
        back = errors[:, None] * output * (active > 0)
        gradients = inputs.T @ back, back.sum(axis=0), active.T @ errors, errors.sum()
        rate = 0.005 * (1 - step / len(batches))
        for parameter, gradient, (mean, square) in zip(parameters, gradients, moments, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * (mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8) + decay * parameter)
    return parameters


def fit_words(listed):
    needy = [each for each in listed if not each.complete]
    return train(
        np.concatenate([each.description.candidates for each in needy]),
        np.concatenate([each.wanted for each in needy]),
        np.concatenate([np.full(len(each.wanted), WORD_WEIGHTS[each.kind]) for each in needy]),
        **WORD_TRAINING,
    )


def fit_need(listed, words):
    return train(
        np.array([need_row(each.description, words.probabilities(each.description.candidates)) for each in listed]),
        [not each.complete for each in listed],
        [NEED_WEIGHTS[each.kind] * (2 if each.complete else 1) for each in listed],
        **NEED_TRAINING,
    )


def fit(listed):
    words = fit_words(listed)
    return Chooser(words, fit_need(listed, words))


def main():
    fitted = fit(examples())
    networks = {"words": fitted.words, "need": fitted.need}
    np.savez_compressed(
        WEIGHTS,
        **{f"{name}_{part}": array for name, each in networks.items() for part, array in each._asdict().items()},
    )


if __name__ == "__main__":
    main()
