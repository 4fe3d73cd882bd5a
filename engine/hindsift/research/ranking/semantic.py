"""Signals of relevance from the local embedding model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hindsift.research.ranking.lexical import Signals
from hindsift.research.turns import Turn

if TYPE_CHECKING:
    from hindsift.models import Embedder

SEMANTIC_SIGNALS = ("near_query", "near_answer")

_TEXT_TOKENS = 128
_QUERY_TOKENS = 96
_TOKEN_BUDGET = 20 * _TEXT_TOKENS
_BYTES_A_TOKEN = 4  # about so in English and in Chinese


def affordable(texts: Sequence[str]) -> int:
    """How many of the texts, from the first, fit in the model's time: 20 long passages or about 50 snippets."""
    tokens = np.cumsum([min(_TEXT_TOKENS, 10 + len(text.encode(errors="replace")) // _BYTES_A_TOKEN) for text in texts])
    return int(np.count_nonzero(tokens <= _TOKEN_BUDGET))


def semantic_signals(embedder: "Embedder", rewritten: str, history: Sequence[Turn], texts: Sequence[str]) -> Signals:
    vectors = embedder.embed(texts, _TEXT_TOKENS).astype(float)
    answer = next((turn.text for turn in reversed(history) if turn.role != "user"), "")
    near_query, near_answer = embedder.embed([rewritten, answer], _QUERY_TOKENS) @ vectors.T
    return {"near_query": near_query, "near_answer": near_answer * bool(answer)}
