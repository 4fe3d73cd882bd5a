"""Passages: the stretches of text that are ranked. A session is as good as all its passages, and as its best one."""

import re
from collections.abc import Iterator
from enum import IntEnum

from hindsift.sessions.store.schema import Role
from hindsift.text.folding import Span
from hindsift.text.masking import secret_spans

PASSAGE_LENGTH = 600  # characters

_LONGEST_LAST_PASSAGE = 780  # a few words left over stay with the passage before them
_NOT_LINE_BREAK = re.compile(r"[^\n]")


class PassageKind(IntEnum):
    PROMPT = 0
    ANSWER = 1
    COMMAND = 2
    FAILURE = 3  # what a failed call printed
    FILE = 4  # the path of a changed file


def talk_kind(role: int) -> PassageKind:
    return PassageKind.PROMPT if role == Role.USER else PassageKind.ANSWER


def passage_spans(text: str) -> Iterator[Span]:
    """Cuts the whole text, at a line break where there is one, and otherwise after a word or a Chinese sentence."""
    start = 0
    while len(text) - start > _LONGEST_LAST_PASSAGE:
        earliest, latest = start + PASSAGE_LENGTH // 2, start + PASSAGE_LENGTH
        cut = text.rfind("\n", earliest, latest)
        if cut < 0:
            cut = max(text.rfind(" ", earliest, latest), text.rfind("。", earliest, latest))
        end = cut + 1 if cut >= 0 else latest
        yield start, end
        start = end
    yield start, len(text)


def without_secrets(text: str) -> str:
    """The text with spaces in place of each secret, so that every other character keeps its offset.

    Words and vectors are made from this, which is why no ranking, suggestion or similarity can tell of a secret.
    """
    pieces, done = [], 0
    for start, end in sorted(secret_spans(text)):
        if end > done:
            pieces += [text[done:start], _NOT_LINE_BREAK.sub(" ", text[max(start, done) : end])]
            done = end
    return "".join([*pieces, text[done:]])
