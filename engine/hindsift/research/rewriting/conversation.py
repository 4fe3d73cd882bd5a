"""The part of a history that rewriting reads: bounded in size, and screened for anything private."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from hindsift.research.rewriting.privacy import GAP, PrivacyFilter
from hindsift.research.rewriting.question import Question
from hindsift.research.turns import Turn

MOST_MESSAGES = 20
_CHARACTERS = (1200, 1200, 600, 600, 360, 360, 300, 300)  # read of each message, newest first
_CHARACTERS_OF_OLDER = 160
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff\r]")
_FENCED = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)
_SENTENCE_BREAK = re.compile(r"\n|[.?!] |[。？！]")
_WORD_BREAK = re.compile(r"[\s，；、]")


@dataclass(frozen=True, slots=True)
class Said:
    is_users: bool
    written: str  # may hold hosts and ids: only ever compared with the table of technologies
    screened: str
    prose: Question  # the screened text without its code blocks


def read_conversation(history: Sequence[Turn], screen: PrivacyFilter) -> list[Said]:
    # The opening message usually names the subject, so it stays when the middle is dropped.
    kept = [*history[:1], *history[max(1, len(history) - MOST_MESSAGES + 1) :]]
    said = []
    for age, turn in zip(range(len(kept) - 1, -1, -1), kept, strict=True):
        size = _CHARACTERS[age] if age < len(_CHARACTERS) else _CHARACTERS_OF_OLDER
        if text := plain(_clip(turn.text, size)):
            written = screen.without_secrets(text)
            screened = screen.words_only(written)
            if turn.role == "user":
                screen.note_people(screened)
            said.append(Said(turn.role == "user", written, screened, Question.read(_FENCED.sub("\n", screened))))
    return said


def plain(text: str) -> str:
    """Full-width letters and signs as ordinary ones. Chinese punctuation stays, since it ends a path or a phrase."""
    pieces = re.split("([，；：！？（）])", _INVISIBLE.sub("", text))
    pieces[::2] = [unicodedata.normalize("NFKC", piece) for piece in pieces[::2]]
    return "".join(pieces).strip()


def _clip(text: str, size: int) -> str:
    """The start and the end, where a question follows pasted code. A cut never leaves part of a word or path."""
    if len(text) <= size:
        return text
    head, tail = text[: size * 3 // 4], text[-(size // 4) :]
    breaks = [*_SENTENCE_BREAK.finditer(head, size // 2)] or [*_WORD_BREAK.finditer(head)]
    resume = _SENTENCE_BREAK.search(tail)
    return f"{head[: breaks[-1].end() if breaks else 0]}{GAP}\n{tail[resume.end() :] if resume else ''}"
