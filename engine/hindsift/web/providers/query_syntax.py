"""Fitting a query to a service's limits and syntax."""

import re

from hindsift.text.words import STOPWORDS, is_chinese
from hindsift.web.records import WebFilters

# The country of each language whose code is not also its country's.
_REGIONS = {
    "en": "US",
    "zh": "CN",
    "ja": "JP",
    "ko": "KR",
    "pt": "BR",
    "sv": "SE",
    "uk": "UA",
    "cs": "CZ",
    "da": "DK",
    "vi": "VN",
    "el": "GR",
    "he": "IL",
    "ar": "SA",
    "hi": "IN",
    "fa": "IR",
    "nb": "NO",
    "et": "EE",
    "sl": "SI",
    "ms": "MY",
    "ca": "ES",
    "sr": "RS",
    "bn": "BD",
    "ta": "IN",
    "te": "IN",
    "ur": "PK",
    "tl": "PH",
    "sw": "KE",
}
_WORD_OR_PHRASE = re.compile(r'\S*"[^"]+"|\S+')


def shorten(text: str, characters: int, words: int | None = None) -> str:
    """Cut between words, unless that would lose over half, as in Chinese."""
    text = " ".join(text.split()[:words])
    if len(text) <= characters:
        return text
    whole_words = text[: characters + 1].rpartition(" ")[0]
    return whole_words if len(whole_words) > characters // 2 else text[:characters]


def keywords(query: str, most: int = 6) -> list[str]:
    """For services where every word must match: a sentence loses its filler. Phrases and `name:value` stay whole."""
    words = [word.rstrip("?？,，。:;") or word for word in _WORD_OR_PHRASE.findall(query)]
    operators = [word for word in words if re.fullmatch(r"-?[a-z]+:[^:/].*", word)]
    plain = [word for word in words if word not in operators]
    if len(plain) > 3:
        plain = [word for word in plain if word.lower() not in STOPWORDS] or plain
    return [*list(dict.fromkeys(plain))[:most], *operators]


def with_operators(query: str, operators: list[str], characters: int, words: int | None = None) -> str:
    """The query gives way to the operators, but always keeps half of the room."""
    kept = [operator for operator in operators if operator]
    while len(" ".join(kept)) > characters // 2:
        kept.remove(max(kept, key=len))
    tail = "".join(f" {operator}" for operator in kept)
    return shorten(query, characters - len(tail), words and max(1, words - len(tail.split()))) + tail


def site_operator(filters: WebFilters) -> str:
    return " OR ".join(f"site:{site}" for site in filters.sites)


def quote_commands(query: str, signs: str = "!") -> str:
    """`!important` is a word to look for, not an order to search somewhere else."""
    return " ".join(
        f'"{word}"' if word[0] in signs and len(word) > 1 and '"' not in word else word
        for word in _WORD_OR_PHRASE.findall(query)
    )


def language_of(query: str, filters: WebFilters) -> str:
    return filters.language or ("zh" if is_chinese(query) else "en")


def market(language: str) -> str:
    return f"{language}-{_REGIONS.get(language, language.upper())}"
