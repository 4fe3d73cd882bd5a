"""One English message, read for the fitted models: its content words, phrases, list items and pronouns."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import singular

PERSON = frozenset(["he", "him", "his", "she", "her", "hers"])
PLURAL = frozenset(["they", "them", "their", "these", "those", "both", "ones"])
THING = frozenset(["it", "its"])
POINTING = frozenset(["this", "that", "there", "one", "such"])
SENTENCE_ENDS = frozenset(".?!\n")

_TOKEN = re.compile(r"[^\W_]+|[^\w\s-]|\n")
_PRONOUNS = PERSON | PLURAL | THING | {"this"}
_ASKING = frozenset(["what", "how", "why", "who", "which", "where", "when", "tell", "describe", "explain", "?"])
_JOINS = frozenset(["and", "but", "if", "when", ",", ".", "?", "!"])
_ORDINALS = {"first": 1, "former": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "last": -1, "latter": -1}
ENDINGS = (("ly",), ("ed",), ("ing",), ("al", "ive", "ous", "ful", "able", "ic", "est"), ("ion", "ity", "ism", "ment"))


class Content(NamedTuple):
    term: str
    rarity: float
    generic: bool
    verb: bool
    plural: bool
    ending: int
    worth: float  # how well the word could name a subject, from 0 to 1


@lru_cache(maxsize=20_000)
def _content(lower: str) -> Content | None:
    known = vocabulary()
    if lower in known.filler or len(lower) < 2 or lower.isdigit():
        return None
    term = singular(lower)
    ending = next((kind for kind, endings in enumerate(ENDINGS) if term.endswith(endings)), len(ENDINGS))
    rarity = min(known.rarity(lower), known.rarity(term))
    generic, verb = term in known.generic or lower in known.generic, known.is_verb(lower)
    worth = min(rarity, 5) / 5 * (0.25 if generic or verb else 0.5 if ending < 2 else 1)
    return Content(term, rarity, generic, verb, term != lower, ending, worth)


class ParsedMessage:
    def __init__(self, text: str, user: bool, age: int) -> None:
        self.user = user
        self.age = age  # how many of the user's messages came later
        self.tokens: list[str] = _TOKEN.findall(text)
        self.lower = [token.lower() for token in self.tokens]
        self.words = list(map(_content, self.lower))
        self.content = [word for word in self.words if word]
        self.places: dict[str, list[int]] = {}
        for at, word in enumerate(self.words):
            if word:
                self.places.setdefault(word.term, []).append(at)

    def count(self, group: frozenset[str]) -> int:
        return sum(token in group for token in self.lower)

    def named(self, at: int) -> bool:
        """Whether a capital marks the token as a name, not merely the start of a sentence."""
        return self.tokens[at][0].isupper() and at > 0 and self.tokens[at - 1] not in SENTENCE_ENDS

    def phrase(self, at: int) -> range:
        start, end = at, at + 1
        while start and self.words[start - 1] and at - start < 4:
            start -= 1
        while end < len(self.words) and self.words[end] and end - at < 5:
            end += 1
        return range(start, end)

    @cached_property
    def request(self) -> range:
        """The last sentence that asks something; empty when there is none, as in a word of thanks."""
        cue = next((at for at in reversed(range(len(self.lower))) if self.lower[at] in _ASKING), None)
        if cue is None:
            return range(0)
        ends = [at for at, token in enumerate(self.tokens) if token in SENTENCE_ENDS]
        start = max((end + 1 for end in ends if end < cue), default=0)
        return range(start, min((end for end in ends if end >= cue), default=len(self.tokens)))

    @cached_property
    def points_back(self) -> bool:
        """Whether its request holds a pronoun that no earlier clause of its own explains."""
        best = in_clause = 0.0
        for at, (token, word) in enumerate(zip(self.lower, self.words, strict=True)):
            if word:
                in_clause = max(in_clause, word.worth)
            elif token in _JOINS:
                best = in_clause
            elif token in _PRONOUNS and best < 0.7 and at >= self.request.start:
                return True
        return False

    @cached_property
    def ordinals(self) -> set[int]:
        """The places in a list that it asks about; -1 is the last."""
        found = {_ORDINALS[token] for token in self.lower if token in _ORDINALS}
        pairs = set(zip(self.lower, self.lower[1:], strict=False))
        return found | ({2} if ("first", "two") in pairs else set()) | ({-2} if ("last", "two") in pairs else set())

    @cached_property
    def items(self) -> list[int]:
        """Where each item of its list starts: after a number, or else along its longest run of commas."""
        numbered: list[int] = []
        for at, token in enumerate(self.tokens[:-2]):
            if token == str(len(numbered) + 1) and self.tokens[at + 1] in ".):":
                numbered.append(at + 2)
        if len(numbered) > 1:
            return numbered
        runs: list[list[int]] = [[]]
        for at, token in enumerate(self.lower[:-1]):
            if token in SENTENCE_ENDS:
                runs.append([])
            elif token in (",", ";", "and", "or") and self.lower[at + 1] not in ("and", "or"):
                if runs[-1] and at - runs[-1][-1] > 6:
                    runs.append([])
                if not runs[-1] and at:
                    runs[-1].append(self.phrase(at - 1).start)
                runs[-1].append(at + 1)
        return max(runs, key=len)

    def listed_at(self, ordinals: set[int]) -> dict[str, int]:
        """The terms that open the items at these places, each with its distance from the item's start."""
        found: dict[str, int] = {}
        ends = [*self.items[1:], len(self.words)]
        for number, (start, end) in enumerate(zip(self.items, ends, strict=False), 1):
            if number in ordinals or number - len(self.items) - 1 in ordinals:
                for distance, word in enumerate(self.words[start : min(end, start + 8)]):
                    if word:
                        found.setdefault(word.term, distance)
        return found
