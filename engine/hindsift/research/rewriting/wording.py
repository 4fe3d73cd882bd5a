"""Splits English and Chinese text into words, each with the part that it can play in a subject."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from hindsift.language import HAN, singular
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary

_TOKEN = re.compile(
    rf"《([^》\n]{{1,30}})》|([{HAN}]+)|([^\W{HAN}]+(?:(?:\.|::|-)[^\W{HAN}]+)*(?:\+\+|#)?)(?:['’][a-z]+)?|[^\w \t`]"
)
_CODE = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|_|\w(?:\.|::)[A-Za-z]{2}|^[A-Z]{1,3}-?\d{4,5}$")
_CHINESE_NAMES = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
_CHINESE_NOUNS = ("n", "vn", "an", "ng", "l", "j", "i", "x")


class Part(Enum):
    BREAK = auto()  # punctuation and function words
    GENERIC = auto()
    VERB = auto()
    PLAIN = auto()
    NAME = auto()
    PROGRAMMING_TOO = auto()
    COMPUTING = auto()
    PROGRAMMING = auto()
    CODE = auto()
    TECHNOLOGY = auto()


class Word(NamedTuple):
    text: str
    term: str
    part: Part


_BREAK = Word("", "", Part.BREAK)


def read_words(text: str) -> list[Word]:
    found: list[Word] = []
    for token in _TOKEN.finditer(text):
        title, chinese, word = token.groups()
        if title:
            found += [_BREAK, *(Word(piece, piece.lower(), Part.NAME) for piece in title.split()), _BREAK]
        elif chinese:
            found += _chinese_words(chinese)
        elif word:
            read = _english_word(word)
            before = text[max(0, token.start() - 2) : token.start()]
            if read.part not in (Part.TECHNOLOGY, Part.BREAK) and before.endswith("`"):
                read = read._replace(part=Part.CODE)
            elif read.part is Part.PLAIN and word[0].isupper() and found and (found[-1].text or len(word) > 14):
                read = read._replace(part=Part.NAME)
            found.append(read)
        else:
            found.append(_BREAK)
    return found


@lru_cache(maxsize=20_000)
def _english_word(text: str) -> Word:
    known, lower = vocabulary(), text.lower()
    term = singular(lower)
    technology = table().names.get(lower)
    if technology and (not technology.common or text[0].isupper()):
        return Word(text, technology.name.lower(), Part.TECHNOLOGY)
    if _CODE.search(text):
        return Word(text, lower, Part.CODE)
    if lower in known.filler or len(lower) < 2 or lower[0].isdigit():
        return Word(text, lower, Part.BREAK)
    stem = term.removesuffix("ing").removesuffix("ed")
    listed = _listed(term) or _listed(lower) or _listed(lower.removesuffix("es"))
    if not listed and stem != term and (_listed(stem) or _listed(stem + "e") or known.is_verb(stem)):
        listed = Part.VERB
    if not listed and (known.is_verb(lower) or (lower.endswith("ly") and lower in known.counts)):
        listed = Part.VERB
    return Word(text, term, listed or Part.PLAIN)


def _listed(term: str) -> Part | None:
    known = vocabulary()
    classes = (
        (known.programming, Part.PROGRAMMING),
        (known.generic, Part.GENERIC),
        (known.computing, Part.COMPUTING),
        (known.programming_too, Part.PROGRAMMING_TOO),
    )
    return next((part for words, part in classes if term in words), None)


def _chinese_words(run: str) -> list[Word]:
    import rjieba  # its dictionary takes 0.1 s to load, which English never needs

    return [_chinese_word(text, tag) for text, tag in rjieba.tag(run)]


@lru_cache(maxsize=20_000)
def _chinese_word(text: str, tag: str) -> Word:
    known = vocabulary()
    if text in known.filler:
        part = Part.BREAK
    elif listed := _listed(text):
        part = listed
    elif len(text) > 2 and not known.programming.isdisjoint((text[:2], text[-2:], text[:3])):
        part = Part.PROGRAMMING
    elif tag in _CHINESE_NAMES:
        part = Part.NAME
    elif tag in _CHINESE_NOUNS:
        part = Part.PLAIN
    else:
        part = Part.VERB if tag.startswith(("v", "a")) else Part.BREAK
    return Word(text, text, part)
