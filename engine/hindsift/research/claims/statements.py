"""A sentence as the words that are compared: names, values and other content, each in its clause."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

from hindsift.research.claims.quantities import Quantity
from hindsift.research.claims.quantity_parser import find_quantities
from hindsift.research.claims.vocabulary import listed
from hindsift.research.passages.query import names_in, synonyms, with_both_flags
from hindsift.text.words import Token, is_chinese, lower, stem, token_terms, tokens

_CONTRACTION = re.compile(r"(?i)\b(?:can['’]t|won['’]t|(\w+)n['’]t)\b")
_CONTRAST = re.compile(r"\b(?:rather than|instead of|none of)\b")
_PHRASE = re.compile(r"[A-Za-z]+(?: [A-Za-z]+)+")  # keywords that mean something only together: ROW SHARE
_PAUSE = re.compile(r"[,;:.!?。、—]\s|[,;。、—\n]|\s\(|\)\s")
_AFTER_SETTING = re.compile(r"$|[`.,)]| (?:by|when|if|unless|and|or|in|for|on)\b")
_CHINESE_NEGATORS = "不没无未非勿"


@dataclass(slots=True, eq=False)
class Clause:
    is_condition: bool = False
    is_negative: bool = False
    part: int = 0  # how many semicolons stand before it
    unit: int = 0  # how many marks and words that begin another statement do


@dataclass(slots=True, eq=False)
class Word:
    text: str
    terms: tuple[str, ...]  # its own, then those of its parts
    clause: Clause
    quantity: Quantity | None = None
    is_name: bool = False  # of something in code
    is_proper: bool = False  # a name of any kind
    is_denied: bool = False  # the first word after "not"
    role: str = ""  # the "from" or "than" just before it

    @property
    def is_exact(self) -> bool:
        """A name or a value, which no other word can stand for."""
        return self.is_name or bool(self.quantity and not self.quantity.idiomatic)

    @property
    def says_default(self) -> bool:
        return not self.text.isupper() and "default" in (self.terms[0], *synonyms(self.terms[0]))

    def is_said_by(self, stated: "Word") -> bool:
        if self.quantity or stated.quantity:
            return bool(self.quantity and stated.quantity and self.quantity.follows_from(stated.quantity))
        if self.is_name:
            # A manual leaves out the owner of a method, and a claim may call it by a variable of its own.
            return last_part(self.text) == last_part(stated.text) or self.terms[0] in stated.terms[1:]
        own, theirs = self.terms[0], stated.terms[0]
        return own in stated.terms or theirs in self.terms[1:] or (not self.is_proper and theirs in synonyms(own))


class Statement:
    def __init__(self, text: str) -> None:
        text = with_both_flags(unicodedata.normalize("NFKC", text))
        self.text = text = _CONTRACTION.sub(r"\1 not", _CONTRAST.sub(", not", text))
        self.names = names_in(text)
        self.phrases = [phrase.lower() for phrase in text.split("`")[1::2] if _PHRASE.fullmatch(phrase)]
        self.is_question = text.rstrip().endswith("?")
        self.markers: set[str] = set()  # every word outside code in lower case, function words too
        self.words = list(self._words())
        self.clauses = {clause: list(words) for clause, words in groupby(self.words, attrgetter("clause"))}
        for clause, words in self.clauses.items():
            # As in a table's cell, "Birch: No".
            if clause.is_negative and not any(word.is_denied for word in words):
                words[-1].is_denied = True

    @property
    def is_passive(self) -> bool:
        return not self.markers.isdisjoint(("by", "被", "由"))

    @property
    def has_negation(self) -> bool:
        return any(clause.is_negative for clause in self.clauses)

    def _words(self) -> Iterator[Word]:
        text, clause, denies, done = self.text, Clause(), False, 0
        role = ""
        for token, quantity in _tokens_and_quantities(text):
            word, in_code = lower(token.text), text.count("`", 0, token.start) % 2 == 1
            is_literal = in_code or token.text in self.names or _is_keyword(token.text)
            marker = "" if is_literal or quantity else word
            self.markers.add(marker)
            if _PAUSE.search(text, done, token.start) or marker in listed("joints") or marker in listed("conditions"):
                part = clause.part + text.count(";", done, token.start)
                unit = clause.unit + (part > clause.part or marker in listed("joints") or is_chinese(token.text))
                clause, denies, role = Clause(marker in listed("conditions"), part=part, unit=unit), False, ""
            done = token.end
            if (rest := _after_negator(marker)) is not None:
                clause.is_negative, denies, word = not clause.is_negative, True, rest
            terms = (word,) if quantity else tuple(token_terms(token.text if is_literal else word) if word else ())
            if not terms and (is_literal or word in ("on", "off")) and _is_setting(text, token):
                terms = (word,)
            elif not terms and word in listed("directions"):
                terms = (stem(word),)
            if marker in listed("roles"):
                role = marker
            elif terms and not _says_nothing(marker):
                # Outside code, mixed case alone is more often a product than an identifier.
                is_identifier = in_code or not token.text.isalpha() or text.startswith("()", token.end)
                is_name = (token.text in self.names and is_identifier) or marker in listed("units")
                is_proper = not quantity and (is_literal or (token.text[0].isupper() and token.start > 0))
                yield Word(token.text, terms, clause, quantity, is_name, is_proper, denies, role)
                denies, role = False, ""

    def saying(self, word: Word) -> list[Word]:
        return [stated for stated in self.words if word.is_said_by(stated)]


statement_of = lru_cache(512)(Statement)


def last_part(name: str) -> str:
    """Of `Popen.wait` or `std::move`. Short flags differ by their case."""
    part = re.split(r"\.|::", name)[-1]
    return part if len(part) == 2 and part[0] == "-" else part.lower()


def _is_keyword(token: str) -> bool:
    """Such as the NOT of NOT NULL, which denies nothing."""
    return len(token) > 1 and token.isupper()


def _is_setting(text: str, token: Token) -> bool:
    """Whether a function word stands as a value, as in "`on`", "Default: Off" or "off by default"."""
    return bool(_AFTER_SETTING.match(text, token.end))


def _says_nothing(marker: str) -> bool:
    return any(marker in listed(kind) for kind in ("fillers", "joints", "conditions"))


def _after_negator(word: str) -> str | None:
    """What is left of a word that negates. Chinese writes its negators into the next word."""
    if word in listed("negators"):
        return ""
    return word[1:] if word and word[0] in _CHINESE_NEGATORS and word not in listed("not_negators") else None


def _tokens_and_quantities(text: str) -> list[tuple[Token, Quantity | None]]:
    """In order. A quantity takes the place of its tokens, unless it is part of a name such as sha256."""
    found = tokens(text)
    in_names = {
        at for word, start, end in found if re.match(r"(?!v\d)-*[A-Za-z_]", word) for at in range(start + 1, end)
    }
    quantities = [quantity for quantity in find_quantities(text) if quantity.start not in in_names]
    taken = {at for quantity in quantities for at in range(quantity.start, quantity.end)}
    both: list[tuple[Token, Quantity | None]] = [
        *((token, None) for token in found if token.start not in taken and token.end - 1 not in taken),
        *((Token(text[each.start : each.end], each.start, each.end), each) for each in quantities),
    ]
    return sorted(both, key=lambda pair: pair[0].start)
