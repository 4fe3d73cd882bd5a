"""Finds what a conversation is about just now, which is what a pronoun in a query stands for."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.wording import Part, Word, read_words
from hindsift.research.turns import Turn

_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_ERROR_NAME = re.compile(
    r"\b(?:[A-Z][A-Za-z]{1,40}(?:Error|Exception|Warning|BackOff)|E0\d{3}|(?:TS|CS)\d{4})\b", re.ASCII
)
_LONGEST = 3
_WORTH = {
    Part.PLAIN: 0.8,
    Part.COMPUTING: 0.8,
    Part.PROGRAMMING_TOO: 0.8,
    Part.PROGRAMMING: 1.1,
    Part.NAME: 1.5,
    Part.TECHNOLOGY: 1.2,
    Part.CODE: 1.8,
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


def find_subject(question: Question, said: Sequence[Said], may_add: Callable[[str], bool]) -> list[Word]:
    if question.about_error:
        for message in reversed(said[-4:]):
            if names := [name for name in _ERROR_NAME.findall(message.turn.text) if may_add(name)]:
                return [Word(names[-1], names[-1].lower(), Part.CODE)]
    salience: dict[str, float] = {}
    for message in said:
        for term, count in Counter(word.term for word in message.prose if word.part in _WORTH).items():
            salience[term] = salience.get(term, 0) + message.weight * (1 + math.log(count) / 2)
    asked = {word.term for word in question.words}

    def score(phrase: list[Word], message: Said, place: int) -> float:
        worth = sorted((_WORTH[word.part] * salience[word.term] for word in phrase), reverse=True)
        return (worth[0] + 0.3 * sum(worth[1:])) * math.pow(message.weight, 0.3) * (1 + 0.2 / (1 + place))

    candidates = [
        (score(phrase, message, place), phrase)
        for message in said
        for place, phrase in enumerate(_phrases(message.prose))
        if not asked.issuperset(word.term for word in phrase)
    ]
    candidates.sort(key=lambda candidate: -candidate[0])
    return next((phrase for _, phrase in candidates if all(may_add(word.text) for word in phrase)), [])


def _phrases(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Runs of nouns. A name in code or of a library stands alone, and a language is only the setting."""
    run: list[Word] = []
    for word in words:
        alone = word.part in (Part.CODE, Part.TECHNOLOGY)
        if run and (alone or word.part not in _WORTH):
            yield run[-_LONGEST:]
            run = []
        if word.part is Part.CODE or (alone and table().names[word.term].kind != "language"):
            yield [word]
        elif word.part in _WORTH and not alone:
            run.append(word)
    if run:
        yield run[-_LONGEST:]
