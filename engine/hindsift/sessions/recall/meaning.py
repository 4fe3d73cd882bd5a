"""How like the query each session is in meaning, by the optional models."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from hindsift.sessions.find.corpus import IndexedPassage
from hindsift.sessions.find.hits import Hit
from hindsift.sessions.find.lookup import Lookup
from hindsift.sessions.index.arrays import Flags, Scores
from hindsift.sessions.index.passages import PassageKind, talk_kind
from hindsift.sessions.index.vector_view import VectorView

if TYPE_CHECKING:
    from hindsift.models import CrossEncoder

SURE_SIMILARITY = 0.5
LEAST_SIMILARITY = 0.3  # unrelated texts come up to about here
RERANKED = 5  # hits

_NEIGHBOURS = 200
_ANSWER_PENALTY = 0.05  # an answer touches on more subjects than the prompt that it answers
_SECOND_SHARE = 0.3  # of a session's similarity that comes from its second best passage
_LOGIT_WEIGHT = 0.05
_SURE_LOGIT, _UNRELATED_LOGIT = 0.0, -5.0
_RERANKED_TOKENS = 128


class Meaning:
    """Arrays are by session number."""

    def __init__(self, vectors: VectorView, vector: Scores, lookups: list[Lookup], visible: Flags) -> None:
        sessions, roles = _by_message_id(lookups, visible)
        found = [
            (each.similarity - _ANSWER_PENALTY * (kind is PassageKind.ANSWER), kind, each)
            for each in vectors.nearest(vector, sessions > 0, _NEIGHBOURS)
            for kind in [talk_kind(roles[each.message])]
        ]
        found.sort(reverse=True)
        floor = found[-1][0] if found else 0.0
        self.passages: dict[int, IndexedPassage] = {}  # each session's most similar
        self.similarity: Scores = np.zeros(len(visible))  # of that passage
        second = np.full(len(visible), floor)
        for similarity, kind, neighbour in found:
            if (session := sessions.item(neighbour.message)) in self.passages:
                second[session] = max(second[session], similarity)
            else:
                self.passages[session] = IndexedPassage(kind, neighbour.message, 0, neighbour.start, neighbour.end)
                self.similarity[session] = similarity
        self.scores: Scores = np.maximum(self.similarity, floor) * (1 - _SECOND_SHARE) + second * _SECOND_SHARE


def reranked(
    reranker: "CrossEncoder", query: str, hits: Sequence[Hit], scores: Sequence[float], texts: Sequence[Sequence[str]]
) -> tuple[list[Hit], bool]:
    """The hits in a better order, weak ones still last, and whether any of their texts bears on the query at all."""
    pairs = [(query, text) for own in texts for text in own]
    logits = reranker.score(pairs, max_tokens=_RERANKED_TOKENS)[:, 0].tolist()
    judged, in_turn = [], iter(logits)
    for hit, score, own in zip(hits, scores, texts, strict=True):
        logit = max(islice(in_turn, len(own)))
        judged.append((replace(hit, weak=hit.weak and logit < _SURE_LOGIT), score + _LOGIT_WEIGHT * logit))
    judged.sort(key=lambda each: (each[0].weak, -each[1]))
    return [hit for hit, _ in judged], max(logits) > _UNRELATED_LOGIT


def _by_message_id(lookups: list[Lookup], visible: Flags) -> tuple[np.ndarray, np.ndarray]:
    """The session and the role of each message that may be used, and 0 for any other. The last is always 0."""
    size = max((int(lookup.batch.rows["id"].max()) for lookup in lookups), default=0) + 2
    sessions, roles = np.zeros(size, np.int32), np.zeros(size, np.uint8)
    for lookup in lookups:
        rows = lookup.batch.rows
        sessions[rows["id"]] = rows["session"] * (lookup.rankable() & visible.take(rows["session"]))
        roles[rows["id"]] = rows["role"]
    return sessions, roles
