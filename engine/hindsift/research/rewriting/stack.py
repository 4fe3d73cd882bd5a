"""The language, libraries and tools in play in a conversation, and which of them a query needs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.subject import Said, weights
from hindsift.research.rewriting.technologies import Kind, Technology, table
from hindsift.research.rewriting.tokenize import Word, WordClass
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.turns import Turn

_TECHNICAL = (WordClass.PROGRAMMING, WordClass.COMPUTING, WordClass.CODE)
_CLIENT_WORDS = frozenset(["client", "driver", "library", "sdk", "orm", "connect", "客户端", "驱动"])


@dataclass(frozen=True, slots=True)
class Stack:
    scores: dict[Technology, float]
    since: int  # how many messages have passed since the talk moved on from programming

    @property
    def current(self) -> bool:
        return not self.since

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
            wants_client = only_tools and len(question.words) <= 3 and question.touches(_CLIENT_WORDS)
            return [language] if language and wants_client else []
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
            specific = question.touches(tool.area) and not question.having(WordClass.PROGRAMMING)
            if share > (0.3 if specific else 1 if question.touches(tool.area) else 1.5):
                return [tool]
        main = [
            each for each in libraries if follows_on or (each.framework and self.scores[each] > self.scores[language])
        ]
        return [language, *(fitting or main)[:1]]

    def area_words(self) -> set[str]:
        return {word for technology in self.scores for word in technology.area}

    def _ranked(self, kind: Kind) -> list[Technology]:
        return sorted(
            (each for each in self.scores if each.kind == kind), key=lambda each: (-self.scores[each], each.name)
        )


def find_stack(written: Sequence[Turn], said: Sequence[Said], question: Question) -> Stack | None:
    scores: dict[Technology, float] = {}
    certain, since = False, 0
    for turn, weight in zip(written, weights(written), strict=True):
        since += 1
        for evidence in table().evidence(turn.text):
            technology = evidence.technology
            certain, since = certain or evidence.certain, 0
            scores[technology] = scores.get(technology, 0) + weight * evidence.weight
            if technology.kind == "library":
                language = table().names[technology.parent.lower()]
                scores[language] = scores.get(language, 0) + 0.7 * weight * evidence.weight
    exchanges = [_prose(said[at : at + 2]) for at in range(0, len(said), 2)]
    technical = (_is_technical(words) or _is_technical(words + question.words) for words in exchanges)
    if not scores or not (certain or any(technical)):
        return None
    latest = _prose(said[-2:])
    moved_on = since >= 2 and len(latest) >= 6 and not _is_technical(latest) and "```" not in written[-1].text
    return Stack(scores, since // 2 * 2 if moved_on else 0)


def _prose(said: Sequence[Said]) -> list[Word]:
    return [word for message in said for word in message.prose if word.part is not WordClass.BREAK]


def _is_technical(words: Collection[Word]) -> bool:
    known = vocabulary()
    distinct = {word.term: word.part for word in words}
    signs = (
        sum(part in _TECHNICAL for part in distinct.values()) + len(known.programming_too.intersection(distinct)) / 3
    )
    signs += (
        sum(part is WordClass.TECHNOLOGY and table().names[term].kind != "language" for term, part in distinct.items())
        / 3
    )
    return signs - len(known.daily.intersection(distinct)) >= max(0.6, 0.12 * len(distinct))
