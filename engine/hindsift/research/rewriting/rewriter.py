"""Adds to a query the words from a conversation that a search engine would lack."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.conversation import Conversation, plain, read_conversation
from hindsift.research.rewriting.fitted import fitted_words
from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.rules import is_about_programming, programming_words, subject_words
from hindsift.research.rewriting.stack import find_stack
from hindsift.research.rewriting.subject import read_said
from hindsift.research.turns import Turn
from hindsift.text.urls import find_urls
from hindsift.text.words import is_chinese

LONGEST_QUERY = 500  # anything longer was pasted, and is left as it is
_RULE_MESSAGES = 8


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
        conversation = read_conversation(history)
        question = Question.read(plain(query))
        if conversation.turns:
            taken = {word.text.lower() for word in question.words}
            for word in _choose(question, conversation):
                if word.lower() not in taken:
                    taken.update(word.lower().split())
                    added.append(word)
    return Rewrite(with_words(query, added), added)


def with_words(query: str, added: Iterable[str]) -> str:
    """The query as it is sent with these words, which may be fewer than were suggested."""
    words = " ".join(added)
    return f"{query.strip()} {words}" if words else query


def _choose(question: Question, conversation: Conversation) -> list[str]:
    may_add = conversation.screen.may_add
    turns = conversation.turns
    said = read_said(turns[-_RULE_MESSAGES:])
    if stack := find_stack(conversation.written, said, question):
        if is_about_programming(question, said, stack):
            return programming_words(question, said, stack, may_add)
        if stack.current:
            return []
        turns, said = turns[-stack.since :], said[-stack.since :]
    if is_chinese(question.text) or any(is_chinese(turn.text) for turn in turns[-_RULE_MESSAGES:]):
        return subject_words(question, said, may_add)
    return fitted_words(question.text, turns, may_add)
