"""Signals of relevance from the local embedding model, which reads English only."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from hindsift.research.ranking.lexical import Signals
from hindsift.research.turns import Turn

if TYPE_CHECKING:
    from hindsift.models import Embedder

_TEXT_TOKENS = 176
_QUERY_TOKENS = 96
_TOKEN_BUDGET = 12 * _TEXT_TOKENS
_SAMPLE_CHARACTERS = 1000
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")


def is_readable(text: str) -> bool:
    """Whether the text is in Latin script, but for a stray name or symbol."""
    sample = text[:_SAMPLE_CHARACTERS]
    return len(_OTHER_SCRIPT.findall(sample)) * 50 <= len(sample)


def affordable(texts: Sequence[str]) -> int:
    """How many of the texts, from the first, fit in the model's time: 12 long passages or about 40 snippets."""
    tokens = np.cumsum([min(_TEXT_TOKENS, 10 + len(text) // 4) for text in texts])
    return int(np.count_nonzero(tokens <= _TOKEN_BUDGET))


def semantic_signals(embedder: "Embedder", rewritten: str, history: Sequence[Turn], texts: Sequence[str]) -> Signals:
    vectors = embedder.embed(texts, _TEXT_TOKENS).astype(float)
    answer = next((turn.text for turn in reversed(history) if turn.role != "user"), "")
    near_answer = np.zeros(len(texts))
    if answer and is_readable(answer):
        near_answer = vectors @ embedder.embed([answer], _QUERY_TOKENS)[0]
    return {"near_query": vectors @ embedder.embed([rewritten], _QUERY_TOKENS)[0], "near_answer": near_answer}
