"""Describes a query, and each word that could be added to it, as numbers for the fitted networks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hindsift.research.rewriting.message import (
    ENDINGS,
    PERSON,
    PLURAL,
    POINTING,
    SENTENCE_ENDS,
    THING,
    Content,
    ParsedMessage,
)
from hindsift.research.rewriting.network import Array
from hindsift.research.turns import Turn

MOST_CANDIDATES = 36

_CONTINUING = frozenset(["other", "others", "else", "more", "another", "also", "next", "after", "besides", "any"])
_COMPARING = frozenset(["compare", "compared", "differ", "different", "difference", "differences", "similar", "better"])
_CORRECTING = frozenset(["no", "mean", "meant", "yes", "not"])
_THANKING = frozenset(["thanks", "thank", "appreciate", "helpful", "bye"])
_OWN = frozenset(["i", "my", "our"])
_LINKING = frozenset(["of", "in", "for", "on", "between", "about", "with"])
_NEIGHBOURS = (
    ("about", "of"),
    ("the",),
    ("a", "an", "my", "some", "any", "your", "their", "his", "her", "its"),
    ("is", "are", "was", "were"),
    ("in", "on", "for", "with", "at", "from", "by"),
    (".", "?", "!", "\n", ""),
    (":", "("),
    ("'", "’"),
    ("and", "or", ","),
    ("do", "does", "did", "can", "should", "has", "have"),
    ("to", "i", "you", "we", "it", "they", "he", "she"),
)


@dataclass(frozen=True, slots=True)
class Description:
    query: Array
    words: list[str]  # the candidates, in the order that they would be added
    candidates: Array  # a row for each


def describe(query: str, history: Sequence[Turn]) -> Description | None:
    """None when the conversation has no word that the query lacks."""
    talk = _Talk(query, history)
    unasked = (term for term in talk.salience if term not in talk.query.places)
    ranked = sorted(unasked, key=lambda term: -talk.salience[term] - (term in talk.picked))[:MOST_CANDIDATES]
    if not ranked:
        return None
    mentions = {term: talk.main_mention(term) for term in ranked}
    terms = sorted(ranked, key=lambda term: (-mentions[term][0].age, not mentions[term][0].user, mentions[term][1]))
    beside = [talk.beside(term) for term in terms]
    prominence = np.array([talk.prominence(term) for term in terms])
    shares = prominence / (prominence.max(axis=0) + 1e-6)
    together = np.array([[near.get(other, 0) for other in terms] for near in beside])
    kind_of_query = talk.kind_of_query()
    columns = (
        prominence,
        shares,
        (prominence[:, None] < prominence).sum(axis=1),  # ranks
        (together[:, :, None] * shares).max(axis=1),  # a word goes with the rest of its phrase
        [sum(near.get(asked, 0) for asked in talk.query.places) for near in beside],
        [talk.describe_term(term, *mentions[term]) + kind_of_query for term in terms],
    )
    return Description(
        np.log1p(np.array(kind_of_query + talk.completeness(), np.float32)),
        [message.tokens[at] for message, at in map(mentions.__getitem__, terms)],
        np.log1p(np.column_stack(columns).astype(np.float32)),
    )


class _Talk:
    def __init__(self, query: str, history: Sequence[Turn]) -> None:
        self.query = ParsedMessage(query, True, -1)
        self.messages: list[ParsedMessage] = []
        age = sum(turn.role == "user" for turn in history)
        for turn in history:
            age -= turn.role == "user"
            self.messages.append(ParsedMessage(turn.text, turn.role == "user", age))
        self.questions = [message for message in self.messages if message.user] or self.messages
        self.answer = self.messages[-1] if not self.messages[-1].user else ParsedMessage("", False, 0)
        self.mentions: dict[str, list[ParsedMessage]] = {}
        self.salience: dict[str, float] = {}
        for message in self.messages:
            self._note(message)
        self.shifts = [self._shift(question) for question in self.questions]
        self.focus = self._follow_focus()
        self.picked = self._pick(self.query)
        self.picked_before = self._pick(self.questions[-1])

    def _note(self, message: ParsedMessage) -> None:
        weight = (0.3 + 0.7**message.age) if message.user else (0.08 + 0.4 * 0.5**message.age)
        weight += 0.7 * (message is self.questions[0])
        for term, places in message.places.items():
            word = message.words[places[0]]
            assert word
            self.mentions.setdefault(term, []).append(message)
            gain = weight * len(places) ** 0.5 * (0.1 + word.worth)
            self.salience[term] = self.salience.get(term, 0) + gain * (
                1 if message.user else 0.7 + 6 / (places[0] + 10)
            )

    def _shift(self, question: ParsedMessage) -> float:
        """How surely a question brings a subject of its own, from 0 to 1."""
        new = (
            min(1, word.worth + 0.2 * question.named(at))
            for at, word in enumerate(question.words)
            if word and next(each for each in self.mentions[word.term] if each.user == question.user) is question
        )
        return max(new, default=0) ** 2 * (0.25 if question.points_back else 1)

    def _follow_focus(self) -> dict[str, float]:
        """What a pronoun would mean now: a subject stays in focus until a question brings another."""
        focus: dict[str, float] = {}
        for question, shift in zip(self.questions, self.shifts, strict=True):
            focus = {term: value * (1 - 0.7 * shift) for term, value in focus.items()}
            for word in question.content:
                gain = word.worth * (0.3 if question.points_back else 1)
                focus[word.term] = min(1.5, focus.get(word.term, 0) + gain)
        return focus

    def _pick(self, question: ParsedMessage) -> dict[str, int]:
        """The terms of the list items that a question such as "the second one?" asks about."""
        if not question.ordinals:
            return {}
        answers = [each for each in self.messages if not each.user and 0 < each.age - question.age < 3]
        return next((each.listed_at(question.ordinals) for each in reversed(answers) if len(each.items) > 1), {})

    def main_mention(self, term: str) -> tuple[ParsedMessage, int]:
        mentions = self.mentions[term]
        message = next((message for message in reversed(mentions) if message.user), mentions[-1])
        return message, message.places[term][0]

    def beside(self, term: str) -> dict[str, float]:
        """Each word that stands next to the term, with the share of the term's mentions where it does."""
        places = [(message, at) for message in self.mentions[term][-4:] for at in message.places[term][:2]]
        found: dict[str, float] = {}
        for message, at in places:
            for word in message.words[max(0, at - 1) : at + 2]:
                if word and word.term != term:
                    found[word.term] = found.get(word.term, 0) + 1 / len(places)
        return found

    def prominence(self, term: str) -> list[float]:
        answered = [each for each in self.mentions[term] if not each.user]
        return [
            self.salience[term],
            self.focus.get(term, 0),
            sum(0.6**each.age for each in answered),
            len(self.answer.places.get(term, ())),
        ]

    def describe_term(self, term: str, message: ParsedMessage, at: int) -> list[float]:
        mentions = self.mentions[term]
        ages = [each.age for each in mentions if each.user]
        word = message.words[at]
        assert word
        later = self.shifts[max(0, len(self.questions) - message.age) :]
        return [
            *(word.rarity, word.generic, word.verb, word.plural, word.worth, len(term)),
            *(word.ending == kind for kind in range(len(ENDINGS))),
            message.tokens[at].isupper(),
            message.tokens[at][0].isupper(),
            sum(each.named(each.places[term][-1]) for each in mentions) / len(mentions),
            term in self.questions[0].places,
            _earliness(self.questions[0].places.get(term)),
            _earliness(self.answer.places.get(term)),
            len(ages),
            message.user,
            0.5 ** ages[-1] if ages else 0,
            0.7 ** ages[0] if ages else 0,
            0.5 ** mentions[-1].age,
            len(mentions) / len(self.messages),
            mentions[0].user,
            0.7 ** self.picked.get(term, 20),
            0.7 ** self.picked_before.get(term, 20),
            len(message.places),
            message.user and message.points_back,
            message.user and at in message.request,
            message.user * sum(other in self.query.places for other in message.places),
            message.user / (1 + sum(other.worth > word.worth for other in message.content)),
            sum(later),
            max(later, default=0),
            *_describe_phrase(message, at),
        ]

    def kind_of_query(self) -> list[float]:
        query = self.query
        old = [self.salience.get(term, 0) for term in query.places]
        return [
            query.points_back,
            *(query.count(group) > 0 for group in (PERSON, PLURAL, THING, POINTING)),
            *(query.count(group) > 0 for group in (_CONTINUING, _COMPARING, _CORRECTING)),
            bool(query.ordinals),
            _worth(query.content),
            max(old, default=0) / max(self.salience.values()),
            bool(self.questions[0].request),
            len(self.questions),
            len(self.answer.tokens),
            self.answer.tokens[-1:] == ["?"],
            self.questions[-1].points_back,
            self.shifts[-1],
        ]

    def completeness(self) -> list[float]:
        """Signs that the query does, or does not, stand by itself."""
        query, opening = self.query, self.questions[0]
        specific = [word for word in query.content if word.worth > 0.4]
        new = [word for word in specific if word.term not in self.mentions]
        old = [word for word in specific if word.term in self.mentions]
        names = [word for at, word in enumerate(query.words) if word and query.named(at)]
        request = query.lower[query.request.start : query.request.stop]
        top = sorted(self.salience, key=lambda term: -self.salience[term])[:3]
        pairs = list(zip(query.lower, query.words[1:], strict=False))
        return [
            query.count(_THANKING) > 0 and not request,
            query.count(PERSON | PLURAL | THING) > 0 and not query.points_back,
            query.count(_OWN) > 0,
            query.count(_LINKING),
            bool(request),
            _worth([word for at in query.request if (word := query.words[at])]),
            not POINTING.isdisjoint(request),
            request[1:2] == ["about"],
            request[1:2] in (["is"], ["are"], ["was"], ["were"]) and len(request) <= 6 and bool(specific),
            sum(token in SENTENCE_ENDS for token in query.tokens[:-1]),
            len(query.tokens),
            len(query.content) - len(specific),
            not specific,
            _worth(new),
            _worth(old),
            len(names),
            sum(word.term not in self.mentions for word in names),
            max((word.rarity for word in new), default=0) ** 3 / 100,
            max((word.rarity for word in old), default=0) ** 3 / 100,
            query.content[-1].worth if query.content else 0,
            sum(before == "the" for before, word in pairs if word and word not in names),
            sum(before in _LINKING for before, word in pairs if word in specific),
            sum(term in query.places for term in top),
            sum(term in query.places for term in opening.places) / max(1, len(opening.places)),
        ]


def _describe_phrase(message: ParsedMessage, at: int) -> list[float]:
    span = message.phrase(at)
    words = [word for word in message.words[span.start : span.stop] if word]
    before = message.lower[span.start - 1] if span.start else ""
    after = message.lower[span.stop] if span.stop < len(message.lower) else ""
    return [
        len(span),
        span.stop - at,
        *(before in group for group in _NEIGHBOURS),
        *(after in group for group in _NEIGHBOURS),
        sum(message.tokens[near][0].isupper() for near in span) / len(span),
        max(word.rarity for word in words),
        words[-1].plural,
        words[0] is message.content[0],
        words[-1] is message.content[-1],
        ":" in message.tokens[:at],
    ]


def _earliness(places: Sequence[int] | None) -> float:
    return 5 / (5 + places[0]) if places else 0


def _worth(words: Sequence[Content]) -> float:
    return sum(word.worth for word in words)
