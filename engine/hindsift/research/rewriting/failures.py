"""Picks from a failed command's output the line worth searching the web for."""

import re

from hindsift.research.rewriting.conversation import plain
from hindsift.research.rewriting.privacy import CUT, PrivacyFilter
from hindsift.research.rewriting.technologies import table
from hindsift.research.rewriting.vocabulary import vocabulary
from hindsift.text.masking import MASK, mask
from hindsift.text.words import is_chinese, parts, tokens

_READ_AT_EACH_END = 10_000  # characters
_LONGEST_LINE = 500
_FEWEST_WORDS, _MOST_WORDS = 2, 24
_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)(?::|$)")
_LABELLED = re.compile(r"(?i)\b(?:error|fatal|panic)(?: ?\[?[A-Z]{1,3}\d+\]?)?:|\bERR!|panicked at|错误[:：]")
_FROM_COMPILER = re.compile(r"^\S+\.\w+:\d+(?::\d+)?: (?!warning|note|:)")
_COMPLAINT = re.compile(
    r"(?i)\b(?:cannot|can't|could ?n[o']t|unable to|failed to|not found|no such|denied|refused|timed out|undefined"
    r"|invalid|unknown|segmentation fault)\b|失败|无法|找不到|拒绝"
)
_QUOTES = "\"'`‘’“”"


def error_line(output: str) -> str:
    """The line that names the failure, as a query without anything private. Empty when no line does."""
    text = plain(_COLOUR.sub("", _ends(output)))
    screen = PrivacyFilter()
    screen.without_secrets(text)  # so that what is private on one line is known on every other
    lines = [line.strip() for line in mask(text).replace(MASK, CUT).splitlines() if len(line) <= _LONGEST_LINE]
    # A Python traceback ends with its cause. Elsewhere, later errors follow from the first.
    for pattern in (_EXCEPTION, _LABELLED, _FROM_COMPILER, _COMPLAINT):
        for line in lines[::-1] if pattern is _EXCEPTION and "Traceback" in text else lines:
            if pattern.search(line):
                screened = screen.words_only(screen.without_secrets(line))
                kept = [chunk for chunk in screened.split() if _is_public(chunk, screen)]
                query = " ".join(re.sub(f"^-+|[{_QUOTES}](?!(?<=n')t)", "", chunk) for chunk in kept[:_MOST_WORDS])
                if len(tokens(query)) >= _FEWEST_WORDS:
                    return query
    return ""


def _ends(output: str) -> str:
    """Whole lines only, since half of a path or a secret may no longer look like one."""
    if len(output) <= 2 * _READ_AT_EACH_END:
        return output
    head, tail = output[:_READ_AT_EACH_END], output[-_READ_AT_EACH_END:]
    return head.rpartition("\n")[0] + "\n" + tail.partition("\n")[2]


def _is_public(chunk: str, screen: PrivacyFilter) -> bool:
    """Messages are made of everyday words and names in code. A rare or quoted word is as a rule the user's own."""
    known, words = vocabulary(), [token.text for token in tokens(chunk)]
    is_quoted = chunk[0] in _QUOTES or chunk.rstrip(":,.)").endswith(tuple(_QUOTES))

    def is_common(word: str) -> bool:
        if word.lower() in table().public or known.is_technical(word.lower()) or parts(word):
            return True
        return not is_quoted and (is_chinese(word) or not word.istitle() or known.is_everyday(word.lower()))

    return bool(words) and all(screen.may_add(word) and is_common(word) for word in words)
