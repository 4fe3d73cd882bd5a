"""Tokens, words, stems and sentences in English and Chinese: the one way that Hindsift cuts text.

    text     "Retrying os.getCwd 连接池"
    tokens   Retrying, os.getCwd, 连接池                       as written, with their places
    words    retrying, os.getcwd, os, get, cwd, 连接池, 连接    lower case, each token followed by its parts
    terms    retri, os.getcwd, os, get, cwd, 连接池, 连接       the words as stems, without stop words

Chinese is cut by jieba's dictionary, which is loaded (0.1 s, 34 MB) when the first Chinese text is met.
"""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

import Stemmer

HAN = "\u3400-\u4dbf\u4e00-\u9fff"
_HAN_CHARACTER = re.compile(f"[{HAN}]")
_LETTER = rf"[^\W{HAN}]"  # or a digit, or the underscore
_TOKEN = re.compile(
    rf"""[{HAN}]+
    | (?:(?<!{_LETTER})(?<!-)--?(?=[A-Za-z]))?      # the dashes of a flag
      {_LETTER}+ (?:(?:[.-]|::){_LETTER}+)*         # os.path, read-only, std::move, 3.11
      (?:\+\+ | (?<=[CFcf])(?<!{_LETTER}.)\#)?      # C++, C#
    """,
    re.VERBOSE,
)
_PART = re.compile(r"\d+(?:\.\d+)+|[^\W_]+(?:\+\+|#)?")
_CASE_CHANGE = re.compile(r"(?<=[a-z\d])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\u024f]")
_LONGEST_WORD = 48  # anything longer is data: it is neither stemmed nor remembered
_MOST_REMEMBERED = 100_000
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


class Token(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str) -> list[Token]:
    """Words as written, in order and never overlapping. `os.path`, `--no-verify` and `C++` are one token each."""
    found = []
    for match in _TOKEN.finditer(text):
        start = match.start()
        for piece in _cut(match[0]):
            found.append(Token(piece, start, start + len(piece)))
            start += len(piece)
    return found


def parts(token: str) -> list[str]:
    """The lower-case words inside an identifier or a long Chinese word. A simple word has none."""
    if _HAN_CHARACTER.match(token):
        import rjieba

        found = rjieba.cut_for_search(token) if len(token) > 2 else []
    else:
        found = [lower(word) for part in _PART.findall(token) for word in _CASE_CHANGE.split(part)]
    whole = lower(token)
    return [part for part in found if part != whole]


def lower(token: str) -> str:
    """Lower case, with full-width letters and ligatures as ordinary ones."""
    return unicodedata.normalize("NFKC", token).lower()


def stem(word: str) -> str:
    """The Snowball stem of a lower-case English word. Identifiers, numbers and other scripts stay as they are."""
    if not (word.isascii() and word.isalpha()) or len(word) > _LONGEST_WORD:
        return word
    with _STEMMING:
        return str(_STEMMER.stemWord(word))


def token_words(token: str) -> list[str]:
    """What `words` gives for one token: itself, then its parts."""
    return [lower(token), *parts(token)]


def token_terms(token: str) -> list[str]:
    """What `terms` gives for one token. Use it with `tokens` to learn where a term stands."""
    return [stem(word) for word in token_words(token) if word not in STOPWORDS]


def words(text: str) -> list[str]:
    """Each token in lower case, followed by its parts."""
    return [word for token in tokens(text) for word in token_words(token.text)]


def terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, in order. Quick enough to index with."""
    return _joined(_TERMS_OF_CHUNK, text.split())


def chinese_tags(text: str) -> dict[str, str]:
    """jieba's part of speech for each Chinese word of the text: `n` a noun, `v` a verb, `nr` a person, and so on."""
    runs = [run for run in _TOKEN.findall(text) if _HAN_CHARACTER.match(run)]
    if not runs:
        return {}
    import rjieba

    return dict(chain.from_iterable(map(rjieba.tag, runs)))


def _cut(run: str) -> list[str]:
    if not _HAN_CHARACTER.match(run):
        return [run]
    import rjieba

    return list(rjieba.cut(run))


class _Remembered(dict[str, tuple[str, ...]]):
    """A bounded cache of a function of short strings. Unlike with `lru_cache`, a long string is never kept."""

    def __init__(self, compute: Callable[[str], Iterable[str]]) -> None:
        self._compute = compute

    def __missing__(self, key: str) -> tuple[str, ...]:
        found = tuple(self._compute(key))
        if len(key) <= _LONGEST_WORD:
            if len(self) >= _MOST_REMEMBERED:
                self.clear()
            self[key] = found
        return found


def _joined(known: _Remembered, keys: Iterable[str]) -> list[str]:
    return list(chain.from_iterable(map(known.__getitem__, keys)))


def _chunk_terms(chunk: str) -> list[str]:
    """The terms of a stretch without white space."""
    return _joined(_TERMS_OF_TOKEN, chain.from_iterable(map(_cut, _TOKEN.findall(chunk))))


_TERMS_OF_TOKEN = _Remembered(token_terms)
_TERMS_OF_CHUNK = _Remembered(_chunk_terms)
_STEMMER = Stemmer.Stemmer("english", maxCacheSize=0)
_STEMMING = threading.Lock()  # a stemmer keeps state


def is_chinese(text: str) -> bool:
    """Whether Chinese carries a real part of the text; one character says about as much as three letters."""
    return len(_HAN_CHARACTER.findall(text)) * 10 > len(text)


def is_english(text: str) -> bool:
    """Whether the text is in Latin script, but for a stray name or symbol. It does not tell English from French."""
    return len(_OTHER_SCRIPT.findall(text)) * 50 <= len(text)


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
