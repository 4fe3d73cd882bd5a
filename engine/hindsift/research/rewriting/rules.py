"""Chooses words by rule, for programming talk and for Chinese, where no labelled data exists to fit a model to."""

from collections.abc import Callable, Sequence

from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.stack import Stack
from hindsift.research.rewriting.subject import Said, find_subject
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.rewriting.wording import Part, Word

_COMPLETE_FROM = 9  # a query of this many telling words, such as a pasted error, needs no subject


def is_about_programming(question: Question, said: Sequence[Said], stack: Stack) -> bool:
    familiar = _familiar(said) | stack.area_words()
    if question.is_daily(familiar):
        return False
    strangers = question.strangers(familiar)
    if question.having(Part.CODE, Part.PROGRAMMING) or question.touches(vocabulary().programming):
        return not any(word.part is Part.NAME and word.text.isascii() for word in strangers) or len(strangers) < 2
    if not stack.current or any(word.part is Part.NAME for word in strangers):
        return False
    if question.points:
        return len(strangers) <= 2
    related = [word for word in question.words if word.part is Part.PROGRAMMING_TOO or word.term in familiar]
    nouns = [word for word in related if word.part not in (Part.GENERIC, Part.VERB) or not strangers]
    return question.bare or bool(question.technologies) or (bool(nouns) and len(nouns) >= len(strangers))


def programming_words(
    question: Question, said: Sequence[Said], stack: Stack, may_add: Callable[[str], bool]
) -> list[str]:
    subject: list[Word] = []
    if (question.points or question.bare) and len(question.words) < _COMPLETE_FROM:
        subject = find_subject(question, said, may_add)
    familiar = _familiar(said)
    echoes = any(word.term in familiar for word in question.having(Part.CODE, Part.PLAIN, Part.NAME))
    needed = stack.needed_by(question, follows_on=bool(subject) or echoes)
    if subject and subject[0].part is Part.TECHNOLOGY:
        named = table().names[subject[0].term]
        languages = [each.name for each in needed if each.kind == "language" and named.kind == "library"]
        return [*languages, named.name]
    return [*(technology.name for technology in needed), *_spelled(subject)]


def subject_words(question: Question, said: Sequence[Said], may_add: Callable[[str], bool]) -> list[str]:
    """For talk about anything else: only a query that plainly lacks its subject is given one."""
    if not (question.points or question.bare) or len(question.words) >= _COMPLETE_FROM:
        return []
    return _spelled(find_subject(question, said, may_add))


def _familiar(said: Sequence[Said]) -> set[str]:
    return {word.term for message in said for word in message.prose if word.part is not Part.BREAK}


def _spelled(phrase: Sequence[Word]) -> list[str]:
    """Neighbouring Chinese words are joined again, as they were written."""
    spelled: list[str] = []
    for word in phrase:
        if spelled and not spelled[-1].isascii() and not word.text.isascii() and word.text >= "\u3400":
            spelled[-1] += word.text
        else:
            spelled.append(word.text)
    return spelled
