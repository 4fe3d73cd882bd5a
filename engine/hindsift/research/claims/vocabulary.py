"""What checking knows about words: stems, synonyms, opposites and the words that negate or hedge."""

import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from snowballstemmer.english_stemmer import EnglishStemmer

from hindsift.text.words import STOPWORDS

_LONGEST_WORD = 40


def resource(name: str) -> dict[str, Any]:
    return tomllib.loads((files("hindsift_resources") / "claims" / name).read_text("utf-8"))


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word)) if word.isascii() and len(word) < _LONGEST_WORD else word


class ClaimVocabulary:
    def __init__(self, lists: dict[str, str]) -> None:
        self.negators = frozenset(lists["negators"].split())
        self.hedges = frozenset(lists["hedges"].split())
        self.doubts = frozenset(lists["doubts"].split())
        self.tentative = self.hedges | self.doubts | set(lists["modals"].split())
        self.exclusives = frozenset(lists["exclusives"].split())
        self.universals = frozenset(lists["universals"].split())
        self.negated = dict(pair.split(":") for pair in lists["negated"].split())
        self._concepts: dict[str, str] = {}
        self._forms: dict[str, set[str]] = defaultdict(set)
        self._rivals: dict[str, set[str]] = defaultdict(set)
        for line in lists["synonyms"].strip().splitlines():
            self._join(line.split())
        opposed = set()
        for line in lists["opposites"].strip().splitlines():
            opposed |= set(line.split())
            alternatives = {self._join(alternative.split()) for alternative in line.split("|")}
            for concept in alternatives:
                self._rivals[concept] |= alternatives - {concept}
        for word, base in self.negated.items():
            self._forms[self.concept(base)] |= {stem(word), stem(base)}
        self.function_words = (STOPWORDS | set(lists["fillers"].split()) | self.exclusives | self.universals) - opposed
        listed = {word for text in lists.values() for word in text.replace(":", " ").split()} | STOPWORDS
        self.chinese_words = sorted((word for word in listed if not word.isascii()), key=len, reverse=True)

    def concept(self, word: str) -> str:
        """One key for a word's forms and synonyms. A form listed as it is wins over its stem: "lower", "lowered"."""
        return self._concepts.get(word) or self._concepts.get(stem(word), stem(word))

    def rivals(self, concept: str) -> set[str]:
        return self._rivals.get(concept, set())

    def forms(self, concept: str) -> set[str]:
        """The stems that give this concept."""
        return self._forms.get(concept, set()) | {concept}

    def knows(self, word: str) -> bool:
        return stem(word) in self._concepts

    def _join(self, words: list[str]) -> str:
        concept = self._concepts.get(words[0], stem(words[0]))
        for word in words:
            self._concepts[word] = concept
            self._concepts.setdefault(stem(word), concept)
            self._forms[concept].add(stem(word))
        return concept


@cache
def vocabulary() -> ClaimVocabulary:
    return ClaimVocabulary(resource("vocabulary.toml"))
