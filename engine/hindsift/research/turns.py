"""A conversation as research sees it."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Turn:
    role: str  # "user" or "assistant"
    text: str
