"""What a query says by itself: whether it points at something, and whether it is about programming."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

from hindsift.research.rewriting.technologies import Technology, table
from hindsift.research.rewriting.tokenize import Word, WordClass, read_words
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import HAN

PRONOUN = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hey|them|their|[Tt]h[eo]se|[Tt]his|[Tt]hat|[Hh]e|[Ss]he|him|his|her"
    r"|the (?:same|above|(?:first|second|third|fourth|fifth|last) (?:one|option|approach)))\b"
    r"(?! (?:week|weekend|month|year|morning|evening|keyword|pointer|binding)\b)"
    r"|(?<![其吉])[它他她]|[这那](?:个|些|种|样|么|里|儿|部|本|款|首|家|位|段|两|是|玩意|东西)(?!周|月|星期|礼拜|季度)"
    r"|(?<!应)该[库方函模错框]|上面|上述|刚才|(?:第[一二三四五]|最后一)[个种](?=\W|$|怎么|是|有|的|方|能)"
)
_MOST_PRONOUNS = 4
_EMPTY_IT = re.compile(
    r"\b(?:is|was) it (?:\w+ ){1,2}to \w+ (?!it\b|them\b|th(?:is|at)\b)"
    r"|\bit (?:take|cost)s? to\b|\btime is it\b|\bit going to\b|\bit mean (?:when|to)\b",
    re.IGNORECASE,
)
_RELATIVE_CLAUSE = re.compile(r" (?:\w+s|\w+ed|can|will|are|have|do|[Ii]|you|we)\b")
_CLAUSE = re.compile(r"\b(?:and|but|then|or|if|when|while|before|after|without|so)\b|[,.?，。？]|然后|并且?|再|以及|和")
_NOUNS = frozenset(WordClass) - {WordClass.BREAK, WordClass.GENERIC, WordClass.VERB}
_NAMES = (WordClass.NAME, WordClass.CODE, WordClass.TECHNOLOGY)
_ERROR = re.compile(
    r"\b(?:error|exception|warning|crash|panic|fix|solve|happen|avoid|cause|prevent)|错|异常|警告|崩溃|解决|修复",
    re.IGNORECASE,
)
_HAN = re.compile(f"[{HAN}]+")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    words: list[Word]  # without the breaks
    technologies: list[Technology]
    points: bool  # it holds a pronoun whose meaning is not in the query

    @classmethod
    def read(cls, text: str) -> "Question":
        words = [word for word in read_words(text) if word.part is not WordClass.BREAK]
        has_title = any(word.part is WordClass.TITLE for word in words)
        return cls(text, words, table().named_in_query(text), not has_title and _points_outside(text))

    @property
    def about_error(self) -> bool:
        return bool(_ERROR.search(self.text))

    @property
    def bare(self) -> bool:
        """Whether it asks about something without saying what, as "alternatives" does."""
        return bool(self.words) and not self.having(*_NOUNS) and bool(self.having(WordClass.GENERIC))

    def having(self, *parts: WordClass) -> list[Word]:
        return [word for word in self.words if word.part in parts]

    def touches(self, listed: Collection[str]) -> bool:
        """Chinese entries are sought in the text itself, since the segmenter may cut them elsewhere."""
        if any(word.term in listed or word.text.lower() in listed for word in self.words):
            return True
        runs = _HAN.findall(self.text)
        return any(
            run[at : at + size] in listed for run in runs for size in (2, 3, 4) for at in range(len(run) - size + 1)
        )

    def strangers(self, familiar: Collection[str]) -> list[Word]:
        """Its nouns that belong neither to programming nor to the conversation."""
        return [
            word for word in self.having(WordClass.PLAIN, WordClass.NAME, WordClass.TITLE) if word.term not in familiar
        ]

    def is_daily(self, familiar: Collection[str]) -> bool:
        return self.touches({word for word in vocabulary().daily if word not in familiar})


def _points_outside(text: str) -> bool:
    for pronoun in islice(PRONOUN.finditer(text), _MOST_PRONOUNS):
        before = text[: pronoun.start()]
        if pronoun[0].lower() == "it" and _EMPTY_IT.search(text):
            continue
        if pronoun[0] == "that" and _RELATIVE_CLAUSE.match(text, pronoun.end()) and _ends_with_noun(before):
            continue  # as in "a function that returns"
        if pronoun[0][0] in "这那" and any(word.part in _NAMES for word in read_words(before)[-1:]):
            continue  # as in "Tokio 这个库"
        clauses = _CLAUSE.split(before)
        earlier = [word for clause in clauses[:-1] for word in read_words(clause)]
        if not any(word.part in _NOUNS and word.part is not WordClass.TECHNOLOGY for word in earlier):
            return True
    return False


def _ends_with_noun(text: str) -> bool:
    return any(word.part in _NOUNS for word in read_words(text)[-1:])
