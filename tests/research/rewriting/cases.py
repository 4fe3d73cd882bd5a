"""Our own model-labelled conversations. The rules were tuned on tuning.toml, and never on held_out.toml."""

import tomllib
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from hindsift.research import Turn, rewrite


@dataclass
class Case:
    """`label` is "words that must be added | words that may be", or empty for a query to leave alone."""

    history: list[Turn]
    query: str
    label: str

    def fault(self):
        """What is wrong with the rewrite, or nothing."""
        added = rewrite(self.query, self.history).added
        needed, _, allowed = (part.lower().split() for part in self.label.partition("|"))
        extra = " ".join(added).lower()
        missing = [word for word in needed if word not in (extra.split() if word.isascii() else extra)]
        for word in sorted(needed + allowed, key=len, reverse=True):
            extra = extra.replace(word, "")
        return f"{self.query!r} gained {added}, not {self.label!r}" if missing or extra.strip() else ""


def load(name):
    source = tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))
    return [
        Case([Turn(*turn) for turn in zip(cycle(("user", "assistant")), talk["messages"])], query, label)
        for talk in source["talk"]
        for query, label in talk["queries"].items()
    ]
