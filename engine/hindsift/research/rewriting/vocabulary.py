"""What is known about a word before any conversation: how rare it is, and which classes it is in."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache

from spellchecker import SpellChecker

from hindsift.text.words import STOPWORDS, singular
from hindsift_resources import resource

UNKNOWN_RARITY = 8.0


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The classes are described in words.toml. Each holds both languages."""

    counts: dict[str, int]
    filler: frozenset[str]
    generic: frozenset[str]
    verbs: frozenset[str]
    programming: frozenset[str]
    computing: frozenset[str]
    programming_too: frozenset[str]
    daily: frozenset[str]
    infrastructure: frozenset[str]

    def rarity(self, word: str) -> float:
        """From 0 for "the" to UNKNOWN_RARITY, in powers of ten. The word is lower case."""
        return max(0.0, UNKNOWN_RARITY - math.log10(self.counts.get(word, 0) + 1))

    def knows(self, word: str) -> bool:
        return word in self.counts or self.is_technical(singular(word))

    def is_everyday(self, word: str) -> bool:
        """Whether the word is too common to be the name of a person, a firm or a machine."""
        return self.rarity(word) < 4.5 or self.is_technical(singular(word))

    def is_technical(self, term: str) -> bool:
        return term in self.programming or term in self.programming_too

    def is_verb(self, word: str) -> bool:
        stems = (singular(word), word.removesuffix("d"), word.removesuffix("ed"), word.removesuffix("es"))
        return not self.verbs.isdisjoint(stems)


@cache
def vocabulary() -> Vocabulary:
    english = tomllib.loads(resource("rewriting", "words.toml").read_text(encoding="utf-8"))
    chinese = english.pop("chinese")
    classes = {name: frozenset(f"{listed} {chinese.get(name, '')}".split()) for name, listed in english.items()}
    classes["filler"] |= STOPWORDS
    return Vocabulary(counts=SpellChecker(language="en").word_frequency.dictionary, **classes)
