"""What a query or a message says by itself, and whether it leans on the conversation for its subject."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from hindsift.research.rewriting.tagging import NAMES, NOUNS, TaggedWord, WordClass, read_words
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import parts

_PRONOUN = re.compile(
    r"\b(?:[Ii]ts?|[Tt]hey|them|their|[Tt]h[eo]se|[Tt]his|[Tt]hat|(?<=get )there|here\W*$|[Hh]e|[Ss]he|him|his|her"
    r"|the (?:same|above|(?:first|second|third|fourth|fifth|last) (?:one|option|approach)))\b"
    r"(?! (?:week|weekend|month|year|morning|evening|keyword|pointer|binding)\b)"
    r"|(?<![其吉])[它他她]|[这那](?:个|些|种|样|么|里|儿|部|本|款|首|家|位|段|两|是|玩意|东西)(?!周|月|星期|礼拜|季度)"
    r"|(?<!应)该[库方函模错框]|上面|上述|刚才|(?:第[一二三四五]|最后一)[个种](?=\W|$|怎么|是|有|的|方|能)"
)
_POINTS_AT_NOTHING = re.compile(
    r"\b(?:is|was) it (?:\w+ ){1,2}to (?=\w+ (?!it\b|them\b|th(?:is|at)\b))"
    r"|\bit (?:take|cost)s? to\b|\btime is it\b|\bit going to\b|\bit mean (?:when|to)\b"
    r"|(?:^|\ban? )\w+ that\b(?= \w+s\b)",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"\b(?:and|but|then|or|if|when|while|before|after|without|so)\b|[,.?，。？]|然后|并且?|再|以及|和")
_DEFINITE = re.compile(r"\b(?:the|other|else|any)\b", re.IGNORECASE)
_MOST_VAGUE_NOUNS = 2
_COMPLETE_FROM = 9  # so many telling words, as in a pasted error, need no subject


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    tagged: list[TaggedWord]
    words: list[TaggedWord]  # without the breaks

    @classmethod
    def read(cls, text: str) -> "Question":
        tagged = read_words(text)
        return cls(text, tagged, [word for word in tagged if word.part is not WordClass.BREAK])

    def having(self, *classes: WordClass) -> list[TaggedWord]:
        return [word for word in self.words if word.part in classes]

    def touches(self, terms: Collection[str]) -> bool:
        return any(is_among(word, terms) for word in self.words)

    def lacks_subject(self) -> bool:
        """Whether it points at something with a pronoun, or names nothing, as "alternatives" does."""
        is_bare = not self.having(*NOUNS) and bool(self.having(WordClass.GENERIC))
        return len(self.words) < _COMPLETE_FROM and (is_bare or self._points_outside())

    def is_follow_up(self, heard: Collection[str] = ()) -> bool:
        """A looser test, for "Did the album sell well?", whose nouns are everyday ones or were `heard` before."""
        if self.lacks_subject() or not (nouns := self.having(*NOUNS)):
            return True
        if self.having(*NAMES):
            return False
        everyday = all(vocabulary().is_everyday(word.text.lower()) for word in nouns)
        is_vague = everyday and len(nouns) <= _MOST_VAGUE_NOUNS and bool(_DEFINITE.search(self.text))
        return is_vague or 2 * sum(word.term in heard for word in nouns) >= len(nouns)

    def _points_outside(self) -> bool:
        """A pronoun points inside when an earlier clause has a noun, or a name stands just before: "Tokio 这个库"."""
        text = _POINTS_AT_NOTHING.sub(" ", self.text)
        if not (pronoun := _PRONOUN.search(text)):
            return False
        *earlier, clause = _CLAUSE.split(text[: pronoun.start()])
        if pronoun[0][0] in "这那" and read_words(clause)[-1].part in NOUNS:
            return False
        return not any(word.part in NOUNS - {WordClass.TECHNOLOGY} for word in read_words(" ".join(earlier)))


def is_among(word: TaggedWord, terms: Collection[str]) -> bool:
    return word.term in terms or any(part in terms for part in parts(word.text))
