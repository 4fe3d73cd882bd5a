"""Adds to a query the words from a conversation that a search engine would lack.

One method serves every language. A query about programming gains the technologies in play; a query that lacks its
subject gains the conversation's; any other is left alone.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.conversation import Said, plain, read_conversation
from hindsift.research.rewriting.privacy import PrivacyFilter
from hindsift.research.rewriting.question import Question, is_among
from hindsift.research.rewriting.stack import Stack, find_stack, is_about_code
from hindsift.research.rewriting.subject import find_subject
from hindsift.research.rewriting.tagging import NAMES, NOUNS, TaggedWord, WordClass
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.research.turns import Turn
from hindsift.text.urls import find_urls
from hindsift.text.words import is_chinese, stem

LONGEST_QUERY = 500  # anything longer was pasted, and is left as it is
_JARGON_RARITY = 5
_ABOUT_A_PERSON = re.compile("(?<![其吉])[他她]")


@dataclass(frozen=True, slots=True)
class Rewrite:
    query: str
    added: list[str]


def rewrite(query: str, history: Sequence[Turn]) -> Rewrite:
    """The query, followed by what its pronouns stand for and by the language and libraries in play.

    A complete or unrelated query comes back unchanged. Nothing private in the history is ever added.
    """
    added: list[str] = []
    if history and len(query) <= LONGEST_QUERY and any(map(str.isalpha, query)) and not find_urls(query):
        screen, question = PrivacyFilter(), Question.read(plain(query))
        if said := read_conversation(history, screen):
            taken = {stem(word.text.lower()) for word in question.words}
            for word in _choose(question, said, screen):
                if stem(word.lower()) not in taken:
                    taken.update(map(stem, [word.lower(), *word.lower().split()]))
                    added.append(word)
    return Rewrite(with_words(query, added), added)


def with_words(query: str, added: Iterable[str]) -> str:
    """The query as it is sent with these words, which may be fewer than were suggested."""
    words = " ".join(added)
    return f"{query.strip()} {words}" if words else query


def _choose(question: Question, said: Sequence[Said], screen: PrivacyFilter) -> list[str]:
    stack = find_stack(said, question)
    at_work = stack.is_current if stack else is_about_code(said)

    def may_add(word: TaggedWord) -> bool:
        """In talk of programming, a name that is no technology or acronym may well be a person's."""
        if word.part is WordClass.PERSON and not _ABOUT_A_PERSON.search(question.text):
            return False
        return screen.may_add(word.text) and not word.text.startswith("-") and not (at_work and _is_proper_name(word))

    if stack and _is_about_programming(question, said, stack):
        if table().named_in_query(question.text):
            return []
        subject = find_subject(question, said, may_add) if question.lacks_subject() else []
        return _with_stack(question, said, stack, subject)
    if (stack and at_work) or not question.is_follow_up(_heard(said)):
        return []
    return _spelled(find_subject(question, said, may_add))


def _with_stack(question: Question, said: Sequence[Said], stack: Stack, subject: list[TaggedWord]) -> list[str]:
    heard = _heard(said)
    echoes = any(word.term in heard for word in question.having(WordClass.CODE, WordClass.PLAIN, WordClass.NAME))
    needed = stack.needed_by(question, follows_on=question.lacks_subject() or echoes)
    if subject and subject[0].part is WordClass.TECHNOLOGY:
        named = table().names[subject[0].term]
        return [*(each.name for each in needed if each.kind == "language" and named.kind == "library"), named.name]
    return [*(technology.name for technology in needed), *_spelled(subject)]


def _is_about_programming(question: Question, said: Sequence[Said], stack: Stack) -> bool:
    """Weighs the query's words of programming, or of this conversation, against its other nouns."""
    known = vocabulary()
    areas = {term for technology in stack.weights for term in technology.area}
    familiar = areas | _heard(said)
    if question.touches(known.daily - familiar):
        return False
    strangers = [word for word in question.having(WordClass.PLAIN, *NAMES) if not is_among(word, familiar)]
    names = [word for word in strangers if _is_proper_name(word) and word.text.isascii()]
    related = sum(
        word not in strangers and (word.part in NOUNS or word.term in areas) and not _is_protocol(word)
        for word in question.words
    )
    if any(map(_is_jargon, question.words)):
        return len(names) < 2
    if question.having(WordClass.PROGRAMMING):
        return len(strangers) + len(names) <= 2 * related
    if names or not stack.is_current:
        return False
    return len(strangers) <= related + 2 if question.lacks_subject() else related >= max(1, len(strangers))


def _is_jargon(word: TaggedWord) -> bool:
    """Whether the word has no meaning outside programming."""
    lower = word.text.lower()
    listed = word.part is WordClass.PROGRAMMING or lower in table().public
    return word.part is WordClass.CODE or (listed and lower.isascii() and vocabulary().rarity(lower) > _JARGON_RARITY)


def _is_protocol(word: TaggedWord) -> bool:
    """Such as TCP, which is the same in any language."""
    return word.part is WordClass.COMPUTING and word.text.isascii() and word.text.lower() not in vocabulary().counts


def _is_proper_name(word: TaggedWord) -> bool:
    return word.part in NAMES and not word.text.isupper()


def _heard(said: Sequence[Said]) -> set[str]:
    return {word.term for message in said for word in message.prose.words}


def _spelled(phrase: Sequence[TaggedWord]) -> list[str]:
    """Neighbouring Chinese words are joined again, as they were written."""
    spelled: list[str] = []
    for word in phrase:
        if spelled and is_chinese(spelled[-1]) and is_chinese(word.text):
            spelled[-1] += word.text
        else:
            spelled.append(word.text)
    return spelled
