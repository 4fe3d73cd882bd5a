"""Where some text stands, just as it was typed or pasted, in the sessions' work.

Reading steps is slow, so only the likeliest are read. `tools=True` reads them all.
"""

from functools import reduce
from itertools import islice
from typing import NamedTuple

import numpy as np

from hindsift.sessions.find.corpus import Corpus, Passage
from hindsift.sessions.find.query_words import query_words
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.secret_filter import matchable
from hindsift.sessions.find.step_search import StepMatch, StepSearch, holds
from hindsift.sessions.find.work_texts import WorkTexts
from hindsift.sessions.index.arrays import Flags, Numbers, Scores
from hindsift.sessions.index.passages import PassageKind
from hindsift.text.folding import find_spans, fold_characters

_MOST_STEPS_READ = 40
_MOST_STEPS_A_SESSION = 8
_MOST_BLOCKS_READ = 8
_ANCHORS = 4  # the rarest words of the text, which a step must hold to be read
_ANCHORED_LENGTH = 200  # anchors are from the start of a long text, since a step's end is not indexed
_SLOT_BITS = 32


class WorkLiteral(NamedTuple):
    passage: Passage  # the place of the text in its step
    opens_line: bool


def literals_in_work(
    request: SearchRequest, typed: str, term: str, corpus: Corpus, texts: WorkTexts, scores: Scores
) -> dict[int, WorkLiteral]:
    """By session: a command, failure or changed path that holds the term. Sessions with high scores are tried first."""
    found: dict[int, WorkLiteral] = {}
    candidates = sorted(_candidate_steps(typed, corpus).items(), key=lambda each: -scores[each[0]])
    # Each session's first step is tried before any session's second.
    turns = (
        (session, steps[at]) for at in range(_MOST_STEPS_A_SESSION) for session, steps in candidates if at < len(steps)
    )
    for session, passage in islice((each for each in turns if each[0] not in found), _MOST_STEPS_READ):
        request.check()
        text = texts.text(passage)
        if holds(fold_characters(text), term) and (
            not request.scope.mask or term in matchable(request.scope.mask(text))
        ):
            for start, end in find_spans(text, [term])[:1]:
                line = text.rfind("\n", 0, start) + 1
                found[session] = WorkLiteral(passage._replace(start=start, end=end), not text[line:start].strip())
    return found


def literals_in_any_step(
    request: SearchRequest, term: str, steps: StepSearch, visible: Flags, scores: Scores
) -> dict[int, StepMatch]:
    """By session: a tool call or result of any kind that holds the term."""
    by_session = steps.blocks_by_session([[term]])
    sessions = sorted(
        (each for each in by_session if each < len(visible) and visible[each]), key=lambda each: -scores[each]
    )
    turns = (by_session[each][at] for at in range(_MOST_BLOCKS_READ) for each in sessions if at < len(by_session[each]))
    blocks = list(dict.fromkeys(islice(turns, _MOST_BLOCKS_READ)))
    found: dict[int, StepMatch] = {}
    for step in steps.matches(blocks, [term], request.scope, request.check):
        if step.session in sessions and all(filters.allows_time(step.time_ms) for filters in request.filters):
            found.setdefault(step.session, step)
    return found


def sessions_with_word(term: str, corpus: Corpus) -> list[int]:
    """Those with a command, failure or changed path that holds all the words of the term."""
    return list(_candidate_steps(term, corpus))


def _candidate_steps(typed: str, corpus: Corpus) -> dict[int, list[Passage]]:
    """By session: a passage of each step that holds the text's rarest words. Changed files come first."""
    words = query_words(typed[:_ANCHORED_LENGTH])
    # The first and the last word may have been cut when the text was copied.
    known = [word.term for word in words if corpus.frequency(word.term)]
    anchors = sorted(known, key=corpus.frequency)[:_ANCHORS]
    found: dict[int, list[Passage]] = {}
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
        for number, session in zip(numbers.tolist(), passages.sessions.take(numbers).tolist(), strict=True):
            if len(own := found.setdefault(session, [])) < _MOST_STEPS_A_SESSION:
                own.append(passages.passage(number))
    return found
