"""What to look for: a text's exact names, and its words with their synonyms."""

import re
from collections import defaultdict
from functools import cache

from hindsift.text.words import STOPWORDS, lower, stem, token_terms, tokens
from hindsift_resources import resource

_MOST_TERMS = 80
_PARTS_WEIGHT = 1.0  # of all the parts of an identifier together, where the whole has 1
_CODE = re.compile(r"`([^`]+)`")
_NEGATABLE_FLAG = re.compile(r"--\[no-\]([\w-]+)")
_IDENTIFIER = re.compile(r"^-|[^\W\d]\w*(?:\.|::)[^\W\d]\w|_|[a-z][A-Z]")


class PassageQuery:
    def __init__(self, text: str) -> None:
        self.text = text
        self.names = names_in(text)
        self.weights: dict[str, float] = {}
        for token in tokens(text):
            # In code, `except` and `from` are names like any other, but the index leaves such words out.
            whole, *inner = token_terms(token.text) or [""]
            for term, weight in ((whole, 1), *((part, _PARTS_WEIGHT / len(inner)) for part in inner)):
                if term and len(self.weights) < _MOST_TERMS:
                    self.weights[term] = max(weight, self.weights.get(term, 0))


def names_in(text: str) -> list[str]:
    """Identifiers, flags and whatever is set as code, as written and in order. Numbers are no names."""
    code = [match.span(1) for match in _CODE.finditer(text)]
    found = [
        word
        for word, start, end in tokens(text)
        if word.isascii()
        and not any(start == last + 1 for _, last in code)  # the end of "`cache`-decorated" is no flag
        and not word[0].isdigit()
        and lower(word) not in STOPWORDS
        and (any(first <= start < last for first, last in code) or _IDENTIFIER.search(word) or text[end:][:2] == "()")
    ]
    return list(dict.fromkeys(found))


def with_both_flags(text: str) -> str:
    """Manuals write `--[no-]verify` for two flags."""
    return _NEGATABLE_FLAG.sub(r"--\1 --no-\1", text) if "--[" in text else text


def synonyms(term: str) -> frozenset[str]:
    """The terms that can stand for this one, in English and Chinese."""
    return _thesaurus().get(term, frozenset())


@cache
def _thesaurus() -> dict[str, frozenset[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in resource("passages", "synonyms.txt").read_text(encoding="utf-8").splitlines():
        group = set(map(stem, line.partition("#")[0].split()))
        for term in group:
            found[term] |= group - {term}
    return {term: frozenset(others) for term, others in found.items()}
