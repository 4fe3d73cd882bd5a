"""Plain text and the text of a PDF, whose lines were broken to fit a page and not the sense."""

import re
import textwrap
from collections.abc import Iterator
from urllib.parse import unquote

from hindsift.research.articles.article import Article, Kind
from hindsift.research.articles.pieces import LINE_BREAK, PLAIN, Box, TableCell, piece_of, printable
from hindsift.research.articles.rendering import render

LONGEST_TITLE = 150
_ITEM = re.compile(r"(?:[-*•·▪]|\d{1,3}[.)]|\[\d{1,3}\])\s|\d{1,3}、")
_CODE_LINE = re.compile(r"[{};]$|^\s*(?:\$ |>>> |def |class |import |#include)|\S {3,}\S|\w\(.{0,200}\):?$| = |[|+]--")
_CHINESE = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
_SENTENCE_ENDS = (".", "!", "?", ":", "。", "！", "？", "：")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_WRAPPED_WIDTHS = range(40, 160)


def article_from_text(text: str, url: str, title: str = "", *, typeset: bool = False) -> Article:
    """`typeset` text, such as a PDF's, also has its ligatures and hyphenated words mended."""
    text = "\n".join(printable(text).replace("\f", "\n\n").splitlines())
    if typeset:
        text = _dehyphenated(text.translate(_LIGATURES))
    found = (piece_of(Box("p", kind=kind), [TableCell([(part, PLAIN)])]) for kind, part in _parts(text))
    first_line = " ".join(text.lstrip().partition("\n")[0].split())
    title = title or (first_line if 0 < len(first_line) <= LONGEST_TITLE else name_in(url))
    return render(filter(None, found), url, title)


def name_in(url: str) -> str:
    """A stand-in title: the last part of the address."""
    return printable(unquote(re.split(r"[?#]", url)[0].rstrip("/").rpartition("/")[2]))[:LONGEST_TITLE]


def _parts(text: str) -> Iterator[tuple[Kind, str]]:
    for chunk in re.split(r"\n(?>(?:[^\S\n]*+\n)+)", text):
        lines = chunk.split("\n")
        if 2 * sum(bool(_CODE_LINE.search(line)) for line in lines) > max(len(lines), 2):
            yield "code", textwrap.dedent(chunk)
        else:
            yield from (("paragraph", paragraph) for paragraph in _unwrapped([line.strip() for line in lines]))


def _unwrapped(lines: list[str]) -> Iterator[str]:
    widths = [len(line) + len(_CHINESE.findall(line)) for line in lines]
    full = sorted(widths)[len(widths) * 4 // 5]
    paragraph: list[str] = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=True):
        paragraph.append(line)
        runs_on = full in _WRAPPED_WIDTHS and (width > 0.8 * full or following[:1].islower())
        if runs_on and following and not _ITEM.match(following):
            joined = line.endswith("-") or (_CHINESE.match(line[-1:]) and _CHINESE.match(following))
            paragraph.append("" if joined else " ")
        elif following and not line.endswith(_SENTENCE_ENDS):
            paragraph.append(LINE_BREAK)
        else:
            yield "".join(paragraph)
            paragraph = []


def _dehyphenated(text: str) -> str:
    """A hyphen at a line's end stays only where both halves are words elsewhere and their sum is not."""
    broken = re.compile(r"\b([A-Za-z]++)-\n([a-z]++)")
    words = set(re.findall(r"[a-z]+", broken.sub(" ", text).lower()))

    def mended(match: re.Match[str]) -> str:
        head, tail = match.groups()
        is_compound = {head.lower(), tail} <= words and head.lower() + tail not in words
        return match[0] if is_compound else head + tail

    return broken.sub(mended, text)
