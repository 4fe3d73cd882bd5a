"""All that speaks for each session, within one snapshot of the library: words, literal text, meaning and time."""

from dataclasses import dataclass

import numpy as np

from hindsift.sessions.find.corpora import TALK
from hindsift.sessions.find.corpus import IndexedPassage
from hindsift.sessions.find.extra_matches import ExtraMatches
from hindsift.sessions.find.finder import Finder
from hindsift.sessions.find.query_words import query_words
from hindsift.sessions.find.relevance import Relevance
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot
from hindsift.sessions.find.step_search import StepMatch
from hindsift.sessions.index.arrays import Flags, Scores, flags_of
from hindsift.sessions.index.batch import read_stored_texts
from hindsift.sessions.index.passages import PassageKind, without_secrets
from hindsift.sessions.recall.literals import LiteralSearch, WorkLiteral, sessions_with_word
from hindsift.sessions.recall.meaning import Meaning
from hindsift.sessions.recall.other_forms import add_other_forms
from hindsift.sessions.recall.wording import Wording
from hindsift.sessions.store.texts import text_of

# Words make a hit sure when this much of the query is in the session, and this much of it in one passage.
_SURE_COVERAGE, _SURE_NEARNESS = 0.5, 0.4
_MEANING_WEIGHT = 1.5  # of similarity, beside a score for words that is at most 1
_PHRASE_BONUS = 1.15
_TIME_BONUS = 1.4
_PHRASE_CHECKED = 30  # sessions
_SHORTEST_UNKNOWN = 6  # a word that the index lacks is sought in tool output if it is this long


@dataclass(frozen=True, slots=True)
class RecallRequest:
    search: SearchRequest
    wording: Wording
    kinds: frozenset[PassageKind]
    extras: ExtraMatches
    named: int | None  # the session whose id the query is


class Signals:
    """Arrays and dictionaries are by session number."""

    def __init__(self, finder: Finder, request: RecallRequest, vector: Scores | None, snapshot: Snapshot) -> None:
        """`vector` is the query's, if meaning is to count."""
        self.finder, self.snapshot, self.table = finder, snapshot, snapshot.sessions
        self.search, self.wording, self.extras = request.search, request.wording, request.extras
        self._kinds, self.has_talk = request.kinds, bool(request.kinds & TALK)
        self.lookups = snapshot.lookups(self.search)
        self.visible = self.table.visible(self.search)
        self.corpus = snapshot.corpus(self.search, self.lookups, self.visible, request.kinds)
        self.in_work: dict[int, WorkLiteral] = {}
        self.in_steps: dict[int, StepMatch] = {}
        self.in_talk: dict[int, int] = {}  # the id of a message that holds the whole text

        words = query_words(self.wording.subject, cut_chinese=True)
        is_quoted = len(self.search.query.quoted) == len(self.search.query.terms)
        self.corrections = {} if is_quoted else add_other_forms(words, self.corpus, self.wording.is_unfinished)
        titled = self.table.title_test(self.search, self.visible) if self.has_talk else None
        self.relevance = Relevance(self.corpus, words, titled)
        self.meaning = None if vector is None else Meaning(snapshot.vectors, vector, self.lookups, self.visible)
        self._literals = LiteralSearch(self.search, snapshot, finder.steps, self.corpus, self.relevance.scores)
        self._find_literals()
        self._grant_terms()
        self.scores = self._scores()
        self.named = request.named
        coverage, nearness = self.relevance.coverage, self.relevance.nearness
        self.has_most_words: Flags = coverage >= _SURE_COVERAGE
        self.is_sure: Flags = self.has_most_words & (nearness >= _SURE_NEARNESS)  # by its words

    def texts_of(self, session: int) -> list[str]:
        """Its best passages by words and by meaning, without secrets."""
        passages = {
            self.relevance.best_passage(session),
            self.meaning.passages.get(session) if self.meaning else None,
        }
        return [
            without_secrets(self.whole_text(each))[each.start : each.end] for each in sorted(filter(None, passages))
        ]

    def whole_text(self, passage: IndexedPassage) -> str:
        if not passage.is_talk:
            return self.snapshot.work_texts.text(passage)
        return text_of(read_stored_texts(self.snapshot.db, [passage.owner])[passage.owner])

    def in_hinted_time(self) -> Flags:
        facts, hint = self.table.facts, self.wording.hint
        if not hint:
            return np.zeros(self.table.size, bool)
        overlaps: Flags = (facts["updated"] >= hint.after_ms) & (facts["created"] < hint.before_ms)
        return overlaps

    def _find_literals(self) -> None:
        """Where the whole text stands as it was typed."""
        wording = self.wording
        # An ordinary word is in too many commands to be worth reading them, but "Makefile" may be a file's name.
        is_ordinary = wording.is_lone and wording.text.islower() and not wording.is_distinctive
        if not (is_ordinary and self.has_talk):
            self.in_work = self._literals.in_work(wording.text, wording.literal)
        is_long_word = wording.is_lone and len(wording.subject.strip()) >= _SHORTEST_UNKNOWN
        is_unknown = is_long_word and not self.relevance.scores.any()
        if (wording.is_distinctive or is_unknown) and not self.in_work:
            self.in_steps = self._literals_in_steps(wording.literal)
        if not wording.is_lone and self.has_talk:  # a lone term is sought in all talk when the list is ordered
            likeliest = flags_of(self.relevance.scores.argsort()[-_PHRASE_CHECKED:], self.table.size) & self.visible
            for lookup in self.lookups:
                positions = lookup.confirmed(wording.literal, likeliest)[::-1]
                self.in_talk |= zip(lookup.sessions(positions).tolist(), lookup.ids(positions).tolist(), strict=True)

    def _grant_terms(self) -> None:
        """Tell the exact ranking, which reads only talk, which terms each session's work holds."""
        search, wording, query = self.search, self.wording, self.search.query
        for term, typed in zip(query.terms, query.typed, strict=True):
            self.extras.grant(term, [*self.in_work, *self.in_steps])
            if term in query.quoted and not wording.is_lone:
                self.extras.grant(term, self._literals.in_work(typed, term) or self._literals_in_steps(term))
        for term in query.excluded if not search.names_speaker else ():
            self.extras.grant(term, self._literals.in_work(term, term))
            if term.isalnum():
                self.extras.grant(term, sessions_with_word(term, self.corpus))

    def _literals_in_steps(self, term: str) -> dict[int, StepMatch]:
        if PassageKind.FAILURE not in self._kinds or self.search.names_speaker:
            return {}
        return self._literals.in_any_step(term)

    def _scores(self) -> Scores:
        scores = self.relevance.scores * np.where(flags_of(self.in_talk, self.table.size), _PHRASE_BONUS, 1)
        scores /= scores.max(initial=0) or 1
        if self.meaning:
            scores += _MEANING_WEIGHT * np.maximum(self.meaning.scores, 0)
        return scores * np.where(self.in_hinted_time(), _TIME_BONUS, 1) * self.table.priors()
