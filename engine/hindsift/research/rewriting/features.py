"""Describes a query, and each word that could be added to it, as numbers for the fitted trees."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hindsift.language import singular
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.turns import Turn

MOST_CANDIDATES = 40
_NEVER = 20  # the age of a mention that did not happen

_TOKEN = re.compile(r"[^\W_]+|[^\w\s-]|\n")
_SENTENCE_ENDS = frozenset(".?!\n")
_PERSON = frozenset(["he", "him", "his", "she", "her", "hers"])
_PLURAL = frozenset(["they", "them", "their", "these", "those", "both", "ones"])
_THING = frozenset(["it", "its"])
_POINTING = frozenset(["this", "that", "there", "one", "then", "such"])
_PRONOUNS = _PERSON | _PLURAL | _THING
_CONTINUING = frozenset(["other", "others", "else", "more", "another", "also", "next", "after", "besides", "any"])
_COMPARING = frozenset(["compare", "compared", "differ", "different", "difference", "differences", "similar", "better"])
_REACTING = frozenset(["ok", "okay", "no", "yes", "and", "so", "but", "oh", "wow", "great", "thanks", "interesting"])
_OPEN_ENDED = frozenset(["of", "in", "for", "on", "between", "about", "with"])
_NEIGHBOURS = (
    ("the",),
    ("a", "an", "my", "some", "any", "your", "their", "his", "her", "its"),
    ("about", "of"),
    ("in", "on", "for", "with", "at", "from", "by"),
    ("is", "are", "was", "were"),
    ("do", "does", "did", "can", "should", "has", "have"),
    ("to", "i", "you", "we", "it", "they", "he", "she"),
    ("and", "or", ","),
    (".", "?", "!", "\n", ""),
    (":", "("),
    ("'", "’"),
)
_NEIGHBOUR_KIND = {word: kind for kind, group in enumerate(_NEIGHBOURS) for word in group}
_ENDINGS = (("ly",), ("ed",), ("ing",), ("al", "ive", "ous", "ful", "able", "ic", "est"), ("ion", "ity", "ism", "ment"))


class _Word(NamedTuple):
    term: str
    rarity: float
    generic: bool
    verb: bool
    plural: bool
    ending: int


@lru_cache(maxsize=20_000)
def _content_word(lower: str) -> _Word | None:
    known = vocabulary()
    if lower in known.filler or len(lower) < 2:
        return None
    term = singular(lower)
    ending = next((kind for kind, endings in enumerate(_ENDINGS) if term.endswith(endings)), len(_ENDINGS))
    rarity = min(known.rarity(lower), known.rarity(term))
    return _Word(term, rarity, term in known.generic, known.is_verb(lower), term != lower, ending)


@dataclass(slots=True)
class _Message:
    user: bool
    age: int  # how many of the user's messages came later
    tokens: list[str]
    lower: list[str]
    words: list[_Word | None]
    places: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def read(cls, text: str, user: bool, age: int) -> "_Message":
        tokens = _TOKEN.findall(text)
        lower = [token.lower() for token in tokens]
        message = cls(user, age, tokens, lower, [_content_word(token) for token in lower])
        for at, word in enumerate(message.words):
            if word:
                message.places.setdefault(word.term, []).append(at)
        return message

    def named(self, at: int) -> bool:
        """Whether a capital marks the token as a name, not merely the start of a sentence."""
        return self.tokens[at][0].isupper() and at > 0 and self.tokens[at - 1] not in _SENTENCE_ENDS

    def phrase(self, at: int) -> range:
        start, end = at, at + 1
        while start and self.words[start - 1] and at - start < 4:
            start -= 1
        while end < len(self.words) and self.words[end] and end - at < 5:
            end += 1
        return range(start, end)

    def neighbour(self, at: int) -> int:
        return _NEIGHBOUR_KIND.get(self.lower[at] if 0 <= at < len(self.lower) else "", len(_NEIGHBOURS))

    def content(self) -> list[_Word]:
        return [word for word in self.words if word]

    def count(self, group: frozenset[str]) -> int:
        return sum(token in group for token in self.lower)


@dataclass(frozen=True, slots=True)
class Description:
    query: NDArray[np.float32]
    words: list[str]  # the candidates, in the order that they would be added
    candidates: NDArray[np.float32]  # a row for each, ending with the query's numbers


def describe(query: str, history: Sequence[Turn]) -> Description:
    talk = _Talk(query, history)
    of_query = talk.describe_query()
    unasked = (term for term in talk.salience if term not in talk.query.places)
    ranked = sorted(unasked, key=lambda term: -talk.salience[term])[:MOST_CANDIDATES]
    found = []
    for rank, term in enumerate(ranked):
        message, at = talk.main_mention(term)
        row = [rank, talk.salience[term] / talk.salience[ranked[0]], *talk.describe_term(term), *of_query]
        found.append(((-message.age, not message.user, at), message.tokens[at], row))
    found.sort()
    rows = np.array([row for _, _, row in found], np.float32)
    return Description(np.array(of_query, np.float32), [word for _, word, _ in found], rows)


class _Talk:
    def __init__(self, query: str, history: Sequence[Turn]) -> None:
        self.query = _Message.read(query, True, -1)
        self.messages: list[_Message] = []
        age = sum(turn.role == "user" for turn in history)
        for turn in history:
            age -= turn.role == "user"
            self.messages.append(_Message.read(turn.text, turn.role == "user", age))
        self.questions = [message for message in self.messages if message.user] or self.messages
        self.answer = self.messages[-1] if not self.messages[-1].user else _Message.read("", False, 0)
        self.referring = [question.count(_PRONOUNS) > 0 for question in self.questions]
        self.mentions: dict[str, list[_Message]] = {}
        self.salience: dict[str, float] = {}
        for message in self.messages:
            self._note(message)
        self.shifts = [self._novelty(question) for question in self.questions]

    def _note(self, message: _Message) -> None:
        weight = (0.3 + 0.7**message.age) if message.user else (0.05 + 0.35 * 0.5**message.age)
        weight += message is self.questions[0]
        for term, places in message.places.items():
            word = message.words[places[0]]
            assert word
            self.mentions.setdefault(term, []).append(message)
            gain = weight * len(places) ** 0.5 * (0.4 if word.generic or word.verb else 1) * min(word.rarity, 5)
            if not message.user:
                gain *= 0.7 + 6 / (places[0] + 10)
            self.salience[term] = self.salience.get(term, 0) + gain + 1e-6

    def _novelty(self, question: _Message) -> float:
        """How strongly a question brings a subject of its own."""
        new = [word for word in question.content() if self.mentions[word.term][0].age == question.age]
        return max((word.rarity for word in new if not word.generic and not word.verb), default=0)

    def main_mention(self, term: str) -> tuple[_Message, int]:
        mentions = self.mentions[term]
        message = next((message for message in reversed(mentions) if message.user), mentions[-1])
        return message, message.places[term][0]

    def describe_term(self, term: str) -> list[float]:
        mentions = self.mentions[term]
        asked = [message for message in mentions if message.user]
        answered = [message for message in mentions if not message.user]
        message, at = self.main_mention(term)
        word = message.words[at]
        assert word
        opening = self.questions[0].places.get(term)
        in_answer = self.answer.places.get(term, [])
        later = slice(max(0, len(self.questions) - message.age), None)
        return [
            *word[1:],
            len(term),
            self.salience[term],
            message.tokens[at].isupper(),
            message.tokens[at][0].isupper(),
            sum(other.named(other.places[term][-1]) for other in mentions) / len(mentions),
            opening[0] if opening else -1,
            len(asked),
            len(asked) / len(self.questions),
            asked[-1].age if asked else _NEVER,
            asked[0].age if asked else _NEVER,
            len(answered),
            len(answered) / max(1, len(self.messages) - len(self.questions)),
            answered[-1].age if answered else _NEVER,
            mentions[0].user,
            len(in_answer),
            in_answer[0] if in_answer else 500,
            at,
            len(message.tokens) - at,
            len(message.places),
            message.user and self.referring[len(self.questions) - 1 - message.age],
            sum(other in self.query.places for other in message.places),
            sum(other.rarity > word.rarity for other in message.content()) if message.user else -1,
            self.referring[later].count(False),
            max(self.shifts[later], default=0),
            *self._describe_phrase(message, at),
        ]

    def _describe_phrase(self, message: _Message, at: int) -> list[float]:
        span = message.phrase(at)
        words = [word for word in message.words[span.start : span.stop] if word]
        term = words[at - span.start].term
        beside = [
            other.words[near]
            for other in self.mentions[term][-4:]
            for place in other.places[term][:3]
            for near in (place - 1, place + 1)
            if 0 <= near < len(other.words)
        ]
        saliences = [self.salience[word.term] for word in words]
        return [
            len(span),
            span.stop - at,
            message.neighbour(span.start - 1),
            message.neighbour(span.stop),
            sum(message.tokens[near][0].isupper() for near in span) / len(span),
            max(word.rarity for word in words),
            max(saliences),
            self.salience[term] / max(saliences),
            words[-1].plural,
            sum(word.term in self.query.places for word in words),
            sum(word.term in self.query.places for word in beside if word) / len(beside) if beside else 0,
            not any(message.words[: span.start]),
            ":" in message.tokens[:at],
        ]

    def describe_query(self) -> list[float]:
        query, opening = self.query, self.questions[0]
        content = query.content()
        specific = [word for word in content if not word.generic and not word.verb]
        new = [word for word in specific if word.term not in self.mentions]
        old = [word for word in specific if word.term in self.mentions]
        names = [word for at, word in enumerate(query.words) if word and query.named(at)]
        first_pronoun = next((at for at, token in enumerate(query.lower) if token in _PRONOUNS), None)
        top = sorted(self.salience, key=lambda term: -self.salience[term])[:3]
        pairs = list(zip(query.lower, query.words[1:], strict=False))
        return [
            *(query.count(group) for group in (_PERSON, _PLURAL, _THING, _POINTING, _CONTINUING, _COMPARING)),
            query.count(_OPEN_ENDED),
            sum(word in specific for word in query.words[:first_pronoun]) if first_pronoun is not None else -1,
            bool(query.lower) and query.lower[0] in _REACTING,
            query.lower[1:2] == ["about"],
            sum(token in _SENTENCE_ENDS for token in query.tokens[:-1]),
            len(query.tokens),
            len(content),
            len(content) - len(specific),
            len(specific),
            len(new),
            len(old),
            len(names),
            sum(word.term not in self.mentions for word in names),
            max((word.rarity for word in new), default=0),
            max((word.rarity for word in old), default=0),
            sum(word.rarity for word in specific),
            sum(word.rarity for word in new),
            content[-1].generic or content[-1].verb if content else 1,
            sum(before == "the" for before, word in pairs if word),
            sum(before in _OPEN_ENDED for before, word in pairs if word in specific),
            sum(term in query.places for term in top),
            bool(top) and top[0] in query.places,
            sum(self.salience[word.term] for word in old) / self.salience[top[0]] if top else 0,
            sum(term in query.places for term in opening.places) / max(1, len(opening.places)),
            len(self.questions),
            len(opening.tokens),
            len(self.answer.tokens),
            self.answer.tokens[-1:] == ["?"],
            self.referring[-1],
        ]
