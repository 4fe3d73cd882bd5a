"""Finds what a conversation is about just now, which is what a pronoun in a query stands for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from hindsift.research.rewriting.conversation import Said
from hindsift.research.rewriting.question import Question
from hindsift.research.rewriting.tagging import NAMES, NOUNS, TaggedWord, WordClass, read_words
from hindsift.research.rewriting.technologies import table

_ABOUT_ERROR = re.compile(
    r"\b(?:error|exception|warning|crash|panic|fix|solve|happen|avoid|cause|prevent)|错|异常|警告|崩溃|解决|修复",
    re.IGNORECASE,
)
_ERROR_NAME = re.compile(r"[A-Z][A-Za-z]+(?:Error|Exception|Warning|BackOff)$|^(?:E0\d{3}|(?:TS|CS)\d{4})$")
_ITEM_NUMBER = re.compile(r"(?<![^\s：。；(])[1-9](?:[.)] |、|\.(?=[^\x00-\x7f]))")
_ORDINAL = re.compile(r"\bthe (\w+)(?: (?:one|option|approach|way|method)\b|\W*$)|(第.|最后一)[个种条项]")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_PLACES |= {"第一": 0, "第二": 1, "第三": 2, "第四": 3, "第五": 4, "最后一": -1}
_WORTH = dict.fromkeys(NOUNS, 0.8) | dict.fromkeys(NAMES, 1.1)
_WORTH |= {WordClass.PROGRAMMING: 1.1, WordClass.TECHNOLOGY: 1.2, WordClass.CODE: 1.8}
_LONGEST_PHRASE = 4
_RECENT_MESSAGES = 4
_DETAIL = 0.4  # the weight of an answer or a follow-up, against a message that names a subject
_FADING = 0.75  # what is left of a subject when the user names another
_FURTHER_WORD = 0.7  # what a phrase gains from each word beside its best
_OPENING = 0.3  # what the first phrase of a message gains


def find_subject(question: Question, said: Sequence[Said], may_add: Callable[[TaggedWord], bool]) -> list[TaggedWord]:
    """The error that is asked about, the list item that is meant, or else the phrase with the most weight."""
    asked = {word.term for word in question.words}
    points_elsewhere = question.lacks_subject()
    for phrase in [*_errors(question, said), *_listed_item(question, said[-1]), *_by_salience(said)]:
        named = [word.term in asked for word in phrase]
        if any(named) and not points_elsewhere:
            break  # the query names its subject after all
        if not all(named) and all(map(may_add, phrase)):
            return phrase
    return []


def _errors(question: Question, said: Sequence[Said]) -> list[list[TaggedWord]]:
    if not _ABOUT_ERROR.search(question.text):
        return []
    found = [
        _ERROR_NAME.search(word)
        for message in said[-_RECENT_MESSAGES:]
        for word in re.findall(r"\w+", message.screened, re.ASCII)
    ]
    return [[TaggedWord(name[0], name[0].lower(), WordClass.CODE)] for name in reversed(found) if name]


def _listed_item(question: Question, answer: Said) -> list[list[TaggedWord]]:
    """The phrases of the item of a numbered list that "the second one" or 第二个 means."""
    items, ordinal = _ITEM_NUMBER.split(answer.screened)[1:], _ORDINAL.search(question.text.lower())
    place = _PLACES.get(ordinal[1] or ordinal[2]) if ordinal else None
    return list(_phrases(read_words(items[place]))) if place is not None and len(items) > max(1, place) else []


def _by_salience(said: Sequence[Said]) -> list[list[TaggedWord]]:
    """A subject lasts until the user names another; answers and follow-ups only add detail.

    The opening message counts in full, however old, if its nouns are still used under the newest subject.
    """
    salience: dict[str, float] = defaultdict(float)
    mentions = []
    names_subjects = list(_name_subjects(said))
    newest = max((at for at, names in enumerate(names_subjects) if names), default=0)
    opening = {word.term for word in said[0].prose.having(*NOUNS)}
    focus = 1.0
    for message, names_subject in reversed(list(zip(said, names_subjects, strict=True))):
        if message is said[0] and any(later.prose.touches(opening) for later in said[newest:]):
            focus = 1.0
        weight = focus if names_subject else _DETAIL * focus
        for term in {word.term for word in message.prose.words}:
            salience[term] += weight
        phrases = [phrase for phrase in _phrases(message.prose.tagged) if not _is_language(phrase[0])]
        mentions += [(phrase, weight * (1 + _OPENING / place)) for place, phrase in enumerate(phrases, 1)]
        focus *= _FADING if names_subject else 1

    def score(mention: tuple[list[TaggedWord], float]) -> float:
        phrase, weight = mention
        best, *others = sorted((_WORTH[word.part] * salience[word.term] for word in phrase), reverse=True)
        return (best + _FURTHER_WORD * sum(others)) * weight

    return [phrase for phrase, _ in sorted(mentions, key=score, reverse=True)]


def _name_subjects(said: Sequence[Said]) -> Iterator[bool]:
    """For each message, whether the user brings up something new in it."""
    heard: set[str] = set()
    for message in said:
        nouns = {word.term for word in message.prose.having(*NOUNS)}
        is_new = len(nouns - heard) >= len(nouns & heard)
        yield message.is_users and (not heard or (is_new and not message.prose.is_follow_up()))
        heard |= nouns


def _is_language(word: TaggedWord) -> bool:
    """A language is as a rule the setting, not the subject."""
    return word.part is WordClass.TECHNOLOGY and table().names[word.term].kind == "language"


def _phrases(words: Sequence[TaggedWord]) -> Iterator[list[TaggedWord]]:
    """Runs of nouns. A name in code or of a technology stands alone."""
    run: list[TaggedWord] = []
    padded = [*words, words[0], words[0]]  # the opening break also ends the last run
    for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
        alone = word.part in (WordClass.CODE, WordClass.TECHNOLOGY)
        is_verb = before.term in ("i", "we", "you") or (
            after.text in ("a", "an", "the", "until", "it") and word.part not in NAMES
        )
        if word.part in NOUNS and not alone and not is_verb:
            run.append(word)
            continue
        if sum(len(each.text) for each in run) > 1:
            yield run[-_LONGEST_PHRASE:]
        run = []
        if alone:
            yield [word]
