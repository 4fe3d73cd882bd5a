"""Which guesses are sure, and which are listed only as weak hits."""

import numpy as np

from hindsift.sessions.index.arrays import Flags
from hindsift.sessions.recall.meaning import LEAST_SIMILARITY, SURE_SIMILARITY
from hindsift.sessions.recall.signals import Signals

_SURE_SHARE_OF_BEST = 0.4  # of the best score
_MOST_CARRIED = 2  # doubtful hits that become sure by outscoring a sure one
_UNDOUBTED_NEARNESS, _UNDOUBTED_SIMILARITY = 0.6, 0.55


def listed_and_sure(signals: Signals) -> tuple[Flags, Flags]:
    """By session number. Exact matches, and then the reranker, may overrule this."""
    if signals.wording.hint and not signals.relevance.words:  # "yesterday" alone
        in_time = signals.in_hinted_time()
        return in_time, in_time
    listed, sure = signals.relevance.scores > 0, signals.is_sure.copy()
    if signals.meaning:
        listed |= signals.meaning.similarity >= LEAST_SIMILARITY
        sure |= signals.meaning.similarity >= SURE_SIMILARITY
    sure &= signals.scores >= signals.scores.max(initial=0) * _SURE_SHARE_OF_BEST
    # Doubt about a guess is no reason to put a worse one above it. Behind many doubtful ones, none is sure.
    better = listed & (signals.scores > signals.scores[sure].max(initial=0))
    return listed, (sure | better) & (sure.any() and np.count_nonzero(better) <= _MOST_CARRIED)


def has_close_passage(signals: Signals) -> bool:
    """Whether any passage has much of the query, in words or in meaning."""
    is_similar = signals.meaning and signals.meaning.similarity.max(initial=0) >= _UNDOUBTED_SIMILARITY
    return bool(is_similar or signals.relevance.nearness.max(initial=0) >= _UNDOUBTED_NEARNESS)
