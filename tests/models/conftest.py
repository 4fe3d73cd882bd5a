import hashlib
import json

import numpy as np
import pytest
from safetensors.numpy import save

from hindsift.models import catalog
from hindsift.models.catalog import CONFIG, TOKENIZER, WEIGHTS, Model, Published
from tests.support.models import with_models  # noqa: F401

SIZE = 8
_START, _TEXT = {"SpecialToken": {"id": "<s>"}}, {"Sequence": {}}
TINY_TOKENIZER = {
    "added_tokens": [{"id": 0, "special": True}],
    "normalizer": {"type": "Strip"},
    "model": {"unk_id": 1, "vocab": [["<s>", 0], ["<unk>", 0], ["▁a", -1], ["▁b", -1]]},
    "post_processor": {
        "single": [_START, _TEXT],
        "pair": [_START, _TEXT, _START, _TEXT],
        "special_tokens": {"<s>": {"ids": [0]}},
    },
}


def tiny_files():
    """A one-layer BERT with random weights, as a hub would publish it."""
    random = np.random.default_rng(0)
    layer = "encoder.layer.0"
    tables = {f"embeddings.{name}_embeddings.weight": (512, SIZE) for name in ("word", "position", "token_type")}
    dense = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    dense += ["intermediate.dense", "output.dense"]
    shapes = tables | {f"{layer}.{name}.weight": (SIZE, SIZE) for name in dense}
    shapes |= {f"{layer}.{name}.bias": (SIZE,) for name in dense}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (SIZE,), f"{name}.LayerNorm.bias": (SIZE,)}
    config = {"model_type": "bert", "hidden_size": SIZE, "num_attention_heads": 2, "num_hidden_layers": 1}
    return {
        CONFIG: json.dumps(config | {"layer_norm_eps": 1e-12}).encode(),
        TOKENIZER: json.dumps(TINY_TOKENIZER).encode(),
        WEIGHTS: save({name: random.normal(size=shape).astype(np.float32) for name, shape in shapes.items()}),
    }


@pytest.fixture
def published(monkeypatch):
    """The files of the one small model that the catalog now lists."""
    files = tiny_files()
    pins = tuple(Published(name, len(body), hashlib.sha256(body).hexdigest()) for name, body in files.items())
    monkeypatch.setattr(catalog, "MODELS", (Model("Tests", "maker/tiny", "abc", pins),))
    return files
