"""What a query seems to be: a pasted line, an identifier or plain words, perhaps with a time."""

import re
from dataclasses import dataclass
from datetime import date

from hindsift.sessions.find.query import Query
from hindsift.sessions.recall.time_hints import TimeHint, time_hint
from hindsift.text.folding import fold
from hindsift.text.words import HAN

# Marks that prose does not have: of paths, identifiers, flags, calls and pipes.
_CODE = re.compile(r"[_/\\|`=(\[{<$]|\w[.:]\w|\w: |::|\+\+|(?<!\S)--?[A-Za-z]|[a-z][A-Z]|(?<!\S)\.[a-z]", re.ASCII)
_CHINESE = re.compile(f"[{HAN}]")
_FEWEST_PASTED_WORDS = 4


@dataclass(frozen=True, slots=True)
class Wording:
    text: str  # the query without its filters
    literal: str  # folded: the one term, or else the whole text
    subject: str  # the text without its time hint
    hint: TimeHint | None
    is_lone: bool  # one term
    is_code: bool
    is_distinctive: bool  # wherever it stands as typed, that is no accident
    is_unfinished: bool  # its last word may still be being typed


def wording_of(query: Query, today: date) -> Wording:
    text, is_lone = query.wording, len(query.terms) == 1
    literal = query.terms[0] if is_lone else fold(text)
    hint = None if query.quoted else time_hint(text, today)
    subject = f"{text[: hint.start]} {text[hint.end :]}" if hint else text
    is_code = bool(_CODE.search(text))
    is_distinctive = is_code or bool(query.quoted and is_lone) or literal.count(" ") + 1 >= _FEWEST_PASTED_WORDS
    is_unfinished = query.text.endswith(subject[-1:]) and subject[-1].isalnum() and not _CHINESE.match(subject[-1])
    return Wording(text, literal, subject, hint, is_lone, is_code, is_distinctive, is_unfinished)
