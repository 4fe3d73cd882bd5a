"""A sentence as checking sees it: words, names and quantities, each in its clause and affirmed or denied."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from hindsift.research.claims.quantities import Quantity
from hindsift.research.claims.quantity_parser import find_quantities
from hindsift.research.claims.vocabulary import vocabulary
from hindsift.text.folding import fold
from hindsift.text.words import HAN

_NOISE = re.compile(r"(?<![A-Za-z_])\[ ?\d{1,3} ?\]|[*`\u00ad\u200b-\u200d\ufeff]|(?<![A-Za-z])[vV](?=\d)")
_REWORDINGS = (
    (re.compile(r"\b(?:can ?['’]t|ca n['’]t|won['’]t)\b", re.IGNORECASE), "not"),
    (re.compile(r"n['’]t\b", re.IGNORECASE), " not"),
    (re.compile(r"\b(?:not (?:only|just)|or not|no matter|no doubt)\b|\bNo\.(?= ?\d)", re.IGNORECASE), ""),
    (re.compile(r"\b(?:no longer|fail(?:s|ed)? to|yet to|(?:instead of|rather than))\b", re.IGNORECASE), "not"),
    (re.compile(r"\bnon-?(?=[a-z]{4})", re.IGNORECASE), "non "),
    (re.compile(r"\bU\.S\.(?:A\.)?|\bUS\b|\bUnited States\b"), "USA"),
    (re.compile(r"\bU\.K\.|\bUnited Kingdom\b"), "UK"),
    (re.compile(r"\b(?:turned|switched|is|are) on(?= by default|\W*$)"), "enabled"),
    (re.compile(r"\b(?:turned|switched|is|are) off\b"), "disabled"),
    (re.compile(r"\b(?:went|goes|gone|is|was|were) up\b(?! to)"), "rose"),
    (re.compile(r"\b(?:went|goes|gone) down\b"), "fell"),
    (re.compile("增加(?=[^\\d,。]{1,9}(?:功能|支持|特性|选项))"), "新增"),
    (re.compile(rf"([{HAN}])[不没]\1"), "是否"),
    (re.compile("不得不"), "必须"),
    (re.compile(r"\brais(?:e[sd]?|ing)(?=(?: \w+){0,2} \w*(?:error|exception|warning))", re.IGNORECASE), "throws"),
    (re.compile(r"((?:error|exception|warning)s?(?: \w+){1,2}) raised\b", re.IGNORECASE), r"\1 thrown"),
    (re.compile(r"\b(?:(?:can|must |may |should )not|not) exceed\b"), "at most"),
    (re.compile("不[能得可应]超过"), "最大为"),
    (re.compile(r"\bfalse(?= (?!by|if|when|and|or|for|in|on|to|otherwise|positive|negative)[a-z])"), "untrue"),
    (re.compile(r"\b[Dd]rop(?:s|ped)?(?=(?: \S+){0,3} support)"), "removed"),
    (re.compile(r"(\b[Ss]upport(?: \S+){1,7}) dropped\b"), r"\1 removed"),
    (re.compile(r"\bplan(?:s|ning)? to\b"), "planned to"),
    (re.compile(r"^Compared (?:with|to) ([^,]{1,40}), ([^,]+?)\.?$"), r"\2 than \1."),
    (re.compile(r"^(?:[与和跟]|相[比较]于?)([^,]{1,16}?)(?:相比)?, ([^,]{1,20}?)(?=更)"), r"\2比\1"),
    (re.compile(r"(从[^,]{1,12})起(?![来到点源])"), r"\1开始"),
    (re.compile(r"\b(?:versus|vs\b\.?)"), "compared with"),
    (re.compile(r"\b(19|20)(\d\d)[–/-](?=\d\d\b(?![/-]))(?!0\d|1[0-2])"), r"\1\2-\1"),
    (re.compile(r"(?i)(\b(?:all|every\w*)\b[^,]{0,40}),? except(?: for| on| in)? ([\w/+-]+)"), r"\1 (excepting \2)"),
    (re.compile(r"\b(?:claim(?:s|ed)?|believe[sd]?|allege[sd]?) that\b"), "allegedly"),
    (re.compile(r"\bcame out\b"), "released"),
    (re.compile(r"\btime[sd]? out\b"), "timeout"),
)
_CLAUSE_MARKS = frozenset(",;:()!?—–、。")
_JOINERS = (
    "and or but while whereas although though because which who when unless if so 和 与 或 及 以及 而 但 但是 并且 而且"
)
_CLAUSE_WORDS = frozenset(_JOINERS.split())


@dataclass(eq=False)
class Token:
    text: str
    key: str  # the same for a word's forms and synonyms
    place: int
    clause: int
    weight: float  # nothing for a function word
    denial: int = 0  # the number of the negation that governs it
    negates: bool = False  # "not", or a word that carries one: "unsupported"
    is_name: bool = False
    quantity: Quantity | None = None

    @property
    def is_character(self) -> bool:
        return len(self.key) == 1 and not self.key.isascii()


class Statement:
    def __init__(self, sentence: str) -> None:
        self.text = _tidy(sentence)
        self.tokens = list(_tokens(self.text))
        self.content = [token for token in self.tokens if token.weight]
        self.figures = [token for token in self.content if token.quantity]
        self.by_key: dict[str, list[Token]] = defaultdict(list)
        for token in self.content:
            self.by_key[token.key].append(token)
        self.words = {token.text.lower() for token in self.tokens}
        self.is_question = self.text.rstrip("\"'”’) ").endswith("?")

    def beside(self, token: Token, step: int) -> Token | None:
        """The nearest word of substance on one side, within the clause."""
        for place in range(token.place + step, len(self.tokens) if step > 0 else -1, step):
            other = self.tokens[place]
            if other.clause != token.clause:
                break
            if other.weight:
                return other
        return None

    def between(self, first: Token, last: Token) -> list[str]:
        return [token.text.lower() for token in self.tokens[first.place + 1 : last.place]]

    def quote(self, tokens: list[Token]) -> str:
        joint = " " if tokens[0].text.isascii() else ""
        return joint.join(token.text for token in self.tokens[tokens[0].place : tokens[-1].place + 1])


def _tidy(sentence: str) -> str:
    # The space keeps 100，200 two numbers.
    text = " ".join(_NOISE.sub("", unicodedata.normalize("NFKC", sentence.replace("，", ", "))).split())
    for pattern, replacement in _REWORDINGS:
        text = pattern.sub(replacement, text)
    return text


@cache
def _word_pattern() -> re.Pattern[str]:
    marks = re.escape("".join(_CLAUSE_MARKS))
    return re.compile(rf"[^\W\d_{HAN}]+(?:\+\+|#)?|{'|'.join(vocabulary().chinese_words)}|[{HAN}{marks}]")


def _pieces(text: str) -> Iterator[tuple[str, Quantity | None]]:
    position = 0
    for quantity in find_quantities(text):
        yield from ((word, None) for word in _word_pattern().findall(text, position, quantity.start))
        yield text[quantity.start : quantity.end], quantity
        position = quantity.end
    yield from ((word, None) for word in _word_pattern().findall(text, position))


def _tokens(text: str) -> Iterator[Token]:
    known = vocabulary()
    clause = denial = denials = 0
    prefixed = False
    for place, (piece, quantity) in enumerate(_pieces(text)):
        word = fold(piece)
        if word in _CLAUSE_MARKS or word in _CLAUSE_WORDS:
            clause += 1
            denial = denial if word in ("or", "或", "、") else 0
        if quantity:
            key = f"{quantity.bound} {quantity.parts or quantity.value} {quantity.dimension}"
            yield Token(piece, key, place, clause, 0.5 if quantity.idiomatic else 1, denial, quantity=quantity)
        elif word in known.negators or word == "non":
            denials += 1
            prefixed = word == "non"
            denial = denial if prefixed else denials
            yield Token(piece, word, place, clause, 0, negates=True)
        elif word in _CLAUSE_MARKS or (word in known.function_words and not (piece.isupper() and len(piece) > 1)):
            yield Token(piece, word, place, clause, 0)
        else:
            token = Token(piece, known.concept(known.negated.get(word, word)), place, clause, 1, denial)
            if prefixed or word in known.negated:
                denials += 1
                token.denial, prefixed = 0 if denial else denials, False
            token.negates = word in known.negated
            token.is_name = piece != piece.lower() and (place > 0 or not piece.istitle() or _opens_as_name(word))
            token.weight = 0.5 if token.is_character else 1
            yield token


def _opens_as_name(word: str) -> bool:
    """Every sentence opens with a capital, so there the capital says little."""
    return not vocabulary().knows(word) and not word.endswith(("ing", "ed", "ly", "tion", "tions", "ers", "ts"))
