"""Run an installed model. One instance serves any number of threads."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from hindsift.models.catalog import MOST_TOKENS, TOKENIZER
from hindsift.models.store import GRAPH

# Official builds of ONNX Runtime report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

_MOST_THREADS = 4
_LONGEST_TOKEN = 16


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = min(_MOST_THREADS, os.cpu_count() or 1)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Byte products overflow on x86 processors without VNNI unless this is on.
        options.add_session_config_entry("session.x64quantprecision", "1")
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()
        self._width: int = self._session.get_outputs()[0].shape[1]

    def _run(self, inputs: Sequence[Sequence[str]], max_tokens: int) -> NDArray[np.float32]:
        """Texts go one at a time: nothing is padded, and no result depends on the texts beside it."""
        truncation = Truncation(min(max_tokens, MOST_TOKENS))
        rows = np.empty((len(inputs), self._width), np.float32)
        for row, texts in zip(rows, inputs, strict=True):
            # The tokenizer refuses lone surrogates, which JSON can carry.
            parts = [text[: max_tokens * _LONGEST_TOKEN].encode(errors="replace").decode() for text in texts]
            tokens = self._tokenizer.encode(
                parts if len(parts) > 1 else parts[0], encode_special_tokens=True, padding=None, truncation=truncation
            )
            feed = {"ids": np.array(tokens.ids, np.int64), "types": np.array(tokens.type_ids, np.int64)}
            row[:] = self._session.run(None, feed)[0][0]
        return rows


class Embedder(Encoder):
    def embed(self, texts: Sequence[str], max_tokens: int = 192) -> NDArray[np.float32]:
        """A unit vector for each text."""
        vectors = self._run([(text,) for text in texts], max_tokens)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


class CrossEncoder(Encoder):
    def score(self, pairs: Sequence[tuple[str, str]], max_tokens: int = 192) -> NDArray[np.float32]:
        """A row of logits for each pair. The longer text of a pair is cut first."""
        return self._run(pairs, max_tokens)
