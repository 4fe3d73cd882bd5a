"""The language, libraries and tools in play in a conversation, and which of them a query needs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.conversation import Said
from hindsift.research.rewriting.question import Question, is_among
from hindsift.research.rewriting.tagging import TaggedWord, WordClass
from hindsift.research.rewriting.technologies import Kind, Technology, table
from hindsift.research.rewriting.vocabulary import vocabulary

_FADING = 0.45  # for each later exchange
_ANSWER_WEIGHT = 0.6
_FOR_ITS_LANGUAGE = 0.7  # the share of a library's weight that its language gets too
_DIALECT_SHARE = 0.25
_TOOL_IN_ITS_AREA, _TOOL_ELSEWHERE = 0.3, 1.5  # the weight, against the language's, at which a tool wins
_SIGNS = {WordClass.PROGRAMMING: 1, WordClass.CODE: 1, WordClass.COMPUTING: 0.4, WordClass.TECHNOLOGY: 0.2}
_LEAST_SIGNS, _LEAST_SIGNS_A_WORD = 0.6, 0.12
_ENOUGH_WORDS = 6  # to show that the talk has left programming


@dataclass(frozen=True, slots=True)
class Stack:
    weights: dict[Technology, float]
    topic: set[Technology]  # the libraries and tools of the last exchange that named any
    is_current: bool  # false once the talk has left programming

    def needed_by(self, question: Question, *, follows_on: bool) -> list[Technology]:
        """`follows_on`: the query continues the conversation, so the main library matters whatever the query's area."""
        language, tool = self._best("language"), self._best("tool")
        if tool and tool.everywhere and not question.touches(tool.area):
            tool = None
        if language is None:
            return [tool] if tool else []
        libraries = [
            library
            for library in self._ranked("library")
            if library.parent in (language.name, language.parent) and (library in self.topic or library.framework)
        ]
        fitting = [library for library in libraries if question.touches(library.area)]
        if tool and not fitting:
            only_its_area = all(is_among(word, tool.area) for word in question.having(WordClass.PROGRAMMING))
            in_area = tool in self.topic and question.touches(tool.area) and only_its_area
            needed = _TOOL_IN_ITS_AREA if in_area else _TOOL_ELSEWHERE
            if self.weights[tool] > needed * self.weights[language]:
                return [tool]
        main = [
            each for each in libraries if follows_on or (each.framework and self.weights[each] > self.weights[language])
        ]
        return [language, *(fitting or main)[:1]]

    def _best(self, kind: Kind) -> Technology | None:
        """A dialect wins over what it extends, since TypeScript also looks like JavaScript."""
        if not (ranked := self._ranked(kind)):
            return None
        least = _DIALECT_SHARE * self.weights[ranked[0]]
        return next(
            (each for each in ranked if each.parent == ranked[0].name and self.weights[each] > least), ranked[0]
        )

    def _ranked(self, kind: Kind) -> list[Technology]:
        return sorted(
            (each for each in self.weights if each.kind == kind), key=lambda each: (-self.weights[each], each.name)
        )


def find_stack(said: Sequence[Said], question: Question) -> Stack | None:
    """None unless the talk names a technology, and means it: Java is also an island."""
    weights: dict[Technology, float] = defaultdict(float)
    topic: set[Technology] = set()
    certain, is_current = False, False
    for age, exchange in enumerate(_exchanges(said)):
        named = set()
        for message in exchange:
            for technology, weight, is_certain in table().evidence(message.written):
                gain = weight * _FADING**age * (1 if message.is_users else _ANSWER_WEIGHT)
                weights[technology] += gain
                if technology.kind == "library":
                    weights[table().names[technology.parent.lower()]] += _FOR_ITS_LANGUAGE * gain
                named.add(technology)
                certain |= is_certain
        topic = topic or {technology for technology in named if technology.kind != "language"}
        words = [word for message in exchange for word in message.prose.words]
        certain = certain or _is_technical(words) or _is_technical(words + question.words)
        if age == 0:
            is_current = bool(named) or len(words) < _ENOUGH_WORDS or _is_technical(words)
    return Stack(weights, topic, is_current) if weights and certain else None


def is_about_code(said: Sequence[Said]) -> bool:
    """For talk of programming that names no technology."""
    return _is_technical([word for message in next(iter(_exchanges(said))) for word in message.prose.words])


def _exchanges(said: Sequence[Said]) -> list[Sequence[Said]]:
    """Each message of the user's with its answers, newest first."""
    starts = [at for at, message in enumerate(said) if message.is_users or at == 0]
    return [said[start:end] for start, end in zip(starts, [*starts[1:], len(said)], strict=True)][::-1]


def _is_technical(words: Sequence[TaggedWord]) -> bool:
    distinct = {word.term: word.part for word in words}
    signs = sum(_SIGNS.get(part, 0) for part in distinct.values()) - len(vocabulary().daily.intersection(distinct))
    return signs >= max(_LEAST_SIGNS, _LEAST_SIGNS_A_WORD * len(distinct))
