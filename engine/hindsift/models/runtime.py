"""Run an installed model. One instance serves any number of threads."""

import hashlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from hindsift.i18n import tr
from hindsift.models.catalog import MOST_TOKENS, ModelError
from hindsift.models.store import GRAPH, TEMPLATE, VOCABULARY, WORD_TABLE
from hindsift.models.tokenizer import Tokenizer
from hindsift.models.word_table import read_word_vectors

# Official builds of ONNX Runtime report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

_MOST_THREADS = 4
_BATCH_TOKENS = 384  # padding included; larger batches are no quicker on a CPU, and take more memory
_MOST_PADDING = 1.2  # a batch's longest text against its shortest

# The encoder and the reranker have the same tokenizer, and share it.
_TOKENIZERS: WeakValueDictionary[bytes, Tokenizer] = WeakValueDictionary()


class Encoder:
    def __init__(self, folder: Path, threads: int | None = None) -> None:
        """With one thread, all the work is done on the caller's, at the caller's priority."""
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 3
        options.intra_op_num_threads = threads or min(_MOST_THREADS, os.cpu_count() or 1)
        options.enable_mem_pattern = False  # it keeps a plan for every shape of batch
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._tokenizer = _tokenizer(folder)
        self._folder = folder
        self._word_width: int = self._session.get_inputs()[0].shape[-1]
        self.width: int = self._session.get_outputs()[0].shape[-1]
        self.last_used = time.monotonic()

    def _run(self, inputs: Sequence[Sequence[str]], max_tokens: int) -> NDArray[np.float32]:
        """A row for each input, in the given order. Raises ModelError if the model was removed meanwhile."""
        encoded = [self._tokenizer.encode(texts, min(max_tokens, MOST_TOKENS)) for texts in inputs]
        rows = np.empty((len(inputs), self.width), np.float32)
        for batch in _batches([len(ids) for ids in encoded]):
            rows[batch] = self._run_batch([encoded[at] for at in batch])
            self.last_used = time.monotonic()
        return rows

    def _run_batch(self, batch: list[list[int]]) -> NDArray[np.float32]:
        lengths = np.array([len(ids) for ids in batch])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(batch)
        try:
            words = read_word_vectors(self._folder / WORD_TABLE, self._word_width, ids)
        except OSError as error:
            reason = error.strerror
            raise ModelError(
                tr("The model {name} cannot run on this machine: {reason}", name=self._folder.name, reason=reason)
            ) from error
        return np.asarray(self._session.run(None, {"words": words, "mask": mask.astype(np.float32)})[0])


class Embedder(Encoder):
    def embed(self, texts: Sequence[str], max_tokens: int = 128) -> NDArray[np.float32]:
        """A unit vector for each text. The model was trained on texts of up to 128 tokens."""
        vectors = self._run([(text,) for text in texts], max_tokens)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


class CrossEncoder(Encoder):
    def score(self, pairs: Sequence[tuple[str, str]], max_tokens: int = 192) -> NDArray[np.float32]:
        """A row of logits for each pair. The longer text of a pair is cut first."""
        return self._run(pairs, max_tokens)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes of the texts, grouped so that each batch holds texts of about one length."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lengths.__getitem__):
        is_full = (len(batch) + 1) * lengths[at] > _BATCH_TOKENS
        if batch and (is_full or lengths[at] > _MOST_PADDING * lengths[batch[0]]):
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


def _tokenizer(folder: Path) -> Tokenizer:
    vocabulary, template = (folder / VOCABULARY).read_bytes(), (folder / TEMPLATE).read_bytes()
    key = hashlib.sha256(vocabulary).digest() + template
    return _TOKENIZERS.get(key) or _TOKENIZERS.setdefault(key, Tokenizer(vocabulary, template))
