"""Splits English and Chinese text into words, each with the part that it can play in a subject."""

import re
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.words import HAN, singular

_TITLE = (
    r"《([^》\n]{1,30})》"
    # What comes before 这部电影 or 这个人 is a name, however the segmenter would cut it.
    rf"|[你您]?(?:知道|看过|听过|读过|听说过|了解)([{HAN}·]{{2,14}}?)(?=这(?:[部首本位款家]|个[人地]))"
    rf"|([{HAN}·]{{2,14}}?)(?=这个人)"
)
_TOKEN = re.compile(
    rf"{_TITLE}|([{HAN}]+)|([^\W{HAN}]+(?:(?:[.&-]|::)[^\W{HAN}]+)*(?:\+\+|#)?)(?:['’][a-z]+)?|[^\w \t`]"
)
_LETTERS = re.compile(r"\w+")
_CODE = re.compile(r"^[a-z]{2,}[A-Z]|_|::|^[A-Z]{1,3}-?\d{4,5}$")
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|\w\.[A-Za-z]{2}")
_PIECE = re.compile(r"[A-Z]?[a-z]+")
_CHINESE_NAMES = ("nr", "nrt", "nrfg", "ns", "nt", "nz")
_CHINESE_NOUNS = ("n", "vn", "an", "ng", "l", "j", "i", "x")


class WordClass(IntEnum):
    BREAK = auto()  # punctuation and function words
    GENERIC = auto()
    VERB = auto()
    PLAIN = auto()
    NAME = auto()
    TITLE = auto()  # of a work, or a name that the sentence introduces
    PROGRAMMING_TOO = auto()
    COMPUTING = auto()
    PROGRAMMING = auto()
    CODE = auto()
    TECHNOLOGY = auto()


class Word(NamedTuple):
    text: str
    term: str
    part: WordClass


_BREAK = Word("", "", WordClass.BREAK)


def read_words(text: str) -> list[Word]:
    found: list[Word] = []
    for token in _TOKEN.finditer(text):
        bracketed, introduced, person, chinese, word = token.groups()
        if title := bracketed or introduced or person:
            found += [
                _BREAK,
                *(Word(piece, piece.lower(), WordClass.TITLE) for piece in _LETTERS.findall(title)),
                _BREAK,
            ]
        elif chinese:
            found += _chinese_words(chinese)
        elif word:
            read = _english_word(word)
            if read.part is not WordClass.BREAK:
                read = _in_place(read, found, quoted=text.endswith(("`", "@"), 0, token.start()))
            found.append(read)
        else:
            found.append(_BREAK)
    return found


def _in_place(word: Word, found: list[Word], *, quoted: bool) -> Word:
    """The word as its surroundings show it. The second half of a name such as Spring Boot takes in the first."""
    previous = found[-1].text if found else ""
    if technology := table().names.get(f"{previous} {word.text}".lower()):
        found.pop()
        return Word(technology.name, technology.name.lower(), WordClass.TECHNOLOGY)
    if quoted and word.part is not WordClass.TECHNOLOGY:
        return Word(word.text, word.term, WordClass.CODE)
    capitalised = word.part is WordClass.PLAIN and word.text[0].isupper()
    if capitalised and (previous or not vocabulary().is_everyday(word.text.lower())):
        return Word(word.text, word.term, WordClass.NAME)
    return word


@lru_cache(maxsize=20_000)
def _english_word(text: str) -> Word:
    known, lower = vocabulary(), text.lower()
    term = singular(lower)
    technology = table().names.get(lower)
    if technology and (not technology.common or text[0].isupper()):
        return Word(text, technology.name.lower(), WordClass.TECHNOLOGY)
    if _CODE.search(text):
        return Word(text, lower, WordClass.CODE)
    if _COMPOUND.search(text):  # ArrayList and json.loads are code; YouTube and example.com are not
        pieces = [singular(piece.lower()) for piece in _PIECE.findall(text)]
        is_site = "." in text and lower.rpartition(".")[2] in known.infrastructure
        is_code = "." in text or lower in table().public or any(map(known.is_technical, pieces))
        return Word(text, lower, WordClass.CODE if is_code and not is_site else WordClass.NAME)
    if lower in known.filler or len(lower) < 2 or lower[0].isdigit():
        return Word(text, lower, WordClass.BREAK)
    stem = term.removesuffix("ing").removesuffix("ed")
    listed = _listed(term) or _listed(lower) or _listed(lower.removesuffix("es"))
    if not listed and stem != term and (_listed(stem) or _listed(stem + "e") or known.is_verb(stem)):
        listed = WordClass.VERB
    if not listed and (known.is_verb(lower) or (lower.endswith("ly") and lower in known.counts)):
        listed = WordClass.VERB
    return Word(text, term, listed or WordClass.PLAIN)


def _listed(term: str) -> WordClass | None:
    known = vocabulary()
    classes = (
        (known.programming, WordClass.PROGRAMMING),
        (known.generic, WordClass.GENERIC),
        (known.computing, WordClass.COMPUTING),
        (known.programming_too, WordClass.PROGRAMMING_TOO),
    )
    return next((part for words, part in classes if term in words), None)


def _chinese_words(run: str) -> list[Word]:
    import rjieba  # its dictionary takes 0.1 s to load, which English never needs

    pieces = _long_terms().split(run)
    tagged = (rjieba.tag(piece) if at % 2 == 0 else [(piece, "n")] for at, piece in enumerate(pieces) if piece)
    return [_chinese_word(text, tag) for words in tagged for text, tag in words]


@cache
def _long_terms() -> re.Pattern[str]:
    """Terms such as 装饰器, which the segmenter's general dictionary would cut up."""
    known = vocabulary()
    listed = known.programming.union(known.generic, *(technology.area for technology in table().names.values()))
    terms = [term for term in listed if len(term) > 2 and not term.isascii()]
    return re.compile(f"({'|'.join(sorted(terms, key=lambda term: (-len(term), term)))})")


@lru_cache(maxsize=20_000)
def _chinese_word(text: str, tag: str) -> Word:
    known = vocabulary()
    if text in known.filler:
        part = WordClass.BREAK
    elif listed := _listed(text):
        part = listed
    elif len(text) > 2 and not known.programming.isdisjoint((text[:2], text[-2:], text[:3])):
        part = WordClass.PROGRAMMING
    elif tag in _CHINESE_NAMES and len(text) > 1:
        part = WordClass.NAME
    elif tag in _CHINESE_NOUNS:
        part = WordClass.PLAIN
    else:
        part = WordClass.VERB if tag.startswith(("v", "a", "b", "t", "z")) else WordClass.BREAK
    return Word(text, text, part)
