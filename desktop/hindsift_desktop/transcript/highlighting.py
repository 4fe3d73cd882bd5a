"""Syntax colours for code blocks."""

from functools import lru_cache
from itertools import groupby
from pathlib import PureWindowsPath

from pygments.lexers import LEXERS, get_lexer_by_name
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType

from hindsift_desktop.transcript.rows import Run, Style

_LONGEST_HIGHLIGHTED = 20_000
# Asking Pygments for any other name makes it search every installed package for plug-ins.
_LANGUAGES = frozenset(alias for _, _, aliases, *_ in LEXERS.values() for alias in aliases)
_STYLES = (
    (Comment, Style.MUTED),
    (Keyword, Style.KEYWORD),
    (Operator.Word, Style.KEYWORD),
    (String, Style.STRING),
    (Generic.Inserted, Style.STRING),
    (Number, Style.NUMBER),
    (Generic.Deleted, Style.NUMBER),
    *((name, Style.FUNCTION) for name in (Name.Function, Name.Class, Name.Builtin, Name.Tag, Name.Decorator)),
)


def language_of(path: str) -> str:
    """By a file's name. Empty if it is not known."""
    name = PureWindowsPath(path)
    return _language_of(f"*{name.suffix}" if name.suffix else name.name)


@lru_cache(maxsize=256)
def _language_of(pattern: str) -> str:
    if pattern.removeprefix("*.") in _LANGUAGES:
        return pattern.removeprefix("*.")
    return next((aliases[0] for _, _, aliases, patterns, _ in LEXERS.values() if aliases and pattern in patterns), "")


def highlighted(code: str, language: str) -> list[Run]:
    if len(code) > _LONGEST_HIGHLIGHTED or language.lower() not in _LANGUAGES:
        return [Run(code)]
    tokens = get_lexer_by_name(language).get_tokens_unprocessed(code + "\n")
    runs = [
        Run("".join(text for _, _, text in group), style)
        for style, group in groupby(tokens, lambda token: _style(token[1]))
    ]
    # Some lexers drop or rewrite characters, and colour is never worth that.
    if "".join(run.text for run in runs) != code + "\n":
        return [Run(code)]
    last = runs.pop()
    return [*runs, Run(last.text[:-1], last.style)]


def _style(token: _TokenType) -> Style:
    return next((style for family, style in _STYLES if token[: len(family)] == family), Style.PLAIN)
