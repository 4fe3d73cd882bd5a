"""Running the table of rules over a text."""

from functools import cache
from typing import Any

import re2

from hindsift.text.secrets import assignments, places, tokens
from hindsift.text.secrets.rule import SecretRule, Span


def secret_spans(text: str) -> list[Span]:
    """Where the secrets are, in no order. Spans may overlap."""
    narrow = text.encode("ascii", "replace")  # one byte for each character, so that offsets agree
    rules, cues = _table()
    spans = [] if text.isascii() else list(assignments.chinese_labelled(text))
    for number in cues.Match(narrow) or ():  # one pass tells which rules have a cue in the text
        rule, cue, at = rules[number], _cue(rules[number].cue), 0
        while found := cue.search(narrow, at):
            start, at = found.span(cue.groups)
            for span in rule.read(text, start, at):
                spans.append(span)
                at = max(at, span[1])
    return spans


@cache
def _table() -> tuple[list[SecretRule], Any]:
    rules = [*tokens.rules(), *assignments.rules(), *places.rules()]
    cues = re2.Set.SearchSet(_options())
    for rule in rules:
        cues.Add(rule.cue.encode())
    cues.Compile()
    return rules, cues


@cache
def _cue(pattern: str) -> Any:
    return re2.compile(pattern.encode(), _options())


def _options() -> Any:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1
    options.max_mem = 32 << 20
    return options
