"""The words and units that comparing a claim depends on."""

import tomllib
from collections import defaultdict
from functools import cache
from typing import Any

from hindsift.text.words import stem
from hindsift_resources import resource


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(resource("claims", name).read_text(encoding="utf-8"))


@cache
def listed(kind: str) -> frozenset[str]:
    """One of the lists in vocabulary.toml."""
    return frozenset(table("vocabulary.toml")[kind].split())


@cache
def framing_terms() -> frozenset[str]:
    return frozenset(map(stem, listed("framing")))


def opposites(term: str) -> set[str]:
    return _opposites().get(term, set())


@cache
def _opposites() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in table("vocabulary.toml")["opposites"].strip().splitlines():
        one, other = (set(map(stem, side.split())) for side in line.split("|"))
        for terms, rivals in ((one, other), (other, one)):
            for term in terms:
                found[term] |= rivals
    return found
