"""What is known about a word before any conversation: how rare it is, and which classes it is in."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache

from spellchecker import SpellChecker

from hindsift.text.words import STOPWORDS, stem
from hindsift_resources import resource

UNKNOWN_RARITY = 8.0
_EVERYDAY_RARITY = 4.5
_UNSTEMMED = ("filler", "infrastructure")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The classes are described in words.toml. They hold stems, but for the first two. Methods take lower case."""

    filler: frozenset[str]
    infrastructure: frozenset[str]
    generic: frozenset[str]
    verbs: frozenset[str]
    programming: frozenset[str]
    computing: frozenset[str]
    daily: frozenset[str]
    surnames: frozenset[str]
    counts: dict[str, int]

    def rarity(self, word: str) -> float:
        """From 0 for "the" to UNKNOWN_RARITY, in powers of ten."""
        return max(0.0, UNKNOWN_RARITY - math.log10(self.counts.get(word, 0) + 1))

    def knows(self, word: str) -> bool:
        return word in self.counts or self.is_technical(word)

    def is_everyday(self, word: str) -> bool:
        """Whether the word is too common to be the name of a person, a firm or a machine."""
        return self.rarity(word) < _EVERYDAY_RARITY or self.is_technical(word)

    def is_technical(self, word: str) -> bool:
        return stem(word) in self.programming or stem(word) in self.computing


@cache
def vocabulary() -> Vocabulary:
    english = tomllib.loads(resource("rewriting", "words.toml").read_text(encoding="utf-8"))
    chinese = english.pop("chinese")
    listed = {name: f"{english.get(name, '')} {chinese.get(name, '')}".split() for name in english | chinese}
    classes = {name: frozenset(words if name in _UNSTEMMED else map(stem, words)) for name, words in listed.items()}
    classes["filler"] |= STOPWORDS
    return Vocabulary(counts=SpellChecker(language="en").word_frequency.dictionary, **classes)
