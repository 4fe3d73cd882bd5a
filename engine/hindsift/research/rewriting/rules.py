"""Chooses words by rule, for programming talk and for Chinese, where no labelled data exists to fit a model to."""

from collections.abc import Callable, Sequence

from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.stack import Stack
from hindsift.research.rewriting.subject import Said, find_subject
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.tokenize import Word, WordClass
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import is_chinese

_LIBRARY_WORDS = frozenset(["library", "framework", "crate", "package", "库", "框架"])
_COMPLETE_FROM = 9  # a query of this many telling words, such as a pasted error, needs no subject


def is_about_programming(question: Question, said: Sequence[Said], stack: Stack) -> bool:
    """Weighs the query's words of programming, or of this conversation, against its other nouns."""
    areas, heard = stack.area_words(), _familiar(said)
    if question.is_daily(heard | areas):
        return False
    known = vocabulary()
    strangers = question.strangers(heard | areas)
    # The segmenter calls any unknown Chinese word a name, and NA or JWT names no person or place.
    names = [
        word
        for word in strangers
        if word.part is not WordClass.PLAIN and word.text.isascii() and not word.text.isupper()
    ]
    in_chinese = is_chinese(question.text)
    related = sum(
        word.term in areas
        or known.is_technical(word.term)
        or (word.term in heard and word.part not in (WordClass.GENERIC, WordClass.VERB))
        or (in_chinese and word.text.islower() and word.text in known.counts)
        for word in question.words
        if not (strangers and word.part is WordClass.GENERIC and word.term not in areas)
    )
    if any(map(_is_jargon, question.words)):
        return len(names) < 2
    if question.having(WordClass.PROGRAMMING) or question.touches(known.programming):
        return len(strangers) < 2 * max(1, related) + in_chinese
    if names or not stack.current:
        return False
    if question.points:
        return len(strangers) <= (1 if in_chinese else 2) + related
    return question.bare or bool(question.technologies) or related >= max(1, len(strangers))


def _is_jargon(word: Word) -> bool:
    """Whether the word has no meaning outside programming."""
    listed = word.part is WordClass.PROGRAMMING or word.term in table().public
    return word.part is WordClass.CODE or (listed and word.term.isascii() and vocabulary().rarity(word.term) > 5)


def programming_words(
    question: Question, said: Sequence[Said], stack: Stack, may_add: Callable[[str], bool]
) -> list[str]:
    subject: list[Word] = []
    if _lacks_subject(question) and not question.touches(_LIBRARY_WORDS):
        subject = find_subject(question, said, may_add, technical=True)
    familiar = _familiar(said)
    echoes = any(word.term in familiar for word in question.having(WordClass.CODE, WordClass.PLAIN, WordClass.NAME))
    needed = stack.needed_by(question, follows_on=_lacks_subject(question) or echoes)
    if subject and subject[0].part is WordClass.TECHNOLOGY:
        named = table().names[subject[0].term]
        languages = [each.name for each in needed if each.kind == "language" and named.kind == "library"]
        return [*languages, named.name]
    return [*(technology.name for technology in needed), *_spelled(subject)]


def subject_words(question: Question, said: Sequence[Said], may_add: Callable[[str], bool]) -> list[str]:
    """For talk about anything else: only a query that plainly lacks its subject is given one."""
    return _spelled(find_subject(question, said, may_add, technical=False)) if _lacks_subject(question) else []


def _lacks_subject(question: Question) -> bool:
    return (question.points or question.bare) and len(question.words) < _COMPLETE_FROM


def _familiar(said: Sequence[Said]) -> set[str]:
    return {word.term for message in said for word in message.prose if word.part is not WordClass.BREAK}


def _spelled(phrase: Sequence[Word]) -> list[str]:
    """Neighbouring Chinese words are joined again, as they were written."""
    spelled: list[str] = []
    for word in phrase:
        if spelled and not spelled[-1].isascii() and not word.text.isascii() and word.text >= "\u3400":
            spelled[-1] += word.text
        else:
            spelled.append(word.text)
    return spelled
