"""What `grep` looks for: plain text as in `find`, or a regular expression."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from hindsift.errors import InputError, LimitError
from hindsift.i18n import tr
from hindsift.text.folding import Span, find_spans, fold
from hindsift.text.patterns import compile_pattern

LONGEST_PATTERN = 2000

_TOKEN = re.compile(
    r"""
    (?P<quoted> \\Q )
    | \\ (?P<escaped> [^\w\s] )
    | \\ (?: [pPx]\{[^}]*\} | [pP]\w | x\w\w | \d+ | . )
    | \[ \^? \]? (?: \[:\^?\w+:\] | \\. | [^]] )* \]
    | (?P<optional> [?*] | \{[\d,]*\} )
    | (?P<literal> [\w !"\#%&',/:;@`~-] )
    | .
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_HAN = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True, slots=True)
class Matcher:
    spans: Callable[[str], list[Span]]
    # For the index: every match holds all the folded terms of one of these lists.
    required: list[list[str]]


def matcher(pattern: str, regex: bool = False) -> Matcher:
    """Plain text matches as in `find`. A regular expression is RE2's, which takes linear time whatever the pattern."""
    if not pattern.strip():
        raise InputError(tr("Give some text to look for."))
    if len(pattern) > LONGEST_PATTERN:
        raise LimitError(tr("A pattern can have at most {most} characters.", most=LONGEST_PATTERN))
    if not regex:
        terms = [fold(pattern).strip()]
        return Matcher(lambda text: find_spans(text, terms), [terms])
    compiled = compile_pattern("(?m)" + pattern)

    def spans(text: str) -> list[Span]:
        # One search a line: finding every match in a long line can take quadratic time.
        found, start = [], 0
        for line in text.split("\n") if compiled.search(text) else ():
            if match := compiled.search(line):
                found.append((start + match.start(), start + match.end()))
            start += len(line) + 1
        return found

    return Matcher(spans, required_terms(pattern))


def required_terms(pattern: str) -> list[list[str]]:
    """For each top-level branch of a valid pattern, the runs of plain characters outside any group."""
    branches, depth = [[""]], 0
    for token in _TOKEN.finditer(pattern):
        runs, sign = branches[-1], token.group()
        character = token["escaped"] or token["literal"] or (sign if _HAN.match(sign) else None)
        if token["quoted"]:
            return [[]]
        if depth == 0 and sign == "|":
            branches.append([""])
        elif depth == 0 and character and character not in "<=>":  # those can fold together with a mark after them
            runs[-1] += character
        elif token["optional"] and _follows_flags(pattern, token.start()):
            return [[]]  # it repeats whatever came before the flags
        else:
            depth += (sign == "(") - (sign == ")")
            runs[-1:] = [runs[-1][:-1] if token["optional"] else runs[-1], ""]
    return [[term for run in runs if (term := fold(run))] for runs in branches]


def _follows_flags(pattern: str, offset: int) -> bool:
    return re.search(r"\(\?[a-zA-Z-]*\)\+?\Z", pattern[:offset]) is not None
