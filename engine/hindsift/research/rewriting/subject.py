"""Finds what a conversation is about just now, which is what a pronoun in a query stands for."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.question import PRONOUN, Question
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.tokenize import Word, WordClass, read_words
from hindsift.research.turns import Turn
from hindsift.text.words import is_chinese

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ERROR_NAME = re.compile(
    r"\b(?:[A-Z][A-Za-z]{1,40}(?:Error|Exception|Warning|BackOff)|E0\d{3}|(?:TS|CS)\d{4})\b", re.ASCII
)
_ITEM_NUMBER = re.compile(r"(?<![^\s：。；(])[1-9](?:[.)] |、|\.(?=[^\x00-\x7f]))")
_ORDINALS = {
    place: re.compile(
        rf"\bthe {english}(?: (?:one|option|approach|way|method)\b|\W*$)|{chinese}[个种条项]", re.IGNORECASE
    )
    for place, english, chinese in (
        (0, "first", "第一"),
        (1, "second", "第二"),
        (2, "third", "第三"),
        (3, "fourth", "第四"),
        (4, "fifth", "第五"),
        (-1, "last", "最后一"),
    )
}
_BEFORE_VERB = frozenset(["i", "we", "you"])
_AFTER_VERB = frozenset(["it", "them", "the", "a", "an", "my", "this"])
_LONGEST = 3
_WORTH = {
    WordClass.PLAIN: 0.8,
    WordClass.COMPUTING: 0.8,
    WordClass.PROGRAMMING_TOO: 0.8,
    WordClass.PROGRAMMING: 1.1,
    WordClass.NAME: 1.5,
    WordClass.TITLE: 2.5,
    WordClass.TECHNOLOGY: 1.2,
    WordClass.CODE: 1.8,
}


@dataclass(frozen=True, slots=True)
class Said:
    """A message, with how much it counts: the user's more than the assistant's, and the newer the more."""

    turn: Turn
    weight: float
    prose: list[Word]


def weights(turns: Sequence[Turn]) -> list[float]:
    age = sum(turn.role == "user" for turn in turns)
    found = []
    for turn in turns:
        age -= turn.role == "user"
        found.append(0.45**age * (1 if turn.role == "user" else 0.6))
    return found


def read_said(turns: Sequence[Turn]) -> list[Said]:
    return [
        Said(turn, weight, read_words(_FENCED.sub("\n", turn.text)))
        for turn, weight in zip(turns, weights(turns), strict=True)
    ]


def find_subject(
    question: Question, said: Sequence[Said], may_add: Callable[[str], bool], *, technical: bool
) -> list[Word]:
    if technical and question.about_error:
        for message in reversed(said[-4:]):
            if names := [name for name in _ERROR_NAME.findall(message.turn.text) if may_add(name)]:
                return [Word(names[-1], names[-1].lower(), WordClass.CODE)]
    if item := _listed_item(question, said[-1].turn.text):
        opening = (
            phrase
            for phrase in _phrases(read_words(item), languages=True)
            if all(may_add(word.text) for word in phrase)
        )
        return next(opening, [])
    if not technical:
        said = _by_focus(said)
    salience: dict[str, float] = {}
    for message in said:
        chinese = is_chinese(message.turn.text)
        for word, count in Counter(word for word in message.prose if word.part in _WORTH).items():
            gain = message.weight * (1 + math.log(count) / 2)
            if technical and chinese:  # there, the terms of the trade are the ones in English
                gain *= 1.3 if word.text.isascii() else 0.4 if word.part in (WordClass.PLAIN, WordClass.NAME) else 1
            salience[word.term] = salience.get(word.term, 0) + gain
    asked = {word.term for word in question.words}

    def score(phrase: list[Word], message: Said, place: int) -> float:
        worth = sorted((_WORTH[word.part] * salience[word.term] for word in phrase), reverse=True)
        return (worth[0] + 0.3 * sum(worth[1:])) * math.pow(message.weight, 0.3) * (1 + 0.2 / (1 + place))

    candidates = [
        (score(phrase, message, place), phrase)
        for message in said
        for place, phrase in enumerate(_phrases(message.prose))
        if not asked.issuperset(word.term for word in phrase) and (len(phrase) > 1 or len(phrase[0].text) > 1)
    ]
    candidates.sort(key=lambda candidate: -candidate[0])
    return next((phrase for _, phrase in candidates if all(may_add(word.text) for word in phrase)), [])


def _by_focus(said: Sequence[Said]) -> list[Said]:
    """In everyday talk a subject lasts until the user names another; answers and follow-ups only add detail."""
    weighted = []
    weight = 1.0
    for message in reversed(said):
        parts = {word.part for word in message.prose}
        names_subject = message.turn.role == "user" and (
            WordClass.TITLE in parts or not PRONOUN.search(message.turn.text)
        )
        weighted.append(Said(message.turn, weight if names_subject else 0.3 * weight, message.prose))
        if names_subject and parts & {WordClass.NAME, WordClass.TITLE, WordClass.PLAIN}:
            weight *= 0.7 if parts.isdisjoint((WordClass.NAME, WordClass.TITLE)) else 0.5
    return weighted[::-1]


def _listed_item(question: Question, answer: str) -> str:
    """The item of a numbered list that "the second one" or 第二个 means."""
    items = _ITEM_NUMBER.split(answer)[1:]
    place = next((place for place, ordinal in _ORDINALS.items() if ordinal.search(question.text)), None)
    return items[place] if place is not None and len(items) > max(1, place) else ""


def _phrases(words: Sequence[Word], *, languages: bool = False) -> Iterator[list[Word]]:
    """Runs of nouns. A name in code or of a library stands alone, and a language is as a rule only the setting."""
    run: list[Word] = []
    terms = ["", *(word.term for word in words), ""]
    for before, word, after in zip(terms, words, terms[2:], strict=False):
        alone = word.part in (WordClass.CODE, WordClass.TECHNOLOGY)
        is_verb = word.part is not WordClass.NAME and (before in _BEFORE_VERB or (after in _AFTER_VERB and not run))
        noun = word.part in _WORTH and not alone and not is_verb
        if run and not noun:
            yield run[-_LONGEST:]
            run = []
        if noun:
            run.append(word)
        elif alone and (languages or word.part is WordClass.CODE or table().names[word.term].kind != "language"):
            yield [word]
    if run:
        yield run[-_LONGEST:]
