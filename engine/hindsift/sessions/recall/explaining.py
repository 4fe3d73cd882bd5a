"""The hits of an ordered list, each with the text and the reasons that explain its place."""

import re
from dataclasses import replace

import numpy as np

from hindsift.sessions.find.corpus import IndexedPassage
from hindsift.sessions.find.extra_matches import step_shown
from hindsift.sessions.find.hits import Hit, Hits
from hindsift.sessions.find.page import HitChoice, read_page
from hindsift.sessions.find.query import Query
from hindsift.sessions.find.ranking import BestMessage
from hindsift.sessions.find.request import SearchRequest
from hindsift.sessions.find.step_search import holds
from hindsift.sessions.index.arrays import flags_of
from hindsift.sessions.recall.meaning import LEAST_SIMILARITY, SURE_SIMILARITY
from hindsift.sessions.recall.ordering import Ordering, Tier
from hindsift.sessions.recall.signals import Signals
from hindsift.text.folding import fold_characters
from hindsift.text.words import stem


class Explainer:
    def __init__(self, signals: Signals, ordering: Ordering) -> None:
        self._signals, self._ordering = signals, ordering

    def page(self, start: int, end: int) -> Hits:
        signals = self._signals
        sessions = self._ordering.sessions[start:end]
        search = replace(signals.search, query=self._marking_query())
        is_exact = self._ordering.are_exact()
        messages = self._ordering.exact.best_messages(sessions) if signals.has_talk else {}
        word_matches = signals.relevance.matches(flags_of(sessions, signals.table.size))
        matches = np.where(is_exact & (self._ordering.exact.matches > 0), self._ordering.exact.matches, word_matches)
        choices = {
            session: self._choice(
                search, session, matches.item(session), messages.get(session) if is_exact[session] else None
            )
            for session in sessions.tolist()
        }
        hits = [
            self._explained(hit, bool(is_exact[hit.session])) for hit in read_page(signals.snapshot, search, choices)
        ]
        index = signals.snapshot.index
        corrected = "" if is_exact.any() else self._corrected_text(hits)
        return Hits(
            hits,
            search.query,
            len(self._ordering.sessions) > end,
            True,
            index.scanning,
            index.damaged,
            corrected=corrected,
        )

    def _marking_query(self) -> Query:
        """What to mark: the matched forms of words, and such terms as were matched letter for letter."""
        signals = self._signals
        query, wording = signals.search.query, signals.wording
        major = [word for word in signals.relevance.words if word.is_major or not word.is_chinese]
        stems = frozenset(
            term for word in major for term in word.forms if signals.corpus.frequency(term) or word.is_major
        )
        known = {word.typed.lower() for word in major if any(map(signals.corpus.frequency, word.forms))}
        # An exact hit may hold such a word inside another.
        unknown = {
            word.typed.lower() for word in major if not word.is_chinese and len(self._ordering.exact.leaders)
        } - known
        terms = [
            term for term in query.terms if wording.is_lone or not major or term in query.quoted or term in unknown
        ]
        if signals.in_work or signals.in_steps or signals.in_talk:
            terms.append(wording.literal)
        return replace(query, terms=tuple(dict.fromkeys(terms)), stems=stems, ignored=())

    def _choice(self, search: SearchRequest, session: int, matches: int, message: BestMessage | None) -> HitChoice:
        """The text that best shows why the session is listed."""
        signals = self._signals
        passage, literal = signals.relevance.best_passage(session), signals.in_work.get(session)
        if literal and (self._ordering.tiers[session] == Tier.OUTRIGHT or not (message or session in signals.in_talk)):
            passage = literal.passage
        elif session in signals.in_talk and self._ordering.tiers[session] == Tier.LITERAL:
            return HitChoice(matches, message=signals.in_talk[session], terms=(signals.wording.literal,))
        elif session in signals.in_steps and not (message and signals.wording.is_lone):
            return HitChoice(max(matches, 1), step_shown(signals.in_steps[session], search.snippet_length))
        elif self._is_by_meaning(session) and signals.meaning:
            passage = signals.meaning.passages[session]
        elif message and (not passage or (signals.wording.is_lone and not self._holds_term(passage))):
            return HitChoice(matches, message=message.id, terms=signals.search.query.terms)
        if not passage:
            return HitChoice(matches, signals.extras.best_step(session), link=signals.extras.links.get(session))
        if passage.is_talk:
            return HitChoice(matches, message=passage.owner, passage=(passage.start, passage.end))
        return HitChoice(matches, signals.snapshot.work_texts.shown(search, session, passage))

    def _holds_term(self, passage: IndexedPassage) -> bool:
        text = self._signals.whole_text(passage)[passage.start : passage.end]
        return passage.is_talk and holds(fold_characters(text), self._signals.wording.literal)

    def _is_by_meaning(self, session: int) -> bool:
        """Whether its words alone would not have earned it its place."""
        signals = self._signals
        if not signals.meaning or session not in signals.meaning.passages or self._ordering.tiers[session] > Tier.SURE:
            return False
        least = SURE_SIMILARITY if signals.has_most_words[session] else LEAST_SIMILARITY
        return bool(signals.meaning.similarity[session] >= least and not signals.is_sure[session])

    def _explained(self, hit: Hit, is_exact: bool) -> Hit:
        hit.exact, hit.weak = is_exact, bool(self._ordering.tiers[hit.session] == Tier.WEAK)
        if not is_exact:
            missing, mended = self._signals.relevance.missing(hit.session), self._signals.corrections
            hit.similar = self._is_by_meaning(hit.session)
            hit.missing = tuple(mended.get(each, each) for each in missing)
        return hit

    def _corrected_text(self, hits: list[Hit]) -> str:
        """The query with each mended word as the sure hits spell it. Empty if they show none."""
        signals = self._signals
        shown = [
            text[start:end].lower()
            for hit in hits
            if signals.corrections and not hit.weak
            for text, marks in ((hit.snippet, hit.marks), (hit.title, hit.title_marks))
            for start, end in marks
        ]
        text = signals.wording.text
        for typed, meant in signals.corrections.items():
            if spellings := [word for word in shown if stem(word) == stem(meant)]:
                nearest = meant if meant in spellings else min(spellings, key=lambda word: abs(len(word) - len(typed)))
                text = re.sub(rf"(?<![A-Za-z]){typed}(?![A-Za-z])", nearest, text)
        return " ".join(text.split()) if text != signals.wording.text else ""
