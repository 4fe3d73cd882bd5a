"""Turn published BERT, XLM-RoBERTa and DeBERTa-v3 weights into an ONNX graph, without torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from hindsift.models.catalog import MOST_TOKENS
from hindsift.models.graph import Floats, Graph
from hindsift.models.word_table import write_word_table

_PADDING_SCORE = np.array(-1e4, np.float32)


def convert_weights(config_file: Path, weights_file: Path, graph_file: Path, word_table: Path) -> None:
    """Write a model's graph and its table of word vectors.

    The graph takes `words`, the vectors of a padded batch of texts, and `mask`, 1 for a token and 0 for padding.
    It gives a row for each text: its labels' logits, or its mean vector.
    """
    config = json.loads(config_file.read_bytes())
    architecture = {"bert": _Bert, "xlm-roberta": _Roberta, "deberta-v2": _Deberta}[config["model_type"]]
    with safe_open(weights_file, "numpy") as tensors:
        names = {name.removeprefix(architecture.prefix): name for name in tensors.keys()}  # noqa: SIM118
        write_word_table(tensors.get_slice(names["embeddings.word_embeddings.weight"]), word_table)
        graph = Graph(lambda name: tensors.get_tensor(names[name]).astype(np.float32), config["layer_norm_eps"])
        classifies = f"{architecture.classifier}.weight" in names
        output = architecture(graph, config).write(classifies)
    size = config["hidden_size"]
    inputs = {"words": ["texts", "tokens", size], "mask": ["texts", "tokens"]}
    width = len(config["id2label"]) if classifies else size
    graph_file.write_bytes(graph.model(inputs, output, width).SerializeToString())


class _Bert:
    prefix = "bert."
    projections = ("query", "key", "value")
    pooler, pooling, classifier = "pooler.dense", "Tanh", "classifier"
    first_position = 0
    score_terms = 1

    def __init__(self, graph: Graph, config: dict[str, Any]) -> None:
        self.graph = graph
        self.config = config
        self.size: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.head_size = self.size // self.heads
        self.batch_shape = graph.apply("Shape", "mask")
        self.length = graph.apply("Shape", "mask", start=1)
        padding = graph.apply("Sub", np.array(1, np.float32), "mask")
        self.padding_scores = graph.apply("Unsqueeze", graph.apply("Mul", padding, _PADDING_SCORE), [1, 2])
        self.narrow = graph.linear

    def write(self, classifies: bool) -> str:
        graph = self.graph
        states = graph.normalize("embeddings.LayerNorm", self.as_rows(self.embed()))
        last = self.config["num_hidden_layers"] - 1
        for number in range(last + 1):
            states = self.encode(f"encoder.layer.{number}", states, first_only=classifies and number == last)
        if classifies:
            pooled = graph.apply(self.pooling, graph.exact_linear(self.pooler, states))
            return graph.exact_linear(self.classifier, pooled)
        shares = graph.apply("Unsqueeze", graph.apply("Div", "mask", graph.apply("ReduceSum", "mask", [1])), [2])
        return graph.apply("ReduceSum", graph.apply("Mul", self.by_text(states, self.size), shares), [1], keepdims=0)

    def embed(self) -> str:
        """Our models give every token the first type, so its vector is folded into the positions."""
        graph = self.graph
        positions = graph.weight("embeddings.position_embeddings.weight")[self.first_position :]
        positions = positions + graph.weight("embeddings.token_type_embeddings.weight")[0]
        return graph.apply("Add", "words", graph.apply("Slice", positions, [0], self.length))

    def encode(self, layer: str, states: str, first_only: bool) -> str:
        """A classifier reads the first token alone, so its last layer drops the others as early as it can."""
        graph = self.graph
        attended = self.attend(f"{layer}.attention.self", states)
        if first_only:
            attended, states = self.first_tokens(attended), self.first_tokens(states)
        states = self.add_back(
            f"{layer}.attention.output", graph.linear(f"{layer}.attention.output.dense", attended), states
        )
        widened = graph.apply("Gelu", graph.linear(f"{layer}.intermediate.dense", states))
        return self.add_back(f"{layer}.output", self.narrow(f"{layer}.output.dense", widened), states)

    def add_back(self, layer: str, change: str, states: str) -> str:
        return self.graph.normalize(f"{layer}.LayerNorm", self.graph.apply("Add", change, states))

    def attend(self, layer: str, states: str) -> str:
        graph = self.graph
        query, key, value = (self.by_head(graph.linear(f"{layer}.{name}", states)) for name in self.projections)
        query = graph.apply("Mul", query, np.array(self.scale(), np.float32))
        scores = graph.apply("Add", self.scores(layer, query, key), self.padding_scores)
        mixed = graph.apply("MatMul", graph.apply("Softmax", scores), value)
        return self.as_rows(graph.apply("Transpose", mixed, perm=[0, 2, 1, 3]))

    def scale(self) -> float:
        return float((self.head_size * self.score_terms) ** -0.5)

    def scores(self, layer: str, query: str, key: str) -> str:
        return self.graph.apply("MatMul", query, self.graph.apply("Transpose", key, perm=[0, 1, 3, 2]))

    def as_rows(self, value: str) -> str:
        return self.graph.apply("Reshape", value, [-1, self.size])

    def by_text(self, rows: str, *token_shape: int) -> str:
        return self.graph.apply("Reshape", rows, self.graph.apply("Concat", self.batch_shape, [*token_shape], axis=0))

    def by_head(self, rows: str) -> str:
        return self.graph.apply("Transpose", self.by_text(rows, self.heads, self.head_size), perm=[0, 2, 1, 3])

    def first_tokens(self, rows: str) -> str:
        return self.as_rows(self.graph.apply("Slice", self.by_text(rows, self.size), [0], [1], [1]))


class _Roberta(_Bert):
    prefix = "roberta."
    pooler, classifier = "classifier.dense", "classifier.out_proj"
    first_position = 2


class _Deberta(_Bert):
    """Adds to each attention score two terms for the tokens' distance (He et al. 2021, disentangled attention)."""

    prefix = "deberta."
    projections = ("query_proj", "key_proj", "value_proj")
    pooling = "Gelu"
    score_terms = 3

    def __init__(self, graph: Graph, config: dict[str, Any]) -> None:
        super().__init__(graph, config)
        # DeBERTa's widened states have outliers: with a scale a token its logits are off by 0.4, this way by 0.06.
        self.narrow = graph.linear_by_block
        table = _distance_rows(config["position_buckets"], config["max_position_embeddings"])
        rows = graph.apply("Slice", table, [0, 0], graph.apply("Concat", self.length, self.length, axis=0))
        # A short text needs only the middle of the table of distances.
        self.first_row = graph.apply("Reshape", graph.apply("ReduceMin", rows), [1])
        self.end_row = graph.apply("Add", graph.apply("Reshape", graph.apply("ReduceMax", rows), [1]), [1])
        rows = graph.apply("Sub", rows, self.first_row)
        shape = graph.apply("Concat", graph.apply("Shape", "mask", end=1), [self.heads, 1, 1], axis=0)
        self.query_rows = graph.apply("Expand", rows, shape)
        self.key_rows = graph.apply("Expand", graph.apply("Transpose", rows), shape)
        distances = graph.weight("encoder.rel_embeddings.weight")
        centred = distances - distances.mean(axis=1, keepdims=True)
        normal = centred / np.sqrt(centred.var(axis=1, keepdims=True) + graph.epsilon)
        self.distances = normal * graph.weight("encoder.LayerNorm.weight") + graph.weight("encoder.LayerNorm.bias")

    def embed(self) -> str:
        return "words"

    def scores(self, layer: str, query: str, key: str) -> str:
        by_query = self.against(query, self.project(f"{layer}.key_proj"), self.query_rows)
        by_key = self.against(key, self.project(f"{layer}.query_proj") * np.float32(self.scale()), self.key_rows)
        by_key = self.graph.apply("Transpose", by_key, perm=[0, 1, 3, 2])
        return self.graph.apply("Sum", super().scores(layer, query, key), by_query, by_key)

    def project(self, layer: str) -> Floats:
        projected = self.distances @ self.graph.weight(f"{layer}.weight").T + self.graph.weight(f"{layer}.bias")
        return np.ascontiguousarray(projected.reshape(-1, self.heads, self.head_size).transpose(1, 2, 0), np.float32)

    def against(self, tokens: str, distances: Floats, rows: str) -> str:
        graph = self.graph
        needed = graph.apply("Slice", distances, self.first_row, self.end_row, [2])
        return graph.apply("GatherElements", graph.apply("MatMul", tokens, needed), rows, axis=3)


def _distance_rows(buckets: int, reach: int) -> NDArray[np.int64]:
    """For each pair of positions, its row among the distances: exact when near, logarithmic when far."""
    offsets = np.subtract.outer(np.arange(MOST_TOKENS), np.arange(MOST_TOKENS))
    near = buckets // 2
    far = np.ceil(np.log(np.maximum(abs(offsets), near) / near) / np.log((reach - 1) / near) * (near - 1)) + near
    rows = np.where(abs(offsets) <= near, offsets, far * np.sign(offsets)) + buckets
    return np.asarray(rows.clip(0, 2 * buckets - 1), np.int64)
