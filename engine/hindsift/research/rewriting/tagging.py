"""Gives each word of English or Chinese text the part that it can play in a subject."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import chinese_tags, is_chinese, parts, stem, tokens

_CODE = re.compile(r"^[a-z]{2,}[A-Z]|_|::|^--?\w|^[A-Z]{1,3}-?\d{4,5}$")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w\.[A-Za-z]{2}")
_CHINESE_NAMES = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
_CHINESE_NOUNS = ("n", "vn", "an", "ng", "l", "j", "i", "x")


class WordClass(Enum):
    BREAK = auto()  # punctuation and function words
    GENERIC = auto()  # names nothing alone, as "alternative"
    VERB = auto()
    PLAIN = auto()
    NAME = auto()
    PERSON = auto()  # known in Chinese only
    COMPUTING = auto()  # may have an everyday sense too
    PROGRAMMING = auto()
    CODE = auto()
    TECHNOLOGY = auto()


class TaggedWord(NamedTuple):
    text: str
    term: str  # its stem
    part: WordClass


NOUNS = frozenset(WordClass) - {WordClass.BREAK, WordClass.GENERIC, WordClass.VERB}
NAMES = frozenset([WordClass.NAME, WordClass.PERSON])
_BREAK = TaggedWord("", "", WordClass.BREAK)


def read_words(text: str) -> list[TaggedWord]:
    """The words in order, with a break of no text at the start and wherever punctuation parts them."""
    found, tags = [_BREAK], chinese_tags(text)
    end, in_title = 0, False
    for token in tokens(text):
        gap, end = text[end : token.start], token.end
        if gap.strip(" \t`"):
            found.append(_BREAK)
            in_title = gap.endswith("《") or (in_title and "》" not in gap)
        word = _classify(token.text, tags.get(token.text, ""))
        if joined := _joined(found[-1].text, token.text):
            found[-1] = joined
        elif in_title:
            found.append(word._replace(part=WordClass.NAME))
        elif gap.endswith(("`", "@")) and word.part not in (WordClass.BREAK, WordClass.TECHNOLOGY):
            found.append(word._replace(part=WordClass.CODE))
        elif _is_capitalised_name(word, found[-1], text[end : end + 2]):
            found.append(word._replace(part=WordClass.NAME))
        else:
            found.append(word)
    return found


def _joined(first: str, second: str) -> TaggedWord | None:
    """One word for a known term of two tokens, such as Spring Boot or 装饰器."""
    if technology := table().names.get(f"{first} {second}".lower()):
        return TaggedWord(technology.name, technology.name.lower(), WordClass.TECHNOLOGY)
    # jieba may give the last character of the term to the next word, as in 装饰|器是.
    if first and is_chinese(second) and (term := next(filter(_listed, (first + second, first + second[0])), "")):
        return _classify(term, "")
    return None


def _is_capitalised_name(word: TaggedWord, previous: TaggedWord, following: str) -> bool:
    """The capital that opens a sentence says little, unless the word is rare or another capital follows."""
    if not word.text[0].isupper() or word.part not in (WordClass.PLAIN, WordClass.GENERIC, WordClass.VERB):
        return False
    is_rare = not vocabulary().is_everyday(word.text.lower())
    return bool(previous.text) or (
        word.part is WordClass.PLAIN and (is_rare or re.match(" [A-Z]", following) is not None)
    )


@lru_cache(maxsize=20_000)
def _classify(text: str, tag: str) -> TaggedWord:
    known, lower = vocabulary(), text.lower()
    term = stem(lower)
    technology = table().names.get(lower)
    if technology and (not technology.common or text[0].isupper()):
        return TaggedWord(text, technology.name.lower(), WordClass.TECHNOLOGY)
    if _CODE.search(text) or _COMPOUND.search(text):  # ArrayList and json.loads are code; YouTube is not
        is_code = (
            _CODE.search(text) or "." in text or lower in table().public or any(map(known.is_technical, parts(text)))
        )
        return TaggedWord(text, lower, WordClass.CODE if is_code else WordClass.NAME)
    if lower in known.filler or lower[0].isdigit() or (len(lower) < 2 and lower.isascii()):
        return TaggedWord(text, lower, WordClass.BREAK)
    if is_chinese(text):
        return TaggedWord(text, text, _listed(text) or _chinese_class(text, tag))
    is_inflected_verb = lower.endswith(("ed", "ly")) and lower in known.counts
    listed = None if is_inflected_verb else _listed(term)
    return TaggedWord(
        text, term, listed or (WordClass.VERB if is_inflected_verb or term in known.verbs else WordClass.PLAIN)
    )


def _listed(term: str) -> WordClass | None:
    known = vocabulary()
    if term in known.programming:
        return WordClass.PROGRAMMING
    if term in known.generic:
        return WordClass.GENERIC
    return WordClass.COMPUTING if term in known.computing else None


def _chinese_class(text: str, tag: str) -> WordClass:
    """A compound such as 连接数 is as technical as the words inside it."""
    known = vocabulary()
    if not known.programming.isdisjoint(parts(text)):
        return WordClass.PROGRAMMING
    if not known.computing.isdisjoint(parts(text)):
        return WordClass.COMPUTING
    if tag in _CHINESE_NAMES and len(text) > 1:
        # jieba takes many an unknown word for a person, so the surname must agree.
        return WordClass.PERSON if tag.startswith("nr") and text[0] in known.surnames else WordClass.NAME
    if tag in _CHINESE_NOUNS:
        return WordClass.PLAIN
    return WordClass.VERB if tag.startswith(("v", "a", "b", "t", "z")) else WordClass.BREAK
