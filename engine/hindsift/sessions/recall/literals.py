"""Where some text stands, just as it was typed or pasted, in the sessions' work.

Reading steps is slow, so only the likeliest are read. `tools=True` reads them all.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import islice, zip_longest
from typing import NamedTuple

import numpy as np

from hindsift.sessions.find.corpus import Corpus, IndexedPassage, PassageSet
from hindsift.sessions.find.query_words import query_words
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.find.snapshot import Snapshot
from hindsift.sessions.find.step_search import StepMatch, StepSearch, holds
from hindsift.sessions.index.arrays import Numbers, Scores
from hindsift.sessions.index.passages import PassageKind
from hindsift.text.folding import find_spans, fold_characters

_MOST_BLOCKS_UNPACKED = 40  # to look at a few steps of each
_MOST_BLOCKS_SEARCHED = 8  # whole
_ANCHORS = 4  # the rarest words of the text, which a step must hold to be read
_ANCHORED_LENGTH = 200  # anchors are from the start of a long text, since a step's end is not indexed
_SLOT_BITS = 32


class WorkLiteral(NamedTuple):
    passage: IndexedPassage  # the place of the text in its step
    opens_line: bool


class LiteralSearch:
    """For one search and snapshot. Sessions with high `scores` are tried first."""

    def __init__(
        self, request: SearchRequest, snapshot: Snapshot, steps: StepSearch, corpus: Corpus, scores: Scores
    ) -> None:
        self._request, self._snapshot, self._steps, self._corpus, self._scores = (
            request,
            snapshot,
            steps,
            corpus,
            scores,
        )

    def in_work(self, typed: str, term: str) -> dict[int, WorkLiteral]:
        """By session: a command, failure or changed path that holds the folded term."""
        candidates = _candidate_steps(typed, self._corpus)
        blocks = self._steps.candidate_blocks(term).intersection(candidates) if candidates else set()
        found: dict[int, WorkLiteral] = {}
        untried = (each for each in self._in_turns(blocks) if each[0] not in found)
        for session, block in islice(untried, _MOST_BLOCKS_UNPACKED):
            self._request.check()
            passages = (passages.passage(number) for passages, number in candidates[block])
            if literal := next(filter(None, (self._literal_in(passage, term) for passage in passages)), None):
                found[session] = literal
        return found

    def in_any_step(self, term: str) -> dict[int, StepMatch]:
        """By session: a tool call or result of any kind that holds the folded term."""
        request, visible = self._request, self._corpus.visible
        blocks = [
            block for _, block in islice(self._in_turns(self._steps.candidate_blocks(term)), _MOST_BLOCKS_SEARCHED)
        ]
        found: dict[int, StepMatch] = {}
        for step in self._steps.matches(blocks, [term], request.scope, request.check):
            is_visible = step.session < len(visible) and visible[step.session]
            if is_visible and all(filters.allows_time(step.time_ms) for filters in request.filters):
                found.setdefault(step.session, step)
        return found

    def _in_turns(self, blocks: set[int]) -> Iterator[tuple[int, int]]:
        """The visible ones, each after its session. Every session's first comes before any session's second."""
        owners, by_session = self._snapshot.block_owners(), dict[int, list[int]]()
        for block in sorted(blocks):
            if block < len(owners) and self._corpus.visible[session := owners.item(block)]:
                by_session.setdefault(session, []).append(block)
        sessions = sorted(by_session, key=self._scores.item, reverse=True)
        for turn in zip_longest(*map(by_session.__getitem__, sessions)):
            yield from ((session, block) for session, block in zip(sessions, turn, strict=True) if block)

    def _literal_in(self, passage: IndexedPassage, term: str) -> WorkLiteral | None:
        text, mask = self._snapshot.work_texts.text(passage), self._request.scope.mask
        if not holds(fold_characters(text), term) or (mask and term not in matchable(mask(text))):
            return None
        start, end = next(iter(find_spans(text, [term])), (0, 0))
        line_start = text.rfind("\n", 0, start) + 1
        return WorkLiteral(passage._replace(start=start, end=end), not text[line_start:start].strip())


def sessions_with_word(term: str, corpus: Corpus) -> list[int]:
    """Those with a command, failure or changed path that holds all the words of the term."""
    steps = _candidate_steps(term, corpus).values()
    return [passages.sessions.item(number) for in_block in steps for passages, number in in_block[:1]]


def _candidate_steps(typed: str, corpus: Corpus) -> dict[int, list[tuple[PassageSet, int]]]:
    """By block: a passage of each step that holds the text's rarest words. Changed files come first."""
    words = query_words(typed[:_ANCHORED_LENGTH])
    # The first and the last word may have been cut when the text was copied.
    known = [word.term for word in words if corpus.frequency(word.term)]
    anchors = sorted(known, key=corpus.frequency)[:_ANCHORS]
    found: dict[int, list[tuple[PassageSet, int]]] = {}
    for index, passages in enumerate(corpus.sets if anchors and len(known) + 2 >= len(words) else ()):
        kinds = passages.words.column("kind")
        if kinds[0] <= PassageKind.ANSWER:
            continue
        holders = [corpus.postings(term)[index].passages for term in anchors]
        slots = passages.words.column("slot")
        steps: list[Numbers] = [passages.owners.take(each) << _SLOT_BITS | slots.take(each) for each in holders]
        _, firsts, _ = np.intersect1d(steps[0], reduce(np.intersect1d, steps), return_indices=True)
        numbers = holders[0][firsts]
        numbers = numbers[(kinds.take(numbers) != PassageKind.FILE).argsort(kind="stable")]
        for number, block in zip(numbers.tolist(), passages.owners.take(numbers).tolist(), strict=True):
            found.setdefault(block, []).append((passages, number))
    return found
