"""One ranked list from all the evidence, within one snapshot of the library."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from hindsift.sessions.find.corpora import TALK
from hindsift.sessions.find.corpus import Passage
from hindsift.sessions.find.extra_matches import ExtraMatches, step_shown
from hindsift.sessions.find.finder import Finder
from hindsift.sessions.find.hits import Hit, Hits
from hindsift.sessions.find.page import Choice, read_page
from hindsift.sessions.find.query import Query
from hindsift.sessions.find.query_words import query_words
from hindsift.sessions.find.ranking import BestMessage, Ranking
from hindsift.sessions.find.relevance import Relevance
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.snapshot import Snapshot
from hindsift.sessions.find.step_search import StepMatch, holds
from hindsift.sessions.index.arrays import Flags, Numbers, Scores, flags_of, places_by
from hindsift.sessions.index.batch import read_stored_texts
from hindsift.sessions.index.passages import PassageKind, without_secrets
from hindsift.sessions.recall.literals import LiteralSearch, WorkLiteral, sessions_with_word
from hindsift.sessions.recall.meaning import LEAST_SIMILARITY, SURE_SIMILARITY, Meaning
from hindsift.sessions.recall.other_forms import add_other_forms
from hindsift.sessions.recall.wording import Wording
from hindsift.sessions.store.texts import text_of
from hindsift.text.folding import fold_characters
from hindsift.text.words import stem

# A hit is sure when this much of the query is in the session, and this much of it in one passage.
_SURE_COVERAGE, _SURE_NEARNESS = 0.5, 0.4
_SURE_SHARE_OF_BEST = 0.4  # of the best score
_MEANING_WEIGHT = 1.5  # of similarity, beside a score for words that is at most 1
_PHRASE_BONUS = 1.15
_TIME_BONUS = 1.4
_PHRASE_CHECKED = 30  # sessions
_SHORTEST_UNKNOWN = 6  # a word that the index lacks is sought in tool output if it is this long


class Tier(IntEnum):
    """Sessions are sorted by tier before score."""

    UNLISTED = 0
    WEAK = 1
    SURE = 2
    LITERAL = 3  # it holds a lone term, or a distinctive text as it was typed
    OUTRIGHT = 4  # that text is one of its commands, errors or changed files
    NAMED = 5  # the query is its id


@dataclass(frozen=True, slots=True)
class RecallRequest:
    search: SearchRequest
    wording: Wording
    kinds: frozenset[PassageKind]
    extras: ExtraMatches
    named: int | None  # the session whose id the query is


class Listing:
    """Arrays are by session number."""

    def __init__(self, finder: Finder, request: RecallRequest, vector: Scores | None, snapshot: Snapshot) -> None:
        """`vector` is the query's, if meaning is to count."""
        self._finder, self._snapshot, self._table = finder, snapshot, snapshot.sessions
        self._search, self._wording, self._extras = request.search, request.wording, request.extras
        self._kinds, self._has_talk = request.kinds, bool(request.kinds & TALK)
        self._lookups = snapshot.lookups(self._search)
        self._visible = self._table.visible(self._search)
        self._corpus = snapshot.corpus(self._search, self._lookups, self._visible, request.kinds)
        self._in_work: dict[int, WorkLiteral] = {}
        self._in_steps: dict[int, StepMatch] = {}
        self._in_talk: dict[int, int] = {}  # the id of a message that holds the whole text

        words = query_words(self._wording.subject, cut_chinese=True)
        is_quoted = len(self._search.query.quoted) == len(self._search.query.terms)
        self._corrections = {} if is_quoted else add_other_forms(words, self._corpus, self._wording.is_unfinished)
        titled = self._table.title_test(self._search, self._visible) if self._has_talk else None
        self._relevance = Relevance(self._corpus, words, titled)
        self._meaning = None if vector is None else Meaning(snapshot.vectors, vector, self._lookups, self._visible)
        self._literals = LiteralSearch(self._search, snapshot, finder.steps, self._corpus, self._relevance.scores)
        self._find_literals()
        self.scores = self._scores()
        self._places = places_by(self.scores, self._table.recency(self._search.workspace))
        self._is_sure = self._sure_by_words()
        self._tiers = self._first_tiers()
        if request.named is not None and request.named < self._table.size and self._visible[request.named]:
            self._tiers[request.named] = Tier.NAMED
        self._exact = self._exact_ranking()
        self.sessions = self._listed()

    @property
    def is_settled(self) -> bool:
        """Whether the text was found as it was typed, so that meaning has nothing to add."""
        literal = np.count_nonzero(self._tiers[self.sessions] >= Tier.LITERAL)
        is_plain_word = self._wording.is_lone and not self._wording.is_distinctive
        return bool(literal > self._search.offset + self._search.limit if is_plain_word else literal)

    def is_guess(self, session: int) -> bool:
        return bool(self._tiers[session] <= Tier.SURE)

    def page(self, start: int, end: int) -> Hits:
        sessions = self.sessions[start:end]
        search = replace(self._search, query=self._marking_query())
        is_exact = self._is_exact()
        messages = self._exact.best_messages(sessions) if self._has_talk else {}
        word_matches = self._relevance.matches(flags_of(sessions, self._table.size))
        matches = np.where(is_exact & (self._exact.matches > 0), self._exact.matches, word_matches)
        choices = {
            session: self._choice(
                search, session, matches.item(session), messages.get(session) if is_exact[session] else None
            )
            for session in sessions.tolist()
        }
        hits = [self._explained(hit, bool(is_exact[hit.session])) for hit in read_page(self._snapshot, search, choices)]
        index = self._snapshot.index
        corrected = "" if is_exact.any() else self._corrected_text(hits)
        return Hits(
            hits, search.query, len(self.sessions) > end, True, index.scanning, index.damaged, corrected=corrected
        )

    def texts_of(self, session: int) -> list[str]:
        """Its best passages by words and by meaning, without secrets."""
        passages = {
            self._relevance.best_passage(session),
            self._meaning.passages.get(session) if self._meaning else None,
        }
        return [
            without_secrets(self._whole_text(each))[each.start : each.end] for each in sorted(filter(None, passages))
        ]

    def _whole_text(self, passage: Passage) -> str:
        if not passage.is_talk:
            return self._snapshot.work_texts.text(passage)
        return text_of(read_stored_texts(self._snapshot.db, [passage.owner])[passage.owner])

    def _find_literals(self) -> None:
        search, wording, query = self._search, self._wording, self._search.query
        # An ordinary word is in too many commands to be worth reading them, but "Makefile" may be a file's name.
        if not wording.is_lone or wording.is_distinctive or not wording.text.islower() or not self._has_talk:
            self._in_work = self._literals.in_work(wording.text, wording.literal)
        is_unknown = (
            wording.is_lone and len(wording.subject.strip()) >= _SHORTEST_UNKNOWN and not self._relevance.scores.any()
        )
        if (wording.is_distinctive or is_unknown) and not self._in_work:
            self._in_steps = self._literals_in_steps(wording.literal)
        if not wording.is_lone and self._has_talk:
            likeliest = flags_of(self._relevance.scores.argsort()[-_PHRASE_CHECKED:], self._table.size) & self._visible
            for lookup in self._lookups:
                positions = lookup.confirmed(wording.literal, likeliest)[::-1]
                self._in_talk |= zip(lookup.sessions(positions).tolist(), lookup.ids(positions).tolist(), strict=True)
        for term, typed in zip(query.terms, query.typed, strict=True):
            self._extras.grant(term, [*self._in_work, *self._in_steps])
            if term in query.quoted and not wording.is_lone:
                self._extras.grant(term, self._literals.in_work(typed, term) or self._literals_in_steps(term))
        for term in query.excluded if not search.names_speaker else ():
            self._extras.grant(term, self._literals.in_work(term, term))
            if term.isalnum():
                self._extras.grant(term, sessions_with_word(term, self._corpus))

    def _literals_in_steps(self, term: str) -> dict[int, StepMatch]:
        if PassageKind.FAILURE not in self._kinds or self._search.names_speaker:
            return {}
        return self._literals.in_any_step(term)

    def _scores(self) -> Scores:
        scores = self._relevance.scores * np.where(flags_of(self._in_talk, self._table.size), _PHRASE_BONUS, 1)
        scores /= scores.max(initial=0) or 1
        if self._meaning:
            scores += _MEANING_WEIGHT * np.maximum(self._meaning.scores, 0)
        return scores * np.where(self._in_hinted_time(), _TIME_BONUS, 1) * self._table.priors()

    def _in_hinted_time(self) -> Flags:
        facts, hint = self._table.facts, self._wording.hint
        if not hint:
            return np.zeros(self._table.size, bool)
        overlaps: Flags = (facts["updated"] >= hint.after_ms) & (facts["created"] < hint.before_ms)
        return overlaps

    def _sure_by_words(self) -> Flags:
        relevance = self._relevance
        return (relevance.coverage >= _SURE_COVERAGE) & (relevance.nearness >= _SURE_NEARNESS)

    def _first_tiers(self) -> Numbers:
        """As far as they are known before all the terms are confirmed."""
        listed, sure = self._relevance.scores > 0, self._is_sure.copy()
        if self._meaning:
            listed |= self._meaning.similarity >= LEAST_SIMILARITY
            sure |= self._meaning.similarity >= SURE_SIMILARITY
        sure &= self.scores >= self.scores.max(initial=0) * _SURE_SHARE_OF_BEST
        if sure.any():  # being unsure of the best guess is no reason to put a worse one above it
            sure |= listed & (self.scores >= self.scores[sure].max())
        if self._wording.hint and not self._relevance.words:  # "yesterday" alone
            listed = sure = self._in_hinted_time()
        tiers = np.where(sure, Tier.SURE, np.where(listed, Tier.WEAK, Tier.UNLISTED))
        is_special = self._wording.is_distinctive or self._wording.is_lone
        tiers[[*self._in_talk, *self._in_work, *self._in_steps]] = Tier.LITERAL if is_special else Tier.SURE
        tiers[[session for session, found in self._in_work.items() if self._wins_outright(found)]] = Tier.OUTRIGHT
        return tiers * self._visible

    def _wins_outright(self, found: WorkLiteral) -> bool:
        wording = self._wording
        if found.passage.kind is PassageKind.FILE:
            return wording.is_code or self._whole_text(found.passage).endswith("/" + wording.text)
        return " " in wording.literal and (wording.is_distinctive or found.opens_line)

    def _exact_ranking(self) -> Ranking:
        """Finds the first sessions that hold every term, and raises their tiers."""
        least = Tier.LITERAL if self._wording.is_lone else Tier.SURE
        among = (
            self._visible
            if self._has_talk
            else self._visible & flags_of([*self._in_work, *self._in_steps], self._table.size)
        )
        ranking = self._ranking(self._search.query, np.maximum(self._tiers, least), among)
        self._tiers[ranking.leaders] = np.maximum(self._tiers[ranking.leaders], least)
        return ranking

    def _is_exact(self) -> Flags:
        named: Flags = self._tiers == Tier.NAMED
        return flags_of(self._exact.leaders, self._table.size) | named

    def _listed(self) -> Numbers:
        """The first sessions in their final order: one more than the page needs, if there are that many."""
        query = self._search.query
        strict = Query(query.text, query.quoted, query.excluded, query.filters)
        among = self._visible if query.quoted and self._has_talk else self._tiers > Tier.UNLISTED
        if strict.terms or strict.excluded:
            sessions = self._ranking(strict, self._tiers, among).leaders
            self._tiers[sessions] = np.maximum(self._tiers[sessions], Tier.WEAK)
            return sessions
        listed = among.nonzero()[0]
        wanted = self._search.offset + self._search.limit + 1
        return listed[self._order(self._tiers)[listed].argsort()[::-1][:wanted]]

    def _ranking(self, query: Query, tiers: Numbers, among: Flags) -> Ranking:
        search = replace(self._search, query=query)
        ranking = Ranking(search, self._table, self._lookups, self._extras, self._order(tiers), among)
        self._finder.run(ranking, self._snapshot)
        return ranking

    def _order(self, tiers: Numbers) -> Numbers:
        recency = self._table.recency(self._search.workspace)
        by_date = self._search.sort == "date"  # then only weak hits stay apart
        tiers, places = (tiers.clip(max=Tier.SURE), recency) if by_date else (tiers, self._places)
        order: Numbers = tiers * len(places) + places
        return order

    def _marking_query(self) -> Query:
        """What to mark: the matched forms of words, and such terms as were matched letter for letter."""
        query, wording = self._search.query, self._wording
        major = [word for word in self._relevance.words if word.is_major or not word.is_chinese]
        stems = frozenset(
            term for word in major for term in word.forms if self._corpus.frequency(term) or word.is_major
        )
        known = {word.typed.lower() for word in major if any(map(self._corpus.frequency, word.forms))}
        # An exact hit may hold such a word inside another.
        unknown = {word.typed.lower() for word in major if not word.is_chinese and len(self._exact.leaders)} - known
        terms = [
            term for term in query.terms if wording.is_lone or not major or term in query.quoted or term in unknown
        ]
        if self._in_work or self._in_steps or self._in_talk:
            terms.append(wording.literal)
        return replace(query, terms=tuple(dict.fromkeys(terms)), stems=stems, ignored=())

    def _choice(self, search: SearchRequest, session: int, matches: int, message: BestMessage | None) -> Choice:
        """The text that best shows why the session is listed."""
        passage, literal = self._relevance.best_passage(session), self._in_work.get(session)
        if literal and (self._tiers[session] == Tier.OUTRIGHT or not (message or session in self._in_talk)):
            passage = literal.passage
        elif session in self._in_talk and self._tiers[session] == Tier.LITERAL:
            return Choice(matches, message=self._in_talk[session], terms=(self._wording.literal,))
        elif session in self._in_steps and not (message and self._wording.is_lone):
            return Choice(max(matches, 1), step_shown(self._in_steps[session], search.snippet_length))
        elif self._is_by_meaning(session) and self._meaning:
            passage = self._meaning.passages[session]
        elif message and (not passage or (self._wording.is_lone and not self._holds_term(passage))):
            return Choice(matches, message=message.id, terms=self._search.query.terms)
        if not passage:
            return Choice(matches, self._extras.best_step(session), link=self._extras.links.get(session))
        if passage.is_talk:
            return Choice(matches, message=passage.owner, passage=(passage.start, passage.end))
        return Choice(matches, self._snapshot.work_texts.shown(search, session, passage))

    def _holds_term(self, passage: Passage) -> bool:
        text = self._whole_text(passage)[passage.start : passage.end]
        return passage.is_talk and holds(fold_characters(text), self._wording.literal)

    def _is_by_meaning(self, session: int) -> bool:
        """Whether its words alone would not have earned it its place."""
        if not self._meaning or session not in self._meaning.passages or self._tiers[session] > Tier.SURE:
            return False
        least = SURE_SIMILARITY if self._relevance.coverage[session] >= _SURE_COVERAGE else LEAST_SIMILARITY
        return bool(self._meaning.similarity[session] >= least and not self._is_sure[session])

    def _explained(self, hit: Hit, is_exact: bool) -> Hit:
        hit.exact, hit.weak = is_exact, bool(self._tiers[hit.session] == Tier.WEAK)
        if not is_exact:
            hit.similar, hit.missing = self._is_by_meaning(hit.session), self._relevance.missing(hit.session)
        return hit

    def _corrected_text(self, hits: list[Hit]) -> str:
        """The query with each mended word as the sure hits spell it. Empty if they show none."""
        shown = [
            text[start:end].lower()
            for hit in hits
            if self._corrections and not hit.weak
            for text, marks in ((hit.snippet, hit.marks), (hit.title, hit.title_marks))
            for start, end in marks
        ]
        text = self._wording.text
        for typed, meant in self._corrections.items():
            if spellings := [word for word in shown if stem(word) == stem(meant)]:
                nearest = meant if meant in spellings else min(spellings, key=lambda word: abs(len(word) - len(typed)))
                text = re.sub(rf"(?<![A-Za-z]){typed}(?![A-Za-z])", nearest, text)
        return " ".join(text.split()) if text != self._wording.text else ""
