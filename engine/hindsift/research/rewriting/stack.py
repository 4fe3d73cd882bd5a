"""The language, libraries and tools in play in a conversation, and which of them a query needs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.subject import Said, weights
from hindsift.research.rewriting.technologies import Kind, Technology, table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.rewriting.wording import Part, Word
from hindsift.research.turns import Turn

_TECHNICAL = {Part.PROGRAMMING: 1.0, Part.COMPUTING: 1.0, Part.CODE: 0.7, Part.PROGRAMMING_TOO: 0.3}
_CLIENT_WORDS = frozenset(["client", "driver", "library", "sdk", "orm", "connect", "客户端", "驱动"])


@dataclass(frozen=True, slots=True)
class Stack:
    scores: dict[Technology, float]
    current: bool  # false once the talk has moved on from programming

    def best(self, kind: Kind) -> Technology | None:
        """A dialect wins over what it extends, since TypeScript also looks like JavaScript."""
        ranked = self._ranked(kind)
        if not ranked:
            return None
        dialects = (each for each in ranked if each.parent == ranked[0].name)
        return next((each for each in dialects if self.scores[each] > 0.25 * self.scores[ranked[0]]), ranked[0])

    def needed_by(self, question: Question, *, follows_on: bool) -> list[Technology]:
        """`follows_on`: the query continues the conversation, so the main library matters whatever the query's area."""
        language, tool = self.best("language"), self.best("tool")
        if question.technologies:
            only_tools = all(each.kind == "tool" for each in question.technologies)
            return [language] if language and only_tools and question.touches(_CLIENT_WORDS) else []
        if language is None:
            return [tool] if tool else []
        libraries = [
            each
            for each in self._ranked("library")
            if each.parent in (language.name, language.parent) and self.scores[each] > 0.12 * self.scores[language]
        ]
        fitting = [each for each in libraries if question.touches(each.area)]
        if tool and not fitting:
            share = self.scores[tool] / self.scores[language]
            if share > (0.3 if question.touches(tool.area) else 1.5):
                return [tool]
        return [language, *(fitting or (libraries if follows_on else []))[:1]]

    def area_words(self) -> set[str]:
        return {word for technology in self.scores for word in technology.area}

    def _ranked(self, kind: Kind) -> list[Technology]:
        return sorted(
            (each for each in self.scores if each.kind == kind), key=lambda each: (-self.scores[each], each.name)
        )


def find_stack(written: Sequence[Turn], said: Sequence[Said], question: Question) -> Stack | None:
    scores: dict[Technology, float] = {}
    certain = current = False
    newest = weights(written)
    for turn, weight in zip(written, newest, strict=True):
        for evidence in table().evidence(turn.text):
            technology = evidence.technology
            certain |= evidence.certain
            current |= weight > 0.5
            scores[technology] = scores.get(technology, 0) + weight * evidence.weight
            if technology.kind == "library":
                language = table().names[technology.parent.lower()]
                scores[language] = scores.get(language, 0) + 0.7 * weight * evidence.weight
    words = [*question.words, *(word for message in said for word in message.prose)]
    if not scores or not (certain or _is_technical(words)):
        return None
    latest = [word for message in said if message.weight > 0.5 for word in message.prose]
    return Stack(scores, current or _is_technical(latest) or len(latest) < 8)


def _is_technical(words: Collection[Word]) -> bool:
    distinct = {word.term: word.part for word in words if word.part is not Part.BREAK}
    weight = sum(_TECHNICAL.get(part, 0) for part in distinct.values())
    return weight - len(vocabulary().daily.intersection(distinct)) >= max(0.6, 0.1 * len(distinct))
