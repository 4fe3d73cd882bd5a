"""The passages of an article that could stand alone in a brief."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hindsift.research.articles import Article, Block
from hindsift.research.briefs.parts import QuoteKind
from hindsift.text.words import is_chinese, sentence_spans, terms

# Lengths are in letters; a Chinese character counts as several.
_SHORTEST, _LONGEST, _LONGEST_PAIR = 25, 420, 300
_LETTERS_IN_HAN = 2.5
_MOST_CODE_LINES, _LONGEST_CODE = 14, 900
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_UNITS = (
    r"percent|per cent|million|billion|trillion|thousand|times|(?<!\d\d[1-9])x|[kmgt]i?b(?:ps|/s)?"
    r"|bytes?|bits?|[mnµμ]?s|seconds?"
    r"|minutes?|hours?|days?|weeks?|months?|years?|[kmg]?hz|[kcmn]m|[km]?g|ml|[kmg]?wh?|mah|miles?|feet|inch(?:es)?"
    r"|pounds?|lbs?|tons?|tonnes?|met(?:er|re)s?|degrees?|dollars?|euros?|usd|fps|qps|tokens?|people|users|requests"
)


def _opening_with(first: str, pattern: str) -> re.Pattern[str]:
    """Naming what a match can start with spares trying each alternative at every letter."""
    return re.compile(f"(?={first})(?:{pattern})")


_DATA: dict[QuoteKind, re.Pattern[str]] = {
    "figure": _opening_with(
        r"[\d$€£¥￥百]",
        rf"[$€£¥￥]\s?\d|\d\s?(?:[%％×°℃万亿倍元]|[毫微]?秒|分钟|小时|天|公里|千米|吨|字节|美元|[个次人名条台斤])"
        rf"|(?<![\d.])(?!(?:19|20)\d0s)\d++(?:\.\d++)?[ -]?(?i:{_UNITS})(?![A-Za-z])|\d,\d{{3}}(?!\d)|百分之",
    ),
    "version": _opening_with(
        r"[\dA-Zvr版]",
        r"(?:(?i:\bversion|\brelease)|\bv|版本) ?\d|(?<![\d.])\d{1,3}\.\d{1,3}\.\d{1,3}(?!\.?\d)|\d ?版本"
        r"|(?<![A-Za-z])(?!Fig|Table|Section|Chapter|Step)[A-Z][A-Za-z.+#]{1,20} ?\d{1,3}\.\d",
    ),
    "date": _opening_with(
        r"[\dA-Zisbuf]",
        rf"\b{_MONTH} \d{{1,2}}(?:st|nd|rd|th)?\b|\b{_MONTH},? \d{{4}}|\d {_MONTH}\b|\d{{4}}-\d\d-\d\d"
        r"|\b(?i:in|since|by|until|from) (?:1[5-9]|20)\d\d\b|\d{4} ?年|\d ?月 ?\d{1,2} ?[日号]",
    ),
}
_LEANS_BACK = re.compile(
    r"(?:It|Its|This(?! (?:guide|page|article|post|tutorial|document|section|paper))|That|These|Those|They|Their|He|She"
    r"|His|Her|Such|But|And|Or|So|Then|However|Also|Instead|Otherwise|Therefore|Thus|Both|For (?:example|instance)"
    r"|In (?:this|that|other|addition|contrast))\b|[a-z]+ "
    r"|[它他她这那其该此但而]|因此|所以|然后|另外|同时|不过|否则|例如|比如"
)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(slots=True, eq=False)
class Candidate:
    page: int
    block: Block
    start: int
    end: int
    text: str
    terms: frozenset[str]
    setting: frozenset[str]  # the terms of its heading and its block; for code, of the words that introduce it
    kind: QuoteKind = "point"
    leans_back: bool = False  # needs an earlier sentence that it lacks
    score: float = 0

    @property
    def numbers(self) -> set[str]:
        return set(_NUMBER.findall(self.text))


def letters(text: str) -> float:
    return len(text) * (_LETTERS_IN_HAN if not text.isascii() and is_chinese(text) else 1)


def candidates_in(article: Article, page: int) -> Iterator[Candidate]:
    heading = before = frozenset[str]()
    for block in article.blocks:
        text = article.text[block.start : block.end]
        own = frozenset(terms(text[: 4 * _LONGEST]))
        if block.kind == "heading":
            heading = before = own
        elif block.kind == "code":
            if code := _opening_lines(text):
                span = (block.start, block.start + len(code))
                yield Candidate(page, block, *span, code, frozenset(terms(code)), heading | before, "code")
        else:
            setting = heading | own
            for start, end, leans_back in [(0, len(text), False)] if block.kind == "row" else _statements(text):
                quoted = text[start:end]
                if _SHORTEST <= letters(quoted) <= _LONGEST or (block.kind == "row" and len(quoted) < _SHORTEST):
                    span = (block.start + start, block.start + end)
                    found = own if len(quoted) == len(text) else frozenset(terms(quoted))
                    yield Candidate(page, block, *span, quoted, found, setting, _kind_of(quoted), leans_back)
            before = own


def opening_of(article: Article, page: int) -> Candidate:
    """For a page with no sentence fit to quote, its first words."""
    block = max(article.blocks[:20], key=lambda block: block.end - block.start)
    text = article.text[block.start : block.end]
    if len(text) > _LONGEST_PAIR:
        text = text[:_LONGEST_PAIR].rsplit(None, 1)[0] if text[:_LONGEST_PAIR].strip() else text.split()[0]
    start = article.text.index(text, block.start)
    return Candidate(page, block, start, start + len(text), text, frozenset(terms(text)), frozenset())


def _statements(text: str) -> list[tuple[int, int, bool]]:
    """Sentences. One that opens with "it" or "但" joins the sentence that it leans on, where there is room."""
    found: list[tuple[int, int, bool]] = []
    for start, end in sentence_spans(text):
        leans_back = bool(_LEANS_BACK.match(text, start))
        pair = text[found[-1][0] : end] if leans_back and found else "\n"
        if "\n" not in pair and letters(pair) <= _LONGEST_PAIR:
            found[-1] = (found[-1][0], end, found[-1][2])
        else:
            found.append((start, end, leans_back))
    return found


def _opening_lines(code: str) -> str:
    """A short listing whole; a long one up to a blank line, so that it does not stop in mid-statement."""
    lines = code[: _LONGEST_CODE + 1].split("\n")
    if len(code) <= _LONGEST_CODE and len(lines) <= _MOST_CODE_LINES:
        return code
    opening = "\n".join(lines[: min(_MOST_CODE_LINES, len(lines) - 1)])
    whole = re.match(r"(.*\S)\n\n+\S", opening, re.DOTALL)
    return whole[1] if whole and whole[1].count("\n") > 3 else ""


def _kind_of(text: str) -> QuoteKind:
    if not _NUMBER.search(text) and "百分之" not in text:
        return "point"
    return next((kind for kind, pattern in _DATA.items() if pattern.search(text)), "point")
