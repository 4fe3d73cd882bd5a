"""Words and sentences in English and Chinese, as research compares them."""

import re
import unicodedata

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_WORD = re.compile(rf"[{HAN}]+|[^\W{HAN}]+(?:\.\d+)*(?:\+\+|#)?")
_SENTENCE_END = re.compile(r"""[。！？]+[”’」』）)]*|(?<![.!?])[.!?]++["”’)]*(?:\[\d+\])*(?=\s+[^a-z\s]|\s*$)|\n""")
_ABBREVIATION = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Jr|Sr|No|Fig|Inc|Gov|Sen|Rep|Gen|Mt|Vol|vs|cf|al|e\.g|i\.e|approx"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|^\s*\d{1,2})\.$"
)

_FUNCTION_WORDS = """
a an the and or but nor so yet if then than as because while although though whether
of in on at to for from by with without about into onto over under between through during before after up down out off
i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
this that these those there here what which who whom whose when where why how
am is are was were be been being do does did done have has had having can could may might must shall should will would
not no any some all each both such other own same very just also too only more most s t d ll re ve m
的 了 是 在 和 与 或 也 都 就 而 及 把 被 吗 呢 吧 啊 我 你 他 她 它 这 那
我们 你们 他们 它们 这个 那个 这些 那些 什么 怎么 如何 一个 可以 因为 所以 但是 如果 以及
"""
STOPWORDS = frozenset(_FUNCTION_WORDS.split())


def words(text: str) -> list[str]:
    """Lower-case words. Chinese has no spaces, so a run of it gives each pair of neighbouring characters."""
    found: list[str] = []
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).lower()):
        if len(word) > 2 and _HAN_CHARACTER.match(word):
            found.extend(word[at : at + 2] for at in range(len(word) - 1))
        else:
            found.append(word)
    return found


def singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def terms(text: str) -> list[str]:
    """The words that carry meaning, plurals folded."""
    return [singular(word) for word in words(text) if word not in STOPWORDS]


def is_chinese(text: str) -> bool:
    """Whether Chinese carries a real part of the text; one character says about as much as three letters."""
    return len(_HAN_CHARACTER.findall(text)) * 10 > len(text)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, without the white space around it. A line break ends one too."""
    ends = [
        mark.end()
        for mark in _SENTENCE_END.finditer(text)
        if mark.group() != "."
        or not _ABBREVIATION.search(text[max(0, mark.end() - 9) : mark.end()].rpartition("\n")[2])
    ]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        piece = text[start:end]
        if sentence := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            spans.append((first, first + len(sentence)))
    return spans
