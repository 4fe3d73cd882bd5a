"""The other words that may stand for a query's: inflections, translations, completions and corrections."""

from functools import cache
from string import ascii_lowercase

from hindsift.sessions.find.corpus import Corpus
from hindsift.sessions.find.query_words import QueryWord
from hindsift.sessions.find.relevance import add_completions
from hindsift.text.words import STOPWORDS, stem
from hindsift_resources import resource

_TRANSLATION_WORTH, _FURTHER_TRANSLATION_WORTH = 0.7, 0.4
_COMPLETION_WORTH = 0.3  # while the word is being typed; if no passage holds the word itself, they count in full
_SHORTEST_CORRECTED, _LONGEST_CORRECTED = 3, 24
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SOUND_ALIKE = ("aeiouy", "csz", "ck")
_CORRECTION_TRUST = 0.6  # the word may be right, and merely never used here
_MOST_CORRECTIONS = 3
_MOST_CORRECTED_WORDS = 16  # a longer text was pasted, not typed
# Prompts have slips too. A word this rare, next to one this much commoner, is probably one.
_SLIP_FREQUENCY, _SLIP_RATIO = 2, 20


def add_other_forms(words: list[QueryWord], corpus: Corpus, is_unfinished: bool) -> dict[str, str]:
    """Fills in each word's other forms. Returns the corrections: for a word as typed, the word probably meant.

    `is_unfinished` says that the last word may still be being typed.
    """
    major = [word for word in words if word.is_major]
    corrections: dict[str, str] = {}
    for word in major:
        word.other_forms |= _translations(word) if word.is_chinese else _irregular_forms().get(word.term, {})
        if word.is_chinese or len(major) > _MOST_CORRECTED_WORDS:
            continue
        frequency, is_last = sum(map(corpus.frequency, word.forms)), is_unfinished and word is major[-1]
        if is_last:
            add_completions(word, corpus, _COMPLETION_WORTH if frequency else 1)
            frequency = sum(map(corpus.frequency, word.forms))
        if frequency > _SLIP_FREQUENCY or len(corrections) == _MOST_CORRECTIONS:
            continue
        meant = _nearest_word(word, corpus)
        if meant and corpus.frequency(stem(meant)) >= frequency * _SLIP_RATIO:
            word.other_forms[stem(meant)] = _COMPLETION_WORTH if frequency else 1
            if not frequency:
                corrections[word.typed], word.trust = meant, _CORRECTION_TRUST
        elif not frequency:
            add_completions(word, corpus, 1)
    return corrections


def _translations(word: QueryWord) -> dict[str, float]:
    """A long Chinese word's translations go with its last pair of characters."""
    entries = _glossary()
    return entries.get(word.term, {}) | (entries.get(word.typed, {}) if word.typed.endswith(word.term) else {})


def _nearest_word(word: QueryWord, corpus: Corpus) -> str | None:
    """The commonest word that is one slip away."""
    typed = word.typed.lower()
    if not (typed.isascii() and typed.isalpha() and _SHORTEST_CORRECTED <= len(typed) <= _LONGEST_CORRECTED):
        return None
    if word.typed.isupper():
        return None  # an abbreviation
    neighbours = _one_slip_away(typed)
    if STOPWORDS.intersection(neighbours[: len(typed) - 1]):
        return None  # "wiht" and "whcih" are best left out, as "with" and "which" are
    by_stem = {stem(each): each for each in reversed(neighbours)}
    by_stem.pop(word.term, None)
    return next((by_stem[term] for term in corpus.commonest(by_stem, most=3)), None)


def _one_slip_away(word: str) -> list[str]:
    """The likeliest kinds first: two letters swapped, one left out, one wrong, one too many.

    People seldom get a word's first letter wrong, and changing it makes another word of many: "player", "layer".
    """
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    return [
        *(head + tail[1] + tail[0] + tail[2:] for head, tail in cuts[:-2]),
        *(head + letter + tail for head, tail in cuts[1:] for letter in ascii_lowercase),
        *(head + letter + tail[1:] for head, tail in cuts[1:-1] for letter in _confusable(tail[0])),
        *(head + tail[1:] for head, tail in cuts[1:-1]),
    ]


@cache
def _confusable(letter: str) -> str:
    """The letters on the keys around this one, and those that are written for the same sound."""
    row, column = next((at, keys.index(letter)) for at, keys in enumerate(_KEYBOARD) if letter in keys)
    around = [keys[max(column - 1, 0) : column + 2] for keys in _KEYBOARD[max(row - 1, 0) : row + 2]]
    return "".join(sorted({*"".join([*around, *(group for group in _SOUND_ALIKE if letter in group)])} - {letter}))


@cache
def _glossary() -> dict[str, dict[str, float]]:
    return {
        chinese: dict.fromkeys(map(stem, further), _FURTHER_TRANSLATION_WORTH) | {stem(first): _TRANSLATION_WORTH}
        for chinese, first, *further in _lines("glossary.txt")
    }


@cache
def _irregular_forms() -> dict[str, dict[str, float]]:
    families = [dict.fromkeys(map(stem, forms), 1.0) for forms in _lines("irregular.txt")]
    return {term: family for family in families for term in family}


def _lines(name: str) -> list[list[str]]:
    lines = resource("recall", name).read_text("utf-8").splitlines()
    return [line.split() for line in lines if not line.startswith("#")]
